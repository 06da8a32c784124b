import { append } from '../../../../core/base/maps';
import { NO_INST, type Inst } from '../../../../core/ir/handles';
import { countBelow } from '../../../../core/ir/order';
import type { Stage } from '../../../../core/session/stage';
import { diffLines, isSameLine } from '../../../../core/tools/decompile';
import type { SourceDiffRow, SourceLine, SourcePart } from '../../../../core/tools/decompile/text/model';
import { cached } from '../../../platform/cached';
import { sourceOfStage } from '../../../sessions/decompiled/stage-source';
import type { RowChange } from './models';

export const NO_PLACE = -1;

/** The source of one moment, by the uid of each function and 0 for the declarations. Edits do not change it. */
export type Parts = ReadonlyMap<number, SourcePart>;

export function partsOf(stage: Stage): Parts {
  const source = sourceOfStage(stage);
  return new Map(
    source.parts().map((func) => (func ? [stage.uidOf(func), spaced(source.part(func))] : [0, source.part(func)])),
  );
}

const BLANK: SourceLine = { depth: 0, text: '', inst: NO_INST, foldLength: 0, tokens: () => [] };
const spacedParts = new WeakMap<SourcePart, SourcePart>();

/** With an empty line above it. */
function spaced(part: SourcePart): SourcePart {
  const lineOf = (inst: Inst): number => (part.lineOf(inst) < 0 ? -1 : part.lineOf(inst) + 1);
  return cached(spacedParts, part, (): SourcePart => ({ func: part.func, lines: [BLANK].concat(part.lines), lineOf }));
}

/** `shows` is set where a changed line takes two rows. */
interface Entry extends SourceDiffRow {
  readonly shows?: 'before' | 'after';
}

/** One part on both sides. */
interface Section {
  readonly before: SourcePart | undefined;
  readonly after: SourcePart | undefined;
  readonly entryCount: number;
  /** How many lines are the same at the start. Those, and the ones at the end, have their entries made on demand. */
  readonly head: number;
  /** It counts lines from `head`. */
  readonly middle: readonly Entry[];
  /** The indices of the entries that are not the same. */
  readonly touched: readonly number[];
}

/** What stands at a place. Both lines are absent in the row that is kept for a step's reason. */
export interface Spot {
  readonly change: RowChange;
  readonly shows?: Entry['shows'];
  readonly before?: SourceLine;
  readonly after?: SourceLine;
  readonly numbers: { readonly before: number; readonly after: number };
}

const REASON: Spot = { change: 'same', numbers: { before: 0, after: 0 } };

/** By the later part, the section that it was last in. A function that a step leaves alone is not compared again. */
const latestSections = new WeakMap<SourcePart, { section: WeakRef<Section>; isPair: boolean }>();

