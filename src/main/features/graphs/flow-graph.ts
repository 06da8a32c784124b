import { isDeepStrictEqual } from 'node:util';
import { cfgOf, NO_NODE, type Cfg, type Node } from '../../../core/analysis/cfg';
import { constructsOf } from '../../../core/analysis/constructs';
import type { Block, Func } from '../../../core/ir/handles';
import { layoutFlowGraph, type FlowNode } from '../../../core/layout/flow-layout';
import { Op } from '../../../core/spirv/generated/enums';
import { FOLD_SIZE, METRICS, sizeOf } from './block-measures';
import { changeOf, isSameSummary, summarizeBlocks } from '../../../core/session/blocks';
import type { Comparison } from '../../../core/session/comparison';
import { foldingOf, type Folds } from './folding';
import type { Box, FlowBlock, FlowEdge, FlowGraph, Fold, Patch } from '../../../core/session/models';
import { differences, Revisions } from './revisions';
import type { Stage } from '../../../core/session/stage';

/** To fit each block to its text, all of it must be printed. In a larger function all blocks have one width. */
const MAX_MEASURED_INSTRUCTIONS = 5000;
/** In such a function a block may be this much taller than its text, if that spares a new layout. */
const MAX_SLACK = 4 * METRICS.lineHeight;
const MAX_LISTED_CASES = 3;

export type EdgeChange = 'same' | 'added' | 'removed';

/** A node before it has a place. */
export interface Shape extends FlowNode {
  readonly block: Omit<FlowBlock, keyof Box>;
  /** By successor. */
  readonly labels: readonly (string | undefined)[];
  /** By successor, where two graphs are overlaid. */
  readonly changes?: readonly EdgeChange[];
}

interface Sent extends Pick<FlowGraph, 'functionUid' | 'depth' | 'maxDepth' | 'blocks'> {
  readonly shapes: readonly Shape[];
  readonly isDepthChosen: boolean;
}

export class FlowGraphs {
  private readonly revisions = new Revisions<Sent>();

  /** A patch, if the layout of the revision `base` still serves. */
  of(comparison: Comparison, func: Func, folds: Folds, base?: string): FlowGraph | Patch<FlowBlock> {
    const { after } = comparison;
    const { ir } = after;
    const functionUid = after.uidOf(func);
    const known = this.revisions.get(base);
    const old = known?.functionUid === functionUid ? known : undefined;
    const cfg = cfgOf(ir, func);
    const { depth, maxDepth, holders } = foldingOf(after, cfg, folds, old?.isDepthChosen ? undefined : old);
    const isMeasured = isMeasurable(after, func);
    const shapes = shapesOf(comparison, cfg, holders, isMeasured);
    const remember = (blocks: readonly FlowBlock[]): string =>
      this.revisions.add({ functionUid, depth, maxDepth, blocks, shapes, isDepthChosen: folds.depth !== undefined });

    if (old?.depth === depth && old.maxDepth === maxDepth && fitsInto(old, shapes, isMeasured ? 0 : MAX_SLACK)) {
      const blocks = shapes.map((shape, index) => placed(shape, old.blocks[index]));
      return { revision: remember(blocks), patch: differences(old.blocks, blocks, isSameBlock) };
    }

    const layout = laidOut(shapes);
    return { revision: remember(layout.blocks), functionUid, depth, maxDepth, ...layout };
  }
}

export function isMeasurable({ ir }: Stage, func: Func): boolean {
  return ir.functionEnd(func) - ir.def(func) <= MAX_MEASURED_INSTRUCTIONS;
}

export function laidOut(shapes: readonly Shape[]): Omit<FlowGraph, 'revision' | 'functionUid' | 'depth' | 'maxDepth'> {
  const { width, height, loops, ...layout } = layoutFlowGraph({ nodes: shapes });
  const blocks = shapes.map((shape, index) => {
    const { x, y } = layout.nodes[index];
    return placed(shape, { x, y, width: shape.width, height: shape.height });
  });
  const branches = layout.edges.map(({ from, to, successorIndex, isBack, points }): FlowEdge => {
    const label = shapes[from].labels.at(successorIndex);
    return { from, to, kind: kindOf(isBack, label, shapes[from].changes?.[successorIndex]), label, points };
  });
  const edges = branches.concat(layout.guides.filter(({ from }) => !blocks[from].fold));
  return { width, height, metrics: METRICS, blocks, edges, loops };
}

/** Where two graphs are overlaid, the colours tell the graphs apart, and only the labels tell true from false. */
function kindOf(isBack: boolean, label: string | undefined, change: EdgeChange | undefined): FlowEdge['kind'] {
  if (change && change !== 'same') return change;
  if (isBack) return 'back';
  return change ? 'branch' : label === 'T' ? 'true' : label === 'F' ? 'false' : 'branch';
}

function placed({ block }: Shape, { x, y, width, height }: Box): FlowBlock {
  const { uid, name, roles, change, instructionCount, heads, enclosing, fold } = block;
  return { uid, name, roles, change, instructionCount, heads, enclosing, fold, x, y, width, height };
}

