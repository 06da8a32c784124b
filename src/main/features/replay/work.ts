import { optionsAmong, parseFlags } from '../../../core/pipeline/flags';
import type { Inst } from '../../../core/ir/handles';
import { parseModule } from '../../../core/ir/parse';
import { verify, type Diagnostic } from '../../../core/verifier';
import { keepersOf, type KeeperChain } from '../../../core/session/keepers';
import { findSpirvVal, validatorOptions } from '../../toolchains/spirv-val/spirv-val';
import { describeChecks, judge } from '../../toolchains/spirv-val/verdict';

/** A module of a session, and that session's flags. */
interface ModuleTask {
  readonly words: Uint32Array;
  readonly flags: readonly string[];
}

const MAX_PROBLEMS = 200;

/** The same verdict as `val`. */
export function problems({ words, flags }: ModuleTask): { count: number; first: Diagnostic[]; checks: string } {
  const ir = parseModule(words, { maxIdBound: Infinity });
  const options = optionsAmong(flags);
  const { diagnostics, checks } = judge(ir, parseFlags(options), findSpirvVal([]), validatorOptions(options));
  return { count: diagnostics.length, first: diagnostics.slice(0, MAX_PROBLEMS), checks: describeChecks(checks) };
}

/** By the built-in checks alone, which are quick enough for every step. */
export function firstProblem({ words, flags }: ModuleTask): Diagnostic | undefined {
  return verify(parseModule(words, { maxIdBound: Infinity }), parseFlags(optionsAmong(flags))).at(0);
}

export function keepers({ words, flags, inst }: ModuleTask & { readonly inst: Inst }): KeeperChain | undefined {
  return keepersOf(words, inst, parseFlags(optionsAmong(flags)));
}
