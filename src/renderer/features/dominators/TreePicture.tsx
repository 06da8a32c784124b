import type { ReactNode } from 'react';
import type { Viewport } from '../../widgets/graph/camera';
import { overlaps, polylinePath } from '../../widgets/graph/geometry';
import { CHARACTER_WIDTH, clipped, SelectionRing, signedName, Silhouettes, Toggle } from '../../widgets/graph/parts';
import { formatCount, plural } from '../../ui/format';
import { LineMark } from '../../widgets/graph/LineMark';
import { depthOf, linkTo, type TreeBox } from './tree-layout';

/** The least scale at which nodes show their names. */
const NAME_SCALE = 0.35;
const PADDING = 9;
export const CORNER_RADIUS = 8;

interface Props {
  readonly boxes: readonly TreeBox[];
  readonly viewport: Viewport;
  readonly selectedUid: number | undefined;
  /** The path from these down to the selection stands out. */
  readonly ancestors: ReadonlySet<number>;
  readonly onToggle: (uid: number) => void;
}

export function TreePicture({
  boxes,
  viewport: { region, scale },
  selectedUid,
  ancestors,
  onToggle,
}: Props): ReactNode {
  const isNear = scale >= NAME_SCALE;
  const visible = boxes.filter((box) => overlaps(box, region));
  const selected = boxes.find(({ uid }) => uid === selectedUid);
  // A link runs down and to the right.
  const linked = boxes.filter(
    ({ above, x, y, width }) =>
      above && overlaps({ x: above.x, y: above.y, width: x + width - above.x, height: y - above.y }, region),
  );
  const linksTo = (children: readonly TreeBox[]): string =>
    children.map((box) => polylinePath(linkTo(box), region, isNear ? CORNER_RADIUS : 0)).join('');
  return (
    <>
      <path className="edges edge-line" d={linksTo(linked)} />
      <g className="edges emphasized to-selection">
        <path className="edge-line" d={linksTo(linked.filter((box) => box === selected || ancestors.has(box.uid)))} />
      </g>
      {isNear ? visible.map((box) => <TreeNode key={box.uid} box={box} />) : <Silhouettes nodes={visible} />}
      {selected && <SelectionRing box={selected} scale={scale} />}
      {isNear &&
        visible
          .filter(({ descendantCount }) => descendantCount > 0)
          .map(({ uid, name, x, y, width, height, isCollapsed, descendantCount }) => (
            <Toggle
              key={uid}
              x={x + width / 2}
              y={y + height + 3}
              anchor={uid}
              label={`${isCollapsed ? 'Expand' : 'Collapse'} ${name}`}
              text={isCollapsed ? `+${formatCount(descendantCount)}` : '−'}
              isExpanded={!isCollapsed}
              onPress={() => onToggle(uid)}
            />
          ))}
    </>
  );
}

export function noteOf({ roles, instructionCount }: TreeBox): string {
  return roles.length > 0 ? roles.join(' · ') : plural(instructionCount, 'instruction');
}

function TreeNode({ box }: { box: TreeBox }): ReactNode {
  const { uid, name, x, y, width, height, change, roles, instructionCount } = box;
  const depth = depthOf(box);
  const columns = (width - 2 * PADDING) / CHARACTER_WIDTH;
  return (
    <g className="node" data-uid={uid} data-change={change} transform={`translate(${x} ${y})`}>
      <title>
        {[name, ...roles, plural(instructionCount, 'instruction')].join(', ') +
          (depth ? `, depth ${formatCount(depth)}` : '')}
      </title>
      <rect className="node-frame" width={width} height={height} rx={6} />
      <rect className="node-wash" width={width} height={height} rx={6} />
      <LineMark uid={uid} y={10} size={6} />
      <text className="node-name" x={PADDING} y={14}>
        {clipped(signedName(box), columns - String(depth ?? '').length)}
      </text>
      <text className="node-note" x={width - PADDING} y={14} textAnchor="end">
        {depth}
      </text>
      <text className="node-note" x={PADDING} y={28}>
        {clipped(noteOf(box), columns * 1.45)}
      </text>
    </g>
  );
}
