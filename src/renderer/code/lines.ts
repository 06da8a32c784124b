import type { UseQueryOptions } from '@tanstack/react-query';
import type { Line } from '../../main/api/views/models';
import { bodyOf } from '../api/client';
import { paramOf, views, type Moment } from '../api/queries';

export const ROW_HEIGHT = 20;
export const PAGE_ROWS = 100;
/** Rows that are drawn beyond each edge of the screen. */
export const OVERSCAN = 12;

export function pageQuery(moment: Moment, page: number): UseQueryOptions<Line[]> {
  const query = { from: String(page * PAGE_ROWS), count: String(PAGE_ROWS) };
  return {
    queryKey: ['lines', moment, page],
    queryFn: () => bodyOf(views.lines.$get({ param: paramOf(moment), query })),
  };
}

/** The pages that hold the rows from `first` to `last`, as far as the listing has them. */
export function pagesOf(first: number, last: number, rowCount: number): number[] {
  const [firstPage, lastPage] = [first, last].map((row) =>
    Math.floor(Math.max(0, Math.min(rowCount - 1, row)) / PAGE_ROWS),
  );
  return Array.from({ length: lastPage - firstPage + 1 }, (_, index) => firstPage + index);
}
