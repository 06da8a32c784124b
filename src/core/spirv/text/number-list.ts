// A module as an array or a bare list of numbers, as glslang, glslc, DXC, xxd and engines' own tools write it.
import { quoted, textError } from './lexer';

/** DXC puts a listing between `#if 0` and `#endif`. */
const NOT_CODE =
  /"(?:[^"\\\n]|\\.){0,999}"|\/\/.*|\/\*[^]*?(?:\*\/|$)|#[ \t]*if 0\b[^]*?(?:#[ \t]*e(?:ndif|l).*|$)|#.*/g;
/** The magic number in either byte order, as a word or as bytes. */
const HEX_MAGIC = String.raw`(?:0x)?0?(?:7230203|3022307)|(?:0x)?0?3u?[\s,]+(?:0x)?0?2u?[\s,]+(?:0x)?23|(?:0x)?0?7u?[\s,]+(?:0x)?23u?[\s,]+(?:0x)?0?2`;
/** Any table may start with four small numbers, so the version's first byte counts too. */
const DECIMAL_MAGIC = ['119734787', '50471687', '3 2 35 7 0', '7 35 2 3 0']
  .join('|')
  .replaceAll(' ', String.raw`u?[\s,]+`);
/** Where a list can start. */
const MAGIC_NUMBER = new RegExp(String.raw`(?:^|[{[])\s*(?:(${HEX_MAGIC})|(${DECIMAL_MAGIC}))(?![\da-f])`, 'gi');
const C_NUMBER = /^(0x[\da-f]+|0|-?[1-9]\d*)[ul]{0,3}$/i;
const BARE_HEX = /^[\da-f]+$/i;
const LINE_BYTES = 16;
const HEADER_BYTES = 20;
/** How far before its numbers an array's name is looked for. */
const MAX_DECLARATION = 400;

export interface NumberList {
  /** The whole text, with its comments and strings blanked out. */
  readonly code: string;
  /** The offsets of the first number, and of the closing bracket or the end of the text. */
  readonly start: number;
  readonly end: number;
  /** The bytes in each number. */
  readonly width: 1 | 4;
  /** `bare` is hexadecimal without `0x`. */
  readonly notation: 'hex' | 'bare' | 'decimal';
}

/** Each list in the text that starts with SPIR-V's magic number. */
export function findNumberLists(text: string): NumberList[] {
  const code = text.replace(NOT_CODE, (comment) => ' '.repeat(comment.length));
  const closer = /[}\]]|$/g;
  const lists: NumberList[] = [];
  for (const { 0: match, 1: hex, 2: decimal, index } of code.matchAll(MAGIC_NUMBER)) {
    const magic = hex || decimal;
    const start = index + match.length - magic.length;
    if (start < (lists.at(-1)?.end ?? 0)) continue;
    closer.lastIndex = start;
    const end = closer.exec(code)!.index;
    const notation = decimal ? 'decimal' : /^0x/i.test(magic) ? 'hex' : 'bare';
    lists.push({ code, start, end, width: /[\s,]/.test(magic) ? 1 : 4, notation });
  }
  return lists;
}

/** A program that checks or makes SPIR-V also has lists with the magic number. They are short, or hold expressions. */
export function holdsModule({ code, start, end, width, notation }: NumberList): boolean {
  const numbers = code.slice(start, end);
  const isLong =
    numbers
      .trim()
      .split(/[\s,]+/, HEADER_BYTES + 2)
      .filter(Boolean).length *
      width >
    HEADER_BYTES;
  return isLong && (end === code.length || !(notation === 'bare' ? /[^\s,\da-f]/i : /[^\s,\da-fxul-]/i).test(numbers));
}

/** The name that its declaration gives it, in C and in the languages that put a type after a colon. */
export function nameOfList({ code, start }: NumberList): string | undefined {
  const declaration = code
    .slice(Math.max(0, start - MAX_DECLARATION), start)
    .replace(/\[[^[\]]*\]|<[^<>]*>/g, ' ')
    .replace(/^[^]*[;}]/, '');
  return /(\w+)\W*$/.exec(declaration.split(/=|(?<!:):(?!:)/)[0])?.[1];
}

/** The bytes of the binary. */
export function readNumberList(text: string, { code, start, end, width, notation }: NumberList): Uint8Array {
  if (end === code.length && code.slice(0, start).trim() !== '') {
    throw textError(text, end, 'the text is truncated: the array has no closing bracket');
  }
  // A number takes at least two characters.
  const view = new DataView(new ArrayBuffer(((end - start + 1) >> 1) * width));
  let length = 0;
  for (const { 0: token, index } of code.slice(start, end).matchAll(/[^\s,]+/g)) {
    const value =
      notation !== 'bare' ? Number(C_NUMBER.exec(token)?.[1]) : BARE_HEX.test(token) ? parseInt(token, 16) : NaN;
    if (!(value < 256 ** width && value >= -(256 ** width) / 2)) {
      throw textError(text, start + index, `expected a ${width === 1 ? 'byte' : 'word'}, found ${quoted(token)}`);
    }
    if (width === 1) view.setUint8(length, value);
    else view.setUint32(length, value, true);
    length += width;
  }
  return new Uint8Array(view.buffer, 0, length);
}

/** Another binary, as the list writes its numbers. */
export function writeNumberList({ code, start, end, width, notation }: NumberList, binary: Uint8Array): string {
  const isSigned = code.slice(start, end).includes('-');
  const view = new DataView(binary.buffer, binary.byteOffset, binary.length);
  let numbers = '';
  for (let at = 0; at < binary.length; at += width) {
    const value = width === 1 ? view.getUint8(at) : view.getUint32(at, true);
    if (at > 0) numbers += (notation === 'bare' ? '' : ',') + (at % LINE_BYTES === 0 ? '\n  ' : ' ');
    if (isSigned) numbers += String(width === 1 ? view.getInt8(at) : value | 0);
    else if (notation === 'decimal') numbers += String(value);
    else numbers += (notation === 'hex' ? '0x' : '') + value.toString(16).padStart(width * 2, '0');
  }
  return `${numbers}\n`;
}
