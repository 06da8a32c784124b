import { optionsAmong, parseFlags } from '../../../core/flags';
import type { Inst } from '../../../core/ir/handles';
import { parseModule } from '../../../core/ir/parse';
import { verify, type Diagnostic } from '../../../core/ir/verifier';
import { keepersOf, type KeeperChain } from '../../../core/trace/keepers';

/** A module of a session, and that session's flags. */
interface ModuleTask {
  readonly words: Uint32Array;
  readonly flags: readonly string[];
}

const MAX_PROBLEMS = 200;

export function problems({ words, flags }: ModuleTask): { count: number; first: Diagnostic[] } {
  const all = verify(parseModule(words, { maxIdBound: Infinity }), parseFlags(optionsAmong(flags)));
  return { count: all.length, first: all.slice(0, MAX_PROBLEMS) };
}

export function keepers({ words, flags, inst }: ModuleTask & { readonly inst: Inst }): KeeperChain | undefined {
  return keepersOf(words, inst, parseFlags(optionsAmong(flags)));
}
