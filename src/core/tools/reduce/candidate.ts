// Makes a candidate, and refuses in memory all that no oracle need see.
import { Catalog, type Input } from '../../exec';
import { Editor } from '../../ir/editor';
import type { Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { parseModule } from '../../ir/parse';
import { ConstantPool } from '../../semantics/constants/constant-pool';
import { verify, type VerifierOptions } from '../../verifier';
import { isLighter, weightOf, type Case, type Weight } from './cases/case';
import { addsFlaws, conductOf, type Flaws } from './cases/runs';
import type { Draft, Unit } from './cases/step';
import { STEPS, stripping } from './steps';
import { runFlags } from './steps/passes';
import { sweep, unneededIn } from './cases/sweep';

/** A case, and what the next candidates are held to. */
export interface Candidate extends Case {
  /** The handles by which the units of the present step know its instructions. */
  readonly uids?: Uint32Array;
  readonly instructions: number;
  readonly weight: Weight;
  /** Absent if its runs do not matter. */
  readonly run?: { readonly flaws: Flaws; readonly maxSteps: number };
}

/** Plain data, so that any thread can carry it out. */
export interface Order {
  readonly base: Candidate;
  readonly step: string;
  readonly units: readonly Unit[];
  readonly verifier: VerifierOptions;
  readonly keepsIds: boolean;
  /** In instructions. A candidate that gains less is not worth a test yet. */
  readonly leastGain: number;
}

export type Built = Candidate | 'slight' | undefined;

const REDUCE: Rule = { name: 'reduce', reason: 'The fault may not need it.' };

/** A candidate may run this much longer than the case before it. One that takes longer has lost the end of a loop. */
const [STEP_FACTOR, SPARE_STEPS] = [2, 2000];

/** For a case without an input of its own. */
const ANY_INPUT: Input = { invocations: 1 };

export function read({ words, uids }: Pick<Candidate, 'words' | 'uids'>): Module {
  return parseModule(words, { uids, maxIdBound: Infinity });
}

/** With `maxSteps` it is run, and its input becomes what it read. */
export function measured(ir: Module, made: Case, maxSteps: number | undefined, isEdited = false): Candidate {
  const conduct =
    maxSteps === undefined
      ? undefined
      : conductOf(ir, made.input ?? ANY_INPUT, maxSteps, isEdited && made.input !== undefined);
  const own = { ...made, input: made.input && conduct?.input };
  const run = conduct && {
    flaws: conduct.flaws,
    maxSteps: Math.min(maxSteps!, STEP_FACTOR * conduct.steps) + SPARE_STEPS,
  };
  return { ...own, instructions: ir.instructions().length, weight: weightOf(ir, own), run };
}

function edited({ base, step: name, units, keepsIds }: Order): (Case & { uids: Uint32Array }) | undefined {
  const step = STEPS.get(name)!;
  const ir = read(base);
  const editor = new Editor(ir, { maxIdBound: Infinity });
  const entry = base.input && new Catalog(ir).find(base.input.entry).inst;
  const { flags, input } = base;
  const draft: Draft = { ir, editor, pool: new ConstantPool(ir), spared: new Set(unneededIn(ir)), flags, input };
  const isThere = (inst: Inst | undefined): boolean => inst === undefined || ir.isAttached(inst);
  editor.step(REDUCE, ir.instructions()[0]);
  for (const unit of units.toReversed())
    if (isThere(unit.inst) && isThere(unit.other)) step.apply(draft, unit as Required<Unit>);
  step.finish?.(draft);
  if (!isThere(entry)) return undefined;
  sweep(editor, [...draft.spared]);
  if (!keepsIds) runFlags(draft, ['--compact-ids']);
  const catalog = entry && new Catalog(ir);
  const renamed = catalog && {
    ...draft.input,
    entry: catalog.nameOf(catalog.entries.find(({ inst }) => inst === entry)!),
  };
  return {
    words: ir.toWords(),
    uids: new Uint32Array(ir.instructions()),
    flags: draft.flags,
    input: renamed || undefined,
  };
}

/**
 * Undefined if it is no lighter than its base, is invalid, or does something undefined that its base does not.
 * `slight` if it gains too little.
 */
export function buildCandidate(order: Order): Built {
  const { base, verifier } = order;
  let made, ir;
  try {
    made = edited(order);
    ir = made && read({ words: made.words });
  } catch {
    // Steps call passes on modules that are half edited, and the fault may be that one of those very passes fails.
  }
  if (!made || !ir) return undefined;
  if (order.leastGain > 0 && base.instructions - made.uids.length < order.leastGain) return 'slight';
  if (isLighter(base.weight.slice(0, 2), weightOf(ir, made).slice(0, 2)) || verify(ir, verifier).length > 0)
    return undefined;
  const candidate = measured(ir, made, base.run?.maxSteps, true);
  if (candidate.run && addsFlaws(candidate.run.flaws, base.run!.flaws)) return undefined;
  return isLighter(candidate.weight, base.weight) || order.step === stripping.name ? candidate : undefined;
}
