import { printable, table } from '../../platform/terminal';

export type Columns<Row> = readonly (readonly [heading: string, cellOf: (row: Row) => string])[];

export function dateText(iso: string): string {
  return iso.slice(0, 19).replace('T', ' ');
}

/** Without the columns that no row fills. Empty if there are no rows. */
export function tableOf<Row>(all: Columns<Row>, rows: readonly Row[]): string {
  if (rows.length === 0) return '';
  const columns = all.filter(([, cellOf]) => rows.some(cellOf));
  const cellsOf = (row: Row): string[] => columns.map(([, cellOf]) => printable(cellOf(row)));
  return table([columns.map(([heading]) => heading), ...rows.map(cellsOf)]);
}
