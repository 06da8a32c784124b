import { getSystemErrorMap } from 'node:util';
import { InputError } from '../../core/base/errors';

/** The temporary folder is full or cannot be used. No file of the user's and no program is to blame. */
export class TemporaryFolderError extends InputError {}

/** Makes bad input or a failed system call into an InputError that names the file. Any other error stays as it is. */
export function aboutFile(name: string, error: unknown): unknown {
  if (error instanceof TemporaryFolderError) return error;
  if (error instanceof InputError) return new InputError(`${name}: ${error.message}`, { cause: error });
  const [, description] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return description ? new InputError(`${name}: ${description}`, { cause: error }) : error;
}

/** Does some work on a file, and puts its name to what goes wrong. */
export async function namingFile<Result>(name: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw aboutFile(name, error);
  }
}
