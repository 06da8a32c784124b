import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Op } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import type { DataType } from '../../shader/types';
import type { Invocation } from './invocation';
import type { Program } from './program';
import type { Estimator } from './rounding';
import type { Datum } from './values';

/** Hears that a result stands in for an undefined one. */
export type NoteStandIn = (message: () => string) => void;

/** All that an instruction without effects needs. Specialization constants are computed in one too. */
export interface Scope {
  readonly registers: readonly Datum[];
  readonly estimator: Estimator | undefined;
  /** Without it, nothing stands in. */
  readonly noteStandIn?: NoteStandIn;
}

/** Runs an instruction and gives its result. */
export type Execute = (at: Invocation) => Datum | undefined;

/** An instruction that invocations run together. */
export interface Collective {
  readonly scope: 'workgroup' | 'subgroup';
  /** Gives the result of each of the invocations that arrived together, which are in order. */
  readonly resolve: (group: readonly Invocation[]) => readonly (Datum | undefined)[];
  /** For one that an invocation can at times run by itself: whether it must wait, and what it does if not. */
  readonly alone?: { readonly waits: (at: Invocation) => boolean; readonly execute: Execute };
}

/** An instruction, ready to run. */
export interface Step {
  readonly inst: Inst;
  readonly result: Id;
  readonly slot: number;
  readonly type: DataType;
  /** In steps of the budget. A large value counts for more, which also bounds the memory of a run. */
  readonly cost: number;
  readonly execute: Execute;
  readonly collective: Collective | undefined;
}

/** Undefined for an instruction that is not supported. */
export type Compile = (site: Site) => Execute | Collective | undefined;

export type CompileTable = readonly (readonly [code: number, compile: Compile])[];

/** An instruction that is being compiled. Its operands count from after any set and number that select the operation. */
export class Site {
  readonly ir: Module;
  readonly op: Op;
  readonly type: DataType;
  readonly count: number;
  private readonly first: number;

  constructor(
    readonly program: Program,
    readonly inst: Inst,
  ) {
    const ir = (this.ir = program.ir);
    const isSpecOperation = ir.op(inst) === Op.SpecConstantOp;
    this.op = isSpecOperation ? ir.literal(inst, 0) : ir.op(inst);
    this.first = this.op === Op.ExtInst ? 2 : Number(isSpecOperation);
    this.type = program.types.of(ir.type(inst));
    this.count = ir.argCount(inst) - this.first;
  }

  /** Such as `OpFAdd`, or `GLSL.std.450 Sin`. */
  get name(): string {
    const { ir, inst } = this;
    if (this.op !== Op.ExtInst) return opName(this.op);
    const set = ir.importedSet(ir.arg(inst, 0));
    return `${set?.name} ${set?.instructions?.get(ir.literal(inst, 1))?.name ?? ir.literal(inst, 1)}`;
  }

  id(index: number): Id {
    return this.ir.arg(this.inst, this.first + index);
  }

  literal(index: number): number {
    return this.id(index);
  }

  slot(index: number): number {
    return this.program.shader.slots[this.id(index)];
  }

  typeAt(index: number): DataType {
    return this.program.types.of(this.ir.typeOf(this.id(index)));
  }

  /** The positions of the operands that are ids, from `start` on. */
  operands(start = 0): number[] {
    const positions: number[] = [];
    for (let i = start; i < this.count; i++) if (this.ir.isIdArg(this.inst, this.first + i)) positions.push(i);
    return positions;
  }

  literals(start: number): number[] {
    return this.ir.args(this.inst, this.first + start);
  }

  /** What a typed pointer operand points to. */
  pointeeAt(index: number): DataType {
    return this.program.pointeeOf(this.typeAt(index));
  }
}
