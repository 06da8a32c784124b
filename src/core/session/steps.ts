import type { Id } from '../ir/handles';
import { resultIdAt } from '../ir/records';
import type { CodeToken, StepFacets, StepSummary } from './models';
import { sentenceOf, type Naming } from './naming';
import type { PassSteps } from './pass-steps';

export interface StepFilter {
  readonly rule?: string;
  readonly function?: number;
}

/** `naming` is that of the pass. */
export function summaryOf(steps: PassSteps, step: number, naming: Naming): StepSummary {
  return summaryWith(steps, step, (uid) => {
    const words = naming.all.find(uid);
    // A value goes by its id, so there is no need to index the pass for what became of it.
    const isLasting = words && resultIdAt(words) && !steps.renumbers;
    return naming.mention(uid, isLasting ? words : steps.wordsBefore(step, uid, words));
  });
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

export function facetsOf(steps: PassSteps, nameOf: (func: Id) => string): StepFacets {
  const rules = new Map<string, { name: string; count: number; isInexact: boolean }>();
  const functions = new Map<number, { id: number; name: string; count: number }>();
  for (let step = 1; step <= steps.count; step++) {
    const { name, inexact = false } = steps.rule(step);
    const id = steps.functionId(step);
    if (!rules.has(name)) rules.set(name, { name, count: 0, isInexact: false });
    if (!functions.has(id)) functions.set(id, { id, name: id ? nameOf(id as Id) : 'Outside functions', count: 0 });
    rules.get(name)!.count++;
    rules.get(name)!.isInexact ||= inexact;
    functions.get(id)!.count++;
  }
  const byCount = (a: { count: number }, b: { count: number }): number => b.count - a.count;
  return { rules: [...rules.values()].sort(byCount), functions: [...functions.values()].sort(byCount) };
}
