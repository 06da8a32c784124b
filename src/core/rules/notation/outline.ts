/** What a pattern asks of its root at least. Parsing all lines would add a twentieth to a short run of `opt`. */
export interface Outline {
  readonly types: string;
  /** The names of its opcodes. Those of a `for` clause all count, wherever they belong. */
  readonly roots: readonly string[];
  /** Likewise, of the first operand that is an operation. */
  readonly inner: readonly string[] | undefined;
  readonly takesConstant: boolean;
}

/** The types, the root, the operands before the first operation, that operation, and a constant that comes last. */
const PARTS = /^\S+ ([^ :]+)[^(]*\((\S+)([^()]*)(?:\(([^ :]+).*?( [A-Z\d])?)?\) =>/;
const CONSTANT = / ([^a-z]|true|false)/;

export function outlineOf(line: string): Outline {
  const [, types, root, leading, inner, last] = PARTS.exec(line) as (string | undefined)[];
  const opcodes = (head: string): string[] =>
    head < 'a'
      ? head.split('|')
      : line
          .slice(line.indexOf(' in ') + 4)
          .split(' -- ')[0]
          .replaceAll('/', ' ')
          .split(' ');
  return {
    types: types!,
    roots: opcodes(root!),
    inner: inner === undefined ? undefined : opcodes(inner),
    takesConstant: last !== undefined || CONSTANT.test(leading!.trimEnd()),
  };
}
