import { InputError } from '../../base/errors';
import { findProblems, LENIENT, summarizeProblems, type LocatedModule } from '../../verifier/problems';
import { readModule, truncationHint, type ReadOptions, type SourceModule } from '../../verifier/read-module';

/** Why a module cannot run, on one line. Nothing else in exec may be given a module for which there is a reason. */
export function whyNotRunnable(module: LocatedModule): string | undefined {
  const problems = findProblems(module, LENIENT);
  if (problems.length > 0) return `the module is invalid: ${summarizeProblems(problems)}`;
  const { ir } = module;
  const unknown = ir.unknownInstructions.find((inst) => ir.isAttached(inst));
  return unknown && `the module has an instruction that SpirScope does not know, with opcode ${ir.op(unknown)}`;
}

/** Reads a binary or assembly text. A module that cannot run is an InputError. */
export function readRunnable(bytes: Uint8Array, options: ReadOptions = {}): SourceModule {
  const module = readModule(bytes, options);
  const reason = whyNotRunnable(module);
  if (reason) throw new InputError(reason + truncationHint(module));
  return module;
}
