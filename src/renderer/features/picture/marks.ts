import { fateAt, type Frame } from '../../../core/tools/picture/frame';
import { Coverage } from '../../../core/tools/picture/picture';

/** What a pixel is, where it is no plain colour. */
export type Mark = 'nan' | 'infinite' | 'failed' | 'discarded' | 'empty';

export const MARK_COLOURS: Readonly<Record<Mark, string>> = {
  nan: '#ff00d4',
  infinite: '#00f0ff',
  failed: '#ff2d20',
  discarded: '#8b7355',
  empty: '#0000',
};

/** NaN and infinity count in any channel, also in one that is not on screen. */
export function markAt(frame: Frame, at: number): Mark | undefined {
  const { pixels } = frame;
  const fate = fateAt(frame, at);
  if (fate === Coverage.Failed) return 'failed';
  const i = at * 4;
  const size = Math.abs(pixels[i]) + Math.abs(pixels[i + 1]) + Math.abs(pixels[i + 2]) + Math.abs(pixels[i + 3]);
  if (!(size < Infinity)) return size === Infinity ? 'infinite' : 'nan';
  return fate === Coverage.Shaded ? undefined : fate === Coverage.Discarded ? 'discarded' : 'empty';
}

/** The exact pixels of one kind. */
export interface Tally {
  count: number;
  /** The index of the first. */
  readonly at: number;
}

export function tallyMarks(frame: Frame): Partial<Record<Mark, Tally>> {
  const tallies: Partial<Record<Mark, Tally>> = {};
  for (let at = 0; at < frame.exact.length; at++) {
    const mark = frame.exact[at] ? markAt(frame, at) : undefined;
    if (mark) (tallies[mark] ??= { count: 0, at }).count++;
  }
  return tallies;
}
