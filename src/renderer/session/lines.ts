import type { UseQueryOptions } from '@tanstack/react-query';
import type { Line } from '../../core/session/models';
import { bodyOf, queryClient } from '../platform/client';
import { paramOf, views, type Moment } from '../platform/queries';

export const ROW_HEIGHT = 20;
export const PAGE_ROWS = 64;
/** Rows that are drawn beyond each edge of the screen. */
export const OVERSCAN = 12;

export function pageQuery(moment: Moment, page: number): UseQueryOptions<Line[]> {
  const query = { from: String(page * PAGE_ROWS), count: String(PAGE_ROWS) };
  return {
    queryKey: ['lines', moment, page],
    queryFn: () => bodyOf(views.lines.$get({ param: paramOf(moment), query })),
  };
}

/** Keeps the whole pages among lines that came with another answer. */
export function storePages(moment: Moment, from: number, lines: readonly Line[], rowCount: number): void {
  for (const page of pagesOf(from, from + lines.length, rowCount)) {
    const [start, end] = [page * PAGE_ROWS - from, Math.min(rowCount, (page + 1) * PAGE_ROWS) - from];
    if (start >= 0 && end <= lines.length)
      queryClient.setQueryData(pageQuery(moment, page).queryKey, lines.slice(start, end));
  }
}

/** The pages that hold the rows from `first` to `last`, as far as the listing has them. */
export function pagesOf(first: number, last: number, rowCount: number): number[] {
  const [firstPage, lastPage] = [first, last].map((row) =>
    Math.floor(Math.max(0, Math.min(rowCount - 1, row)) / PAGE_ROWS),
  );
  return Array.from({ length: lastPage - firstPage + 1 }, (_, index) => firstPage + index);
}