function sectionOf(before: SourcePart | undefined, after: SourcePart | undefined, isPair: boolean): Section {
  const latest = after && latestSections.get(after);
  const known = latest?.isPair === isPair ? latest.section.deref() : undefined;
  if (known && known.before === before) return known;
  const [a, b] = [before?.lines ?? [], after?.lines ?? []];
  const most = Math.min(a.length, b.length);
  let [head, tail] = [a === b ? most : 0, 0];
  while (head < most && isSameLine(a[head], b[head])) head++;
  while (head + tail < most && isSameLine(a[a.length - 1 - tail], b[b.length - 1 - tail])) tail++;
  const rows = diffLines(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
  const entries: Entry[] = [];
  const touched: number[] = [];
  const add = (entry: Entry): void => {
    if (entry.change !== 'same') touched.push(head + entries.length);
    entries.push(entry);
  };
  for (const row of rows) {
    const isSplit = row.change === 'changed' && !isPair;
    if (isSplit) add({ ...row, shows: 'before' });
    add(isSplit ? { ...row, shows: 'after' } : row);
  }
  const section = { before, after, entryCount: head + entries.length + tail, head, middle: entries, touched };
  if (after) latestSections.set(after, { section: new WeakRef(section), isPair });
  return section;
}

function entryAt({ before, after, entryCount, head, middle }: Section, index: number): Entry {
  if (index < head) return { change: 'same', before: index, after: index };
  const entry = middle.at(index - head);
  const shifted = (line: number): number => (line < 0 ? line : head + line);
  if (entry) return { ...entry, before: shifted(entry.before), after: shifted(entry.after) };
  const fromEnd = entryCount - index;
  return { change: 'same', before: before!.lines.length - fromEnd, after: after!.lines.length - fromEnd };
}

/** The later source of two, with the lines that only the earlier has left in place. */
export class Listing {
  readonly lineCount: number;
  /** The places that are not the same, in order. */
  readonly touched: readonly number[];
  /** At a step, that of the row above its change. */
  readonly reasonPlace: number = Infinity;
  private readonly sections: readonly Section[];
  /** For each section and for the end: the entries before it, and the lines of each side. */
  private readonly starts = [{ entry: 0, before: 0, after: 0 }];
  private readonly placesByUid = new Map<number, number>();

  /** `subjects` are what a step is about, the best first. */
  constructor(before: Parts, after: Parts, isPair: boolean, subjects?: readonly number[]) {
    this.sections = mergedKeys(before, after).map((key) => sectionOf(before.get(key), after.get(key), isPair));
    for (const section of this.sections) {
      const last = this.starts.at(-1)!;
      this.starts.push({
        entry: last.entry + section.entryCount,
        before: last.before + (section.before?.lines.length ?? 0),
        after: last.after + (section.after?.lines.length ?? 0),
      });
    }
    this.lineCount = this.starts.at(-1)!.after;
    const touched = this.sections.flatMap((each, index) => each.touched.map((at) => this.starts[index].entry + at));
    if (subjects) this.reasonPlace = this.startOfChangeNear(subjects, touched);
    this.touched = touched.map((entry) => this.placeOfEntry(entry));
  }

  get placeCount(): number {
    return this.starts.at(-1)!.entry + Number(this.reasonPlace < Infinity);
  }

  at(place: number): Spot {
    if (place === this.reasonPlace) return REASON;
    const entry = place - Number(place > this.reasonPlace);
    const index = countBelow(this.starts.length, (each) => this.starts[each].entry, entry + 1) - 1;
    const [section, start] = [this.sections[index], this.starts[index]];
    const { change, shows, before, after } = entryAt(section, entry - start.entry);
    return {
      change,
      shows,
      before: before < 0 ? undefined : section.before?.lines[before],
      after: after < 0 ? undefined : section.after?.lines[after],
      numbers: { before: start.before + before + 1, after: start.after + after + 1 },
    };
  }

  /** That of the line which shows an instruction, or last did. */
  placeOf(uid: number): number {
    const entry = cached(this.placesByUid, uid, () => this.entryOf(uid));
    return entry === NO_PLACE ? NO_PLACE : this.placeOfEntry(entry);
  }

  private placeOfEntry(entry: number): number {
    return entry + Number(entry >= this.reasonPlace);
  }

  private entryOf(uid: number): number {
    for (const side of ['after', 'before'] as const) {
      for (const [index, section] of this.sections.entries()) {
        const line = section[side]?.lineOf(uid as Inst) ?? -1;
        // No line stands above its own number.
        for (let at = line; at >= 0 && at < section.entryCount; at++) {
          const entry = entryAt(section, at);
          if (entry[side] === line && (entry.shows ?? side) === side) return this.starts[index].entry + at;
        }
      }
    }
    return NO_PLACE;
  }

  private startOfChangeNear(subjects: readonly number[], touched: readonly number[]): number {
    const subject = subjects.find((uid) => this.entryOf(uid) !== NO_PLACE);
    const entry = subject === undefined ? 0 : this.entryOf(subject);
    let nearest = 0;
    for (const [index, other] of touched.entries())
      if (Math.abs(other - entry) < Math.abs(touched[nearest] - entry)) nearest = index;
    while (touched[nearest - 1] === touched[nearest] - 1) nearest--;
    return touched.at(nearest) ?? entry;
  }
}

/** Those of `after`, and each that it lacks behind the one that it followed. */
function mergedKeys(before: Parts, after: Parts): number[] {
  const lostBehind = new Map<number, number[]>();
  let kept = 0;
  for (const key of before.keys()) {
    if (after.has(key)) kept = key;
    else append(lostBehind, kept, key);
  }
  return [...after.keys()].flatMap((key) => [key, ...(lostBehind.get(key) ?? [])]);
}

/** The one that a row shows; of a pair, the later. */
export function lineOf({ shows, before, after }: Spot): SourceLine | undefined {
  return shows === 'before' ? before : (after ?? before);
}
