import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, sep } from 'node:path';
import { InputError, UsageError } from '../../../core/base/errors';
import { findTools } from '../../platform/find-tools';
import { say } from '../../platform/terminal';
import { defaultHistoryPath } from '../../store/history/history';
import { BUILT_IN } from '../../store/history/session';
import type { HistoryOptions } from '../../store/history/with-history';
import type { ExternalChoice } from '../optimizer';
import { listsLeftUnpreserved, withInterfaceScopes, type FlagList } from '../spirv-opt/interface-scopes';
import { externalFlags, splitExternalArguments } from '../spirv-opt/plan';
import type { FlagSyntax } from './optimizer-arguments';

export const EXTERNAL_SYNTAX: FlagSyntax = {
  split: splitExternalArguments,
  check: externalFlags,
  scope: scopedWithWarning,
};

function scopedWithWarning(lists: readonly FlagList[]): readonly FlagList[] {
  for (const { name } of listsLeftUnpreserved(lists))
    say(`warning: spirv-opt does not apply --preserve-interface to the passes of ${name}, since it stands elsewhere`);
  return withInterfaceScopes(lists);
}

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface ChoiceOptions extends HistoryOptions {
  readonly optimizer?: string;
  readonly timeLimit?: number;
}

/** Reads the value of `--optimizer`: `builtin`, a name from the settings, a path, or `spirv-opt` for the installed one. */
export async function choiceOf(
  optimizer: string | undefined,
  { db, timeLimit: timeLimitSeconds }: ChoiceOptions,
): Promise<ExternalChoice | undefined> {
  if (optimizer === undefined || optimizer === BUILT_IN) return undefined;
  if (optimizer === '') throw new UsageError(`an optimizer is a path, a name from the settings, or ${BUILT_IN}`);
  if (basename(optimizer) !== optimizer) return { path: optimizer, timeLimitSeconds };

  const { SettingsStore } = await import('../../store/settings');
  const { optimizers } = new SettingsStore(db ?? defaultHistoryPath()).read();
  const named = optimizers.find(({ name }) => name === optimizer);
  if (named) return { ...named, timeLimitSeconds };
  if (optimizer === 'spirv-opt') {
    const installed = findTools(optimizer).at(0);
    if (installed) return { path: installed.path, timeLimitSeconds };
    throw new InputError(`spirv-opt is neither on PATH nor in $VULKAN_SDK; give its path, such as .${sep}spirv-opt`);
  }
  if (existsSync(optimizer)) return { path: optimizer, timeLimitSeconds };
  const names = [BUILT_IN, ...optimizers.flatMap(({ name }) => name ?? [])].join(', ');
  throw new InputError(`${optimizer}: no such file or optimizer; the names are: ${names}`);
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
