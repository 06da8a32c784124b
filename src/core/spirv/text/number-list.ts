// A module as a C array or a bare list of numbers, as glslang, glslc, DXC and xxd write it.
import { quoted, textError } from './lexer';

/** DXC puts a listing between `#if 0` and `#endif`. */
const NOT_CODE = /\/\/.*|\/\*[^]*?(?:\*\/|$)|#[ \t]*if 0\b[^]*?(?:#endif|$)|#.*/g;
/** The magic number in either byte order, as a word or as bytes, where a list can start. */
const MAGIC_NUMBER =
  /(?:^|[{[])\s*((?:0x)?0?(?:7230203|3022307)|(?:0x)?0?3u?[\s,]+(?:0x)?0?2u?[\s,]+(?:0x)?23|(?:0x)?0?7u?[\s,]+(?:0x)?23u?[\s,]+(?:0x)?0?2)(?![\da-f])/gi;
const C_NUMBER = /^(0x[\da-f]+|0|[1-9]\d*)[ul]{0,3}$/i;
const BARE_HEX = /^[\da-f]+$/i;
const LINE_BYTES = 16;

export interface NumberList {
  /** The whole text, with its comments blanked out. */
  readonly code: string;
  /** The offsets of the first number, and of the closing bracket or the end of the text. */
  readonly start: number;
  readonly end: number;
  /** The bytes in each number. */
  readonly width: 1 | 4;
  /** Without `0x`, all of them are hexadecimal. */
  readonly hasPrefix: boolean;
}

/** Each list in the text that starts with SPIR-V's magic number. */
export function findNumberLists(text: string): NumberList[] {
  const code = text.replace(NOT_CODE, (comment) => ' '.repeat(comment.length));
  const closer = /[}\]]|$/g;
  const lists: NumberList[] = [];
  for (const { 0: match, 1: magic, index } of code.matchAll(MAGIC_NUMBER)) {
    const start = index + match.length - magic.length;
    if (start < (lists.at(-1)?.end ?? 0)) continue;
    closer.lastIndex = start;
    const end = closer.exec(code)!.index;
    lists.push({ code, start, end, width: /[\s,]/.test(magic) ? 1 : 4, hasPrefix: /^0x/i.test(magic) });
  }
  return lists;
}

/** The bytes of the binary. */
export function readNumberList(text: string, { code, start, end, width, hasPrefix }: NumberList): Uint8Array {
  if (end === code.length && code.slice(0, start).trim() !== '') {
    throw textError(text, end, 'the text is truncated: the array has no closing bracket');
  }
  // A number takes at least two characters.
  const view = new DataView(new ArrayBuffer(((end - start + 1) >> 1) * width));
  let length = 0;
  for (const { 0: token, index } of code.slice(start, end).matchAll(/[^\s,]+/g)) {
    const value = hasPrefix ? Number(C_NUMBER.exec(token)?.[1]) : BARE_HEX.test(token) ? parseInt(token, 16) : NaN;
    if (!(value < 256 ** width)) {
      throw textError(text, start + index, `expected a ${width === 1 ? 'byte' : 'word'}, found ${quoted(token)}`);
    }
    if (width === 1) view.setUint8(length, value);
    else view.setUint32(length, value, true);
    length += width;
  }
  return new Uint8Array(view.buffer, 0, length);
}

/** The text with another binary in its list. A declared length, as in `[952]` or xxd's `_len = 3808`, follows suit. */
export function rewriteNumberList(text: string, list: NumberList, binary: Uint8Array): string {
  const { start, end, width, hasPrefix } = list;
  const oldBytes = readNumberList(text, list).length;
  const lengths = new Map([1, width].map((unit) => [String(oldBytes / unit), String(binary.length / unit)]));
  const withNewLengths = (part: string): string =>
    part.replace(/\b\d+(?=u?\s*[\];>])/gi, (length) => lengths.get(length) ?? length);

  const view = new DataView(binary.buffer, binary.byteOffset, binary.length);
  let numbers = '';
  for (let at = 0; at < binary.length; at += width) {
    const value = width === 1 ? view.getUint8(at) : view.getUint32(at, true);
    if (at > 0) numbers += (hasPrefix ? ',' : '') + (at % LINE_BYTES === 0 ? '\n  ' : ' ');
    numbers += (hasPrefix ? '0x' : '') + value.toString(16).padStart(width * 2, '0');
  }
  return `${withNewLengths(text.slice(0, start))}${numbers}\n${withNewLengths(text.slice(end))}`;
}
