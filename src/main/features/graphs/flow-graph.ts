import { isDeepStrictEqual } from 'node:util';
import { cfgOf } from '../../../core/analysis/cfg';
import type { Func } from '../../../core/ir/handles';
import { layoutFlowGraph } from '../../../core/layout/flow-layout';
import { isSameSummary } from '../../../core/session/blocks';
import type { Comparison } from '../../../core/session/comparison';
import type { Box, FlowBlock, FlowEdge, FlowGraph, Patch } from '../../../core/session/models';
import { METRICS } from './block-measures';
import { foldingOf, type Folds } from './folding';
import { inWhatIsLeft, withRemoved, type RemovedBlock } from './removed-blocks';
import { differences, Revisions } from './revisions';
import { isMeasurable, shapesOf, type EdgeChange, type Shape } from './shapes';

/** In a function that is too large to be measured, a block may be this much taller than its text, if that spares a new layout. */
const MAX_SLACK = 4 * METRICS.lineHeight;

interface Sent extends Pick<FlowGraph, 'functionUid' | 'depth' | 'maxDepth' | 'blocks'> {
  readonly shapes: readonly Shape[];
  readonly isDepthChosen: boolean;
}

export class FlowGraphs {
  private readonly revisions = new Revisions<Sent>();

  /** A patch, if the layout of the revision `base` still serves. */
  of(
    comparison: Comparison,
    func: Func,
    folds: Folds,
    base?: string,
    removed: readonly RemovedBlock[] = [],
  ): FlowGraph | Patch<FlowBlock> {
    const { after } = comparison;
    const { ir } = after;
    const functionUid = after.uidOf(func);
    const known = this.revisions.get(base);
    const old = known?.functionUid === functionUid ? known : undefined;
    const cfg = cfgOf(ir, func);
    const choices = folds.choices.map((choice) => inWhatIsLeft(comparison, choice));
    const { depth, maxDepth, holders } = foldingOf(
      after,
      cfg,
      { ...folds, choices },
      old?.isDepthChosen ? undefined : old,
    );
    const slack = isMeasurable(after, func) ? 0 : MAX_SLACK;
    const shapes = withRemoved(comparison, shapesOf(comparison, cfg, holders), removed);
    const remember = (blocks: readonly FlowBlock[]): string =>
      this.revisions.add({ functionUid, depth, maxDepth, blocks, shapes, isDepthChosen: folds.depth !== undefined });

    if (old?.depth === depth && old.maxDepth === maxDepth && fitsInto(old, shapes, slack)) {
      const blocks = old.blocks.map((block, index) =>
        shapes[index] === old.shapes[index] ? block : placed(shapes[index], block),
      );
      return { revision: remember(blocks), patch: differences(old.blocks, blocks, isSameBlock) };
    }

    const layout = laidOut(shapes);
    return { revision: remember(layout.blocks), functionUid, depth, maxDepth, ...layout };
  }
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
    if (shape === old.shapes[index]) return true;
    const { uid, fold, width, height } = old.blocks[index];
    const { merge, continueTarget, successors, labels, changes } = old.shapes[index];
    return (
      uid === shape.block.uid &&
      Boolean(fold) === Boolean(shape.block.fold) &&
      width === shape.width &&
      height >= shape.height &&
      height <= shape.height + maxSlack &&
      !changes === !shape.changes &&
      merge === shape.merge &&
      continueTarget === shape.continueTarget &&
      successors.length === shape.successors.length &&
      successors.every((successor, at) => successor === shape.successors[at] && labels[at] === shape.labels[at])
    );
  };
  return old.shapes.length === shapes.length && shapes.every(fits);
}
