import type { ModuleCounts } from '../../../core/ir/snapshot';
import type { Sides } from '../../../core/session/matched-modules';
import type { SessionComparison } from '../../../main/features/compare/sessions';
import type { PassSummary, SessionSummary } from '../../../main/store/history/session';

export type Side = keyof Sides<unknown>;

export const SIDES = ['a', 'b'] as const;

export const TURN_NAMES = { first: 'First divergence', agree: 'Agree again', again: 'Differ again' };

/** One session at one row. */
export interface RowSide {
  readonly sessionId: number;
  /** The last pass that it has run, and the last that changed its module. */
  readonly after: number;
  readonly changedAt: number;
  /** The row's own pass, if this session has it. */
  readonly pass: PassSummary | undefined;
  /** Its run had failed by then, so all else is of the last module that it left. */
  readonly hasFailed: boolean;
  readonly counts: ModuleCounts;
  /** Of all its passes so far. */
  readonly milliseconds: number;
}

/** The inputs, or a pass of the aligned pipelines. */
export interface Row extends Sides<RowSide> {
  readonly title: string;
  readonly identical: boolean;
  /** Those of both, if they differ. */
  readonly arguments: string | undefined;
  /** Set where the modules start or cease to differ. */
  readonly turn: keyof typeof TURN_NAMES | undefined;
}

export function bothSides<Value>(valueOf: (side: Side) => Value): Sides<Value> {
  return { a: valueOf('a'), b: valueOf('b') };
}

/** Row 0 holds the inputs. */
export function rowsOf(comparison: SessionComparison): Row[] {
  const { inputsDiffer } = comparison;
  const rows: Row[] = [
    {
      title: 'Input',
      identical: !inputsDiffer,
      arguments: undefined,
      turn: inputsDiffer ? 'first' : undefined,
      ...bothSides((side) => ({
        sessionId: comparison[side].id,
        after: 0,
        changedAt: 0,
        pass: undefined,
        hasFailed: false,
        counts: comparison[side].inputCounts,
        milliseconds: 0,
      })),
    },
  ];
  let hasDiffered = inputsDiffer;
  for (const aligned of comparison.passes) {
    const { name, identical, argumentsDiffer, failed } = aligned;
    const previous = rows[rows.length - 1];
    const { a, b } = bothSides((side): RowSide => {
      const after = aligned.after[side];
      const pass = aligned[side] ? comparison[side].passes[after - 1] : undefined;
      const { sessionId, changedAt, counts, milliseconds } = previous[side];
      return {
        sessionId,
        after,
        changedAt: pass?.steps ? after : changedAt,
        pass,
        hasFailed: failed.includes(side),
        counts: pass?.counts ?? counts,
        milliseconds: milliseconds + (pass?.milliseconds ?? 0),
      };
    });
    const argument = (a.pass ?? b.pass)!.argument;
    const isTurn = failed.length === 0 && identical !== previous.identical;
    rows.push({
      title: argumentsDiffer || argument === undefined ? name : `${name}=${argument}`,
      identical,
      arguments: argumentsDiffer ? `A: ${argumentOf(a)}, B: ${argumentOf(b)}` : undefined,
      turn: isTurn ? (identical ? 'agree' : hasDiffered ? 'again' : 'first') : undefined,
      a,
      b,
    });
    hasDiffered ||= !identical;
  }
  return rows;
}

function argumentOf({ pass }: RowSide): string {
  return pass?.argument ?? 'default';
}

/** The side that has no module at a row, if there is one. */
export function failedSideOf(row: Row): Side | undefined {
  return SIDES.find((side) => row[side].hasFailed);
}

export function differs(row: Row): boolean {
  return !row.identical && !failedSideOf(row);
}

/** The first divergence, or else the last pass that both runs came to. */
export function openingRow(rows: readonly Row[]): number {
  const first = rows.findIndex(differs);
  return first < 0 ? rows.findLastIndex((row) => !failedSideOf(row)) : first;
}

export function runTitle({ optimizer, flags }: SessionSummary): string {
  return [optimizer.name, optimizer.version, ...flags].join(' ');
}
