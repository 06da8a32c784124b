import { group } from 'd3';
import type { ReactNode } from 'react';
import type { Side } from '../../../core/session/models';
import type { Expansion } from '../../../main/features/graphs/neighbourhood';
import { Tokens, truncated } from '../../widgets/code/Tokens';
import type { Viewport } from '../../widgets/graph/camera';
import { centreOf, overlaps } from '../../widgets/graph/geometry';
import { CHARACTER_WIDTH, clipped, SelectionRing, signedName, Silhouettes, Toggle } from '../../widgets/graph/parts';
import { formatCount, plural } from '../../ui/format';
import type { Link } from './links';
import { LineMark } from '../../widgets/graph/LineMark';
import type { MoreBox, ValueBox, ValueLayout } from './value-layout';

/** The least scale at which nodes show their text. */
const TEXT_SCALE = 0.3;
const PADDING = 13;
/** How many neighbours each "more" adds. */
const NEXT_PAGE = 25;

export interface ValueLink extends Link {
  readonly from: ValueBox;
  readonly to: ValueBox;
}

interface Props {
  readonly layout: ValueLayout;
  readonly links: readonly ValueLink[];
  readonly viewport: Viewport;
  readonly selectedUid: number;
  readonly onExpand: (expansion: Expansion) => void;
}

export function ValuePicture({ layout, links, viewport: { region, scale }, selectedUid, onExpand }: Props): ReactNode {
  const visible = layout.values.filter((box) => overlaps(box, region));
  const selected = layout.values.find(({ uid }) => uid === selectedUid);
  const visibleLinks = links.filter(({ bounds }) => overlaps(bounds, region));
  const classOf = ({ from, to }: ValueLink): string =>
    `edges${[from, to].includes(layout.values[0]) ? ' to-selection' : ''}${to.x <= from.x ? ' backward' : ''}`;
  return (
    <>
      {[...group(visibleLinks, classOf)].map(([className, ofKind]) => (
        <g key={className} className={className}>
          <path className="edge-line" d={ofKind.map(({ line }) => line).join('')} />
          <path className="edge-head" d={ofKind.map(({ head }) => head).join('')} />
        </g>
      ))}
      {scale >= TEXT_SCALE ? (
        visible.map((box) =>
          box.uid < 0 ? <Group key={box.uid} box={box} onExpand={onExpand} /> : <Value key={box.uid} box={box} />,
        )
      ) : (
        <Silhouettes nodes={visible} />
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

export function nameOf({ node: { line } }: ValueBox): string {
  return line.tokens[0].text;
}

/** Opens a side that is closed, and closes one that is open. */
function toggling({ uid, node }: ValueBox, side: Side): Expansion {
  return { uid, side, count: node[side].shown > 0 ? 0 : undefined };
}

function Group({ box, onExpand }: { box: ValueBox; onExpand: Props['onExpand'] }): ReactNode {
  const { uid, x, y, width, height, change, node } = box;
  return (
    <g
      className="node user-group"
      data-uid={uid}
      data-anchor={uid}
      data-change={change}
      transform={`translate(${x} ${y})`}
      onClick={() => onExpand(toggling(box, 'users'))}
    >
      <title>{nameOf(box)}</title>
      <rect className="node-frame" width={width} height={height} rx={18} />
      <rect className="node-wash" width={width} height={height} rx={18} />
      <text className="node-name" x={PADDING} y={21}>
        {clipped(signedName({ name: nameOf(box), change }), (width - 2 * PADDING) / CHARACTER_WIDTH)}
      </text>
      <text x={PADDING} y={38}>
        {plural(node.users.total, 'user')}
      </text>
    </g>
  );
}

function Value({ box }: { box: ValueBox }): ReactNode {
  const { uid, x, y, width, height, node } = box;
  const { change, tokens } = node.line;
  const columns = Math.floor((width - 2 * PADDING) / CHARACTER_WIDTH);
  const name = clipped(signedName({ name: nameOf(box), change }), columns);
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
      <LineMark uid={uid} y={10} size={6} />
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
      isTabStop
      onPress={() => onExpand(toggling(box, side))}
    />
  );
}

function More({ box, onExpand }: { box: MoreBox; onExpand: Props['onExpand'] }): ReactNode {
  const { owner, side } = box;
  const { shown, total, groupCount } = owner.node[side];
  const text = groupCount ? plural(groupCount - shown, 'more group') : `${formatCount(total - shown)} more`;
  const [x, y] = centreOf(box);
  return (
    <Toggle
      x={x}
      y={y - box.height / 4}
      width={box.width}
      anchor={owner.uid}
      label={`${text}${groupCount ? ' of' : ''} ${side} of ${nameOf(owner)}`}
      text={text}
      isExpanded={false}
      isTabStop
      onPress={() => onExpand({ uid: owner.uid, side, count: shown + NEXT_PAGE })}
    />
  );
}
