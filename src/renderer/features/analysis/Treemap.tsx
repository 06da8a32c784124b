import { hierarchy, treemap, type HierarchyRectangularNode } from 'd3';
import { useMemo, type ReactNode } from 'react';
import type { EntryView } from '../../../main/features/analysis/models';
import { CHARACTER_WIDTH, clipped } from '../../widgets/graph/parts';
import { useSession } from '../../session/store';
import { formatFigure } from '../../ui/format';
import { useSize } from '../../ui/size';
import type { Measure } from './Cost';

const HEIGHT = 260;
const HEADING = 17;
/** In square pixels. What is smaller is left as part of its function or loop. */
const LEAST_AREA = 30;

interface Piece {
  readonly kind: 'entry' | 'function' | 'loop' | 'block';
  readonly uid: number;
  readonly name: string;
  readonly cost: number;
  readonly children: Piece[];
}

/** Functions hold loops, and those blocks. */
function piecesOf({ cost, blocks }: EntryView, measure: Measure): Piece {
  const piece = (kind: Piece['kind'], uid: number, name: string, own = 0): Piece => ({
    kind,
    uid,
    name,
    cost: own,
    children: [],
  });
  const functions = new Map(
    cost.functions.map(({ place, name }) => [place.resultId, piece('function', place.uid, name)]),
  );
  const loops = new Map<number | undefined, Piece>();
  for (const { place, parent, trips } of cost.loops) {
    const loop = piece('loop', place.uid, `loop %${place.name ?? place.resultId} ×${trips ?? '?'}`);
    loops.set(place.uid, loop);
    (loops.get(parent) ?? functions.get(place.functionId))?.children.push(loop);
  }
  for (const block of blocks) {
    const holder = loops.get(block.loop) ?? functions.get(block.functionId);
    if (block[measure] > 0) holder?.children.push(piece('block', block.uid, block.name, block[measure]));
  }
  return { ...piece('entry', 0, ''), children: [...functions.values()] };
}

const hasHeading = ({ depth, x0, x1, y0, y1 }: HierarchyRectangularNode<Piece>): boolean =>
  depth > 0 && x1 - x0 > 40 && y1 - y0 > 2 * HEADING;

/** The table below it has the same figures, for the keyboard. */
export function Treemap({ entry, measure }: { entry: EntryView; measure: Measure }): ReactNode {
  const [ref, { width }] = useSize();
  const select = useSession((state) => state.select);
  const selected = useSession((state) => state.selection?.uid);
  const root = useMemo(() => {
    const tree = hierarchy(piecesOf(entry, measure))
      .sum(({ cost }) => cost)
      .sort((a, b) => b.value! - a.value!);
    return treemap<Piece>()
      .size([width, HEIGHT])
      .round(true)
      .paddingInner(1)
      .paddingOuter((node) => (hasHeading(node) ? 2 : 0))
      .paddingTop((node) => (hasHeading(node) ? HEADING : 0))(tree);
  }, [entry, measure, width]);
  const shown = root.descendants().filter(({ depth, x0, x1, y0, y1 }) => depth && (x1 - x0) * (y1 - y0) >= LEAST_AREA);
  return (
    <svg ref={ref} className="treemap" height={HEIGHT} role="img" aria-label="Cost by function, loop and block">
      {shown.map((node) => {
        const { data, value = 0, x0, x1, y0, y1 } = node;
        const isNamed = data.kind === 'block' ? x1 - x0 > 30 && y1 - y0 > HEADING : hasHeading(node);
        return (
          <g
            key={`${data.kind}-${data.uid}`}
            data-kind={data.kind}
            data-selected={data.uid === selected || undefined}
            transform={`translate(${x0} ${y0})`}
            onClick={() => select(data.uid)}
          >
            <title>{`${data.name}: ${formatFigure(value)} operations, ${((100 * value) / root.value!).toFixed(1)}%`}</title>
            <rect width={x1 - x0} height={y1 - y0} rx={2} />
            {isNamed && (
              <text x={4} y={12}>
                {clipped(`${data.name} · ${formatFigure(value)}`, (x1 - x0 - 4) / (CHARACTER_WIDTH * 0.92))}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
