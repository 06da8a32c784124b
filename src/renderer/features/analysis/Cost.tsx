import { useMemo, useState, type ReactNode } from 'react';
import { COST_CLASSES, type Costs } from '../../../core/tools/report/model/types';
import type { EntryView } from '../../../main/features/analysis/models';
import { useSession } from '../../session/store';
import { DataTable, type Column } from '../../ui/DataTable';
import { Segments } from '../../ui/Segments';
import { formatFigure, plural } from '../../ui/format';
import { Treemap } from './Treemap';
import { sourceOf, Table } from './parts';

export const MEASURES = { longest: 'Longest path', shortest: 'Shortest path', once: 'Each once' } as const;
export type Measure = keyof typeof MEASURES;
const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];

const UNITS = { function: 'Functions', loop: 'Loops', block: 'Blocks', line: 'Source lines' } as const;
type Unit = keyof typeof UNITS;

interface Row extends Readonly<Record<Measure, number>> {
  readonly uid: number;
  readonly name: string;
  readonly note?: string;
}

const totalsOf = ({ once, shortest, longest }: Costs): Record<Measure, number> => ({
  once: once.total,
  shortest: shortest.total,
  longest: longest.total,
});

function rowsOf({ cost, blocks }: EntryView, unit: Unit): readonly Row[] {
  switch (unit) {
    case 'function':
      return cost.functions.map((func) => ({
        ...totalsOf(func),
        uid: func.place.uid,
        name: func.name,
        note: plural(func.calls, 'call'),
      }));
    case 'loop':
      return cost.loops.map(({ place, trips, canLeaveEarly, ...costs }) => ({
        ...totalsOf(costs),
        uid: place.uid,
        name: `%${place.name ?? place.resultId} ${sourceOf(place) ?? `in ${place.function}`}`,
        note: trips === undefined ? 'trips unknown' : `${canLeaveEarly ? 'up to ' : ''}${plural(trips, 'trip')}`,
      }));
    case 'block':
      return blocks;
    case 'line':
      return cost.lines.map((line) => ({ ...totalsOf(line), uid: line.uid, name: `${line.file}:${line.line}` }));
  }
}

const COLUMNS: readonly Column<Row>[] = [
  {
    id: 'name',
    title: 'Name',
    width: 'minmax(150px, 1fr)',
    sortBy: ({ name }) => name,
    cell: ({ name, note }) => (
      <>
        <code>{name}</code> <span className="muted">{note}</span>
      </>
    ),
  },
  ...MEASURE_NAMES.map((measure): Column<Row> => ({
    id: measure,
    title: MEASURES[measure],
    width: '112px',
    isNumeric: true,
    sortBy: (row) => row[measure],
    cell: (row) => formatFigure(row[measure]),
  })),
];

export function Cost({ entry }: { entry: EntryView }): ReactNode {
  const { cost } = entry;
  const select = useSession((state) => state.select);
  const [measure, setMeasure] = useState<Measure>('longest');
  const [unit, setUnit] = useState<Unit>('function');
  const rows = useMemo(() => rowsOf(entry, unit), [entry, unit]);
  return (
    <>
      <Segments label="What the treemap shows" choices={MEASURES} value={measure} onChange={setMeasure} />
      <Treemap entry={entry} measure={measure} />
      <Table
        title="Estimated operations of one invocation"
        headings={['Class', ...MEASURE_NAMES.map((name) => `${MEASURES[name]}#`)]}
        rows={[...COST_CLASSES, 'total' as const]
          .filter((name) => cost.once[name] > 0)
          .map((name) => [name, ...MEASURE_NAMES.map((path) => formatFigure(cost[path][name]))])}
      />
      {cost.unknownLoops > 0 && (
        <p className="muted">
          The trip count of {plural(cost.unknownLoops, 'loop')} is unknown. Each counts as one trip, so the longest path
          is no upper bound.
        </p>
      )}
      <Segments label="Cost by" choices={UNITS} value={unit} onChange={setUnit} />
      <DataTable
        key={unit}
        label="Costs"
        rows={rows}
        columns={COLUMNS}
        keyOf={({ uid }) => uid}
        sort={{ column: 'longest', isDescending: true }}
        onOpen={({ uid }) => select(uid)}
        empty={unit === 'line' ? 'The module has no line information.' : 'There are none.'}
      />
    </>
  );
}
