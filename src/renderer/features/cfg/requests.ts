import type { UseQueryOptions } from '@tanstack/react-query';
import type { Folds } from '../../../main/features/graphs/folding';
import type { BlockText, FlowBlock, FlowGraph } from '../../../core/session/models';
import { bodyOf } from '../../platform/client';
import { paramOf, views, type Moment } from '../../platform/queries';
import { Revised } from '../../widgets/graph/revised';
import { AHEAD_MILLISECONDS } from '../../session/look-ahead';

/** Below what the host takes in one request. */
export const TEXTS_PER_REQUEST = 2000;

export type BlockTexts = ReadonlyMap<number, BlockText['lines']>;

/** Blocks whose text comes along with a graph, which spares a request. */
export interface Alongside {
  readonly uids: readonly number[];
  readonly take: (texts: readonly BlockText[]) => void;
}

type GraphLoader = (moment: Moment, functionUid: number, folds: Folds, alongside?: Alongside) => Promise<FlowGraph>;

/** Loads one graph after another, each as what differs from the last. */
export function graphLoader(): GraphLoader {
  const revised = new Revised<FlowGraph, FlowBlock>(
    ({ blocks }) => blocks,
    (graph, blocks) => ({ ...graph, blocks }),
  );
  return (moment, functionUid, { depth, choices }, alongside) =>
    revised.load(async (base) => {
      const json = { function: functionUid, depth, choices: [...choices], base, texts: [...(alongside?.uids ?? [])] };
      const { texts, ...graph } = await bodyOf(views.cfg.$post({ param: paramOf(moment), json }));
      alongside?.take(texts);
      return graph;
    });
}

export function graphQuery(
  load: GraphLoader,
  moment: Moment,
  functionUid: number,
  folds: Folds,
  alongside?: Alongside,
): UseQueryOptions<{ moment: Moment; graph: FlowGraph }> {
  return {
    queryKey: ['cfg', moment, functionUid, folds],
    queryFn: async () => ({ moment, graph: await load(moment, functionUid, folds, alongside) }),
    // That of a step may have been loaded ahead, and must outlast a look at the step before it.
    gcTime: moment.step ? AHEAD_MILLISECONDS : 0,
  };
}

export async function loadTexts(moment: Moment, uids: readonly number[]): Promise<BlockTexts> {
  const texts = new Map<number, BlockText['lines']>();
  for (let from = 0; from < uids.length; from += TEXTS_PER_REQUEST) {
    const json = { blocks: uids.slice(from, from + TEXTS_PER_REQUEST) };
    const loaded = await bodyOf(views['block-texts'].$post({ param: paramOf(moment), json }));
    for (const { uid, lines } of loaded) texts.set(uid, lines);
  }
  return texts;
}