function isSameBlock(a: FlowBlock, b: FlowBlock): boolean {
  return isSameSummary(a, b) && a.heads === b.heads && a.enclosing === b.enclosing && isDeepStrictEqual(a.fold, b.fold);
}

function fitsInto(old: Sent, shapes: readonly Shape[], maxSlack: number): boolean {
  const fits = (shape: Shape, index: number): boolean => {
    const { uid, fold, width, height } = old.blocks[index];
    const { merge, continueTarget, successors, labels } = old.shapes[index];
    return (
      uid === shape.block.uid &&
      Boolean(fold) === Boolean(shape.block.fold) &&
      width === shape.width &&
      height >= shape.height &&
      height <= shape.height + maxSlack &&
      merge === shape.merge &&
      continueTarget === shape.continueTarget &&
      successors.length === shape.successors.length &&
      successors.every((successor, at) => successor === shape.successors[at] && labels[at] === shape.labels[at])
    );
  };
  return old.shapes.length === shapes.length && shapes.every(fits);
}

/** One for each block in sight, and one for each outermost folded construct. */
export function shapesOf(comparison: Comparison, cfg: Cfg, holders: Int32Array, isMeasured: boolean): Shape[] {
  const { after } = comparison;
  const constructs = constructsOf(after.ir, cfg);
  const shown = [...cfg.blocks.keys()].filter((node) => holders[node] === NO_NODE || holders[node] === node);
  const indices = new Int32Array(cfg.size);
  shown.forEach((node, index) => (indices[node] = index));
  const indexOf = (node: Node): number =>
    node === NO_NODE ? NO_NODE : indices[holders[node] === NO_NODE ? node : holders[node]];
  const hidden = shown.map((): Node[] => []);
  holders.forEach((holder, node) => holder !== NO_NODE && holder !== node && hidden[indexOf(node)].push(node));

  return summarizeBlocks(comparison, cfg, shown).map(({ uid, name, roles, change, instructionCount }, index) => {
    const node = shown[index];
    const fold = holders[node] === node ? foldOf(comparison, cfg, [node, ...hidden[index]]) : undefined;
    const block = {
      uid,
      name,
      roles,
      change: fold && fold.added <= fold.hidden.length && fold.added + fold.changed > 0 ? 'changed' : change,
      instructionCount,
      heads: constructs.headedBy(node)?.kind,
      enclosing: after.uidOf(cfg.block(constructs.enclosing(node)?.header ?? NO_NODE)),
      fold,
    };
    const merge = indexOf(cfg.merge[node]);
    const { width, height } = fold ? FOLD_SIZE : sizeOf(comparison, cfg.blocks[node], isMeasured ? block : undefined);
    if (fold) {
      const exits = new Set([node, ...hidden[index]].flatMap((member) => cfg.successors[member].map(indexOf)));
      exits.delete(index);
      return { block, width, height, successors: [...exits], labels: [], merge, continueTarget: NO_NODE };
    }
    const conditions = edgeLabels(after, cfg.blocks[node]);
    const labels = cfg.successors[node].map((successor) => conditions?.get(cfg.blocks[successor]));
    const successors = cfg.successors[node].map(indexOf);
    return { block, width, height, successors, labels, merge, continueTarget: indexOf(cfg.continueTarget[node]) };
  });
}

/** The header is the first member. */
function foldOf(comparison: Comparison, cfg: Cfg, members: readonly Node[]): Fold {
  const { after } = comparison;
  const hidden = members.slice(1).map((node) => after.uidOf(cfg.blocks[node]));
  const fold = { hidden, instructionCount: 0, loopCount: 0, added: 0, changed: 0 };
  for (const node of members) {
    const block = cfg.blocks[node];
    const change = changeOf(comparison, block);
    if (change === 'added' || change === 'changed') fold[change]++;
    if (cfg.continueTarget[node] !== NO_NODE) fold.loopCount++;
    fold.instructionCount += after.ir.terminator(block) - after.ir.def(block);
  }
  return fold;
}

/** By target, the conditions under which a block branches there. */
export function edgeLabels(stage: Stage, block: Block): Map<Block, string> | undefined {
  const { ir } = stage;
  const terminator = ir.terminator(block);
  const op = ir.op(terminator);
  if (op !== Op.BranchConditional && op !== Op.Switch) return undefined;
  const literals = (): string[] =>
    stage.tokens(terminator).flatMap(({ kind, text }) => (kind === 'number' ? [text] : []));
  const conditions = op === Op.Switch ? ['default', ...literals()] : ['T', 'F'];
  const byTarget = new Map<Block, string[]>();
  for (const [index, target] of ir.idArgs(terminator).slice(1).entries()) {
    if (!byTarget.has(target)) byTarget.set(target, []);
    byTarget.get(target)!.push(conditions[index]);
  }
  const listed = (all: string[]): string =>
    all.slice(0, MAX_LISTED_CASES).join(',') + (all.length > MAX_LISTED_CASES ? '…' : '');
  return new Map([...byTarget].map(([target, all]) => [target, listed(all)]));
}
