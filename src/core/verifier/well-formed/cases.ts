import { branchTargets, NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import type { Construct, Constructs } from '../../analysis/constructs';
import type { Verification } from '../utils/verification';

/** The cases of each switch are separate, and fall through only into the next one. */
export function checkCases(check: Verification, cfg: Cfg, constructs: Constructs): void {
  const switches = constructs.all.filter((construct) => construct.kind === 'switch');
  if (switches.length === 0) return;
  const fallsInto = findFallThroughs(check, cfg, constructs, switches);
  for (const construct of switches) checkOrder(check, cfg, construct, fallsInto);
}

/** By the first block of a case, that of the case which it falls into. */
function findFallThroughs(
  check: Verification,
  cfg: Cfg,
  constructs: Constructs,
  switches: readonly Construct[],
): Int32Array {
  const { ir } = check;
  const { parent, preorder } = cfg.structuralDominators;
  /** For a block that stands directly in a switch, the first block of its case. */
  const caseOf = new Int32Array(cfg.size).fill(NO_NODE);
  for (const { header, merge } of switches) {
    for (const target of cfg.successors[header]) {
      if (target === merge) continue;
      if (parent[target] === header) caseOf[target] = target;
      else
        check.report(ir.terminator(cfg.blocks[header]), `the switch does not dominate its case %${cfg.blocks[target]}`);
    }
  }

  const fallsInto = new Int32Array(cfg.size).fill(NO_NODE);
  const enteredFrom = new Int32Array(cfg.size).fill(NO_NODE);
  for (const node of preorder) {
    const around = constructs.enclosing(node);
    if (around?.kind !== 'switch') continue;
    if (parent[node] !== around.header) caseOf[node] = caseOf[parent[node]];
    const from = caseOf[node];
    if (from === NO_NODE || !cfg.isReachable(node)) continue;
    for (const target of cfg.successors[node]) {
      if (parent[target] !== around.header || target === around.merge || target === from) continue;
      const edge = `case %${cfg.blocks[from]} branches to %${cfg.blocks[target]}`;
      const report = (fault: string): void => check.report(ir.terminator(cfg.blocks[node]), `${edge}, ${fault}`);
      if (caseOf[target] !== target) {
        report('which another case also reaches, and which is neither a case nor the merge block');
      } else if (fallsInto[from] !== NO_NODE && fallsInto[from] !== target) {
        report(`but also falls through to %${cfg.blocks[fallsInto[from]]}`);
      } else if (enteredFrom[target] !== NO_NODE && enteredFrom[target] !== from) {
        report(`but case %${cfg.blocks[enteredFrom[target]]} falls through to it too`);
      } else {
        fallsInto[from] = target;
        enteredFrom[target] = from;
      }
    }
  }
  return fallsInto;
}

function checkOrder(check: Verification, cfg: Cfg, { header }: Construct, fallsInto: Int32Array): void {
  const terminator = check.ir.terminator(cfg.blocks[header]);
  const [fallback, ...cases] = branchTargets(check.ir, terminator).map((block): Node => cfg.node(block));
  const isDefaultListed = cases.includes(fallback);
  cases.forEach((node, i) => {
    if (node === cfg.merge[header] || node === cases[i + 1]) return;
    // A default that has no place in the list stands wherever a case falls into it.
    const next = fallsInto[node] === fallback && !isDefaultListed ? fallsInto[fallback] : fallsInto[node];
    if (next === NO_NODE || next === cases[i + 1]) return;
    check.report(
      terminator,
      `case %${cfg.blocks[node]} falls through to %${cfg.blocks[next]}, so it must come right before it in the OpSwitch`,
    );
  });
}
