import { diffArrays } from 'diff';
import type { SourceFile, SourcePlace } from '../../../analysis/source/source-files';
import { memoized } from '../../../base/maps';

/** Past this many edited lines, only a line that is unmistakable is found again. */
const MAX_EDITS = 4000;

const wordsOf = (line: string): Set<string> => new Set(line.match(/\w+/g));

/** From 0 to 1. */
function likeness(a: string, b: string): number {
  const [ofA, ofB] = [wordsOf(a), wordsOf(b)];
  return (2 * [...ofA].filter((word) => ofB.has(word)).length) / Math.max(1, ofA.size + ofB.size);
}

function indicesOf(start: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => start + i);
}

/** Gives the index that a line has after an edit: it stayed, or was moved, or was rewritten where it stood. */
function followerOf(oldLines: readonly string[], newLines: readonly string[]): (index: number) => number | undefined {
  const [before, after] = [oldLines, newLines].map((lines) => lines.map((line) => line.replace(/\s+/g, '')));
  const stayed = new Map<number, number>();
  /** By removed line, the lines that were added in its place. */
  const successors = new Map<number, number[]>();
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [];
  let [from, to] = [0, 0];
  for (const [i, { added, removed, count }] of changes.entries()) {
    const next = changes.at(i + 1);
    const replacing = next?.added ? indicesOf(to, next.count) : [];
    if (removed) for (const index of indicesOf(from, count)) successors.set(index, replacing);
    else if (!added) for (let line = 0; line < count; line++) stayed.set(from + line, to + line);
    if (!added) from += count;
    if (!removed) to += count;
  }
  const taken = new Set(stayed.values());
  return (index) => {
    if (stayed.has(index)) return stayed.get(index);
    const equals = [...after.keys()].filter((other) => !taken.has(other) && after[other] === before[index]);
    if (equals.length === 1) return equals[0];
    const score = (other: number): number => likeness(oldLines[index] ?? '', newLines[other]);
    return successors
      .get(index)
      ?.filter((other) => score(other) >= 0.4)
      .sort((a, b) => score(b) - score(a))
      .at(0);
  };
}

/** Finds the lines of one compilation in a later one. Files go by name. Without their texts, a line keeps its number. */
export function lineFollower(
  before: readonly SourceFile[],
  after: readonly SourceFile[],
): (place: SourcePlace) => SourcePlace | undefined {
  const counterpartOf = memoized((oldFile: number) => {
    const { name, lines } = before.at(oldFile) ?? {};
    const namesakes = (files: readonly SourceFile[]): number[] =>
      [...files.keys()].filter((i) => files[i].name === name);
    const file = namesakes(after).at(namesakes(before).indexOf(oldFile));
    if (file === undefined) return null;
    const newLines = after[file].lines;
    return { file, follow: lines && newLines ? followerOf(lines, newLines) : (index: number) => index };
  });
  return (place) => {
    const counterpart = counterpartOf(place.file);
    const index = counterpart?.follow(place.line - 1);
    return index === undefined ? undefined : { file: counterpart!.file, line: index + 1 };
  };
}
