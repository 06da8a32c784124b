import type { Command } from 'commander';

export function addRunningCommands(program: Command): void {
  void program;
}
