import { group } from 'd3';
import type { KeyboardEvent, ReactNode } from 'react';
import type { BlockSummary, Box, Change } from '../../../core/session/models';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { CHANGE_SIGNS } from '../code/Tokens';
import { boxesPath, grown } from './geometry';

/** Of the monospace font at 12 units. */
export const CHARACTER_WIDTH = 7.2;

export function clipped(text: string, columns: number): string {
  return text.length > columns ? `${text.slice(0, Math.max(0, Math.floor(columns) - 1))}…` : text;
}

/** A block's name, after the sign of what the pass did to it. */
export function signedName({ name, change }: Pick<BlockSummary, 'name' | 'change'>): string {
  return change === 'same' ? name : `${CHANGE_SIGNS[change]} ${name}`;
}

/** Nodes too small to read, as one path for each kind of change. Those that did not change are hollow. */
export function Silhouettes({ nodes }: { nodes: readonly (Box & { readonly change: Change })[] }): ReactNode {
  const byChange = [...group(nodes, ({ change }) => change)].sort(
    ([a], [b]) => Number(b === 'same') - Number(a === 'same'),
  );
  return byChange.map(([change, boxes]) => (
    <path key={change} className="silhouettes" data-change={change} d={boxesPath(boxes)} />
  ));
}

/** It keeps a size that can be seen at any zoom. */
export function SelectionRing({ box, scale }: { box: Box; scale: number }): ReactNode {
  const { x, y, width, height } = grown(box, 3 / Math.min(1, scale));
  return <rect className="selection-ring" x={x} y={y} width={width} height={height} rx={9} />;
}

interface ToggleProps {
  readonly x: number;
  readonly y: number;
  readonly width?: number;
  /** The node that stays still when it is pressed. */
  readonly anchor: number;
  readonly label: string;
  readonly text: string;
  readonly isExpanded?: boolean;
  /** Whether Tab stops at it. It need not, if a command does the same. */
  readonly isTabStop?: boolean;
  readonly onPress: () => void;
}

/** As a click, so that the graph holds the anchor still. */
function pressWithKey(event: KeyboardEvent): void {
  if (event.key !== 'Enter' && event.key !== ' ') return;
  event.preventDefault();
  event.currentTarget.dispatchEvent(new MouseEvent('click', { bubbles: true }));
}

/** A small button in a graph, centred on a point. */
export function Toggle(props: ToggleProps): ReactNode {
  const { x, y, anchor, label, text, width = 10 + text.length * 6.5, isExpanded, isTabStop, onPress } = props;
  return (
    <g
      className="toggle"
      role="button"
      aria-label={label}
      aria-expanded={isExpanded}
      data-anchor={anchor}
      tabIndex={isTabStop ? 0 : undefined}
      onKeyDown={pressWithKey}
      transform={`translate(${x} ${y})`}
      onClick={(event) => {
        event.stopPropagation();
        onPress();
      }}
    >
      <title>{label}</title>
      <rect x={-width / 2} y={-8} width={width} height={16} rx={8} />
      <text>{text}</text>
    </g>
  );
}

/** What a graph of a function shows in its stead. */
export function NoGraph({ error, hasFunction }: { error: Error | null; hasFunction: boolean }): ReactNode {
  if (error) return <ErrorNotice title="The graph could not be loaded" message={error.message} />;
  return !hasFunction && <EmptyState>The module has no function with a body.</EmptyState>;
}
