import { cfgOf, NO_NODE, type Cfg, type Node } from '../../../core/analysis/cfg';
import { constructsOf } from '../../../core/analysis/constructs';
import { lengthOf } from '../../../core/session/blocks';
import type { FlowGraph, Fold } from '../../../core/session/models';
import type { Pair } from '../../../core/session/pair';
import { NotFoundError } from '../../store/history/history';
import { laidOut } from './flow-graph';
import { foldingOf, type FoldChoice, type Folding, type Folds } from './folding';
import { edgeLabels, shapesOf, type EdgeChange, type Shape } from './shapes';

/** A node of the overlaid graph, while A's blocks and branches are added to B's. */
interface Draft extends Shape {
  block: Shape['block'];
  merge: number;
  continueTarget: number;
  /** By the node that each leads to. */
  readonly exits: Map<number, { readonly label: string | undefined; change: EdgeChange }>;
  /** The blocks that only A has, and that its fold hides. */
  readonly lost: Node[];
}

/** One function's control flow in both modules: B's graph as its own session folds it, and what only A's has. */
export function overlaidGraph(pair: Pair, functionUid: number, folds: Folds): FlowGraph {
  const [cfgA, cfgB] = [pair.before, pair.after].map((stage) => {
    const func = stage.definedFunction(functionUid);
    return func ? cfgOf(stage.ir, func) : undefined;
  });
  if (!cfgA && !cfgB)
    throw new NotFoundError(`instruction ${functionUid} is not a function with a body on either side`);
  const graph = new OverlaidGraph(pair);
  const choices = cfgA && cfgB ? folds.choices.flatMap((choice) => forBoth(pair, cfgA, choice)) : folds.choices;
  const foldings = [cfgB && graph.addB(cfgB, { ...folds, choices }), cfgA && graph.addA(cfgA, folds)];
  const greatest = (field: 'depth' | 'maxDepth'): number => Math.max(...foldings.map((each) => each?.[field] ?? 0));
  const levels = { depth: greatest('depth'), maxDepth: greatest('maxDepth') };
  return { revision: '', functionUid, ...levels, ...laidOut(graph.shapes(cfgA)) };
}

/** To reveal what only A has, B must open the nearest block around it that both have. */
function forBoth({ before, after }: Pair, cfgA: Cfg, choice: FoldChoice): FoldChoice[] {
  const inst = before.inst(choice.uid);
  if (choice.action !== 'reveal' || !inst || after.inst(choice.uid)) return [choice];
  const constructs = constructsOf(before.ir, cfgA);
  let node = cfgA.node(before.ir.blockOf(inst));
  for (; node !== NO_NODE; node = constructs.enclosing(node)?.header ?? NO_NODE) {
    const label = after.inst(before.uidOf(cfgA.blocks[node]));
    if (label) return [{ action: 'reveal', uid: after.ir.terminator(after.ir.blockOf(label)) }];
  }
  return [];
}

class OverlaidGraph {
  private readonly drafts: Draft[] = [];
  /** By the uid of a block, the node that shows or hides it. */
  private readonly places = new Map<number, number>();

  constructor(private readonly pair: Pair) {}

  addB(cfg: Cfg, folds: Folds): Folding {
    const { pair } = this;
    const folding = foldingOf(pair.after, cfg, folds);
    for (const shape of shapesOf(pair, cfg, folding.holders)) {
      const { exits } = this.add(shape);
      shape.successors.forEach((to, index) => exits.set(to, { label: shape.labels.at(index), change: 'added' }));
      for (const uid of shape.block.fold?.hidden ?? []) this.places.set(uid, this.drafts.length - 1);
    }
    return folding;
  }

  addA(cfg: Cfg, folds: Folds): Folding {
    const { pair, places, drafts } = this;
    const { before } = pair;
    const uids = cfg.blocks.map((block) => before.uidOf(block));
    // A construct whose header both have is open or folded as B's is.
    const followed = uids.flatMap((uid): FoldChoice[] =>
      places.has(uid) ? [{ uid, action: drafts[places.get(uid)!].block.fold ? 'fold' : 'unfold' }] : [],
    );
    const folding = foldingOf(before, cfg, { ...folds, choices: [...folds.choices, ...followed] });
    for (const shape of shapesOf(pair.beforeAlone, cfg, folding.holders)) {
      if (places.has(shape.block.uid)) continue;
      const { instructionCount, heads } = shape.block;
      const loopCount = Number(heads === 'loop');
      const fold = shape.block.fold && { hidden: [], instructionCount, loopCount, added: 0, changed: 0, removed: 1 };
      this.add({
        ...shape,
        block: { ...shape.block, change: 'removed', fold },
        merge: NO_NODE,
        continueTarget: NO_NODE,
      });
    }
    uids.forEach((uid, node) => {
      if (places.has(uid)) return;
      const holder = places.get(uids[folding.holders[node]])!;
      places.set(uid, holder);
      drafts[holder].lost.push(node);
    });
    const placeOf = (node: Node): number => (node === NO_NODE ? NO_NODE : places.get(uids[node])!);
    for (let node = 0; node < cfg.size; node++) this.addBranches(cfg, node, placeOf);
    return folding;
  }

  shapes(cfgA: Cfg | undefined): Shape[] {
    return this.drafts.map(({ block, exits, lost, ...shape }) => ({
      ...shape,
      block: lost.length > 0 ? this.hiding(block, cfgA!, lost) : block,
      successors: [...exits.keys()],
      labels: Array.from(exits.values(), ({ label }) => label),
      changes: Array.from(exits.values(), ({ change }) => change),
    }));
  }

  private add(shape: Shape): Draft {
    const draft = { ...shape, exits: new Map(), lost: [] };
    this.places.set(shape.block.uid, this.drafts.push(draft) - 1);
    return draft;
  }

  private addBranches(cfg: Cfg, node: Node, placeOf: (node: Node) => number): void {
    const { before } = this.pair;
    const draft = this.drafts[placeOf(node)];
    const { fold, uid } = draft.block;
    const labels = fold ? undefined : edgeLabels(before, cfg.blocks[node]);
    for (const successor of cfg.successors[node]) {
      const to = placeOf(successor);
      const exit = draft.exits.get(to);
      if (exit?.change === 'added') exit.change = 'same';
      if (exit || (fold && to === placeOf(node))) continue;
      draft.exits.set(to, { label: labels?.get(cfg.blocks[successor]), change: 'removed' });
    }
    // The layout follows B's constructs, and A's where B has none.
    if (draft.merge !== NO_NODE || uid !== before.uidOf(cfg.blocks[node])) return;
    draft.merge = placeOf(cfg.merge[node]);
    draft.continueTarget = fold ? NO_NODE : placeOf(cfg.continueTarget[node]);
  }

  private hiding(block: Shape['block'], cfg: Cfg, lost: readonly Node[]): Shape['block'] {
    const { before } = this.pair;
    const fold: Fold = block.fold!;
    const blocks = lost.map((node) => cfg.blocks[node]);
    const size = blocks.reduce((sum, each) => sum + lengthOf(before, each), 0);
    return {
      ...block,
      change: block.change === 'removed' ? 'removed' : 'changed',
      fold: {
        ...fold,
        hidden: [...fold.hidden, ...blocks.map((each) => before.uidOf(each))],
        instructionCount: fold.instructionCount + size,
        loopCount: fold.loopCount + lost.filter((node) => cfg.continueTarget[node] !== NO_NODE).length,
        removed: (fold.removed ?? 0) + lost.length,
      },
    };
  }
}
