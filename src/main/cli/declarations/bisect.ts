import type { Command } from 'commander';

export function addBisectCommand(program: Command): void {
  void program;
}
