import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { findOptimizers } from '../optimizers/external/discovery';
import { externalFlags, splitExternalArguments } from '../optimizers/external/plan';
import type { ExternalChoice } from '../optimizers/optimizer';
import type { FlagSyntax } from './optimizer-arguments';

export const EXTERNAL_SYNTAX: FlagSyntax = { split: splitExternalArguments, check: externalFlags };

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Reads the value of `--optimizer`: `builtin`, the path of a binary, or `spirv-opt` for the one that is installed. */
export function choiceOf(
  optimizer: string | undefined,
  timeLimitSeconds: number | undefined,
): ExternalChoice | undefined {
  if (optimizer === undefined || optimizer === 'builtin') return undefined;
  const installed = optimizer === 'spirv-opt' && !existsSync(optimizer) ? findOptimizers().at(0) : undefined;
  return { path: installed ?? optimizer, timeLimitSeconds };
}

/** An external optimizer has a process group of its own, which Ctrl+C does not reach. This lets the work end it first. */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Result | Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => controller.abort(name);
  for (const name of INTERRUPTIONS) process.once(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of INTERRUPTIONS) process.off(name, interrupt);
    if (controller.signal.aborted) process.exit(128 + constants.signals[controller.signal.reason as NodeJS.Signals]);
  }
}
