import { group } from 'd3';
import type { ReactNode } from 'react';
import type { Box, Neighbourhood, Side } from '../../main/api/views/models';
import type { Expansion } from '../../main/api/views/neighbourhood';
import { CHANGE_SIGNS, Tokens, truncated } from '../code/Tokens';
import type { Viewport } from '../graph/camera';
import { arrowheadPath, boundsOf, centreOf, overlaps } from '../graph/geometry';
import { CHARACTER_WIDTH, clipped, SelectionRing, Silhouettes, Toggle } from '../graph/parts';
import { formatCount } from '../shell/format';
import type { MoreBox, ValueBox, ValueLayout } from './value-layout';

/** The least scale at which nodes show their text. */
const TEXT_SCALE = 0.3;
const PADDING = 13;
/** How many neighbours each "more" adds. */
const NEXT_PAGE = 25;
/** Edges end short of a node, at the button on its side. */
const PORT_GAP = 9;

interface Props {
  readonly layout: ValueLayout;
  readonly edges: Neighbourhood['edges'];
  readonly viewport: Viewport;
  readonly selectedUid: number;
  readonly onExpand: (expansion: Expansion) => void;
}

export function ValuePicture({ layout, edges, viewport: { region, scale }, selectedUid, onExpand }: Props): ReactNode {
  const byUid = new Map(layout.values.map((box) => [box.uid, box]));
  const visible = layout.values.filter((box) => overlaps(box, region));
  const selected = byUid.get(selectedUid);
  const links = edges
    .map(({ definition, user }) => [byUid.get(definition)!, byUid.get(user)!])
    .filter((ends) => overlaps(boundsOf(ends), region));
  const classOf = (ends: ValueBox[]): string =>
    `edges${ends.includes(layout.values[0]) ? ' to-selection' : ''}${ends[1].x <= ends[0].x ? ' backward' : ''}`;
  return (
    <>
      {[...group(links, classOf)].map(([className, ofKind]) => (
        <Links key={className} className={className} links={ofKind} />
      ))}
      {scale >= TEXT_SCALE ? (
        visible.map((box) => <Value key={box.uid} box={box} />)
      ) : (
        <Silhouettes nodes={visible.map((box) => ({ ...box, change: box.node.line.change }))} />
      )}
      {selected && <SelectionRing box={selected} scale={scale} />}
      {scale >= TEXT_SCALE &&
        visible.flatMap((box) =>
          (['operands', 'users'] as const).map((side) => (
            <SideToggle key={`${box.uid}${side}`} box={box} side={side} onExpand={onExpand} />
          )),
        )}
      {layout.more.map((box) => (
        <More key={`${box.owner.uid}${box.side}`} box={box} onExpand={onExpand} />
      ))}
    </>
  );
}

function Links({ className, links }: { className: string; links: readonly Box[][] }): ReactNode {
  const curves = links.map(([from, to]) => {
    const [x1, y1, x2, y2] = [from.x + from.width, centreOf(from)[1], to.x - PORT_GAP, centreOf(to)[1]];
    // A use that is not to the right, as round a loop, swings out before it turns back.
    const reach = x2 > x1 ? (x2 - x1) / 2 : 70;
    const lift = x2 > x1 || Math.abs(y2 - y1) > from.height ? 0 : from.height * 1.1;
    return {
      line: `M${x1} ${y1}C${x1 + reach} ${y1 - lift} ${x2 - reach - 6} ${y2 - lift} ${x2 - 6} ${y2}`,
      head: arrowheadPath([x2 - 1, y2], [x2, y2], 7),
    };
  });
  return (
    <g className={className}>
      <path className="edge-line" d={curves.map(({ line }) => line).join('')} />
      <path className="edge-head" d={curves.map(({ head }) => head).join('')} />
    </g>
  );
}

function nameOf({ node: { line } }: ValueBox): string {
  return line.tokens[0].text;
}

function Value({ box }: { box: ValueBox }): ReactNode {
  const { uid, x, y, width, height, node } = box;
  const { change, tokens } = node.line;
  const columns = Math.floor((width - 2 * PADDING) / CHARACTER_WIDTH);
  const name = clipped(`${CHANGE_SIGNS[change]} ${nameOf(box)}`.trim(), columns);
  const rows = [tokens.slice(1, 2), tokens.slice(2)];
  const typeColumns = (columns - name.length - 1) * 1.25;
  return (
    <g className="node" data-uid={uid} data-change={change} transform={`translate(${x} ${y})`}>
      <title>
        {[tokens.map(({ text, kind }) => (kind === 'result' ? `${text} =` : text)).join(' '), node.type]
          .filter(Boolean)
          .join(' : ')}
      </title>
      <rect className="node-frame" width={width} height={height} rx={6} />
      <rect className="node-wash" width={width} height={height} rx={6} />
      <text className="node-name" x={PADDING} y={14}>
        {name}
      </text>
      <text className="node-note" x={width - PADDING} y={14} textAnchor="end">
        {typeColumns >= 4 &&
          clipped(
            node.type.replace(/^%(_ptr_[A-Za-z]+_)?/, (_, pointer) => (pointer ? '*' : '')),
            typeColumns,
          )}
      </text>
      {rows.map((row, index) => (
        <text key={index} x={PADDING} y={30 + 15 * index} pointerEvents="none">
          <Tokens as="tspan" tokens={truncated(row, columns)} />
        </text>
      ))}
    </g>
  );
}

function SideToggle({ box, side, onExpand }: { box: ValueBox; side: Side; onExpand: Props['onExpand'] }): ReactNode {
  const { shown, total, isComplete } = box.node[side];
  if (shown === 0 && isComplete) return null;
  const text = shown > 0 ? '−' : total < 1000 ? String(total) : `${Math.floor(total / 1000)}k`;
  return (
    <Toggle
      x={side === 'users' ? box.x + box.width : box.x}
      y={centreOf(box)[1]}
      anchor={box.uid}
      label={`${shown > 0 ? 'Hide' : 'Show'} the ${side} of ${nameOf(box)}`}
      text={text}
      isExpanded={shown > 0}
      onPress={() => onExpand({ uid: box.uid, side, count: shown > 0 ? 0 : undefined })}
    />
  );
}

function More({ box, onExpand }: { box: MoreBox; onExpand: Props['onExpand'] }): ReactNode {
  const { owner, side } = box;
  const { shown, total } = owner.node[side];
  const text = `${formatCount(total - shown)} more`;
  const [x, y] = centreOf(box);
  return (
    <Toggle
      x={x}
      y={y - box.height / 4}
      width={box.width}
      anchor={owner.uid}
      label={`${text} ${side} of ${nameOf(owner)}`}
      text={text}
      isExpanded={false}
      onPress={() => onExpand({ uid: owner.uid, side, count: shown + NEXT_PAGE })}
    />
  );
}
