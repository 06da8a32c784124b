// A reduction, as plain data.
import type { Inst } from '../../../core/ir/handles';
import type { Difference } from '../../../core/tools/equivalence';
import type { Case } from '../../../core/tools/reduce';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { Input, PlainInput } from '../../../core/exec';
import type { PassName } from '../../bisection/models';
import type { UserTest } from '../../bisection/user-test';
import type { KeptScene } from '../../store/history/session';
import type { ExternalChoice } from '../../toolchains/optimizer';
import type { SpirvVal } from '../../toolchains/spirv-val/spirv-val';

/** What an output is held against. With the built-in optimizer and no flags, that is the input. */
export interface Baseline {
  readonly optimizer?: ExternalChoice;
  /** By default the same flags, which then shrink for both. */
  readonly flags?: readonly string[];
  readonly metric: SurveyMetric;
  /** For a driver's metric: the name of the target. */
  readonly gpu?: string;
}

export interface Request {
  readonly words: Uint32Array;
  readonly flags: readonly string[];
  /** By default the built-in one. */
  readonly optimizer?: ExternalChoice;
  readonly test?: UserTest;
  readonly against?: Baseline;
  readonly scene?: KeptScene;
  /** What an earlier bisection found. */
  readonly suspect?: { readonly passNumber: number; readonly input?: PlainInput };
  /** The user's other spirv-opts, which the report asks. A spirv-val may lie beside them. */
  readonly releases: readonly ExternalChoice[];
  /** A run of an optimizer that takes longer hangs. */
  readonly timeLimitSeconds?: number;
  /** How many candidates are tested at once. */
  readonly lanes?: number;
}

/** Who runs and judges candidates. */
export interface Bench extends Pick<Request, 'optimizer' | 'test' | 'against' | 'timeLimitSeconds'> {
  /** If it accepts the input. */
  readonly spirvVal?: SpirvVal;
  /** The options by which outputs are valid. */
  readonly outputRules: readonly string[];
  /** Those for candidates, which stay fit for Vulkan if the input is. */
  readonly candidateRules: readonly string[];
}

export type FaultKind = 'crash' | 'hang' | 'invalid' | 'behaviour' | 'test' | 'worse';

/** What is wrong with one run. */
export interface Symptom {
  readonly kind: FaultKind;
  /** What tells it from other faults of its kind. */
  readonly identity: string;
  readonly message: string;
  readonly output?: Uint32Array;
  /** For `invalid`. */
  readonly isSeenByVerifier?: boolean;
  readonly isSeenBySpirvVal?: boolean;
  /** For `behaviour`. */
  readonly input?: Input;
  readonly difference?: Difference;
  readonly focus?: Inst;
}

export interface Fault {
  readonly bench: Bench;
  /** As it first showed, without the output. */
  readonly symptom: Symptom;
  /** The last flag of every candidate. */
  readonly pass?: PassName;
  /** The user's own flags, if they show the fault too. Then they show it in every candidate. */
  readonly whole?: { readonly flags: readonly string[]; readonly identity: string };
  /** How long a run on a candidate may take, within the user's limit. Without it, that grows with the module. */
  readonly seconds?: number;
}

export interface Found {
  readonly fault: Fault;
  readonly start: Case;
  readonly sighting: Symptom;
  readonly shortcuts: readonly Case[];
}

export interface ReductionProgress {
  readonly text: string;
  /** The size of the best module so far, once the fault is found. */
  readonly instructions?: number;
}

/** `reduce --json` prints it. */
export interface Reduction {
  /** In instructions. */
  readonly before: number;
  readonly after: number;
  /** The pass is counted in the flags that were given. A worse figure has none, nor has a fault that needs no pass. */
  readonly culprit: Partial<PassName> & Pick<Symptom, 'kind' | 'message'>;
  /** Those that the small module needs. */
  readonly flags: readonly string[];
  readonly input?: PlainInput;
  readonly isStopped: boolean;
  readonly notes: readonly string[];
}

/** Why there is nothing to reduce. */
export interface NoFault {
  readonly verdict: 'cleared' | 'inconclusive';
  readonly reason: string;
}
