// Puts what a search found into the names that the views show.
import { namedPlaceOf } from '../../core/analysis/source/named-places';
import type { Input } from '../../core/exec';
import type { Inst } from '../../core/ir/handles';
import { Entry } from '../../core/ir/journal';
import { fitToOneLine } from '../../core/session/listing';
import { Naming } from '../../core/session/naming';
import { PassSteps } from '../../core/session/pass-steps';
import { Stage } from '../../core/session/stage';
import { summaryOf } from '../../core/session/steps';
import { findFirstDifference, type Halt } from '../../core/tools/bisect/first-difference';
import type { Difference } from '../../core/tools/equivalence';
import { expressionChange } from '../sessions/decompiled/expressions';
import type { Edit, FirstValue, Place, Rewrite, Sighting } from './models';
import type { RecordedRun } from './recorded-run';
import type { Boundary } from './search';

const MAX_EDITS = 12;

const EDITING_ENTRIES = [Entry.Insert, Entry.Remove, Entry.Rewrite, Entry.SetWord, Entry.Move];

function stagesAt(run: RecordedRun, places: readonly Place[]): Stage[] {
  const { names } = new Stage(run.snapshot({ pass: 0 }));
  return places.map((place) => new Stage(run.snapshot(place), names));
}

export function explainRewrite(run: RecordedRun, pass: number, { good, bad: step }: Boundary): Rewrite {
  const steps = new PassSteps({ entries: run.journal(pass), rules: run.recording.passes[pass - 1].rules });
  const [start, before, after] = stagesAt(run, [{ pass: pass - 1 }, { pass, step: step - 1 }, { pass, step }]);
  const { rule, reason } = summaryOf(steps, step, new Naming(start, [steps]));
  const records = steps.records(step).filter((record) => EDITING_ENTRIES.includes(steps.kind(record)));
  const edited = [...new Set(records.map((record) => steps.target(record)))].filter(
    (uid) => before.inst(uid) || after.inst(uid),
  );
  // What annotates a value goes with it, and says least.
  const isCode = (uid: number): boolean => [before, after].some((stage) => stage.ir.functionOf(stage.inst(uid)));
  const shown = edited.sort((a, b) => Number(isCode(b)) - Number(isCode(a))).slice(0, MAX_EDITS);
  const rules = Array.from({ length: step - good }, (_, index) => steps.rule(good + index + 1).name);
  return {
    step,
    firstStep: good + 1,
    stepCount: steps.count,
    rule,
    reason: reason.map((part) => (typeof part === 'string' ? part : part.text)).join(''),
    expression: expressionChange({ before, after }, steps.args(step)[0]),
    edits: shown.flatMap((uid) => editsOf(uid, before, after)),
    omittedEdits: edited.length - shown.length,
    rules: [...new Set(rules)],
  };
}

function editsOf(uid: number, before: Stage, after: Stage): Edit[] {
  const [old, now] = [before.inst(uid), after.inst(uid)];
  const edit = (change: Edit['change'], stage: Stage, inst: Inst): Edit[] =>
    inst ? [{ change, tokens: fitToOneLine(stage.tokens(inst)) }] : [];
  if (old && now && before.replay.hasSameWords(uid, after.replay)) return edit('moved', after, now);
  return [...edit('removed', before, old), ...edit('added', after, now)];
}

/** `difference` is how the modules at the two places differ on the input. */
export function explainDifference(
  run: RecordedRun,
  places: readonly [Place, Place],
  { input, difference }: { input: Input; difference: Difference },
): FirstValue | undefined {
  const [first, ...stages] = stagesAt(run, [{ pass: 0 }, ...places]);
  // The comparison knew the instructions by their places.
  const [a, b] = [difference.a, difference.b].map((side, index) => ({
    ...side,
    inst: stages[index].order.at(side.inst),
  }));
  const found = findFirstDifference([stages[0].ir, stages[1].ir], input, { ...difference, a, b });
  if (!found) return undefined;
  const sightingOf = (side: number, { position, inst, invocation, value, target }: Halt): Sighting => ({
    ...places[side],
    position,
    invocation,
    uid: inst,
    instruction: fitToOneLine(stages[side].tokens(inst)),
    source: namedPlaceOf(stages[side].sourceMap(first), inst),
    value: target ? `goes to ${stages[side].name(target)}` : value,
  });
  return { before: sightingOf(0, found[0]), after: sightingOf(1, found[1]) };
}
