import { diffArrays } from 'diff';
import { append } from '../../base/maps';
import { longestIncreasingRun } from '../../diff/increasing-run';
import type { EditedToken, SourceDiffRow, SourceLine, SourceToken } from './text/model';

/** Past this many edits, a line is shown as replaced whole. */
const MAX_EDITS = 200;
const SHORT_LINE = 24;

type Key = (line: SourceLine) => unknown;

/** The strongest evidence first. Each pairs only what lies between the pairs of those before it. */
const KEYS: readonly Key[] = [
  (line) => line,
  ({ inst, text }) => `${inst} ${text}`,
  // Braces and short statements recur too often to tell.
  ({ text }) => (text.length > SHORT_LINE ? text : NaN),
  ({ inst }) => inst || NaN,
  ({ text }) => text,
  // What is assigned to, or else the first word.
  ({ text }) => /^[^=(]*=|^\w+/.exec(text)?.[0] ?? NaN,
];

export function isSameLine(a: SourceLine, b: SourceLine): boolean {
  return a === b || (a.inst === b.inst && a.text === b.text);
}

/** Aligns the lines of two decompilations in which an instruction has one uid. A change of depth alone is no change. */
export function diffLines(before: readonly SourceLine[], after: readonly SourceLine[]): SourceDiffRow[] {
  const rows: SourceDiffRow[] = [];
  const pair = (a: number, b: number): void =>
    void rows.push({ change: before[a].text === after[b].text ? 'same' : 'changed', before: a, after: b });
  const isSame = (a: number, b: number): boolean => isSameLine(before[a], after[b]);

  const align = (fromA: number, endA: number, fromB: number, endB: number, level: number): void => {
    let [a, b, tail] = [fromA, fromB, 0];
    for (; a < endA && b < endB && isSame(a, b); a++, b++) pair(a, b);
    while (a < endA - tail && b < endB - tail && isSame(endA - tail - 1, endB - tail - 1)) tail++;
    const [lastA, lastB] = [endA - tail, endB - tail];
    if (level < KEYS.length && a < lastA && b < lastB) {
      const places = new Map<unknown, number[]>();
      for (let index = lastA - 1; index >= a; index--) append(places, KEYS[level](before[index]), index);
      places.delete(NaN);
      const firstB = b;
      const partners = after.slice(b, lastB).map((line) => places.get(KEYS[level](line))?.pop() ?? -1);
      for (const index of longestIncreasingRun(partners.map((partner) => partner + 1))) {
        align(a, partners[index], b, firstB + index, level + 1);
        pair(partners[index], firstB + index);
        [a, b] = [partners[index] + 1, firstB + index + 1];
      }
      align(a, lastA, b, lastB, level + 1);
    } else {
      for (; a < lastA; a++) rows.push({ change: 'removed', before: a, after: -1 });
      for (; b < lastB; b++) rows.push({ change: 'added', before: -1, after: b });
    }
    for (let index = 0; index < tail; index++) pair(lastA + index, lastB + index);
  };
  align(0, before.length, 0, after.length, 0);
  return rows;
}

/** The tokens of a changed line or expression, with those that it lost in the places where they stood. */
export function diffSourceTokens(before: readonly SourceToken[], after: readonly SourceToken[]): EditedToken[] {
  const marked = (tokens: readonly SourceToken[], edit: EditedToken['edit']): EditedToken[] =>
    tokens.map((each) => ({ ...each, edit }));
  const parts = diffArrays([...before], [...after], {
    comparator: (a, b) => a.text === b.text,
    maxEditLength: MAX_EDITS,
  });
  if (!parts) return [...marked(before, 'old'), ...marked(after, 'new')];
  return parts.flatMap(({ value, added, removed }) =>
    added || removed ? marked(value, added ? 'new' : 'old') : value,
  );
}

export function diffLineTokens(before: SourceLine, after: SourceLine): EditedToken[] {
  return diffSourceTokens(before.tokens(), after.tokens());
}
