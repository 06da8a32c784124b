import './data-table.css';
import { ArrowDown, ArrowUp } from 'lucide-react';
import {
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type CSSProperties,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { EmptyState } from './Notice';
import { listCommands, useCommands, type Command } from './commands';
import { rowsIn, scrollTopShowing, useSight } from './scrolling';
import { sortRows, type Sort, type SortKey } from './sorting';

const HEADER_HEIGHT = 30;

type RowKey = string | number;

export interface Column<Row> {
  readonly id: string;
  readonly title: string;
  /** The heading's tooltip. */
  readonly hint?: string;
  /** A grid track that does not depend on the content, such as `90px` or `minmax(200px, 1fr)`. */
  readonly width: string;
  /** It is aligned right, and sorts largest first. */
  readonly isNumeric?: boolean;
  /** Without it, the column does not sort. */
  readonly sortBy?: (row: Row) => SortKey;
  readonly cell: (row: Row) => ReactNode;
}

interface Props<Row> {
  readonly label: string;
  /** The rows are sorted anew when these or the sorted column's `sortBy` change identity. */
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
  readonly keyOf: (row: Row) => RowKey;
  readonly rowHeight?: number;
  /** How many columns name a row, and so stay in sight. All but the last of them need a fixed width. */
  readonly stickyColumns?: number;
  /** With `onSort` the caller keeps the order. Without it, this is only the first. */
  readonly sort?: Sort;
  readonly onSort?: (sort: Sort) => void;
  /** With `onCurrent` the caller keeps the row that has the cursor. */
  readonly current?: RowKey;
  readonly onCurrent?: (row: Row) => void;
  /** Enter, or a double click. */
  readonly onOpen?: (row: Row) => void;
  /** For a table that fetches what it shows: the range of rows that is drawn. */
  readonly onShown?: (first: number, end: number) => void;
  /** For a table in which several rows can be selected. */
  readonly isSelected?: (row: Row) => boolean;
  /** Their keys work while the focus is in the table. */
  readonly commands?: readonly Command[];
  /** Shown when there are no rows. */
  readonly empty?: ReactNode;
}

/** A sortable table of any length. It fills a flex column, or takes the height that `.data-table` is given. */
export function DataTable<Row>(props: Props<Row>): ReactNode {
  const {
    label,
    columns,
    keyOf,
    rowHeight = 28,
    stickyColumns = 1,
    onOpen,
    onShown,
    isSelected,
    commands = [],
  } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const [ownSort, setOwnSort] = useState(props.sort);
  const [ownCurrent, setOwnCurrent] = useState(props.current);
  const sort = props.onSort ? props.sort : ownSort;
  const currentKey = props.onCurrent ? props.current : ownCurrent;

  const sortBy = columns.find((column) => column.id === sort?.column)?.sortBy;
  const isDescending = sort?.isDescending ?? false;
  const rows = useMemo(
    () => (sortBy ? sortRows(props.rows, sortBy, isDescending) : props.rows),
    [props.rows, sortBy, isDescending],
  );
  const current = currentKey === undefined ? -1 : rows.findIndex((row) => keyOf(row) === currentKey);

  const [sight, scrollTo] = useSight(scroller);
  // Only a move of the cursor scrolls. After sorting, the top of the table is what the user wants to see.
  const [followed, setFollowed] = useState<RowKey>();
  if (current >= 0 && followed !== currentKey && sight.height > 0) {
    setFollowed(currentKey);
    scrollTo(scrollTopShowing(current * rowHeight, (current + 1) * rowHeight + HEADER_HEIGHT, sight));
  }

  const goTo = (index: number): void => {
    const row = rows.at(Math.max(0, Math.min(rows.length - 1, index)));
    if (row === undefined) return;
    setOwnCurrent(keyOf(row));
    props.onCurrent?.(row);
  };
  const open: Command = {
    title: 'Open the row',
    keys: ['Enter'],
    isDisabled: current < 0,
    run: () => onOpen?.(rows[current]),
  };
  useCommands(
    `Table of ${label.toLowerCase()}`,
    [...listCommands(current, rows.length, goTo), ...(onOpen ? [open] : []), ...commands],
    scroller,
  );
  const changeSort = (next: Sort): void => {
    (props.onSort ?? setOwnSort)(next);
    scrollTo(0);
  };
  const isOnControl = ({ target }: MouseEvent): boolean => Boolean((target as Element).closest('a, button, input'));

  const gridTemplateColumns = columns.map(({ width }) => width).join(' ');
  const sticking = columns.slice(0, stickyColumns).map((_, index): Sticking => {
    const widthsBefore = columns.slice(0, index).map(({ width }) => width);
    return { 'data-sticky': true, style: { left: index > 0 ? `calc(var(--inset) + ${widthsBefore.join(' + ')})` : 0 } };
  });
  const shown = rowsIn(sight, rowHeight, rows.length);
  const [first = 0] = shown;
  useLayoutEffect(() => onShown?.(first, first + shown.length), [onShown, first, shown.length]);
  return (
    <div className="data-table fill column">
      <div
        ref={scroller}
        role="grid"
        aria-label={label}
        aria-rowcount={rows.length + 1}
        aria-multiselectable={isSelected && true}
        aria-activedescendant={shown.includes(current) ? `${id}-${current}` : undefined}
        tabIndex={0}
      >
        <div role="row" aria-rowindex={1} className="data-head" style={{ gridTemplateColumns, height: HEADER_HEIGHT }}>
          {columns.map((column, at) => (
            <Heading key={column.id} column={column} sticking={sticking.at(at)} sort={sort} onSort={changeSort} />
          ))}
        </div>
        <div role="rowgroup" style={{ height: rows.length * rowHeight, paddingTop: (shown.at(0) ?? 0) * rowHeight }}>
          {shown.map((index) => (
            <div
              key={keyOf(rows[index])}
              id={`${id}-${index}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={isSelected ? isSelected(rows[index]) : index === current}
              data-current={index === current || undefined}
              style={{ gridTemplateColumns, height: rowHeight }}
              onClick={() => goTo(index)}
              onDoubleClick={(event) => isOnControl(event) || onOpen?.(rows[index])}
            >
              {columns.map(({ id: column, isNumeric, cell }, at) => (
                <div key={column} role="gridcell" className="truncate" data-numeric={isNumeric} {...sticking.at(at)}>
                  {cell(rows[index])}
                </div>
              ))}
            </div>
          ))}
        </div>
      </div>
      {rows.length === 0 && props.empty && <EmptyState>{props.empty}</EmptyState>}
    </div>
  );
}

interface Sticking {
  readonly 'data-sticky': true;
  readonly style: CSSProperties;
}

interface HeadingProps<Row> {
  readonly column: Column<Row>;
  readonly sticking: Sticking | undefined;
  readonly sort: Sort | undefined;
  readonly onSort: (sort: Sort) => void;
}

function Heading<Row>({
  column: { id, title, hint, isNumeric, sortBy },
  sticking,
  sort,
  onSort,
}: HeadingProps<Row>): ReactNode {
  const order = sort?.column !== id ? undefined : sort.isDescending ? 'descending' : 'ascending';
  const Arrow = order === 'descending' ? ArrowDown : ArrowUp;
  const isDescending = order ? order === 'ascending' : Boolean(isNumeric);
  return (
    <div role="columnheader" aria-sort={order} title={hint} data-numeric={isNumeric} {...sticking}>
      {sortBy ? (
        <button type="button" onClick={() => onSort({ column: id, isDescending })}>
          <span className="truncate">{title}</span>
          {order && <Arrow size={12} />}
        </button>
      ) : (
        <span className="truncate">{title}</span>
      )}
    </div>
  );
}
