import { InputError } from '../base/errors';
import type { Inst } from '../ir/handles';
import { parseModule } from '../ir/parse';
import { binaryError, HeaderWord, versionText } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { loadWords, type LoadOptions } from '../spirv/loading/load';
import { parseTargetEnv } from '../spirv/target-env';
import type { VerifierOptions } from '.';
import { findProblems, summarizeProblems, type LocatedModule } from './problems';

export interface ReadOptions extends VerifierOptions, Pick<LoadOptions, 'targetEnv' | 'skipValidation'> {}

export interface SourceModule extends LocatedModule {
  /** The module as it was read. */
  readonly words: Uint32Array;
}

/** Builds the IR from a binary or from assembly text. */
export function readModule(bytes: Uint8Array, options: ReadOptions): SourceModule {
  const loaded = loadWords(bytes, options);
  if (options.targetEnv) checkVersion(loaded.words[HeaderWord.Version], options.targetEnv);
  return { ...loaded, ir: parseModule(loaded.words, options) };
}

export function requireValid(source: SourceModule, options: VerifierOptions, preface = ''): void {
  const problems = findProblems(source, options);
  if (problems.length > 0) throw new InputError(preface + summarizeProblems(problems) + truncationHint(source));
}

/** A binary that is cut between two instructions reads well, and shows it only by the functions that it lacks. */
export function truncationHint({ ir, words, lines }: SourceModule): string {
  if (lines) return '';
  const lacksCallee = (inst: Inst): boolean =>
    (ir.op(inst) === Op.EntryPoint && !ir.def(ir.arg(inst, 1))) ||
    (ir.op(inst) === Op.FunctionCall && !ir.def(ir.arg(inst, 0)));
  const isIncomplete = ir.functions().length === 0 || ir.instructions().some(lacksCallee);
  return isIncomplete ? `; the file may be truncated at word ${words.length}` : '';
}

function checkVersion(version: number, targetEnv: string): void {
  const newest = parseTargetEnv(targetEnv).version;
  if (version <= newest) return;
  throw binaryError(
    HeaderWord.Version,
    `the module is SPIR-V ${versionText(version)}, but ${targetEnv} allows up to ${versionText(newest)}`,
  );
}
