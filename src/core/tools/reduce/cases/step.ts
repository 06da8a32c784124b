import type { Input } from '../../../exec';
import { undefinedValue } from '../../../ir/constants';
import type { Editor } from '../../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { isChoosableType } from '../../../ir/types';
import type { ConstantPool } from '../../../semantics/constants/constant-pool';
import { declareConstant } from '../../../semantics/constants/declare';
import { nullOf, type Value } from '../../../semantics/values/values';
import type { Observation } from './runs';

/** One thing that a step could take away. Plain data. It lapses when one of its instructions is gone. */
export interface Unit {
  readonly inst?: Inst;
  readonly other?: Inst;
  readonly index?: number;
  readonly value?: Value;
}

/** The best case so far, to read. */
export interface View {
  readonly ir: Module;
  readonly instructions: readonly Inst[];
  /** Those in blocks. */
  readonly code: readonly Inst[];
  readonly pool: ConstantPool;
  readonly flags: readonly string[];
  readonly input: Input | undefined;
  /** The instruction that wrote the wrong output. */
  readonly focus: Inst | undefined;
  readonly mustStayDefined: boolean;
  /** Of the failing input, if there is one. */
  readonly run: () => Observation | undefined;
}

/** A copy of it, to edit. Whatever an edit leaves unused is removed afterwards. */
export interface Draft {
  readonly ir: Module;
  readonly editor: Editor;
  readonly pool: ConstantPool;
  /** What was unused before, and so stays. */
  readonly spared: Set<Inst>;
  flags: readonly string[];
  input: Input | undefined;
}

/** A kind of simplification. It may leave the module invalid: such a candidate is refused in memory. */
export interface Step {
  /** To follow "trying". No two steps share it. */
  readonly name: string;
  /** In file order, so that neighbours are tried together. */
  readonly units: (view: View) => Unit[];
  /** Gets the units from last to first. */
  readonly apply: (draft: Draft, unit: Required<Unit>) => void;
  /** Once for each candidate, after its units. */
  readonly finish?: (draft: Draft) => void;
  /** Its units are alternatives, and are tried one at a time. */
  readonly isOneByOne?: boolean;
}

/** That value, or else zero, or else an undefined one. NO_ID for a type such as a pointer. */
export function constantFor({ ir, editor, pool }: Draft, type: Id, value?: Value): Id {
  const shape = pool.types.of(type);
  const constant = shape && declareConstant(editor, pool, { type, value: value ?? nullOf(shape) });
  return constant ?? (isChoosableType(ir, type) ? undefinedValue(editor, type) : NO_ID);
}

/** Gives the uses of a result to a constant, and says whether none is left. */
export function makeConstant(draft: Draft, inst: Inst, value?: Value): boolean {
  const { ir, editor } = draft;
  if (!ir.id(inst) || !ir.isUsed(ir.id(inst))) return true;
  const constant = constantFor(draft, ir.type(inst), value);
  if (constant) editor.replaceUses(ir.id(inst), constant);
  return constant !== NO_ID;
}

/** A unit with the value that the instruction had in the run. */
export function seen({ ir, run }: View, inst: Inst): Unit {
  return { inst, value: run()?.values.get(ir.id(inst)) };
}
