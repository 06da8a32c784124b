import './cfg.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { sum } from 'd3';
import { ChevronsDownUp } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode, type RefObject } from 'react';
import type { Folds } from '../../../main/features/graphs/folding';
import type { Box, FlowBlock, FlowGraph, FunctionSummary, InstructionDetails } from '../../../core/session/models';
import { queryClient } from '../../platform/client';
import type { Moment } from '../../platform/queries';
import { useLookAhead } from '../../session/look-ahead';
import { shownFunction, useIsPair, useSession, useSessionStore } from '../../session/store';
import { CommandMenu } from '../../ui/command-controls';
import { formatCount, plural } from '../../ui/format';
import { ChangeCount } from '../../widgets/code/Tokens';
import { Summary } from '../../ui/Summary';
import { GraphCanvas } from '../../widgets/GraphCanvas';
import { NoGraph } from '../../widgets/graph/parts';
import type { Ways } from '../../widgets/graph/walk';
import { BLOCK_CHANGES } from './Blocks';
import { CfgPicture } from './CfgPicture';
import { Legend } from './Edges';
import { drawCfg } from './drawing';
import { foldCommands, holderOf, openedFor, toggled, useFolds, withChoice } from './folds';
import { graphLoader, graphQuery } from './requests';
import { prefetchTexts, textsForeseen, type Reach } from './texts';

export function CfgView(): ReactNode {
  const store = useSessionStore();
  const moment = useSession((state) => state.moment);
  const func = useSession(shownFunction);
  const attention = useSession((state) => state.attention);
  const focus = useSession((state) => state.focus);
  const [foldsOf, setFoldsOf] = useFolds();
  const folds = foldsOf(func?.uid);
  const setFolds = (next: Folds): void => setFoldsOf(func!.uid, next);
  const [load] = useState(graphLoader);
  const { data, error, isPlaceholderData } = useQuery({
    ...graphQuery(load, moment, func?.uid ?? 0, folds),
    enabled: Boolean(func),
    placeholderData: keepPreviousData,
  });

  // The graph at hand may be of an earlier moment. If so, this moment's is looked at too: a fold can have closed.
  const [seen, setSeen] = useState({ attention: undefined as typeof attention, isFinal: true });
  const isFinal = data !== undefined && !isPlaceholderData;
  if (attention !== seen.attention || (isFinal && !seen.isFinal)) {
    setSeen({ attention, isFinal });
    const opened = openedFor(store.getState(), folds, data?.graph);
    if (func && opened !== folds) setFolds(opened);
  }

  const reach = useRef<Reach>(undefined);
  // A step opens folds on top of those that the step before it opened.
  const [foreseen] = useState(() => new WeakMap<Moment, Promise<{ folds: Folds; graph: FlowGraph }>>());
  useLookAhead(async (next, previous) => {
    const uid = shownFunction(next)?.uid;
    if (!uid) return;
    const loading = (async () => {
      const before = previous === store.getState().moment ? undefined : await foreseen.get(previous);
      const earlier = (before ?? data)?.graph;
      const opened = openedFor(next, before?.graph.functionUid === uid ? before.folds : foldsOf(uid), earlier);
      const texts = earlier && reach.current && textsForeseen(next.moment, earlier, next.focus, reach.current);
      const { graph } = await queryClient.query(graphQuery(load, next.moment, uid, opened, texts));
      return { folds: opened, graph };
    })();
    foreseen.set(next.moment, loading);
    const { graph } = await loading;
    if (reach.current) await prefetchTexts(next.moment, graph, next.focus, reach.current);
  });

  if (!func || !data) return <NoGraph error={error} hasFunction={Boolean(func)} />;
  return <Cfg {...data} func={func} focus={focus} folds={folds} setFolds={setFolds} reachRef={reach} />;
}

