import type { Command } from 'commander';

export function addAnalysisCommand(program: Command): void {
  void program;
}
