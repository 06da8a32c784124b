import type { StepSummary } from '../../../../core/session/models';
import { diffLineTokens } from '../../../../core/tools/decompile';
import type { EditedToken, SourceLine } from '../../../../core/tools/decompile/text/model';
import type { LinkedLine } from '../../../sessions/decompiled/models';
import { linkedTokens } from '../../../sessions/decompiled/stage-source';
import { Folding, foldKeyOf } from './folding';
import { lineOf, NO_PLACE, type Listing, type Spot } from './listing';
import type { FrameRequest, SourceFrame, SourceRow, Target } from './models';

const MAX_MARKS = 300;

/** How the rows of one moment are drawn. */
export interface Drawing {
  readonly listing: Listing;
  readonly isPair: boolean;
  /** The first step of the pass that touched any of some instructions. */
  readonly causeOf?: (uids: readonly number[]) => StepSummary | undefined;
}

export function frameOf(drawing: Drawing, { folds, target, unfolds, anchors = [], reach }: FrameRequest): SourceFrame {
  const { listing } = drawing;
  const place = target ? placeOfTarget(listing, target) : NO_PLACE;
  const folding = new Folding(listing, folds, unfolds ? place : NO_PLACE);
  const index = anchors.findIndex((uid) => listing.placeOf(uid) !== NO_PLACE);
  const anchor = index < 0 ? undefined : { index, row: folding.rowOf(listing.placeOf(anchors[index])) };
  const found =
    place === NO_PLACE ? undefined : { place, row: folding.rowOf(place), uid: subjectOf(listing.at(place)) };
  const from = Math.max(0, (anchor?.row ?? found?.row ?? 0) - reach);
  return {
    rowCount: folding.rowCount,
    lineCount: listing.lineCount,
    ...changesOf(listing, folding),
    folds: folding.keys,
    target: found,
    anchor,
    from,
    rows: rowsOf(drawing, folding, from, 2 * reach),
  };
}

/** Of a changed line, the instruction in which it differs first. */
function subjectOf(spot: Spot): number {
  const edits = spot.change === 'changed' ? diffLineTokens(spot.before!, spot.after!) : [];
  return edits.find(({ edit, inst, kind }) => edit && inst && kind !== 'space')?.inst ?? lineOf(spot)?.inst ?? 0;
}

function placeOfTarget(listing: Listing, target: Target): number {
  const place = 'uid' in target ? listing.placeOf(target.uid) : 'place' in target ? target.place : listing.reasonPlace;
  return place < listing.placeCount ? place : NO_PLACE;
}

function changesOf(listing: Listing, folding: Folding): Pick<SourceFrame, 'counts' | 'marks'> {
  const counts = { added: 0, removed: 0, changed: 0 };
  const marks: SourceFrame['marks'][number][] = [];
  for (const place of listing.touched) {
    const { change, shows } = listing.at(place);
    if (change !== 'same' && shows !== 'before') counts[change]++;
    const [from, to] = [0, 1].map((end) => (folding.rowOf(place) + end) / folding.rowCount);
    const last = marks.at(-1);
    if (!last || from - last.to > 1 / MAX_MARKS) marks.push({ from, to, change });
    else marks[marks.length - 1] = { from: last.from, to, change: last.change === change ? change : 'changed' };
  }
  return { counts, marks };
}

export function rowsOf(drawing: Drawing, folding: Folding, from: number, count: number): SourceRow[] {
  const length = Math.max(0, Math.min(count, folding.rowCount - from));
  return Array.from({ length }, (_, index) => rowAt(drawing, folding, folding.placeOf(from + index)));
}

function rowAt({ listing, isPair, causeOf }: Drawing, folding: Folding, place: number): SourceRow {
  const spot = listing.at(place);
  const { change, shows } = spot;
  const hasBefore = isPair || change === 'removed' || shows === 'before';
  const edits = change === 'changed' ? diffLineTokens(spot.before!, spot.after!) : undefined;
  const before = hasBefore ? sideOf(spot, 'before', edits) : undefined;
  const after = shows === 'before' ? undefined : sideOf(spot, 'after', edits);
  const uid = lineOf(spot)?.inst ?? 0;
  const key = foldKeyOf(spot);
  const edited = edits?.flatMap(({ edit, inst }) => (edit && inst) || []) ?? [uid];
  return {
    place,
    change,
    before,
    after,
    uid,
    isHome: uid !== 0 && listing.placeOf(uid) === place,
    fold: key === undefined ? undefined : { key, hiddenCount: folding.hiddenBelow(place) },
    cause: change === 'same' ? undefined : causeOf?.([...new Set(edited)]),
  };
}

function sideOf(spot: Spot, side: 'before' | 'after', edits: EditedToken[] | undefined): LinkedLine | undefined {
  const line: SourceLine | undefined = spot[side];
  if (!line) return undefined;
  // A token that both sides have may be part of another instruction on each.
  const own = edits?.filter(({ edit }) => edit !== (side === 'before' ? 'new' : 'old'));
  const tokens = line.tokens().map((token, index) => (own?.[index].edit ? own[index] : token));
  return { number: spot.numbers[side], depth: line.depth, tokens: linkedTokens(tokens) };
}

/** The places of the lines that hold a text, in any case. */
export function placesWith(listing: Listing, text: string, isPair: boolean): number[] {
  const wanted = text.toLowerCase();
  return Array.from({ length: listing.placeCount }, (_, place) => place).filter((place) => {
    const spot = listing.at(place);
    return [lineOf(spot), isPair ? spot.before : undefined].some((line) => line?.text.toLowerCase().includes(wanted));
  });
}

/** The first place of each run of changes. */
export function hunksOf({ touched }: Listing): number[] {
  return touched.filter((place, index) => touched[index - 1] !== place - 1);
}
