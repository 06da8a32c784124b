import { useImperativeHandle, type ReactNode, type RefObject } from 'react';
import type { BlockMetrics, FlowBlock, FlowGraph } from '../../../core/session/models';
import type { Viewport } from '../../widgets/graph/camera';
import { boxesPath, overlaps } from '../../widgets/graph/geometry';
import { SelectionRing, Silhouettes, Toggle } from '../../widgets/graph/parts';
import { FarBlock, FoldedBlock, NearBlock } from './Blocks';
import { Edges } from './Edges';
import { BlockAnnotations, EdgeAnnotations } from './Annotations';
import { useBlockTexts, withText, type Reach } from './texts';

/** The least scales at which blocks show their instructions, and their names. */
const TEXT_SCALE = 0.45;
const NAME_SCALE = 0.14;

interface Props {
  readonly graph: FlowGraph;
  readonly viewport: Viewport;
  /** The node that holds the selection. */
  readonly holder: FlowBlock | undefined;
  readonly onToggle: (header: FlowBlock) => void;
  /** Is told what text the picture shows. */
  readonly reachRef: RefObject<Reach | undefined>;
}

export function CfgPicture({ graph, viewport, holder, onToggle, reachRef }: Props): ReactNode {
  const { region, scale } = viewport;
  const blocks = graph.blocks.filter((block) => overlaps(block, region));
  const loops = graph.loops.filter((loop) => overlaps(loop, region));
  const isNear = scale >= TEXT_SCALE;
  useImperativeHandle(reachRef, () => (isNear ? { region, uids: withText(blocks) } : undefined));
  const selected = holder ? graph.blocks.indexOf(holder) : -1;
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
      <EdgeAnnotations graph={graph} viewport={viewport} hasText={isNear} />
      <Edges edges={graph.edges} viewport={viewport} selected={selected} isDetailed={isNear} />
      {isNear ? (
        <NearBlocks blocks={blocks} metrics={graph.metrics} holder={holder} />
      ) : scale >= NAME_SCALE ? (
        blocks.map((block) => <FarBlock key={block.uid} block={block} scale={scale} />)
      ) : (
        <Silhouettes nodes={blocks} />
      )}
      <BlockAnnotations blocks={blocks} scale={scale} hasText={scale >= NAME_SCALE} />
      {holder && <SelectionRing box={holder} scale={scale} />}
      {isNear &&
        blocks
          .filter(({ heads }) => heads)
          .map((block) => (
            <Toggle
              key={block.uid}
              x={block.x + block.width - 18}
              y={block.y + block.height + 2}
              anchor={block.uid}
              label={`${block.fold ? 'Unfold' : 'Fold'} the ${block.heads} at ${block.name}`}
              text={block.fold ? '+' : '−'}
              width={22}
              isExpanded={!block.fold}
              onPress={() => onToggle(block)}
            />
          ))}
    </>
  );
}

interface NearProps {
  readonly blocks: readonly FlowBlock[];
  readonly metrics: BlockMetrics;
  readonly holder: FlowBlock | undefined;
}

function NearBlocks({ blocks, metrics, holder }: NearProps): ReactNode {
  const { texts, isLoading } = useBlockTexts(withText(blocks));
  const drawn = blocks.map((block) =>
    block.fold ? (
      <FoldedBlock key={block.uid} block={block} fold={block.fold} metrics={metrics} isHolder={block === holder} />
    ) : (
      <NearBlock key={block.uid} block={block} lines={texts?.get(block.uid)} metrics={metrics} />
    ),
  );
  return <g aria-busy={isLoading}>{drawn}</g>;
}
