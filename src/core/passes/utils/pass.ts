import type { PreserveOptions } from '../../analysis/pinned-globals';
import type { Editor } from '../../ir/editor';
import type { Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';

export interface PassContext {
  readonly ir: Module;
  readonly editor: Editor;
  readonly options: PreserveOptions;
  /** What followed `=` in the flag. */
  readonly argument: string | undefined;
  /** For what the user must hear of even in a run that is not recorded. */
  readonly warn?: (message: string) => void;
}

/** Why a rewrite is declined, and the instruction that the reason names. */
export interface Refusal {
  readonly rule: Rule;
  readonly cause: Inst;
}

export interface PassParameter {
  /** How the help writes it, such as `N`. */
  readonly placeholder: string;
  readonly isRequired: boolean;
  /** Says what is wrong with an argument, if anything is. */
  complaint(argument: string): string | undefined;
}

/** What those who watch a pass must know about it. */
export interface PassTraits {
  /** What it is for shows in the outputs or in the interface, so a difference there is no fault. */
  readonly changesBehaviour?: boolean;
  /** After it, an id no longer names what it named before. */
  readonly renumbersIds?: boolean;
}

export interface Pass extends PassTraits {
  /** spirv-opt's flag, without the dashes. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** One line, for the help and the pipeline picker. */
  readonly description: string;
  readonly parameter?: PassParameter;
  readonly run: (context: PassContext) => void;
}