interface Props {
  readonly moment: Moment;
  readonly graph: FlowGraph;
  readonly func: FunctionSummary;
  readonly focus: InstructionDetails | null;
  readonly folds: Folds;
  readonly setFolds: (folds: Folds) => void;
  readonly reachRef: RefObject<Reach | undefined>;
}

function Cfg({ moment, graph, func, focus, folds, setFolds, reachRef }: Props): ReactNode {
  const { functionUid, width, height, blocks } = graph;
  const scene = useMemo(
    () => ({ subject: String(functionUid), bounds: { x: 0, y: 0, width, height }, nodes: blocks }),
    [functionUid, width, height, blocks],
  );
  const holder = holderOf(blocks, focus);
  const commands = foldCommands(graph, holder, folds, setFolds);
  return (
    <GraphCanvas
      name="CFG"
      fileNames={[func.name, 'cfg']}
      label="Control-flow graph"
      scene={scene}
      moment={moment}
      focusUid={holder?.uid}
      spot={spotOf(graph, holder, focus)}
      ways={waysOf(graph)}
      commands={commands}
      draw={(sheet) => drawCfg(moment, graph, `Control flow of ${func.name}`, sheet)}
      hasMinimap
      toolbar={<Totals graph={graph} removedCount={func.removedBlockCount} />}
      tools={<CommandMenu icon={ChevronsDownUp} label="Folding" commands={commands} />}
      legend={<Legend />}
    >
      {(viewport) => (
        <CfgPicture
          graph={graph}
          viewport={viewport}
          holder={holder}
          reachRef={reachRef}
          onToggle={(block) => setFolds(withChoice(folds, toggled(block)))}
        />
      )}
    </GraphCanvas>
  );
}

/** The focus's line, with the one above and the one below. */
function spotOf(
  { metrics }: FlowGraph,
  holder: FlowBlock | undefined,
  focus: InstructionDetails | null,
): Box | undefined {
  if (!holder || holder.fold || holder.uid !== focus?.keptBlockUid) return undefined;
  const { headerHeight, lineHeight, padding } = metrics;
  const top = headerHeight + padding / 2 + (focus.keptBlockLine - 1) * lineHeight;
  return { x: holder.x, y: holder.y + top, width: holder.width, height: 3 * lineHeight };
}

/** The branches come before the guides to merge blocks and continue targets. */
function waysOf({ blocks, edges }: FlowGraph): Ways {
  const along = (start: 'from' | 'to', end: 'from' | 'to') => (uid: number) => [
    ...new Set(edges.filter((edge) => blocks[edge[start]].uid === uid).map((edge) => blocks[edge[end]].uid)),
  ];
  return {
    up: { noun: 'a predecessor', from: along('to', 'from') },
    down: { noun: 'a successor', from: along('from', 'to') },
  };
}

function Totals({ graph, removedCount }: { graph: FlowGraph; removedCount: number }): ReactNode {
  const { loops } = graph;
  // Two sessions make one graph of all their blocks. In one session, what was removed is no part of it.
  const isPair = useIsPair();
  const blocks = isPair ? graph.blocks : graph.blocks.filter(({ change }) => change !== 'removed');
  const hiddenCount = sum(blocks, ({ fold }) => fold?.hidden.length);
  const countOf = (change: (typeof BLOCK_CHANGES)[number]): number =>
    change === 'removed' && !isPair
      ? removedCount
      : sum(blocks, (block) => block.fold?.[change] ?? Number(block.change === change));
  const folded = hiddenCount > 0 ? ` (${formatCount(hiddenCount)} folded)` : '';
  const loopCount = loops.length + sum(blocks, ({ fold }) => fold?.loopCount);
  return (
    <>
      <Summary text={`${plural(blocks.length + hiddenCount, 'block')}${folded} · ${plural(loopCount, 'loop')}`} />
      {BLOCK_CHANGES.map((change) => (
        <ChangeCount key={change} change={change} count={countOf(change)} />
      ))}
    </>
  );
}
