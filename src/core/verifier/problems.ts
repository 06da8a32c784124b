import type { Module } from '../ir/module';
import { verify, type Diagnostic, type VerifierOptions } from '.';
import { HEADER_WORDS } from '../spirv/binary';
import { Printer } from '../spirv/text/printer';

/** Enough for the analysis and the interpreter, which cope with HLSL before legalization, and with any layout. */
export const LENIENT = { beforeHlslLegalization: true, relaxStructStore: true, skipConformance: true } as const;

/** A rule of SPIR-V that a module breaks, and where. */
export interface Problem {
  readonly message: string;
  /** The instruction, as assembly text. */
  readonly instruction: string;
  /** Where the instruction starts in the binary. */
  readonly wordOffset: number;
  /** Its line, from 1, if the input was text. */
  readonly line?: number;
}

/** A module and, while it still stands as it was read from text, how that text had it. */
export interface LocatedModule {
  readonly ir: Module;
  readonly lines?: readonly number[];
  readonly ids?: ReadonlyMap<string, number>;
}

/** Keeps a message on a screen even if the instruction holds a whole source file. */
const MAX_QUOTED_LENGTH = 160;

/** The verifier's findings, in the terms of the user's file. */
export function findProblems(module: LocatedModule, options: VerifierOptions): Problem[] {
  return locateProblems(module, verify(module.ir, options));
}

export function locateProblems({ ir, lines, ids }: LocatedModule, diagnostics: readonly Diagnostic[]): Problem[] {
  if (diagnostics.length === 0) return [];
  const words = ir.toWords();
  const printer = new Printer(words, { names: namesOf(ids) });
  const offsets = wordOffsets(ir);
  return diagnostics.map(({ inst, message }) => ({
    message: message.replace(/%(\d+)/g, (_, id: string) => `%${printer.name(Number(id))}`),
    instruction: inst ? printer.line(words.subarray(offsets[inst], offsets[inst] + ir.wordCount(inst))).trim() : '',
    wordOffset: offsets[inst],
    line: lines?.[inst - 1],
  }));
}

/** On one line. */
export function describeProblem({ message, instruction, wordOffset, line }: Problem): string {
  const place = line === undefined ? `word ${wordOffset}` : `line ${line}`;
  const quoted = instruction.length > MAX_QUOTED_LENGTH ? `${instruction.slice(0, MAX_QUOTED_LENGTH)}...` : instruction;
  return `${place}: ${message}${quoted && `, in \`${quoted}\``}`.replace(/\p{Cc}/gu, ' ');
}

/** The first problem, since the others often follow from it. */
export function summarizeProblems([first, ...others]: readonly Problem[]): string {
  return describeProblem(first) + (others.length > 0 ? ` (and ${others.length} more)` : '');
}

/** Turns the assembler's table around, so that a printer calls each id what the text called it. */
function namesOf(ids: LocatedModule['ids']): Map<number, string> | undefined {
  return ids && new Map([...ids].map(([name, id]) => [id, name]));
}

function wordOffsets(ir: Module): Uint32Array {
  const offsets = new Uint32Array(ir.instLimit);
  let at = HEADER_WORDS;
  for (const inst of ir.instructions()) {
    offsets[inst] = at;
    at += ir.wordCount(inst);
  }
  return offsets;
}
