// spirv-opt applies --preserve-interface only to the passes of the list in which it stands: the command line, or one
// -Oconfig file. A session has one list of flags, which must give the same bytes.
import { UsageError } from '../../../core/base/errors';
import { writeTemporaryFile } from '../../platform/temporary-space';
import { isOption, PRESERVING, withoutEnding } from './plan';

const PRESERVE = '--preserve-interface';

/** The flags of a file or of the command line. */
export interface FlagList {
  readonly name: string;
  readonly flags: readonly string[];
}

const preserves = ({ flags }: FlagList): boolean => flags.includes(PRESERVE);
const hasPasses = ({ flags }: FlagList): boolean => !flags.every(isOption);

/** Those whose passes the option does not reach, although it is given. */
export function listsLeftUnpreserved(lists: readonly FlagList[]): FlagList[] {
  return lists.some(preserves) ? lists.filter((list) => hasPasses(list) && !preserves(list)) : [];
}

/** Where the option does not reach all passes, it gives way to a mark on each that it reaches. */
export function withInterfaceScopes(lists: readonly FlagList[]): readonly FlagList[] {
  if (listsLeftUnpreserved(lists).length === 0) return lists;
  const marked = (flag: string): string => (isOption(flag) ? flag : withoutEnding(flag) + PRESERVING);
  return lists.map((list) =>
    preserves(list) ? { ...list, flags: list.flags.filter((flag) => flag !== PRESERVE).map(marked) } : list,
  );
}

/** What to start the binary with. Marked passes need lists again, whose files get names that start with `stem`. */
export async function spirvOptArguments(flags: readonly string[], stem: string): Promise<readonly string[]> {
  if (flags.includes(PRESERVE) || !flags.some(isMarked)) return flags.map(withoutEnding);
  const lists: string[][] = [];
  flags
    .filter((flag) => !isOption(flag))
    .forEach((flag, index, passes) => {
      if (index === 0 || isMarked(flag) !== isMarked(passes[index - 1])) lists.push(isMarked(flag) ? [PRESERVE] : []);
      lists.at(-1)!.push(withoutEnding(flag));
    });
  const commandLine = lists.pop() ?? [];
  const files: string[] = [];
  for (const list of lists) {
    const spaced = list.find((flag) => /\s/.test(flag));
    if (spaced) throw new UsageError(`${spaced}: spirv-opt cannot read a value with a space from an -Oconfig file`);
    const path = `${stem}.${files.length}.cfg`;
    await writeTemporaryFile(path, `${list.join('\n')}\n`);
    files.push(`-Oconfig=${path}`);
  }
  return [...files, ...flags.filter(isOption), ...commandLine];
}

function isMarked(flag: string): boolean {
  return flag.endsWith(PRESERVING);
}
