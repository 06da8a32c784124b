import type { MessagePort } from 'node:worker_threads';
import { InputError, UsageError } from '../../core/errors';
import type { Inst } from '../../core/ir/handles';
import type { ExternalChoice, RecordRequest } from '../optimizers/optimizer';

export interface RecordTask {
  readonly request: RecordRequest;
  readonly optimizer: ExternalChoice | undefined;
  /** Takes a `Progress` for each pass. Any message that comes from it cancels an external optimizer. */
  readonly progress: MessagePort;
}

export interface FileTask {
  readonly input: string;
  readonly output: string;
  readonly flags: readonly string[];
}

export interface FileResult {
  readonly warnings: readonly string[];
  /** The text of `--print-all` and `--time-report`. */
  readonly report: string;
}

/** A module of a session, and that session's flags. */
export interface ModuleTask {
  readonly words: Uint32Array;
  readonly flags: readonly string[];
}

export interface KeepersTask extends ModuleTask {
  readonly inst: Inst;
}

const ERROR_CLASSES = { InputError, UsageError };

/** An error loses its class on the way between threads, so ours travel by name. */
export type Outcome<Value> =
  { readonly value: Value } | { readonly error: keyof typeof ERROR_CLASSES; readonly message: string };

export async function toOutcome<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof InputError) return { error: 'InputError', message: error.message };
    if (error instanceof UsageError) return { error: 'UsageError', message: error.message };
    throw error;
  }
}

export function fromOutcome<Value>(outcome: Outcome<Value>): Value {
  if ('error' in outcome) throw new ERROR_CLASSES[outcome.error](outcome.message);
  return outcome.value;
}
