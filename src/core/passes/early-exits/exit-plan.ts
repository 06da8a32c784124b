import type { Cfg, Node } from '../../analysis/cfg';
import type { Construct, Constructs } from '../../analysis/constructs';
import type { Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import type { Refusal } from '../utils/pass';

const TOO_MANY: Rule = {
  name: 'too-many-exits',
  reason: 'The early exits of {0} stay: from {1} on, selections would nest too deeply.',
};
const IRREGULAR: Rule = {
  name: 'irregular-exit',
  reason: 'The early exits of {0} stay: {1} does not leave its construct in a way that an if and an else can express.',
};
const FALLS_THROUGH: Rule = {
  name: 'fall-through',
  reason: 'The early exits of {0} stay: another case falls through to {1}.',
};
const STRANDS_VALUES: Rule = {
  name: 'exit-strands-values',
  reason:
    'The early exits of {0} stay: a flag would open a path around code in the selection of {1}, which later code may rely on.',
};

/** Each nests what follows it one level deeper, and hands on the phis of all that follow. */
const MAX_FORKS = 32;

/** A place where some invocations turn toward an early exit. */
export interface Fork {
  readonly header: Node;
  /** Undefined for a conditional break, which has no construct of its own. */
  readonly selection: Construct | undefined;
  /** Several paths through the selection go on, so what follows cannot become a part of one of them. */
  readonly needsFlag: boolean;
}

/** The blocks that enter a merge block or a continue target from its construct. It may also head a loop. */
export function arrivalsAt(cfg: Cfg, merge: Node): Node[] {
  return cfg.predecessors[merge].filter((node) => !cfg.structuralDominators.dominates(merge, node));
}

/** Where the early exits of a region lead: breaks of a switch, or continues of a loop. */
export function endOf({ kind, merge, continueTarget }: Construct): Node {
  return kind === 'loop' ? continueTarget : merge;
}

/** Each comes after those that dominate it. */
export function forksOf(ir: Module, cfg: Cfg, constructs: Constructs, region: Construct): Fork[] | Refusal {
  const branchOf = (node: Node): Inst => ir.terminator(cfg.blocks[node]);
  const isChoice = (node: Node): boolean => cfg.successors[node].length > 1 && !constructs.headedBy(node);
  const forks: Fork[] = [];
  const crossed = new Set([region]);
  for (const exit of arrivalsAt(cfg, endOf(region))) {
    if (!cfg.isReachable(exit)) return { rule: IRREGULAR, cause: branchOf(exit) };
    if (isChoice(exit)) forks.push({ header: exit, selection: undefined, needsFlag: false });
    for (let around = constructs.innermost(exit); !around || !crossed.has(around); around = around.parent) {
      if (around?.kind !== 'selection') return { rule: IRREGULAR, cause: branchOf(exit) };
      const { header, merge } = around;
      const arrivals = arrivalsAt(cfg, merge);
      const irregular = arrivals.find((node) => isChoice(node) || !cfg.isReachable(node));
      if (irregular !== undefined) return { rule: IRREGULAR, cause: branchOf(irregular) };
      const needsFlag = arrivals.length > 1;
      const { dominators } = cfg;
      const keepsDominance =
        dominators.parent[merge] === header && dominators.dominates(dominators.parent[endOf(region)], header);
      if (needsFlag && !keepsDominance) return { rule: STRANDS_VALUES, cause: branchOf(header) };
      crossed.add(around);
      forks.push({ header, selection: around, needsFlag });
    }
    if (forks.length > MAX_FORKS) return { rule: TOO_MANY, cause: branchOf(exit) };
  }
  // A selection must not take in the jump from one case to the next.
  const cases = region.kind === 'switch' && forks.length > 0 ? cfg.successors[region.header] : [];
  const entered = cases.find((node) => node !== region.merge && arrivalsAt(cfg, node).length > 1);
  if (entered !== undefined) return { rule: FALLS_THROUGH, cause: ir.def(cfg.blocks[entered]) };
  // In a valid module, blocks follow their dominators.
  return forks.sort((a, b) => a.header - b.header);
}
