import { NO_NODE } from '../../../core/analysis/cfg';
import type { Block, Inst } from '../../../core/ir/handles';
import { lengthOf } from '../../../core/session/blocks';
import type { Comparison } from '../../../core/session/comparison';
import type { BlockSummary } from '../../../core/session/models';
import { Op } from '../../../core/spirv/generated/enums';
import { sizeOf } from './block-measures';
import type { FoldChoice } from './folding';
import { edgeLabels, type Shape } from './shapes';

/** Beyond these, what a step removed would bury what it left. They are still counted. */
const MAX_DRAWN = 100;

/** A block that a step removed. One that was merged into another shows in that one's text. */
export interface RemovedBlock {
  /** In `before`. */
  readonly block: Block;
  /** In `after`: the block that is left where it stood. */
  readonly kept: Block;
  readonly summary: BlockSummary;
}

export function removedBlocksOf(comparison: Comparison, functionUid: number): RemovedBlock[] {
  const { before, after, lostLabels } = comparison;
  const isGone = (label: Inst): boolean => {
    const terminator = before.ir.terminator(before.ir.id(label));
    // Between two steps, code that has lost its label can be in no block at all.
    return Boolean(terminator) && !after.ir.blockOf(after.inst(terminator));
  };
  return (lostLabels.get(functionUid) ?? [])
    .filter(isGone)
    .slice(0, MAX_DRAWN)
    .map((uid) => {
      const block = before.ir.id(uid);
      const [name, instructionCount] = [before.name(block), lengthOf(before, block)];
      const summary = { uid, name, roles: ['removed'], change: 'removed', instructionCount } as const;
      return { block, kept: comparison.blockAt(comparison.rowOf(uid)), summary };
    });
}

/** To reveal an instruction that is gone is to reveal the block that is left where it stood. */
export function inWhatIsLeft(comparison: Comparison, choice: FoldChoice): FoldChoice {
  const { before, after } = comparison;
  if (choice.action !== 'reveal' || after.inst(choice.uid) || !before.inst(choice.uid)) return choice;
  const kept = comparison.blockAt(comparison.rowOf(choice.uid));
  return kept ? { ...choice, uid: after.ir.terminator(kept) } : choice;
}

/** Adds the removed blocks to a graph, with the branches that they had. A fold counts those that stood inside it. */
export function withRemoved(comparison: Comparison, kept: Shape[], removed: readonly RemovedBlock[]): Shape[] {
  if (removed.length === 0) return kept;
  const { before, after } = comparison;
  const shapes = [...kept];
  const places = new Map<number, number>();
  for (const [index, { block }] of kept.entries())
    for (const uid of [block.uid, ...(block.fold?.hidden ?? [])]) places.set(uid, index);

  const drawn: Block[] = [];
  for (const { block, kept: neighbour, summary } of removed) {
    const place = places.get(after.uidOf(neighbour));
    const holder = place === undefined ? undefined : shapes[place];
    if (holder?.block.fold) {
      const fold = { ...holder.block.fold, removed: (holder.block.fold.removed ?? 0) + 1 };
      shapes[place!] = { ...holder, block: { ...holder.block, change: 'changed', fold } };
      continue;
    }
    drawn.push(block);
    places.set(summary.uid, shapes.length);
    shapes.push({
      block: { ...summary, enclosing: holder?.block.enclosing ?? 0 },
      ...sizeOf(comparison.beforeAlone, block, summary),
      successors: [],
      labels: [],
      merge: NO_NODE,
      continueTarget: NO_NODE,
    });
  }

  const link = (source: Block, target: Block): void => {
    const [from, to] = [source, target].map((block) => places.get(before.uidOf(block)));
    if (from === undefined || to === undefined || shapes[from].successors.includes(to)) return;
    const { successors, labels, changes } = shapes[from];
    shapes[from] = {
      ...shapes[from],
      successors: [...successors, to],
      labels: [...successors.map((_, index) => labels[index]), edgeLabels(before, source)?.get(target)],
      changes: [...successors.map((_, index) => changes?.[index]), 'removed'],
    };
  };
  const { ir } = before;
  for (const block of drawn) {
    for (const user of ir.users(block)) if (ir.terminator(ir.blockOf(user)) === user) link(ir.blockOf(user), block);
    for (const target of ir.idArgs(ir.terminator(block))) if (ir.opOf(target) === Op.Label) link(block, target);
  }
  return shapes;
}
