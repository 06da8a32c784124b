import './cfg.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { FlowBlock, FlowGraph } from '../../main/api/views/models';
import { bodyOf } from '../api/client';
import { paramOf, views, type Moment } from '../api/queries';
import { ChangeCount } from '../code/ChangeBar';
import type { Scene, Viewport } from '../graph/camera';
import { boxesPath, overlaps } from '../graph/geometry';
import { GraphCanvas } from '../graph/GraphCanvas';
import { NoGraph, SelectionRing, Silhouettes } from '../graph/parts';
import { shownFunction, useSession } from '../session/store';
import { plural } from '../shell/format';
import { FarBlock, NearBlock } from './Blocks';
import { Edges, Legend } from './Edges';

/** The least scales at which blocks show their instructions, and their names. */
const TEXT_SCALE = 0.45;
const NAME_SCALE = 0.14;

interface Loaded {
  readonly moment: Moment;
  readonly graph: FlowGraph;
  readonly scene: Scene;
}

async function load(moment: Moment, functionUid: number): Promise<Loaded> {
  const graph = await bodyOf(views.cfg.$get({ param: paramOf(moment), query: { function: String(functionUid) } }));
  const bounds = { x: 0, y: 0, width: graph.width, height: graph.height };
  return { moment, graph, scene: { subject: String(functionUid), bounds, nodes: graph.blocks } };
}

export function CfgView(): ReactNode {
  const moment = useSession((state) => state.moment);
  const func = useSession(shownFunction);
  const blockUid = useSession((state) => state.details?.blockUid);
  const { data, error } = useQuery({
    queryKey: ['cfg', moment, func?.uid],
    queryFn: () => load(moment, func!.uid),
    enabled: Boolean(func),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!func || !data) return <NoGraph error={error} hasFunction={Boolean(func)} />;
  const { blocks, loops } = data.graph;
  const toolbar = (
    <>
      <span className="figure">
        {plural(blocks.length, 'block')} · {plural(loops.length, 'loop')}
      </span>
      {(['added', 'changed'] as const).map((change) => (
        <ChangeCount key={change} change={change} count={blocks.filter((block) => block.change === change).length} />
      ))}
    </>
  );
  return (
    <GraphCanvas
      label="Control-flow graph"
      scene={data.scene}
      moment={data.moment}
      focusUid={blockUid}
      toolbar={toolbar}
      legend={<Legend />}
    >
      {(viewport) => (
        <Picture {...data} viewport={viewport} selected={blocks.findIndex(({ uid }) => uid === blockUid)} />
      )}
    </GraphCanvas>
  );
}

function Picture({ moment, graph, viewport, selected }: Loaded & { viewport: Viewport; selected: number }): ReactNode {
  const { region, scale } = viewport;
  const blocks = graph.blocks.filter((block) => overlaps(block, region));
  const loops = graph.loops.filter((loop) => overlaps(loop, region));
  return (
    <>
      {scale < NAME_SCALE ? (
        <path className="loop" d={boxesPath(loops)} />
      ) : (
        loops.map(({ header, depth, x, y, width, height }) => (
          <rect
            key={header}
            className="loop"
            x={x}
            y={y}
            width={width}
            height={height}
            rx={12}
            fillOpacity={1 / depth ** 2}
          />
        ))
      )}
      <Edges edges={graph.edges} viewport={viewport} selected={selected} isDetailed={scale >= TEXT_SCALE} />
      {scale >= TEXT_SCALE ? (
        <NearBlocks moment={moment} graph={graph} blocks={blocks} />
      ) : scale >= NAME_SCALE ? (
        blocks.map((block) => <FarBlock key={block.uid} block={block} scale={scale} />)
      ) : (
        <Silhouettes nodes={blocks} />
      )}
      {selected >= 0 && <SelectionRing box={graph.blocks[selected]} scale={scale} />}
    </>
  );
}

interface NearProps {
  readonly moment: Moment;
  readonly graph: FlowGraph;
  readonly blocks: readonly FlowBlock[];
}

/** A block keeps the text that it had until the new one is here. */
function NearBlocks({ moment, graph, blocks }: NearProps): ReactNode {
  const uids = blocks.map(({ uid }) => uid);
  const { data: texts } = useQuery({
    queryKey: ['block-texts', moment, uids],
    queryFn: async () => {
      const loaded = await bodyOf(views['block-texts'].$post({ param: paramOf(moment), json: { blocks: uids } }));
      return new Map(loaded.map(({ uid, lines }) => [uid, lines]));
    },
    placeholderData: keepPreviousData,
  });
  return blocks.map((block) => (
    <NearBlock key={block.uid} block={block} lines={texts?.get(block.uid)} metrics={graph.metrics} />
  ));
}
