import type { UseQueryOptions } from '@tanstack/react-query';
import type { Line } from '../../core/session/models';
import { viewQuery, views, type Moment } from '../platform/queries';

export const ROW_HEIGHT = 20;
export const PAGE_ROWS = 64;
/** The most rows that the host sends on each side of a place. */
export const MAX_REACH = 500;

export function pageQuery(moment: Moment, page: number): UseQueryOptions<Line[]> {
  const query = { from: String(page * PAGE_ROWS), count: String(PAGE_ROWS) };
  return viewQuery('lines', views.lines, moment, query);
}

/** The pages that hold the rows from `first` to `last`, as far as the listing has them. */
export function pagesOf(first: number, last: number, rowCount: number): number[] {
  const [firstPage, lastPage] = [first, last].map((row) =>
    Math.floor(Math.max(0, Math.min(rowCount - 1, row)) / PAGE_ROWS),
  );
  return Array.from({ length: lastPage - firstPage + 1 }, (_, index) => firstPage + index);
}
