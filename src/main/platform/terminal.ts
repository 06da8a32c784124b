import { InputError, UsageError } from '../../core/base/errors';
import { ProgramError } from './compile-error';
import { aboutFile } from './file-errors';

export enum ExitCode {
  Done = 0,
  /** Also for two things that differ. */
  Failed = 1,
  Usage = 2,
  Inconclusive = 3,
}

/** Setting up a stream takes a tenth of the time of a small `opt`, which prints nothing. So each waits for its first use. */
function onFirstUse(name: 'stdout' | 'stderr', onFault: (error: Error) => void): () => NodeJS.WriteStream {
  let stream: NodeJS.WriteStream | undefined;
  // A reader such as `head` may leave early. That is no failure, and the work still gets done.
  const onError = (error: NodeJS.ErrnoException): unknown => error.code === 'EPIPE' || onFault(error);
  return () => (stream ??= process[name].on('error', onError));
}

export const stdout = onFirstUse('stdout', (error) => fail(aboutFile('stdout', error)));
export const stderr = onFirstUse('stderr', () => (process.exitCode = ExitCode.Failed));

/** Keeps a file name or a shader's string from breaking the line or steering the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** As `printable`, for text of many lines. */
export function printableLines(text: string): string {
  return text.replace(/(?!\r\n)[^\P{Cc}\t\n]/gu, printable);
}

export function jsonText(value: unknown, indent = 2): string {
  // JSON leaves these control characters as they are.
  const escape = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(value, undefined, indent).replace(/[\x7f-\x9f]/g, escape)}\n`;
}

export function printJson(value: unknown): void {
  stdout().write(jsonText(value));
}

/** For the text of `--print-all` and `--time-report`. */
export function printReport(text: string): void {
  stderr().write(stderr().isTTY ? printableLines(text) : text);
}

/** One line on stderr. */
export function say(message: string): void {
  stderr().write(`${printable(message)}\n`);
}

export function warnAbout(file: string, warnings: readonly string[]): void {
  for (const warning of warnings) say(`warning: ${file}: ${warning}`);
}

/** Prints an error and sets the exit status. Only a fault of our own gets a stack trace, for the bug report. */
export function fail(error: unknown): void {
  process.exitCode = error instanceof UsageError ? ExitCode.Usage : ExitCode.Failed;
  const message = error instanceof ProgramError ? error.headline : error instanceof Error ? error.message : error;
  say(`error: ${String(message)}`);
  if (error instanceof ProgramError && error.said) stderr().write(printableLines(`${error.said}\n`));
  if (error instanceof InputError || error instanceof UsageError) return;
  let origin = error;
  while (origin instanceof Error && origin.cause instanceof Error) origin = origin.cause;
  if (origin instanceof Error) stderr().write(printableLines(`${origin.stack}\n`));
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Columns of equal width. The first row has every column. */
export function table(rows: readonly string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  return rows.map((row) => `${line(row).trimEnd()}\n`).join('');
}

export function indented(rows: readonly string[][]): string {
  return rows.length > 0 ? table(rows.map((row) => ['', ...row.map(printable)])) : '';
}
