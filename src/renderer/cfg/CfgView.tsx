import './cfg.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { sum } from 'd3';
import { ChevronsDownUp } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { Folds } from '../../main/api/views/folding';
import type { FlowGraph } from '../../main/api/views/models';
import type { Moment } from '../api/queries';
import { ChangeCount } from '../code/ChangeBar';
import { GraphCanvas } from '../graph/GraphCanvas';
import { NoGraph } from '../graph/parts';
import type { Ways } from '../graph/walk';
import { CommandMenu } from '../palette/controls';
import { shownFunction, useSession } from '../session/store';
import { formatCount, plural } from '../shell/format';
import { BLOCK_CHANGES } from './Blocks';
import { CfgPicture } from './CfgPicture';
import { drawCfg } from './drawing';
import { Legend } from './Edges';
import { foldCommands, holderOf, toggled, useFolds, withChoice } from './folds';
import { graphLoader } from './requests';

export function CfgView(): ReactNode {
  const moment = useSession((state) => state.moment);
  const func = useSession(shownFunction);
  const attention = useSession((state) => state.attention);
  const blockUid = useSession((state) => state.focus?.blockUid);
  const soughtUid = useSession(({ focus, stepView }) =>
    focus === stepView?.focus ? stepView.blockEnd : focus?.line.uid,
  );
  const [folds, setFolds] = useFolds(func?.uid ?? 0);
  const [load] = useState(graphLoader);
  const { data, error } = useQuery({
    queryKey: ['cfg', moment, func?.uid, folds],
    queryFn: async () => ({ moment, graph: await load(moment, func!.uid, folds) }),
    enabled: Boolean(func),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  // A new selection or step opens whatever hides it. A click on a fold selects its header, which is not hidden.
  const [seen, setSeen] = useState<object>();
  if (attention !== seen) {
    setSeen(attention);
    const isInSight = data?.graph.blocks.some(({ uid, fold }) => uid === (fold ? soughtUid : blockUid));
    if (soughtUid && blockUid && !isInSight) setFolds(withChoice(folds, { uid: soughtUid, action: 'reveal' }));
  }

  if (!func || !data) return <NoGraph error={error} hasFunction={Boolean(func)} />;
  return <Cfg {...data} title={`Control flow of ${func.name}`} blockUid={blockUid} folds={folds} setFolds={setFolds} />;
}

interface Props {
  readonly moment: Moment;
  readonly graph: FlowGraph;
  readonly title: string;
  readonly blockUid: number | undefined;
  readonly folds: Folds;
  readonly setFolds: (folds: Folds) => void;
}

function Cfg({ moment, graph, title, blockUid, folds, setFolds }: Props): ReactNode {
  const { functionUid, width, height, blocks } = graph;
  const scene = useMemo(
    () => ({ subject: String(functionUid), bounds: { x: 0, y: 0, width, height }, nodes: blocks }),
    [functionUid, width, height, blocks],
  );
  const holder = holderOf(blocks, blockUid);
  const commands = foldCommands(graph, holder, folds, setFolds);
  return (
    <GraphCanvas
      name="CFG"
      label="Control-flow graph"
      scene={scene}
      moment={moment}
      focusUid={holder?.uid}
      ways={waysOf(graph)}
      commands={commands}
      draw={(format) => drawCfg(moment, graph, title, format)}
      hasMinimap
      toolbar={<Totals graph={graph} />}
      tools={<CommandMenu icon={ChevronsDownUp} label="Folding" commands={commands} />}
      legend={<Legend />}
    >
      {(viewport) => (
        <CfgPicture
          graph={graph}
          viewport={viewport}
          holder={holder}
          onToggle={(block) => setFolds(withChoice(folds, toggled(block)))}
        />
      )}
    </GraphCanvas>
  );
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

function Totals({ graph: { blocks, loops } }: { graph: FlowGraph }): ReactNode {
  const hiddenCount = sum(blocks, ({ fold }) => fold?.hidden.length);
  return (
    <>
      <span className="figure">
        {plural(blocks.length + hiddenCount, 'block')}
        {hiddenCount > 0 && ` (${formatCount(hiddenCount)} folded)`}
        {' · '}
        {plural(loops.length + sum(blocks, ({ fold }) => fold?.loopCount), 'loop')}
      </span>
      {BLOCK_CHANGES.map((change) => (
        <ChangeCount
          key={change}
          change={change}
          count={sum(blocks, (block) => block.fold?.[change] ?? Number(block.change === change))}
        />
      ))}
    </>
  );
}
