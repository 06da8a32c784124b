import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { InputError } from '../../base/errors';
import { binaryError, checkFileSize, isBinary, readBinary } from '../binary';
import { foreignFormatOf } from './foreign-formats';
import { assemble } from '../text/assembler';
import { disassemble } from '../text/disassembler';
import { Lexer, quoted } from '../text/lexer';
import { findNumberLists, readNumberList, rewriteNumberList } from '../text/number-list';

export interface LoadOptions {
  readonly targetEnv?: string;
  readonly preserveNumericIds?: boolean;
  /** Lets text through that has undefined ids or an unfinished function, as spirv-as does. */
  readonly skipValidation?: boolean;
}

export interface LoadedModule {
  readonly words: Uint32Array;
  /** For text, the line of each instruction and the id of each name. */
  readonly lines?: readonly number[];
  readonly ids?: ReadonlyMap<string, number>;
}

/** How much of a file is looked at to say what it is. */
export const HEAD_BYTES = 64 * 1024;

/** Reads a file's bytes: a binary of either byte order, assembly text or a C array. Anything else is an InputError. */
export function loadWords(bytes: Uint8Array, options: LoadOptions = {}): LoadedModule {
  checkFileSize(bytes.length);
  if (isBinary(bytes)) return { words: readBinary(bytes) };
  const text = legacyHookDecode(bytes);
  const lexer = new Lexer(text);
  if (startsAssembly(lexer)) return assemble(text, { ...options, keepRawIds: true, strict: !options.skipValidation });
  const lists = findNumberLists(text);
  if (lists.length === 0) throw refusalOf(lexer);
  if (lists.length > 1) throw lexer.error('a second module starts here; give each a file of its own', lists[1].start);
  return { words: readBinary(readNumberList(text, lists[0])) };
}

/** What a file holds, for when its name does not tell. A program that has a module among other things only embeds it. */
export function contentOf(bytes: Uint8Array): 'module' | 'embedded' | 'binary' | 'text' {
  if (bytes.length >= 4 && isBinary(bytes)) return 'module';
  const text = legacyHookDecode(bytes);
  if (text.startsWith('; SPIR-V') || new Lexer(text).token === 'OpCapability') return 'module';
  const list = findNumberLists(text).at(0);
  if (list) return /[;}]/.test(list.code.slice(0, list.start)) ? 'embedded' : 'module';
  return text.includes('\0') ? 'binary' : 'text';
}

export function looksLikeModule(bytes: Uint8Array): boolean {
  return contentOf(bytes) === 'module';
}

/** A little-endian binary in the form of a file that `loadWords` has read: binary, assembly text or C array. */
export function inFormOf(file: Uint8Array, binary: Uint8Array): Uint8Array | string {
  if (isBinary(file)) return binary;
  const text = legacyHookDecode(file);
  if (startsAssembly(new Lexer(text))) return disassemble(readBinary(binary));
  return rewriteNumberList(text, findNumberLists(text)[0], binary);
}

/** The form in which `loadWords` would read a file, if in any. */
export function moduleFormOf(file: Uint8Array): 'binary' | 'assembly' | 'array' | undefined {
  if (isBinary(file)) return 'binary';
  const text = legacyHookDecode(file);
  if (startsAssembly(new Lexer(text))) return 'assembly';
  return findNumberLists(text).length > 0 ? 'array' : undefined;
}

function startsAssembly(lexer: Lexer): boolean {
  return lexer.atOpcode() || lexer.atResult() || /^!\d/.test(lexer.token);
}

function refusalOf(lexer: Lexer): InputError {
  const format = foreignFormatOf(lexer.text.slice(0, HEAD_BYTES));
  if (format?.isBinary) return binaryError(0, `not SPIR-V: no magic number; this looks like ${format.description}`);
  if (!lexer.token) return lexer.error('the file is empty: it has no instructions');
  const cause = format
    ? `this looks like ${format.description}`
    : `expected an instruction, found ${quoted(lexer.token)}`;
  return lexer.error(`not SPIR-V: ${cause}`);
}
