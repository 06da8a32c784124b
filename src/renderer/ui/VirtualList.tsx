import './virtual-list.css';
import { useId, useRef, useState, type ReactNode } from 'react';
import { listCommands, useCommands } from './commands';
import { rowsIn, scrollTopShowing, useSight } from './scrolling';

const ROW_HEIGHT = 24;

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
export function VirtualList(props: Props): ReactNode {
  const { label, count, current, onChoose, onMove, rowHeight = ROW_HEIGHT, margin = 1, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const [sight, scrollTo] = useSight(scroller);
  const [followed, setFollowed] = useState('');
  const place = `${current} of ${count}`;
  if (place !== followed && sight.height > 0) {
    setFollowed(place);
    const top = scrollTopShowing(
      (current - margin) * rowHeight,
      Math.min(count, current + 1 + margin) * rowHeight,
      sight,
    );
    if (current >= 0 && top !== sight.scrollTop) scrollTo(top);
  }

  const goTo = (index: number): void => onChoose(Math.max(0, Math.min(count - 1, index)));
  useCommands(`List of ${label.toLowerCase()}`, listCommands(current, count, goTo, onMove), scroller);
  const rows = rowsIn(sight, rowHeight, count).map((index): ListRow => ({
    index,
    props: { id: `${id}-${index}`, role: 'option', 'aria-selected': index === current, onClick: () => goTo(index) },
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
