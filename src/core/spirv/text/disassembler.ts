import { binaryError, HEADER_WORDS, HeaderWord, instructionLength, versionText } from '../binary';
import { GENERATOR_NAMES } from '../generated/tables';
import { INSTRUCTIONS } from '../grammar';
import { LAYOUT_FAULTS } from '../operands';
import { joinTokens, Printer, type PrinterOptions } from './printer';

export interface DisassembleOptions extends PrinterOptions {
  /** The leading comments with the version and the generator. On by default. */
  readonly header?: boolean;
  /** Opcodes in one column. On by default. */
  readonly indent?: boolean;
}

const OPCODE_COLUMN = 15;

/** The text that spirv-dis prints. A malformed instruction is an InputError with its word offset. */
export function disassemble(words: Uint32Array, options: DisassembleOptions = {}): string {
  const { header = true, indent = true } = options;
  const printer = new Printer(words, options);
  const lines = header ? headerLines(words) : [];
  for (let at = HEADER_WORDS, length; at < words.length; at += length) {
    length = instructionLength(words, at);
    const entry = INSTRUCTIONS.get(words[at] & 0xffff);
    const fault = entry && LAYOUT_FAULTS[printer.layout(entry, words, at)];
    if (fault) throw binaryError(at, `${entry.name} ${fault}`);
    lines.push(joinTokens(printer.tokens(words, at), indent ? OPCODE_COLUMN : 0));
  }
  lines.push('');
  return lines.join('\n');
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
