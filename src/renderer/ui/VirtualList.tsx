import './virtual-list.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useCommands } from './commands';

const ROW_HEIGHT = 24;
const PAGE_ROWS = 10;

export interface ListRow {
  readonly index: number;
  /** To spread on the row's element. */
  readonly props: { id: string; role: 'option'; 'aria-selected': boolean; onClick: () => void };
}

interface Props {
  readonly label: string;
  readonly count: number;
  /** -1 for none. */
  readonly current: number;
  readonly onChoose: (index: number) => void;
  /** For a list that can go on from a row that it does not hold. */
  readonly onMove?: (direction: 1 | -1) => void;
  /** If the rows are styled to another height. */
  readonly rowHeight?: number;
  /** How many rows stay in sight beyond the current one. */
  readonly margin?: number;
  /** Draws the rows that are on screen. */
  readonly children: (rows: readonly ListRow[]) => ReactNode;
}

/** A listbox of any length, which keeps its current row in sight. */
export function VirtualList({
  label,
  count,
  current,
  onChoose,
  onMove,
  rowHeight = ROW_HEIGHT,
  margin = 1,
  children,
}: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing of the virtualizer is memoized or passed on
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    scrollPaddingStart: margin * rowHeight,
    scrollPaddingEnd: margin * rowHeight,
  });
  useLayoutEffect(() => {
    if (current >= 0) virtualizer.scrollToIndex(current);
  }, [current, count, virtualizer]);

  const goTo = (index: number) => (): void => onChoose(Math.max(0, Math.min(count - 1, index)));
  const moveBy = (direction: 1 | -1): (() => void) => (onMove ? () => onMove(direction) : goTo(current + direction));
  useCommands(
    `List of ${label.toLowerCase()}`,
    [
      { title: 'Row above', keys: ['ArrowUp'], run: moveBy(-1) },
      { title: 'Row below', keys: ['ArrowDown'], run: moveBy(1) },
      { title: `${PAGE_ROWS} rows up`, keys: ['PageUp'], run: goTo(current - PAGE_ROWS) },
      { title: `${PAGE_ROWS} rows down`, keys: ['PageDown'], run: goTo(current + PAGE_ROWS) },
      { title: 'First row', keys: ['Home'], run: goTo(0) },
      { title: 'Last row', keys: ['End'], run: goTo(count - 1) },
    ],
    scroller,
  );
  const rows = virtualizer.getVirtualItems().map(({ index }): ListRow => ({
    index,
    props: { id: `${id}-${index}`, role: 'option', 'aria-selected': index === current, onClick: goTo(index) },
  }));
  return (
    <div
      ref={scroller}
      className="virtual-list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={current < 0 ? undefined : `${id}-${current}`}
      tabIndex={0}
    >
      <div style={{ height: count * rowHeight, paddingTop: (rows.at(0)?.index ?? 0) * rowHeight }}>
        {children(rows)}
      </div>
    </div>
  );
}
