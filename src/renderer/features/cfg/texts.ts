import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { BlockText, Box, FlowBlock, FlowGraph, InstructionDetails } from '../../../core/session/models';
import type { Moment } from '../../platform/queries';
import { useSession } from '../../session/store';
import { overlaps } from '../../widgets/graph/geometry';
import { holderOf } from './folds';
import { loadTexts, TEXTS_PER_REQUEST, type Alongside } from './requests';

/** The blocks whose text is drawn, and the part of the graph that they were picked from. */
export interface Reach {
  readonly region: Box;
  readonly uids: readonly number[];
}

/** Undefined stands for a block that the moment does not have. */
type Texts = Map<number, BlockText['lines'] | undefined>;

const known = new WeakMap<Moment, Texts>();

export function withText(blocks: readonly FlowBlock[]): number[] {
  return blocks.filter(({ fold }) => !fold).map(({ uid }) => uid);
}

function textsAt(moment: Moment): Texts {
  if (!known.has(moment)) known.set(moment, new Map());
  return known.get(moment)!;
}

async function learn(moment: Moment, uids: readonly number[]): Promise<Texts> {
  const texts = textsAt(moment);
  const missing = uids.filter((uid) => !texts.has(uid));
  const loaded = await loadTexts(moment, missing);
  for (const uid of missing) texts.set(uid, loaded.get(uid));
  return texts;
}

/** The text is asked for alongside the graph, not after it. A block keeps what it had until the new text is here. */
export function useBlockTexts(uids: readonly number[]): { texts: Texts | undefined; isLoading: boolean } {
  const moment = useSession((state) => state.moment);
  const { data, isFetching } = useQuery({
    queryKey: ['block-texts', moment, uids],
    queryFn: () => learn(moment, uids),
    initialData: () => (uids.every((uid) => known.get(moment)?.has(uid)) ? known.get(moment) : undefined),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { texts: data, isLoading: isFetching };
}

/** Loads the text that a step will show: of the blocks that are drawn now, and of all within a screen of its own. */
export async function prefetchTexts(
  moment: Moment,
  graph: FlowGraph,
  focus: InstructionDetails | null,
  reach: Reach,
): Promise<void> {
  await learn(moment, blocksNear(graph, focus, reach));
}

/** The same text, as far as the graph of an earlier step foretells it. */
export function textsForeseen(
  moment: Moment,
  earlier: FlowGraph,
  focus: InstructionDetails | null,
  reach: Reach,
): Alongside {
  const uids = blocksNear(earlier, focus, reach).slice(0, TEXTS_PER_REQUEST);
  const take = (loaded: readonly BlockText[]): void => {
    const texts = textsAt(moment);
    for (const uid of uids) texts.set(uid, undefined);
    for (const { uid, lines } of loaded) texts.set(uid, lines);
  };
  return { uids, take };
}

function blocksNear(
  { blocks }: FlowGraph,
  focus: InstructionDetails | null,
  { region: { width, height }, uids }: Reach,
): number[] {
  const holder = holderOf(blocks, focus) ?? blocks[0];
  const around = {
    x: holder.x - width,
    y: holder.y - height,
    width: holder.width + 2 * width,
    height: holder.height + 2 * height,
  };
  return [...new Set([...uids, ...withText(blocks.filter((block) => overlaps(block, around)))])];
}
