import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findBoundary, findLastingBoundary, type Mark } from '../../../src/main/bisection/search';

const MARKS: Record<string, Mark> = { '.': 'good', x: 'bad', '?': 'skip' };

it('finds the closest pair that can be judged, and judges nothing twice', async () => {
  const flags = fc.array(fc.boolean(), { maxLength: 25 });
  const property = fc.asyncProperty(flags, flags, async (early, late) => {
    const text = `.${early.map((is) => (is ? '.' : '?')).join('')}${late.map((is) => (is ? 'x' : '?')).join('')}x`;
    const asked: number[] = [];
    const boundary = await findBoundary(text.length - 1, (position) => (asked.push(position), MARKS[text[position]]));
    expect(boundary).toEqual({ good: text.lastIndexOf('.'), bad: text.indexOf('x') });
    expect(new Set([0, ...asked, text.length - 1]).size).toBe(asked.length + 2);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it('needs few judgements among a million, even to find both ends of a long run of skips', async () => {
  let count = 0;
  const markOf = (position: number) => (position <= 1234 ? 'good' : position < 900_001 ? 'skip' : 'bad');
  expect(await findBoundary(1e6, (position) => (count++, markOf(position)))).toEqual({ good: 1234, bad: 900_001 });
  expect(count).toBeLessThan(110);
});

it('passes over a break that later steps mend', async () => {
  const text = '......xxx.....xxx';
  const judge = (position: number) => MARKS[text[position]];
  expect(await findBoundary(text.length - 1, judge)).toEqual({ good: 5, bad: 6 });
  expect(await findLastingBoundary(text.length - 1, judge)).toEqual({ good: 13, bad: 14 });
});
