// What the page shows of steps, remarks and the life of a value. Instructions are named as in the other views.
import type { RuleProof } from '../../../core/tools/prove/rules/record';
import type { Ending, Service } from '../../../core/session/keepers';
import type {
  CodeToken,
  InstructionDetails,
  Line,
  Overview,
  Sentence,
  StepSummary,
} from '../../../core/session/models';
import type { EventKind } from '../../../core/session/provenance';

/** Both count from 1. */
export interface StepPlace {
  readonly pass: number;
  readonly step: number;
}

/** All that it takes to show one step. */
export interface StepView extends StepSummary {
  /** The rule's line, as the optimizer recorded it. Null for a rule that is code, and in older sessions. */
  readonly ruleLine: string | null;
  readonly ruleProof: RuleProof | null;
  readonly overview: Overview;
  /** The first of the rows that it touched. */
  readonly changes: readonly Line[];
  /** The touched row that is nearest to the step's subject. */
  readonly focus: InstructionDetails | null;
  /** The rows around the focus. */
  readonly nearby: { readonly from: number; readonly lines: readonly Line[] };
}

export interface Excerpt {
  readonly uid: number;
  readonly tokens: readonly CodeToken[];
}

/** The excerpt is the instruction as the step left it. It is an ancestor's if its uid is not that of the life. */
export interface LifeEventView extends StepSummary, StepPlace, Excerpt {
  readonly kind: EventKind;
  /** The first few of what it was created from, what replaced it, or what was made from it. */
  readonly others: readonly CodeToken[];
  readonly otherCount: number;
}

export interface LifeView {
  /** The instruction of the input that it is, or descends from. */
  readonly root: Excerpt | undefined;
  readonly events: readonly LifeEventView[];
}

/** `broken` is for a module whose blocks or ids are in no state to be analysed, as in the middle of some passes. */
export type KeepersView =
  | { readonly verdict: 'absent' | 'dead' | 'broken' }
  | {
      readonly verdict: 'kept';
      readonly links: readonly (Excerpt & { readonly service: Service })[];
      readonly ending: Ending;
    };

export interface RemarkView {
  readonly rule: string;
  readonly subject: number;
  readonly reason: Sentence;
}

/** How a remark concerns an instruction: it names it, its loop or selection, or what it was made from. */
export type Concern = 'subject' | 'obstacle' | 'loop' | 'selection' | 'origin';

export interface RelatedRemark extends RemarkView {
  readonly concern: Concern;
  /** Each pass that made this remark. */
  readonly passes: readonly number[];
}

/** What the verifier finds. */
export interface ProblemsView {
  readonly count: number;
  /** If there are problems, which checks gave that verdict. */
  readonly checks?: string;
  readonly first: readonly { readonly uid: number; readonly blockUid: number; readonly sentence: Sentence }[];
}
