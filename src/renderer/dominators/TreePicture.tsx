import type { ReactNode } from 'react';
import type { Viewport } from '../graph/camera';
import { boundsOfPoints, overlaps, polylinePath, type Point } from '../graph/geometry';
import { CHARACTER_WIDTH, clipped, SelectionRing, signedName, Silhouettes, Toggle } from '../graph/parts';
import { formatCount, plural } from '../shell/format';
import { ROW_GAP, type TreeBox } from './tree-layout';

/** The least scale at which nodes show their names. */
const NAME_SCALE = 0.35;
const PADDING = 9;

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
  const linksTo = (children: readonly TreeBox[]): string =>
    children
      .map(linkTo)
      .filter((points) => points.length > 0 && overlaps(boundsOfPoints(points), region))
      .map((points) => polylinePath(points, region, isNear ? 8 : 0))
      .join('');
  return (
    <>
      <path className="edges edge-line" d={linksTo(boxes)} />
      <g className="edges emphasized to-selection">
        <path className="edge-line" d={linksTo(boxes.filter((box) => box === selected || ancestors.has(box.uid)))} />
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

function linkTo({ x, y, width, above }: TreeBox): Point[] {
  if (!above) return [];
  const [from, to, turn] = [above.x + above.width / 2, x + width / 2, y - ROW_GAP * 0.4];
  // prettier-ignore
  return [[from, y - ROW_GAP], [from, turn], [to, turn], [to, y]];
}

function TreeNode({ box }: { box: TreeBox }): ReactNode {
  const { uid, name, x, y, width, height, change, roles, instructionCount } = box;
  const note = roles.length > 0 ? roles.join(' · ') : plural(instructionCount, 'instruction');
  const columns = (width - 2 * PADDING) / CHARACTER_WIDTH;
  return (
    <g className="node" data-uid={uid} data-change={change} transform={`translate(${x} ${y})`}>
      <title>{[name, ...roles, plural(instructionCount, 'instruction')].join(', ')}</title>
      <rect className="node-frame" width={width} height={height} rx={6} />
      <rect className="node-wash" width={width} height={height} rx={6} />
      <text className="node-name" x={PADDING} y={14}>
        {clipped(signedName(box), columns)}
      </text>
      <text className="node-note" x={PADDING} y={28}>
        {clipped(note, columns * 1.45)}
      </text>
    </g>
  );
}
