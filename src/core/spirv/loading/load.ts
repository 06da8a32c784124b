import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { InputError } from '../../base/errors';
import { binaryError, checkFileSize, isBinary, readBinary } from '../binary';
import { foreignFormatOf } from './foreign-formats';
import { assemble } from '../text/assembler';
import { disassemble } from '../text/disassembler';
import { Lexer, quoted } from '../text/lexer';
import { findNumberLists, holdsModule, nameOfList, readNumberList, type NumberList } from '../text/number-list';
import { rewriteNumberLists } from '../text/rewrite-lists';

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

/** A list of more characters than this is a damaged module, if it is not a whole one. */
const LONGEST_SNIPPET = 1000;

/** Reads a file's bytes: a binary of either byte order, assembly text or a C array. Anything else is an InputError. */
export function loadWords(bytes: Uint8Array, options: LoadOptions = {}): LoadedModule {
  checkFileSize(bytes.length);
  if (isBinary(bytes)) return { words: readBinary(bytes) };
  const text = legacyHookDecode(bytes);
  const lexer = new Lexer(text);
  if (startsAssembly(lexer)) return assemble(text, { ...options, keepRawIds: true, strict: !options.skipValidation });
  const lists = listsIn(text);
  if (lists.length === 0) throw refusalOf(lexer);
  if (lists.length > 1)
    throw lexer.error('a second module starts here; only a header on disk may hold several', lists[1].start);
  return { words: readBinary(readNumberList(text, lists[0])) };
}

/** What a file holds, for when its name does not tell. `embedded` is the magic number in a list that is no module. */
export function contentOf(bytes: Uint8Array): 'module' | 'embedded' | 'binary' | 'text' {
  if (bytes.length >= 4 && isBinary(bytes)) return 'module';
  const text = legacyHookDecode(bytes);
  if (text.startsWith('; SPIR-V') || new Lexer(text).token === 'OpCapability') return 'module';
  const lists = findNumberLists(text);
  if (lists.length > 0)
    return lists.some(holdsModule) || !/[;}]/.test(lists[0].code.slice(0, lists[0].start)) ? 'module' : 'embedded';
  return text.includes('\0') ? 'binary' : 'text';
}

export function looksLikeModule(bytes: Uint8Array): boolean {
  return contentOf(bytes) === 'module';
}

export interface ModuleArray {
  /** No two of a file are equal. */
  readonly name: string;
  readonly read: () => Uint8Array;
}

/** The modules of a file that has several. Empty for any other file. */
export function arraysIn(file: Uint8Array): ModuleArray[] {
  if (isBinary(file)) return [];
  const text = legacyHookDecode(file);
  const lists = startsAssembly(new Lexer(text)) ? [] : listsIn(text);
  if (lists.length < 2) return [];
  const names = lists.map((list) => nameOfList(list) ?? 'array');
  return lists.map((list, index) => ({
    name:
      names.indexOf(names[index]) === names.lastIndexOf(names[index]) ? names[index] : `${names[index]}.${index + 1}`,
    read: () => readNumberList(text, list),
  }));
}

/** Little-endian binaries in the form of a file, and in the places of its modules: binary, assembly text or arrays. */
export function inFormOf(file: Uint8Array, ...binaries: Uint8Array[]): Uint8Array | string {
  if (isBinary(file)) return binaries[0];
  const text = legacyHookDecode(file);
  if (startsAssembly(new Lexer(text))) return disassemble(readBinary(binaries[0]));
  return rewriteNumberLists(text, listsIn(text), binaries);
}

/** If none is a module, those that only start as one, so that an error can say what is wrong with them. */
function listsIn(text: string): NumberList[] {
  const lists = findNumberLists(text);
  const isLong = ({ start, end }: NumberList): boolean => end - start > LONGEST_SNIPPET;
  const modules = lists.filter((list) => holdsModule(list) || isLong(list));
  return modules.length > 0 ? modules : lists;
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
