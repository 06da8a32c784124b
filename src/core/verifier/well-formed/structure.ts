import { NO_NODE, reversePostorder, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, type Construct, type Constructs } from '../../analysis/constructs';
import { MAX_NESTING_DEPTH } from '../../base/limits';
import { Op } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import type { Verification } from '../utils/verification';
import { checkCases } from './cases';

/**
 * The rules of structured control flow, for the blocks that are structurally reachable. Once headers dominate what
 * they declare, constructs nest, and each edge can be judged by the innermost construct that it starts in.
 */
export function checkStructure(check: Verification, cfg: Cfg): void {
  const before = check.diagnostics.length;
  const isSound = (): boolean => check.diagnostics.length === before;
  if (hasAmbiguousBackEdge(cfg)) return;
  checkHeaders(check, cfg);
  checkUnreachableCycles(check, cfg);
  if (!isSound()) return;
  const latches = findLatches(check, cfg);
  if (!isSound()) return;
  const constructs = constructsOf(check.ir, cfg);
  const isNamed = new Uint8Array(cfg.size);
  for (const node of depthFirstOrder(cfg)) {
    const unstructured = selectionFault(check, cfg, node, isNamed);
    const fault = exitFault(check, cfg, constructs, latches, node) ?? unstructured;
    if (fault) check.report(check.ir.terminator(cfg.blocks[node]), fault);
  }
  if (!isSound()) return;
  checkCases(check, cfg, constructs);
  const tooDeep = cfg.structuredOrder.find(
    (node) => (constructs.enclosing(node)?.depth ?? 0) > MAX_NESTING_DEPTH && cfg.isReachable(node),
  );
  const fault = `control flow is nested deeper than the limit of ${MAX_NESTING_DEPTH}`;
  if (tooDeep) check.report(check.ir.def(cfg.blocks[tooDeep]), fault);
}

/**
 * spirv-val may start its search for back edges in unreachable code. If that enters a loop whose continue target is
 * on the way to the header, it takes the way in for the back edge, and accepts the loop.
 */
function hasAmbiguousBackEdge(cfg: Cfg): boolean {
  const dominators = cfg.structuralDominators;
  if (dominators.preorder.length === cfg.size) return false;
  return cfg.continueTarget.some(
    (target, header) => target !== NO_NODE && target !== header && dominators.dominates(target, header),
  );
}

/** Even unreachable code may only cycle through a loop header. */
function checkUnreachableCycles(check: Verification, cfg: Cfg): void {
  if (cfg.structuredOrder.length === cfg.size) return;
  const suspects = new Set(
    cfg.blocks
      .map((_, node) => node)
      .filter((node) => !cfg.structuralDominators.reaches(node) && cfg.continueTarget[node] === NO_NODE),
  );
  const waysOn = cfg.successors.map((targets) => targets.filter((target) => suspects.has(target)).length);
  // Blocks that lead to no cycle are peeled away.
  const cleared = [...suspects].filter((node) => waysOn[node] === 0);
  for (const node of cleared) {
    for (const before of cfg.predecessors[node])
      if (suspects.has(before) && --waysOn[before] === 0) cleared.push(before);
  }
  const stuck = [...suspects].findLast((node) => waysOn[node] > 0);
  if (!stuck) return;
  const block = cfg.blocks[stuck];
  check.report(
    check.ir.terminator(block),
    `the unreachable block %${block} leads into a cycle that has no loop header`,
  );
}

function checkHeaders(check: Verification, cfg: Cfg): void {
  const { parent } = cfg.structuralDominators;
  for (const header of cfg.structuredOrder) {
    const [merge, target] = [cfg.merge[header], cfg.continueTarget[header]];
    if (merge === NO_NODE) continue;
    const block = cfg.blocks[header];
    const inst = check.ir.mergeInst(block);
    if (parent[merge] !== header) {
      check.report(inst, `the header %${block} does not strictly dominate its merge block %${cfg.blocks[merge]}`);
    } else if (target !== NO_NODE && target !== header && parent[target] !== header) {
      check.report(inst, `the loop header %${block} does not dominate its continue target %${cfg.blocks[target]}`);
    }
  }
}

/** By loop header, the one block that branches back to it. */
function findLatches(check: Verification, cfg: Cfg): Int32Array {
  const { ir } = check;
  const latches = new Int32Array(cfg.size).fill(NO_NODE);
  const isPassed = new Uint8Array(cfg.size);
  for (const node of cfg.structuredOrder) {
    isPassed[node] = 1;
    for (const target of cfg.successors[node]) {
      if (!isPassed[target]) continue;
      const fault = backEdgeFault(cfg, node, target, latches[target]);
      if (fault) check.report(ir.terminator(cfg.blocks[node]), fault);
      latches[target] = node;
    }
  }
  for (const header of cfg.structuredOrder) {
    if (cfg.continueTarget[header] === NO_NODE || latches[header] !== NO_NODE) continue;
    check.report(ir.mergeInst(cfg.blocks[header]), `no block branches back to the loop header %${cfg.blocks[header]}`);
  }
  return latches;
}

