import { NO_NODE, type Cfg, type Node } from '../../../core/analysis/cfg';
import { constructsOf, type Construct, type Constructs } from '../../../core/analysis/constructs';
import type { Stage } from '../../../core/session/stage';
import { Op } from '../../../core/spirv/generated/enums';
import { cached } from '../../platform/cached';

/** A function opens with no more blocks in sight than this, if folding can do it. */
const BLOCK_BUDGET = 300;
/** Fewer would say nothing about it, as when one construct wraps all the rest. */
const MIN_BLOCKS = 20;

export interface FoldChoice {
  /** A header; or for `reveal`, an instruction, whatever is around it. */
  readonly uid: number;
  readonly action: 'fold' | 'unfold' | 'reveal';
}

/** It names instructions and not places, so it holds from pass to pass. */
export interface Folds {
  /** How many levels of constructs are open. Without it, as many as can be taken in. */
  readonly depth?: number;
  /** Exceptions to that, of which the later ones win. */
  readonly choices: readonly FoldChoice[];
}

export interface Folding {
  readonly depth: number;
  readonly maxDepth: number;
  /** For each block, the header of the outermost folded construct that it is in; otherwise NO_NODE. */
  readonly holders: Int32Array;
}

interface Known {
  /** By depth, the blocks that are in sight when so many levels are open. */
  readonly counts: Int32Array;
  latest?: { readonly key: string; readonly holders: Int32Array };
}

const knownByCfg = new WeakMap<Cfg, Known>();

/** `earlier` is how the same function was folded a moment ago. */
export function foldingOf(stage: Stage, cfg: Cfg, folds: Folds, earlier?: Omit<Folding, 'holders'>): Folding {
  const { ir } = stage;
  const constructs = constructsOf(ir, cfg);
  const known = cached(knownByCfg, cfg, (): Known => ({ counts: countsByDepth(cfg, constructs) }));
  const maxDepth = known.counts.length - 1;
  const depth = Math.min(maxDepth, folds.depth ?? fittingDepth(known.counts, earlier));

  const exceptions = new Map<Node, boolean>();
  for (const { uid, action } of folds.choices) {
    const inst = stage.inst(uid);
    const node = inst ? cfg.node(ir.blockOf(inst)) : NO_NODE;
    if (node === NO_NODE) continue;
    if (action !== 'reveal') {
      exceptions.set(node, action === 'fold');
      continue;
    }
    // A folded construct shows the name of its header.
    const innermost = ir.op(inst) === Op.Label ? constructs.enclosing(node) : constructs.innermost(node);
    for (let around = innermost; around; around = around.parent) exceptions.set(around.header, false);
  }
  const key = [depth, ...exceptions].join();
  const isFolded = (construct: Construct): boolean => exceptions.get(construct.header) ?? construct.depth > depth;
  if (known.latest?.key !== key) known.latest = { key, holders: holdersOf(cfg, constructs, isFolded) };
  return { depth, maxDepth, holders: known.latest.holders };
}

function holdersOf(cfg: Cfg, constructs: Constructs, isFolded: (construct: Construct) => boolean): Int32Array {
  const holders = new Int32Array(cfg.size).fill(NO_NODE);
  const holderOf = (construct: Construct | undefined): Node => (construct ? holders[construct.header] : NO_NODE);
  for (const construct of constructs.all) {
    const { header, parent } = construct;
    holders[header] = holderOf(parent) === NO_NODE && isFolded(construct) ? header : holderOf(parent);
  }
  for (let node = 0; node < cfg.size; node++) holders[node] = holderOf(constructs.innermost(node));
  return holders;
}

function countsByDepth(cfg: Cfg, constructs: Constructs): Int32Array {
  const counts = new Int32Array(constructs.all.reduce((deepest, { depth }) => Math.max(deepest, depth), 0) + 1);
  for (let node = 0; node < cfg.size; node++) counts[constructs.enclosing(node)?.depth ?? 0]++;
  for (let depth = 1; depth < counts.length; depth++) counts[depth] += counts[depth - 1];
  return counts;
}

function fittingDepth(counts: Int32Array, earlier: Omit<Folding, 'holders'> | undefined): number {
  const maxDepth = counts.length - 1;
  const fitting = Math.max(
    counts.findIndex((count) => count >= MIN_BLOCKS),
    counts.findLastIndex((count) => count <= BLOCK_BUDGET),
  );
  if (!earlier) return fitting;
  // A function that is near the budget must not open and close from one step to the next.
  const kept = earlier.depth === earlier.maxDepth ? maxDepth : Math.min(earlier.depth, maxDepth);
  const isNear = counts[kept] <= 2 * BLOCK_BUDGET && counts[kept] >= counts[fitting] / 2;
  return isNear ? kept : fitting;
}
