import type { PassSteps } from '../../core/session/pass-steps';
import type { CodeToken } from './models';
import type { StepFacets, StepPlace, StepSummary } from '../features/replay/models';
import { sentenceOf, type Naming } from './naming';
import type { SessionReplay } from './session-replay';

export interface StepFilter {
  readonly rule?: string;
  readonly function?: number;
}

/** `naming` is that of the pass. */
export function summaryOf(steps: PassSteps, step: number, naming: Naming): StepSummary {
  return summaryWith(steps, step, (uid) => naming.mention(uid, steps.wordsBefore(step, uid, naming.wordsOf(uid))));
}

export function summaryWith(steps: PassSteps, step: number, mention: (uid: number) => CodeToken): StepSummary {
  const rule = steps.rule(step);
  return {
    step,
    rule: rule.name,
    isInexact: rule.inexact ?? false,
    reason: sentenceOf(rule, steps.args(step), mention),
  };
}

export function stepsMatching(steps: PassSteps, { rule, function: func }: StepFilter): number[] {
  return Array.from({ length: steps.count }, (_, index) => index + 1).filter(
    (step) =>
      (rule === undefined || steps.rule(step).name === rule) && (func === undefined || steps.functionId(step) === func),
  );
}

export function facetsOf(steps: PassSteps, { printer }: Naming): StepFacets {
  const rules = new Map<string, { name: string; count: number; isInexact: boolean }>();
  const functions = new Map<number, { id: number; name: string; count: number }>();
  for (let step = 1; step <= steps.count; step++) {
    const { name, inexact = false } = steps.rule(step);
    const id = steps.functionId(step);
    if (!rules.has(name)) rules.set(name, { name, count: 0, isInexact: false });
    if (!functions.has(id))
      functions.set(id, { id, name: id ? `%${printer.name(id)}` : 'Outside functions', count: 0 });
    rules.get(name)!.count++;
    rules.get(name)!.isInexact ||= inexact;
    functions.get(id)!.count++;
  }
  const byCount = (a: { count: number }, b: { count: number }): number => b.count - a.count;
  return { rules: [...rules.values()].sort(byCount), functions: [...functions.values()].sort(byCount) };
}

/** The nearest step of the session, after or before a place, that edits an instruction or gives it as a reason. */
export function adjacentTouch(
  replay: SessionReplay,
  uid: number,
  from: StepPlace,
  direction: 'next' | 'previous',
): StepPlace | null {
  const sign = direction === 'next' ? 1 : -1;
  for (let { pass } = from; pass >= 0 && pass <= replay.session.passCount; pass += sign) {
    const steps = replay.steps(pass).stepsTouching(uid);
    const step = steps.filter((touch) => pass !== from.pass || (touch - from.step) * sign > 0).at(sign > 0 ? 0 : -1);
    if (step) return { pass, step };
  }
  return null;
}
