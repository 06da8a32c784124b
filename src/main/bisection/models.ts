// What a bisection finds, as plain data. `bisect --json` prints it, and the page shows it.
import type { NamedPlace } from '../../core/analysis/source/named-places';
import type { PlainInput } from '../../core/exec';
import type { Difference, Gap } from '../../core/tools/equivalence';
import type { CodeToken } from '../../core/session/models';
import type { GpuMetricName } from '../../core/tools/gpu/metrics';
import type { OptimizerIdentity } from '../store/history/session';

/** The module after a pass, or after one of its steps. Pass 0 is the input. */
export interface Place {
  readonly pass: number;
  readonly step?: number;
}
import type { ExpressionChange } from '../sessions/decompiled/models';
import type { Scene } from '../scenes/schema';

export interface PassName {
  /** The flag, without the dashes and the argument. */
  readonly pass: string;
  /** Its place in the pipeline, from 1. */
  readonly passNumber: number;
  /** With both. */
  readonly flag: string;
}

/**
 * `crash` is also for a pass that ends the run with an error. `test` means that the user's command fails, and `gpu`
 * that a driver's figure is worse.
 */
export type FaultKind = 'crash' | 'invalid' | 'behaviour' | 'test' | 'gpu' | 'picture';

/** A driver's figure on both sides of a pass or a step. */
export interface Loss {
  readonly before: number;
  readonly after: number;
  /** How much of the output's loss against the input is made here. */
  readonly lasting: number;
}

/** The input, which is pass 0 and has no flag, or a pass that changed the module. */
export interface PassFigure {
  readonly passNumber: number;
  readonly flag?: string;
  readonly value?: number;
  /** Why there is no value. */
  readonly error?: string;
  /** As in `Loss`. After modules without a value, it is theirs too. */
  readonly lasting?: number;
}

export interface GpuSearch {
  readonly target: string;
  readonly driver: string;
  readonly metric: GpuMetricName;
  readonly input?: number;
  readonly output?: number;
  readonly passes: readonly PassFigure[];
}

export interface Edit {
  readonly change: 'added' | 'removed' | 'moved';
  readonly tokens: readonly CodeToken[];
}

/** The step of the built-in optimizer after which the fault shows. */
export interface Rewrite extends Partial<Loss> {
  readonly step: number;
  /** Less than `step` if the modules between could not be judged. The fault is then in any of those steps. */
  readonly firstStep: number;
  readonly stepCount: number;
  /** Of `step`, as are the reason and the edits. */
  readonly rule: string;
  readonly reason: string;
  /** What became of its subject, where source shows that. */
  readonly expression?: ExpressionChange;
  /** Only the first few. */
  readonly edits: readonly Edit[];
  readonly omittedEdits: number;
  /** Of all the steps from `firstStep`, each once. */
  readonly rules: readonly string[];
}

/** One module's run, at the first value that differs. */
export interface Sighting extends Place {
  /** How many instructions ran before it in its invocation. */
  readonly position: number;
  readonly invocation: number;
  readonly uid: number;
  readonly instruction: readonly CodeToken[];
  readonly source?: NamedPlace;
  readonly value: string;
}

export interface FirstValue {
  readonly before: Sighting;
  readonly after: Sighting;
}

/** The pixel that a pass changed most. Its values are text, such as `(1, 0.5, NaN, 1)` or `discarded`. */
export interface ChangedPixel {
  readonly x: number;
  readonly y: number;
  readonly before: string;
  readonly after: string;
  /** How many changed in all. */
  readonly changed: number;
}

export interface Culprit extends PassName, Partial<Loss> {
  readonly kind: FaultKind;
  /** What the optimizer, the validator or the test said. It may take several lines. */
  readonly message: string;
  /** For `invalid`: the instruction, if the verifier names one. */
  readonly uid?: number;
  readonly rewrite?: Rewrite;
  readonly pixel?: ChangedPixel;
  /** For `behaviour`, or that pixel. The modules before and after the pass differ in this way on this input. */
  readonly input?: PlainInput;
  /** What that input binds of the session's scene, by place. */
  readonly bind?: Scene['bind'];
  readonly difference?: Difference;
  readonly firstValue?: FirstValue;
}

export type Finding =
  | { readonly verdict: 'broken'; readonly culprit: Culprit }
  | { readonly verdict: 'cleared'; readonly culprit: null; readonly reason: string }
  | {
      readonly verdict: 'inconclusive';
      readonly culprit: null;
      readonly reason: string;
      readonly suspect?: PassName;
      /** Where the runs agreed, but showed too little. */
      readonly gaps?: readonly Gap[];
    };

export type Bisection = Finding & {
  readonly optimizer: OptimizerIdentity;
  readonly gpu?: GpuSearch;
  /** What was not checked, and what else is known. */
  readonly notes: readonly string[];
};

export interface BisectProgress {
  readonly text: string;
  /** Of the present stage, from 0 to 1, where that is known. */
  readonly share?: number;
}
