import { InputError } from '../base/errors';
import { MAX_INPUT_BYTES } from '../base/limits';
import { Op } from './generated/enums';
import { opName } from './grammar';

export const MAGIC = 0x07230203;
export const HEADER_WORDS = 5;

export enum HeaderWord {
  Magic,
  Version,
  Generator,
  Bound,
  Schema,
}

/** The header's version word of each SPIR-V release. */
export enum Version {
  V1_0 = 0x10000,
  V1_1 = 0x10100,
  V1_2 = 0x10200,
  V1_3 = 0x10300,
  V1_4 = 0x10400,
  V1_5 = 0x10500,
  V1_6 = 0x10600,
}

export function versionText(version: number): string {
  return `${(version >>> 16) & 0xff}.${(version >>> 8) & 0xff}`;
}

export function binaryError(wordOffset: number, cause: string): InputError {
  return new InputError(`word ${wordOffset}: ${cause}`);
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Whether the bytes start with the magic number in either byte order, or end inside it. */
export function isBinary(bytes: Uint8Array): boolean {
  const start = [...bytes.subarray(0, 4)];
  const matches = (shifts: number[]): boolean => start.every((byte, i) => byte === ((MAGIC >> shifts[i]) & 0xff));
  return start.length > 0 && (matches([0, 8, 16, 24]) || matches([24, 16, 8, 0]));
}

export function checkFileSize(size: number): void {
  if (size === 0) throw binaryError(0, 'the file is empty');
  if (size > MAX_INPUT_BYTES) throw new InputError(`the file is over the limit of ${MAX_INPUT_BYTES >> 20} MB`);
}

/** Reads a binary of either byte order into words, and checks that it divides into a header and whole instructions. */
export function readBinary(bytes: Uint8Array): Uint32Array {
  checkFileSize(bytes.length);
  if (!isBinary(bytes)) throw binaryError(0, 'not a SPIR-V binary: the magic number is missing');
  if (bytes.length % 4 !== 0) throw binaryError(bytes.length >> 2, 'the file is truncated in the middle of a word');
  const words = new Uint32Array(new Uint8Array(bytes).buffer);
  if (words[HeaderWord.Magic] !== MAGIC) {
    const view = viewOf(bytes);
    const littleEndian = view.getUint32(0, true) === MAGIC;
    for (let at = 0; at < words.length; at++) words[at] = view.getUint32(at * 4, littleEndian);
  }
  checkFraming(words);
  return words;
}

function checkFraming(words: Uint32Array): void {
  if (words.length < HEADER_WORDS) throw binaryError(words.length, 'the file is truncated inside the header');
  const version = words[HeaderWord.Version];
  if (version < Version.V1_0 || version > Version.V1_6 || (version & 0xff) !== 0) {
    throw binaryError(HeaderWord.Version, `SPIR-V ${versionText(version)} is not supported, only 1.0 to 1.6`);
  }
  if (words.length === HEADER_WORDS) throw binaryError(HEADER_WORDS, 'the file is truncated after the header');
  let insideFunction = false;
  for (let at = HEADER_WORDS; at < words.length; at += instructionLength(words, at)) {
    const op: Op = words[at] & 0xffff;
    if (op === Op.Function || op === Op.FunctionEnd) insideFunction = op === Op.Function;
  }
  if (insideFunction) throw binaryError(words.length, 'the file is truncated inside a function');
}

/** The word count of the instruction at `at`, checked against the words that are left. */
export function instructionLength(words: Uint32Array, at: number): number {
  const length = words[at] >>> 16;
  if (length > 0 && at + length <= words.length) return length;
  const name = opName(words[at] & 0xffff);
  if (length === 0) throw binaryError(at, `${name} has a word count of 0`);
  throw binaryError(at, `the file is truncated: ${name} needs ${length} words, ${words.length - at} are left`);
}

/** Little-endian bytes. */
export function writeBinary(words: Uint32Array): Uint8Array {
  const bytes = new Uint8Array(words.length * 4);
  const view = viewOf(bytes);
  for (let at = 0; at < words.length; at++) view.setUint32(at * 4, words[at], true);
  return bytes;
}
