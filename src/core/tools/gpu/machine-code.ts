// Machine code is each driver's own text. A form that is not known here is kept, and so only makes a diff longer.

const ADDRESS = /^\s*(?:\/\*\s*[\da-f]{4,}\s*\*\/|0x[\da-f]{4,}:)/i;
const ENCODING = /(?:;|\/\/ [\da-f]{8,}:)(?: [\da-f]{8})+\s*$|\/\* 0x[\da-f]+ \*\/\s*$/i;
/** After a dot, the same letters name a type. */
const REGISTER = /(?<![\w.])(u?r|[vsga])(?:\d+\b|\[(\d+):(\d+)\])/gi;
const LABEL = /\b(?:BB\d+(?:_\d+)?|LABEL\d+|_?L\d+|label_[\dA-Fa-f]+)\b/g;

export function linesOf(code: string): string[] {
  return code.trimEnd().split(/\r?\n/);
}

/** A line without its address and its encoding. */
export function instructionOf(line: string): string {
  return line.replace(ADDRESS, '').replace(ENCODING, '').trimEnd();
}

/** What stays of a line when registers and labels are renumbered. The kind and the width of a register stay. */
export function shapeOf(line: string): string {
  return instructionOf(line)
    .replace(REGISTER, (_, kind: string, first?: string, last?: string) =>
      first === undefined ? `${kind}#` : `${kind}#${Number(last) - Number(first) + 1}`,
    )
    .replace(LABEL, '#')
    .replace(/\s+/g, ' ');
}
