import { fstatSync, statSync, writeFileSync, type BigIntStats } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../../core/base/errors';
import { checkFileSize } from '../../core/spirv/binary';
import { aboutFile, namingFile } from './file-errors';
import { readInputFile, readWhole, writeOutputFile } from './files';
import { outputGuard, type OutputTraits } from './output-guard';
import { statsOf, windowsDeviceOf } from './outputs/places';
import { printableLines, stdout } from './terminal';

// The system's names are not opened anew: that fails on a socket, and would replace a file that the shell appends to.
const STDIN_NAMES = ['-', '/dev/stdin', '/dev/fd/0'];
const STDOUT_NAMES = ['-', '/dev/stdout', '/dev/fd/1'];
const STDOUT_DESCRIPTOR = 1;

export function isStdin(path: string): boolean {
  return STDIN_NAMES.includes(path);
}

export function isStdout(path: string): boolean {
  return STDOUT_NAMES.includes(path);
}

export function checkOneStdin(...paths: (string | undefined)[]): void {
  if (paths.filter((path) => path !== undefined && isStdin(path)).length > 1)
    throw new UsageError('only one file can come from stdin');
}

/** How messages name an input. */
export function inputName(path: string): string {
  return isStdin(path) ? 'stdin' : path;
}

/** Reads a file or stdin and works on its bytes. Any error names the input. */
export async function withInput<Result>(
  path: string,
  work: (bytes: Uint8Array) => Result | Promise<Result>,
  limit?: number,
): Promise<Result> {
  outputGuard().noteInput(isStdin(path) ? redirectedFile(0) : statsOf(path));
  return namingFile(inputName(path), async () =>
    work(await (isStdin(path) ? readStdin() : readInputFile(path, limit))),
  );
}

/** Windows need not describe a handle that it has inherited. Such a one still serves as a stream. */
function redirectedFile(descriptor: number): BigIntStats | undefined {
  try {
    const stats = fstatSync(descriptor, { bigint: true });
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

function readStdin(): Promise<Uint8Array> {
  // A redirected file tells its size beforehand.
  const size = Number(redirectedFile(0)?.size ?? 0);
  if (size > 0) checkFileSize(size);
  return readWhole(process.stdin);
}

/** Refuses an output before the work that it would waste. */
export async function claimOutput(path: string, traits: OutputTraits): Promise<void> {
  if (isStdout(path)) return;
  if (path === '') throw new UsageError('an output needs a name: a file, or - for stdout');
  outputGuard().claim(path, traits);
  if (!statsOf(path) && !windowsDeviceOf(path)) await namingFile(path, () => statSync(dirname(path)));
}

export function writeOutput(path: string, data: Uint8Array | string): void {
  if (isStdout(path)) writeStdout(data);
  else writeOutputFile(path, data);
}

function writeStdout(exact: Uint8Array | string): void {
  const data = stdout().isTTY ? forTerminal(exact) : exact;
  try {
    // Node's stream does not notice when a file takes only a part, as on a full disk.
    if (redirectedFile(STDOUT_DESCRIPTOR)) writeFileSync(STDOUT_DESCRIPTOR, data);
    else stdout().write(data);
  } catch (error) {
    throw aboutFile('stdout', error);
  }
}

/** A file or a pipe gets a shader's strings as they are, so that the text assembles to the same module. */
function forTerminal(data: Uint8Array | string): string {
  if (typeof data === 'string') return printableLines(data);
  throw new UsageError(
    'stdout is a terminal, which cannot show a binary: name a file, or pipe it to `spirscope dis -`',
  );
}
