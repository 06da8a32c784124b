// Puts other modules into a file's arrays. A length that the code states, as in `[952]` or `_len = 3808`, follows suit.
import { textError } from './lexer';
import { nameOfList, readNumberList, writeNumberList, type NumberList } from './number-list';

/** What names add to the part that an array and its length share. */
const NAME_AFFIXES = /^(?:[gks]_|k(?=[A-Z]))|_?(?:data|code|blob|bytes|words|spv|spirv)$/gi;
const LENGTH_WORD = /size|len|count|bytes|words/i;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
const FUNCTION_BODY = /\)\s*(?:const\s*)?\{/;

interface Change {
  readonly list: NumberList;
  readonly numbers: string;
  /** In lower case. */
  readonly stem: string | undefined;
  /** From old to new, in bytes and in the list's numbers. */
  readonly lengths: ReadonlyMap<number, number>;
}

/** `binaries` go with `lists`, which are in the order of the text. */
export function rewriteNumberLists(
  text: string,
  lists: readonly NumberList[],
  binaries: readonly Uint8Array[],
): string {
  const changes = lists.map((list, index): Change => {
    const [before, after] = [readNumberList(text, list).length, binaries[index].length];
    const name = nameOfList(list);
    const stem = name && (name.replace(NAME_AFFIXES, '') || name).toLowerCase();
    const lengths = new Map([1, list.width].map((unit) => [before / unit, after / unit]));
    const numbers = writeNumberList(list, binaries[index]);
    return { list, numbers: text.includes('\r\n') ? numbers.replaceAll('\n', '\r\n') : numbers, stem, lengths };
  });
  const isProgram = FUNCTION_BODY.test(lists[0].code);
  const gap = (index: number): string => {
    const start = index > 0 ? lists[index - 1].end : 0;
    const part = text.slice(start, lists.at(index)?.start);
    const code = part.replace(COMMENT, (comment) => ' '.repeat(comment.length));
    return part.replace(/\b(0x[\da-f]+|[1-9]\d*)(?=[ul]{0,3}\b(?!\.))/gi, (number, _, at: number) => {
      const length = Number(number);
      const fitting = changes.filter(({ lengths }) => lengths.has(length));
      if (fitting.length === 0 || code[at] === ' ' || code[at - 1] === '.') return number;
      const sides = [code.slice(0, at), code.slice(at + number.length).replace(/^[ul]+/i, '')] as const;
      const owners = ownersOf(sides, fitting, changes[index - 1], changes[index], isProgram);
      const lengths = new Set(owners === 'unknown' ? [length] : owners.map(({ lengths }) => lengths.get(length)!));
      if (owners === 'unknown' || lengths.size > 1) {
        const problem = `${number} may be the length of an array of SPIR-V, and nothing tells of which: name it after the array, or use sizeof`;
        throw textError(text, start + at, problem);
      }
      const [updated = length] = lengths;
      return updated === length ? number : /^0x/i.test(number) ? `0x${updated.toString(16)}` : String(updated);
    });
  };
  return changes.map(({ numbers }, index) => gap(index) + numbers).join('') + gap(lists.length);
}

/** Those of the `fitting` arrays whose length a number may be, going by the code before and after it. */
function ownersOf(
  [before, after]: readonly [string, string],
  fitting: readonly Change[],
  previous: Change | undefined,
  next: Change | undefined,
  isProgram: boolean,
): readonly Change[] | 'unknown' {
  if (next && fitting.includes(next) && /^\s*(?:[\]>][^;}]*|,[\s{[]*)$/.test(after)) return [next];
  if (previous && fitting.includes(previous) && /^[}\]]\s*,\s*$/.test(before)) return [previous];
  const start = Math.max(...['\n', ';', '{', '}'].map((mark) => before.lastIndexOf(mark))) + 1;
  const phrase = (before.slice(start) + /^[^\n;{}]*/.exec(after)![0]).toLowerCase();
  const plain = (name: string): string => name.replaceAll('_', '');
  const isLength = LENGTH_WORD.test(phrase);
  const named = fitting.filter(({ stem, list }) =>
    isLength
      ? stem && plain(phrase).includes(plain(stem))
      : phrase.split(/\W+/).includes(nameOfList(list)?.toLowerCase() ?? ' '),
  );
  const longest = Math.max(...named.map(({ stem }) => stem!.length));
  if (named.length > 0) return named.filter(({ stem }) => stem!.length === longest);
  if (isProgram) return isLength ? 'unknown' : [];
  return isLength || /^\s*;/.test(after) ? fitting : [];
}