function backEdgeFault(cfg: Cfg, from: Node, header: Node, earlier: Node): string | undefined {
  const edge = `block %${cfg.blocks[from]} branches back to %${cfg.blocks[header]}`;
  const target = cfg.continueTarget[header];
  if (target === NO_NODE) return `${edge}, which is not a loop header`;
  if (earlier !== NO_NODE) return `${edge}, and so does %${cfg.blocks[earlier]}; a loop has one back edge`;
  if (target === header && from !== header)
    return `${edge}, which is its own continue target, so that the loop must be that one block`;
  return cfg.structuralDominators.dominates(target, from)
    ? undefined
    : `${edge} without passing the continue target %${cfg.blocks[target]}`;
}

function describe(cfg: Cfg, construct: Construct): string {
  return `the ${construct.kind} headed by %${cfg.blocks[construct.header]}`;
}

function exitFault(
  check: Verification,
  cfg: Cfg,
  constructs: Constructs,
  latches: Int32Array,
  node: Node,
): string | undefined {
  const block = cfg.blocks[node];
  const inner = constructs.innermost(node);
  const continued = constructs.continueConstructOf(node);
  if (continued && cfg.successors[node].length === 0) {
    return `${opName(check.ir.op(check.ir.terminator(block)))} is in the continue construct of ${describe(cfg, continued)}, where every path must reach the back edge`;
  }
  const loop = inner?.loop;
  const isLatch = loop !== undefined && latches[loop.header] === node && inner === loop;
  for (const target of cfg.successors[node]) {
    const edge = (): string => `block %${block} branches to %${cfg.blocks[target]}`;
    if (isLatch) {
      if (target === loop.header || target === loop.merge) continue;
      return `${edge()}, but the back-edge block of ${describe(cfg, loop)} may only go to the header or the merge block`;
    }
    if (loop && loop === continued) {
      const isLeaving =
        target === loop.merge ||
        (constructs.enclosing(target) === loop && constructs.continueConstructOf(target) !== loop);
      if (isLeaving)
        return `${edge()}, but only the back-edge block may leave the continue construct of ${describe(cfg, loop)}`;
    }
    if (constructs.enclosing(target) === inner || (inner && isExit(inner, target))) continue;
    const entered = constructs.enclosing(target);
    if (entered && !cfg.structuralDominators.dominates(entered.header, node))
      return `${edge()}, which is inside ${describe(cfg, entered)}`;
    return `${edge()}, which is no legal way ${inner ? `out of ${describe(cfg, inner)}` : 'into a construct'}`;
  }
  return undefined;
}

/** Its own merge block, a break from the nearest switch or loop, or a continue of the nearest loop. */
function isExit({ merge, breakable, loop }: Construct, target: Node): boolean {
  return target === merge || target === breakable?.merge || target === loop?.merge || target === loop?.continueTarget;
}

/**
 * Paths may part without an OpSelectionMerge only if one of them goes where a header or an earlier branch already leads.
 * `isNamed` marks those blocks, as the nodes are visited in order.
 */
function selectionFault(check: Verification, cfg: Cfg, node: Node, isNamed: Uint8Array): string | undefined {
  const { ir } = check;
  const block = cfg.blocks[node];
  if (cfg.merge[node] !== NO_NODE) isNamed[cfg.merge[node]] = 1;
  if (cfg.continueTarget[node] !== NO_NODE) isNamed[cfg.continueTarget[node]] = 1;
  const op = ir.op(ir.terminator(block));
  if (op === Op.Branch) return undefined;
  const targets = cfg.successors[node];
  const parts = targets.length > 1 && targets.every((target) => !isNamed[target]);
  for (const target of targets) isNamed[target] = 1;
  if (ir.op(ir.mergeInst(block)) === Op.SelectionMerge) return undefined;
  if (op === Op.Switch) return 'OpSwitch needs an OpSelectionMerge';
  return parts
    ? `the branch to %${cfg.blocks[targets[0]]} or %${cfg.blocks[targets[1]]} needs an OpSelectionMerge: neither is a break or a continue`
    : undefined;
}

/** The reverse postorder of a search that takes true before false. Where two arms share a block, it says which is first. */
function depthFirstOrder(cfg: Cfg): Node[] {
  return reversePostorder(cfg.size, (node) => {
    const [branches, all] = [cfg.successors[node], cfg.structuralSuccessors(node)];
    return branches.length < 2 ? all : branches.toReversed().concat(all.slice(branches.length));
  });
}
