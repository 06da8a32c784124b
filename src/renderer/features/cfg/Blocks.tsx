import { memo, type ReactNode } from 'react';
import type { BlockMetrics, BlockText, FlowBlock, Fold, Gap, Line } from '../../../core/session/models';
import { useOnSourceLine } from '../../session/marks';
import { heatStyle, useOverlay } from '../../session/overlay';
import { useSession, useSessionStore } from '../../session/store';
import { formatCount, plural } from '../../ui/format';
import { CHANGE_SIGNS, looksAlike, Tokens, truncated } from '../../widgets/code/Tokens';
import { LineMark } from '../../widgets/graph/LineMark';
import { CHARACTER_WIDTH, clipped, signedName } from '../../widgets/graph/parts';

/** The height on screen of a far block's name. */
const NAME_PIXELS = 11;

export const BLOCK_CHANGES = ['added', 'removed', 'changed'] as const;

function Frame({ block, children }: { block: FlowBlock; children: ReactNode }): ReactNode {
  const { uid, x, y, width, height, change, roles, fold } = block;
  return (
    <g
      className="node block"
      data-uid={uid}
      data-change={change}
      data-folded={fold && ''}
      data-unreachable={roles.includes('unreachable') || undefined}
      transform={`translate(${x} ${y})`}
    >
      {fold &&
        [8, 4].map((shift) => (
          <rect key={shift} className="fold-sheet" x={shift} y={-shift} width={width} height={height} rx={6} />
        ))}
      <rect className="node-frame" width={width} height={height} rx={6} />
      {children}
      <LineMark uid={uid} y={12} />
    </g>
  );
}

export const FarBlock = memo(function FarBlock({ block, scale }: { block: FlowBlock; scale: number }): ReactNode {
  const { width, height } = block;
  const name = signedName(block);
  const fontSize = Math.min(NAME_PIXELS / scale, height * 0.8, width / (Math.min(name.length, 10) * 0.66));
  return (
    <Frame block={block}>
      <rect className="node-wash" width={width} height={height} rx={6} />
      <text className="node-name far-name" x={width / 2} y={height / 2} fontSize={fontSize}>
        {clipped(name, width / (fontSize * 0.62))}
      </text>
    </Frame>
  );
});

function Heading({ block, note, metrics }: { block: FlowBlock; note: string; metrics: BlockMetrics }): ReactNode {
  const { width } = block;
  const { headerHeight, padding } = metrics;
  const columns = Math.floor((width - 2 * padding) / CHARACTER_WIDTH);
  return (
    <>
      <path className="block-header" d={`M0 ${headerHeight}V6q0-6 6-6H${width - 6}q6 0 6 6V${headerHeight}z`} />
      <text className="node-name" x={padding} y={headerHeight / 2}>
        {clipped(signedName(block), columns - note.length * 0.75)}
      </text>
      <text className="node-note" x={width - padding} y={headerHeight / 2} textAnchor="end">
        {note}
      </text>
    </>
  );
}

export function foldSize({ hidden, instructionCount }: Fold): string {
  return `${plural(hidden.length + 1, 'block')} · ${plural(instructionCount, 'instruction')}`;
}

/** Empty if the pass changed nothing in it. */
export function foldChanges(fold: Fold): string {
  return BLOCK_CHANGES.filter((change) => fold[change])
    .map((change) => `${CHANGE_SIGNS[change]}${formatCount(fold[change]!)} ${change}`)
    .join('  ');
}

interface FoldedProps {
  readonly block: FlowBlock;
  readonly fold: Fold;
  readonly metrics: BlockMetrics;
  readonly isHolder: boolean;
}

export const FoldedBlock = memo(function FoldedBlock({ block, fold, metrics, isHolder }: FoldedProps): ReactNode {
  const { headerHeight, lineHeight, padding } = metrics;
  const y = headerHeight + (padding + lineHeight) / 2;
  const changes = foldChanges(fold);
  const innerLoops = fold.loopCount - Number(block.heads === 'loop');
  return (
    <Frame block={block}>
      <Heading
        block={block}
        note={`${block.roles.includes('entry') ? 'entry · ' : ''}folded ${block.heads}`}
        metrics={metrics}
      />
      <text className="fold-text" x={padding} y={y}>
        {foldSize(fold)}
      </text>
      <text className="fold-text" x={padding} y={y + lineHeight}>
        {isHolder && <tspan className="fold-selection">{'● holds the selection  '}</tspan>}
        <tspan className="fold-changes">{changes}</tspan>
        {!isHolder && !changes && innerLoops > 0 && `${plural(innerLoops, 'loop')} inside`}
      </text>
    </Frame>
  );
});

interface NearProps {
  readonly block: FlowBlock;
  readonly lines: BlockText['lines'] | undefined;
  readonly metrics: BlockMetrics;
}

export const NearBlock = memo(function NearBlock({ block, lines, metrics }: NearProps): ReactNode {
  const { width, height } = block;
  const { headerHeight, lineHeight, padding } = metrics;
  const columns = Math.floor((width - 2 * padding) / CHARACTER_WIDTH);
  return (
    <Frame block={block}>
      <Heading block={block} note={block.roles.join(' · ')} metrics={metrics} />
      {lines?.slice(0, (height - headerHeight) / lineHeight).map((line, index) => (
        <g key={line.uid} transform={`translate(0 ${headerHeight + padding / 2 + index * lineHeight})`}>
          <BlockLine line={line} width={width} columns={columns - 2} lineHeight={lineHeight} padding={padding} />
        </g>
      ))}
    </Frame>
  );
});

interface LineProps extends Pick<BlockMetrics, 'lineHeight' | 'padding'> {
  readonly line: Line | Gap;
  readonly width: number;
  readonly columns: number;
}

function isSameLine({ line, width }: LineProps, next: LineProps): boolean {
  return width === next.width && 'tokens' in line && 'tokens' in next.line && looksAlike(line, next.line);
}

const BlockLine = memo(function BlockLine({ line, width, columns, lineHeight, padding }: LineProps): ReactNode {
  const isSelected = useSession((state) => state.selection?.uid === line.uid);
  const { select } = useSessionStore().getState();
  const isOnLine = useOnSourceLine(line.uid);
  const change = 'change' in line ? line.change : 'same';
  const overlay = useOverlay();
  const annotation = 'tokens' in line ? overlay?.ofInstruction?.(line.uid) : undefined;
  const note = clipped(annotation?.text ?? '', columns / 2);
  return (
    <g
      className="block-line"
      data-on-line={isOnLine}
      data-change={change}
      aria-current={isSelected || undefined}

      onClick={(event) => {
        event.stopPropagation();
        select(line.uid);
      }}
    >
      <rect x={1} width={width - 2} height={lineHeight} />
      {change !== 'same' && (
        <text className="node-sign" x={padding} y={lineHeight / 2}>
          {CHANGE_SIGNS[change]}
        </text>
      )}
      <text className="block-code" x={padding + 2 * CHARACTER_WIDTH} y={lineHeight / 2}>
        {'tokens' in line ? (
          <Tokens as="tspan" tokens={truncated(line.tokens, note ? columns - note.length - 1 : columns)} />
        ) : (
          `⋯ ${formatCount(line.hiddenCount)} more`
        )}
      </text>
      {annotation && (
        <text className="line-annotation" x={width - padding} y={lineHeight / 2} style={heatStyle(annotation)}>
          {note}
        </text>
      )}
    </g>
  );
}, isSameLine);
