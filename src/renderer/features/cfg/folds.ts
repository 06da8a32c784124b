import { useState } from 'react';
import type { FoldChoice, Folds } from '../../../main/features/graphs/folding';
import type { FlowBlock, FlowGraph, InstructionDetails } from '../../../core/session/models';
import type { Command } from '../../ui/commands';
import type { Shown } from '../../session/store';

/** Older ones close again, or playing a pass would in the end unfold everything. */
const MAX_REVEALED = 64;
const AUTOMATIC: Folds = { choices: [] };
const ALL_LEVELS = 2 ** 30;

export function withChoice(folds: Folds, choice: FoldChoice): Folds {
  const isReveal = ({ action }: FoldChoice): boolean => action === 'reveal';
  const others = folds.choices.filter((other) => other.uid !== choice.uid || isReveal(other) !== isReveal(choice));
  const choices = [...others, choice];
  const stale = choices.filter(isReveal).slice(0, -MAX_REVEALED);
  return { ...folds, choices: choices.filter((other) => !stale.includes(other)) };
}

/** Each function has its own, which last from pass to pass. */
export function useFolds(): [(functionUid?: number) => Folds, (functionUid: number, folds: Folds) => void] {
  const [byFunction, setByFunction] = useState<Readonly<Partial<Record<number, Folds>>>>({});
  return [
    (functionUid = 0) => byFunction[functionUid] ?? AUTOMATIC,
    (functionUid, folds) => setByFunction({ ...byFunction, [functionUid]: folds }),
  ];
}

/** A new selection or step opens whatever hides it. A click on a fold selects its header, which is not hidden. */
export function openedFor({ focus, stepView, attention }: Shown, folds: Folds, graph: FlowGraph | undefined): Folds {
  // What a step opens must stay open at the next, whose listing no longer has what this one removed.
  const sought = stepView && attention === stepView ? focus?.keptBlockEnd : focus?.line.uid;
  if (!sought || !focus?.blockUid) return folds;
  const isInSight = graph?.blocks.some(({ uid, fold }) => uid === (fold ? sought : focus.blockUid));
  return isInSight ? folds : withChoice(folds, { uid: sought, action: 'reveal' });
}

/** The focus's block, or the folded construct that hides it. If that block is not drawn, the one left in its place. */
export function holderOf(blocks: readonly FlowBlock[], focus: InstructionDetails | null): FlowBlock | undefined {
  const find = (uid: number): FlowBlock | undefined =>
    blocks.find((block) => block.uid === uid || block.fold?.hidden.includes(uid));
  return focus?.blockUid ? (find(focus.blockUid) ?? find(focus.keptBlockUid)) : undefined;
}

export function toggled({ uid, fold }: FlowBlock): FoldChoice {
  return { uid, action: fold ? 'unfold' : 'fold' };
}

/** `holder` is the node that holds the selection. */
export function foldCommands(
  { depth, maxDepth }: FlowGraph,
  holder: FlowBlock | undefined,
  folds: Folds,
  setFolds: (folds: Folds) => void,
): Command[] {
  const openTo = (levels: number) => (): void => setFolds({ depth: levels, choices: [] });
  const foldAround = (): void => setFolds(withChoice(folds, { uid: holder!.enclosing, action: 'fold' }));
  return [
    {
      title: 'Fold or unfold at the selection',
      keys: ['Enter'],
      isDisabled: !holder?.heads && !holder?.enclosing,
      run: () => (holder!.heads ? setFolds(withChoice(folds, toggled(holder!))) : foldAround()),
    },
    { title: 'Fold the construct around it', keys: ['Shift+Enter'], isDisabled: !holder?.enclosing, run: foldAround },
    { title: 'Fold all', keys: ['C'], run: openTo(0) },
    { title: 'Unfold all', keys: ['E'], run: openTo(ALL_LEVELS) },
    { title: 'Unfold one level more', keys: ['L'], isDisabled: depth === maxDepth, run: openTo(depth + 1) },
    { title: 'Unfold one level less', keys: ['Shift+L'], isDisabled: depth === 0, run: openTo(depth - 1) },
    ...[1, 2, 3].map((levels) => ({ title: `Unfold to depth ${levels}`, keys: [String(levels)], run: openTo(levels) })),
    { title: 'Fold to suit the size', keys: ['A'], run: () => setFolds(AUTOMATIC) },
  ];
}
