import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Page } from '../../../main/features/debugger/models';
import { formatCount } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';

const PAGE_ROWS = 64;
/** A shorter list has no filter. */
const FEW_ROWS = 6;

interface Props<Row> {
  readonly title: string;
  /** All that `load` depends on. */
  readonly source: readonly unknown[];
  readonly load: (query: { from: string; count: string; filter: string }) => Promise<Page<Row>>;
  readonly whenEmpty: string;
  readonly children: (rows: readonly Row[]) => ReactNode;
}

/** A list of any length that the host filters, a page at a time. */
export function Paged<Row>({ title, source, load, whenEmpty, children }: Props<Row>): ReactNode {
  const [from, setFrom] = useState(0);
  const [typed, setTyped] = useState<string>();
  const filter = typed ?? '';
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['debugger', title, source, from, filter],
    queryFn: () => load({ from: String(from), count: String(PAGE_ROWS), filter }),
    placeholderData: keepPreviousData,
  });
  const count = data?.count ?? 0;
  if (data && !isPlaceholderData && from > 0 && from >= count) setFrom(0);
  const turn = (pages: number) => (): void => setFrom(from + pages * PAGE_ROWS);
  return (
    <div className="run-section column" aria-busy={isPlaceholderData}>
      <div className="row">
        <h2 className="section-title grow">{title}</h2>
        {count > PAGE_ROWS && (
          <div className="row pager">
            <span className="figure">
              {formatCount(from + 1)}–{formatCount(Math.min(count, from + PAGE_ROWS))} of {formatCount(count)}
            </span>
            <IconButton
              icon={ChevronLeft}
              label={`Earlier ${title.toLowerCase()}`}
              disabled={from === 0}
              onClick={turn(-1)}
            />
            <IconButton
              icon={ChevronRight}
              label={`Later ${title.toLowerCase()}`}
              disabled={from + PAGE_ROWS >= count}
              onClick={turn(1)}
            />
          </div>
        )}
        {(count > FEW_ROWS || typed !== undefined) && (
          <input
            className="run-filter"
            aria-label={`Filter the ${title.toLowerCase()}`}
            placeholder="Filter"
            value={filter}
            onChange={({ target }) => {
              setTyped(target.value);
              setFrom(0);
            }}
          />
        )}
      </div>
      {error && <ErrorNotice title={`The ${title.toLowerCase()} could not be loaded`} message={error.message} />}
      {data && (count > 0 ? children(data.rows) : <p className="muted">{filter ? 'Nothing matches.' : whenEmpty}</p>)}
    </div>
  );
}
