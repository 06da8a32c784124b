import { extent, max, min, range, scaleSymlog, type ScaleSymLog } from 'd3';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { SurveyRow } from '../../../main/features/survey/models';

export const MARGIN = { top: 24, right: 20, bottom: 40, left: 58 };

/** Keeps the marks off the axes. */
const INSET = 8;
/** Between ticks, in pixels. */
const TICK_GAP = { x: 48, y: 22 };

type Scale = ScaleSymLog<number, number>;

export interface Tick {
  readonly value: number;
  readonly at: number;
}

export interface Plot {
  readonly xTicks: readonly Tick[];
  readonly yTicks: readonly Tick[];
  /** The line for rises from 0, which have no percentage, if there are such. */
  readonly fromZeroAt: number | undefined;
  readonly placeOf: (row: SurveyRow) => [number, number];
}

/** The change against the baseline's value. Both axes are logarithmic away from 0, since both span several powers of ten. */
export function plotOf(all: readonly SurveyRow[], metric: SurveyMetric, width: number, height: number): Plot {
  const rows = all.filter(({ outcome }) => outcome !== 'failed');
  const baselineOf = (row: SurveyRow): number => row.against.metrics[metric]!;
  const [least = 0, most = 1] = extent(rows, baselineOf);
  const percents = rows.flatMap(({ percent }) => percent ?? []);
  const fromZeroAt = rows.some(({ percent }) => percent === null) ? MARGIN.top + INSET : undefined;
  const x = scaleSymlog([roundDown(least), roundUp(most + 1)], [MARGIN.left + INSET, width - MARGIN.right]);
  const y = scaleSymlog(
    [-roundUp(-(min(percents) ?? 0)), roundUp(max(percents) ?? 0)],
    [height - MARGIN.bottom - INSET, fromZeroAt === undefined ? MARGIN.top + INSET : fromZeroAt + TICK_GAP.y],
  );
  return {
    xTicks: ticksOf(x, TICK_GAP.x),
    yTicks: ticksOf(y, TICK_GAP.y),
    fromZeroAt,
    placeOf: (row) => [x(baselineOf(row)), row.percent === null ? fromZeroAt! : y(row.percent!)],
  };
}

const POWERS = range(16).map((exponent) => 10 ** exponent);
const ROUND_NUMBERS = POWERS.flatMap((power) => [power, 2 * power, 5 * power]);

function roundUp(value: number): number {
  return ROUND_NUMBERS.find((round) => round >= value) ?? value;
}

function roundDown(value: number): number {
  return ROUND_NUMBERS.findLast((round) => round <= value) ?? 0;
}

/** D3 spaces a symlog scale's ticks evenly by value. These take 0 first, then powers of ten, then what still has room. */
function ticksOf(scale: Scale, gap: number): Tick[] {
  const [low, high] = scale.domain();
  const ticks: Tick[] = [];
  for (const value of [0, ...[...POWERS, ...ROUND_NUMBERS].flatMap((round) => [round, -round])]) {
    const at = scale(value);
    if (value >= low && value <= high && ticks.every((tick) => Math.abs(tick.at - at) >= gap))
      ticks.push({ value, at });
  }
  return ticks;
}
