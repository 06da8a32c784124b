import type { MessagePort } from 'node:worker_threads';
import { InputError, UsageError } from '../../../core/base/errors';
import { TemporaryFolderError } from '../file-errors';

export interface Order {
  readonly name: string;
  readonly input: unknown;
  /** Takes the task's progress. Any message that comes from it asks the task to stop. */
  readonly port?: MessagePort;
}

const ERROR_CLASSES = { InputError, UsageError, TemporaryFolderError };

/** An error loses its class on the way between threads, so ours travel by name. */
export type Outcome<Value> =
  { readonly value: Value } | { readonly error: keyof typeof ERROR_CLASSES; readonly message: string };

export async function toOutcome<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof TemporaryFolderError) return { error: 'TemporaryFolderError', message: error.message };
    if (error instanceof InputError) return { error: 'InputError', message: error.message };
    if (error instanceof UsageError) return { error: 'UsageError', message: error.message };
    throw error;
  }
}

export function fromOutcome<Value>(outcome: Outcome<Value>): Value {
  if ('error' in outcome) throw new ERROR_CLASSES[outcome.error](outcome.message);
  return outcome.value;
}
