import { binaryError, HEADER_WORDS, HeaderWord, instructionLength, versionText } from '../binary';
import { GENERATOR_NAMES } from '../generated/tables';
import { joinTokens, Printer, type PrinterOptions } from './printer';

export interface DisassembleOptions extends PrinterOptions {
  /** The leading comments with the version and the generator. On by default. */
  readonly header?: boolean;
  /** Opcodes in one column. On by default. */
  readonly indent?: boolean;
}

const OPCODE_COLUMN = 15;
/** Joining lines early frees their pieces while that is still cheap for the garbage collector. */
const CHUNK_LINES = 256;

/** The text that spirv-dis prints. A malformed instruction is an InputError with its word offset. */
export function disassemble(words: Uint32Array, options: DisassembleOptions = {}): string {
  const printer = new Printer(words, options);
  const text = print(words, printer, options);
  if (options.rawIds || printer.rawWords.size === 0) return text;
  // A raw word may be an id. That id must go by its number everywhere, or the assembler would give it another.
  const ids = [...printer.rawWords].filter((word) => word < words[HeaderWord.Bound]);
  const names = new Map([...(options.names ?? []), ...ids.map((id) => [id, String(id)] as const)]);
  return print(words, new Printer(words, { names }), options);
}

function print(words: Uint32Array, printer: Printer, { header = true, indent = true }: DisassembleOptions): string {
  const chunks: string[] = [];
  let lines = header ? headerLines(words) : [];
  for (let at = HEADER_WORDS, length; at < words.length; at += length) {
    length = instructionLength(words, at);
    const tokens = printer.tokens(words, at);
    if (printer.fault) throw binaryError(at, printer.fault);
    lines.push(joinTokens(tokens, indent ? OPCODE_COLUMN : 0));
    if (lines.length < CHUNK_LINES) continue;
    chunks.push(lines.join('\n'));
    lines = [];
  }
  return [...chunks, ...lines, ''].join('\n');
}

function headerLines(words: Uint32Array): string[] {
  const tool = words[HeaderWord.Generator] >>> 16;
  return [
    '; SPIR-V',
    `; Version: ${versionText(words[HeaderWord.Version])}`,
    `; Generator: ${GENERATOR_NAMES[tool] ?? `Unknown(${tool})`}; ${words[HeaderWord.Generator] & 0xffff}`,
    `; Bound: ${words[HeaderWord.Bound]}`,
    `; Schema: ${words[HeaderWord.Schema]}`,
  ];
}
