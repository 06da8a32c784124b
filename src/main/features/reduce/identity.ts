// What makes two messages, or two differences, the same fault.
import type { Difference } from '../../../core/tools/equivalence';

function withoutNumbers(message: string): string {
  return message
    .replace(/%[\w.]+/g, '%')
    .replace(/0x[\da-f]+|-?\d+/gi, '')
    .replace(/\s+/g, ' ');
}

/** Leaves a file's name without its folders, which differ from run to run and say where the user works. */
export function withoutFolders(message: string): string {
  return message.replace(/(?<![\w.])(?:[A-Za-z]:|\.\.?)?(?:[\\/][^\\/\n:'"`]+)+[\\/](?=[^\s\\/])/g, '');
}

/** A validator quotes the names of ids and entry points. */
export function ruleOf(message: string): string {
  return withoutNumbers(message.replace(/'[^'\s]*'/g, "''"));
}

/** The lines between the first and the last, and the indented ones, tend to quote the module or the stack. */
export function lastWordsOf(said: string): string {
  const lines = withoutFolders(said)
    .split(/\r?\n/)
    .filter((line) => /^\S/.test(line));
  return [...new Set([lines.at(0) ?? '', lines.at(-1) ?? ''].map(withoutNumbers))].join('\n');
}

/**
 * How easily a device could hide a difference: 1 if it may give any value, and 2 if the zeros with which it tends to
 * fill new buffers and undefined values would do. A candidate's is no fainter than the first.
 */
export function faintnessOf(difference: Difference | undefined): number {
  if (difference?.kind !== 'output') return 0;
  const values = [difference.a.value, difference.b.value];
  const isAbsent = (value: string): boolean => /undefined|not written/.test(value);
  if (values.every((value) => isAbsent(value) || Number(value) === 0) && values.some(isAbsent)) return 2;
  return values.some((value) => value.startsWith('undefined')) ? 1 : 0;
}
