import { isDeepStrictEqual } from 'node:util';
import { NO_NODE, type Cfg, type Node } from '../../../core/analysis/cfg';
import { constructsOf } from '../../../core/analysis/constructs';
import type { Block, Func } from '../../../core/ir/handles';
import type { FlowNode } from '../../../core/layout/flow-layout';
import { blockSummarizer, lengthOf } from '../../../core/session/blocks';
import type { Comparison } from '../../../core/session/comparison';
import type { Box, FlowBlock, Fold } from '../../../core/session/models';
import type { Stage } from '../../../core/session/stage';
import { Op } from '../../../core/spirv/generated/enums';
import { FOLD_SIZE, sizeOf } from './block-measures';

/** To fit each block to its text, all of it must be printed. In a larger function all blocks have one width. */
const MAX_MEASURED_INSTRUCTIONS = 5000;
const MAX_LISTED_CASES = 3;

export type EdgeChange = 'same' | 'added' | 'removed';

/** A node before it has a place. */
export interface Shape extends FlowNode {
  readonly block: Omit<FlowBlock, keyof Box>;
  /** By successor. */
  readonly labels: readonly (string | undefined)[];
  /** By successor, where two graphs are overlaid or a step removed a block. */
  readonly changes?: readonly (EdgeChange | undefined)[];
}

export function isMeasurable(stage: Stage, func: Func): boolean {
  return stage.distance(stage.ir.def(func), stage.ir.functionEnd(func)) <= MAX_MEASURED_INSTRUCTIONS;
}

const latestShapes = new WeakMap<Cfg, FoldedShapes>();

/** One for each block in sight, and one for each outermost folded construct. */
export function shapesOf(comparison: Comparison, cfg: Cfg, holders: Int32Array): Shape[] {
  const isMeasured = isMeasurable(comparison.after, cfg.func);
  let shapes = latestShapes.get(cfg);
  if (shapes?.isMeasured !== isMeasured || !isDeepStrictEqual(shapes.holders, holders))
    latestShapes.set(cfg, (shapes = new FoldedShapes(cfg, holders, isMeasured)));
  return shapes.in(comparison);
}

/** The shapes of a graph that is folded in one way. Each is made again only if its blocks were edited or are touched. */
class FoldedShapes {
  /** By shape, its blocks. The one that it is named after comes first. */
  private readonly members: Node[][] = [];
  private readonly indices: Int32Array;
  private readonly made: (Shape | undefined)[] = [];
  // By node, as the last comparison had them.
  private readonly revisions: Int32Array;
  private readonly lengths: Int32Array;
  private touched: readonly Node[] = [];
  private readonly summarize: ReturnType<typeof blockSummarizer>;

  constructor(
    private readonly cfg: Cfg,
    readonly holders: Int32Array,
    readonly isMeasured: boolean,
  ) {
    const { members } = this;
    const isShown = (node: Node): boolean => holders[node] === NO_NODE || holders[node] === node;
    const indices = (this.indices = holders.map((_, node) => (isShown(node) ? members.push([node]) - 1 : 0)));
    holders.forEach((holder, node) => isShown(node) || members[(indices[node] = indices[holder])].push(node));
    this.revisions = new Int32Array(cfg.size).fill(-1);
    this.lengths = new Int32Array(cfg.size);
    this.summarize = blockSummarizer(cfg);
  }

  in(comparison: Comparison): Shape[] {
    const { cfg, made, indices, revisions } = this;
    const { after, changedBlocks } = comparison;
    const touched = [...changedBlocks.keys()].map((block) => cfg.node(block)).filter((node) => node !== NO_NODE);
    for (const node of [...this.touched, ...touched]) made[indices[node]] = undefined;
    this.touched = touched;
    for (let node = 0; node < revisions.length; node++) {
      const revision = after.ir.revision(cfg.blocks[node]);
      if (revisions[node] === revision) continue;
      revisions[node] = revision;
      this.lengths[node] = lengthOf(after, cfg.blocks[node]);
      made[indices[node]] = undefined;
    }
    return this.members.map((members, index) => (made[index] ??= this.shapeOf(comparison, members)));
  }

  private foldOf(comparison: Comparison, members: readonly Node[]): Fold {
    const { cfg } = this;
    const hidden = members.slice(1).map((node) => comparison.after.uidOf(cfg.blocks[node]));
    const fold = { hidden, instructionCount: 0, loopCount: 0, added: 0, changed: 0 };
    for (const node of members) {
      const change = comparison.changeOf(cfg.blocks[node]);
      if (change === 'added' || change === 'changed') fold[change]++;
      if (cfg.continueTarget[node] !== NO_NODE) fold.loopCount++;
      fold.instructionCount += this.lengths[node];
    }
    return fold;
  }

  private shapeOf(comparison: Comparison, members: readonly Node[]): Shape {
    const { cfg } = this;
    const { after } = comparison;
    const [node] = members;
    const constructs = constructsOf(after.ir, cfg);
    const indexOf = (each: Node): number => (each === NO_NODE ? NO_NODE : this.indices[each]);
    const { uid, name, roles, change, instructionCount } = this.summarize(comparison, node);
    const fold = this.holders[node] === node ? this.foldOf(comparison, members) : undefined;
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
    const { width, height } = fold
      ? FOLD_SIZE
      : sizeOf(comparison, cfg.blocks[node], this.isMeasured ? block : undefined);
    if (fold) {
      const exits = new Set<number>();
      for (const member of members)
        for (const to of cfg.successors[member]) if (this.holders[to] !== node) exits.add(indexOf(to));
      return { block, width, height, successors: [...exits], labels: [], merge, continueTarget: NO_NODE };
    }
    const conditions = edgeLabels(after, cfg.blocks[node]);
    const labels = cfg.successors[node].map((successor) => conditions?.get(cfg.blocks[successor]));
    const successors = cfg.successors[node].map(indexOf);
    return { block, width, height, successors, labels, merge, continueTarget: indexOf(cfg.continueTarget[node]) };
  }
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
