import { cfgOf } from '../../analysis/cfg';
import { WORKGROUP_STAGES } from '../../analysis/workgroup';
import { literalBits } from '../../ir/constants';
import { decorationValue } from '../../ir/decorations';
import type { EntryPoint } from '../../ir/entry-points';
import { SetKind } from '../../ir/extended-sets';
import type { Block, Func, Id, Inst } from '../../ir/handles';
import { takesImplicitLod } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { phisOf } from '../../ir/phis';
import { bitWidthOf, isPointerType } from '../../ir/types';
import { Effect, effectOf } from '../../semantics/effects';
import { storageOf, writeTargetOf } from '../../semantics/pointers';
import { Decoration, ExecutionModel, Op, StorageClass, type ExecutionMode } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import { Catalog } from './catalog';
import { DataTypes, type ScalarType } from './types';

export const UNSEEN_STORAGE = [StorageClass.Function, StorageClass.Private, StorageClass.Workgroup];

export interface SpecConstant {
  readonly inst: Inst;
  /** Its place in an input. */
  readonly at: string;
  readonly type: ScalarType;
  /** Its default. */
  readonly bits: bigint;
}

/** One entry point of a valid module, ready to run any number of times. The module must not change meanwhile. */
export class Shader {
  readonly entry: EntryPoint;
  /** As `Input.entry` has it. */
  readonly name: string;
  /** The operands of each execution mode. */
  readonly modes = new Map<ExecutionMode, Id[]>();
  readonly functions: readonly Func[];
  /** The blocks that a path leads to, whether or not an input can take it. */
  readonly blocks: readonly Block[];
  readonly instructionCount: number = 0;
  /** In any one block. */
  readonly mostPhis: number;
  /** The types, constants and variables that it may need, in file order. */
  readonly globals: readonly Inst[];
  /** The global variables that its code names. */
  readonly variables: readonly Inst[];
  readonly specConstants: readonly SpecConstant[];
  /** Whether its invocations exchange values: by barriers, workgroup memory, subgroups or derivatives. */
  readonly isCooperative: boolean = false;
  /** Whether any of its code writes an output or has an effect. */
  readonly hasEffects: boolean = false;
  readonly asksArrayLength: boolean = false;
  readonly hasImplicitLod: boolean = false;
  /** Each value's register. Register 0 takes what nobody wants. */
  readonly slots: Int32Array;
  readonly slotCount: number = 1;

  constructor(
    readonly ir: Module,
    entry?: string,
    readonly catalog = new Catalog(ir),
  ) {
    this.entry = catalog.find(entry);
    this.name = catalog.nameOf(this.entry);
    for (const inst of catalog.modesOf(this.entry)) this.modes.set(ir.literal(inst, 1), ir.args(inst, 2));
    this.functions = catalog.calls.bottomUp([this.entry.func]).filter((func) => ir.entryBlock(func));
    this.blocks = this.functions.flatMap((func) => {
      const cfg = cfgOf(ir, func);
      return cfg.blocks.filter((_, node) => cfg.isReachable(node));
    });
    this.mostPhis = this.blocks.reduce((most, block) => Math.max(most, phisOf(ir, block).length), 0);

    const code = this.functions.flatMap((func) => ir.functionInstructions(func));
    const globals = (this.globals = catalog.globalsOf(this.entry, code));
    const users = [
      ...code.filter((inst) => !ir.isDebugInfo(inst)),
      ...globals.filter((inst) => isVariable(ir.op(inst))),
    ];
    const named = new Set(users.flatMap((inst) => ir.idArgs(inst)));
    const isNamed = (inst: Inst): boolean => named.has(ir.id(inst));
    const isInitializedOutput = (inst: Inst): boolean =>
      ir.literal(inst, 0) === StorageClass.Output &&
      initializerOf(ir, inst) !== undefined &&
      this.entry.interface.includes(ir.id(inst));
    this.variables = globals.filter((inst) => isVariable(ir.op(inst)) && (isNamed(inst) || isInitializedOutput(inst)));
    const types = new DataTypes(ir, () => undefined);
    this.specConstants = globals.flatMap((inst) => {
      const id = decorationValue(ir, ir.id(inst), Decoration.SpecId);
      const type = id !== undefined && types.of(ir.type(inst)).name;
      return type ? { inst, at: `spec id ${id}`, type, bits: declaredBitsOf(ir, inst) } : [];
    });
    this.hasEffects = this.variables.some(isInitializedOutput);
    this.isCooperative = this.variables.some((inst) => ir.literal(inst, 0) === StorageClass.Workgroup);

    this.slots = new Int32Array(ir.bound);
    for (const inst of globals) if (ir.type(inst) && !ir.isDebugInfo(inst)) this.slots[ir.id(inst)] = this.slotCount++;
    for (const inst of code) {
      const effect = effectOf(ir, inst);
      if (effect === Effect.Debug) continue;
      const op = ir.op(inst);
      if (ir.type(inst)) this.slots[ir.id(inst)] = this.slotCount++;
      this.instructionCount++;
      this.asksArrayLength ||= op === Op.ArrayLength || op === Op.UntypedArrayLengthKHR;
      this.hasImplicitLod ||= takesImplicitLod(op);
      this.isCooperative ||=
        effect === Effect.Subgroup || (op >= Op.DPdx && op <= Op.FwidthCoarse) || op === Op.ControlBarrier;
      this.hasEffects ||= effect === Effect.Observable && isSeenOutside(ir, inst);
    }
  }

  get hasWorkgroup(): boolean {
    return this.entry.model === ExecutionModel.Kernel || WORKGROUP_STAGES.includes(this.entry.model);
  }
}

/** The bits that a scalar constant declares. */
export function declaredBitsOf(ir: Module, constant: Inst): bigint {
  const op = ir.op(constant);
  if (ir.argCount(constant) === 0) return BigInt(op === Op.ConstantTrue || op === Op.SpecConstantTrue);
  return literalBits(ir, constant, 0, bitWidthOf(ir, ir.type(constant)));
}

export function initializerOf(ir: Module, variable: Inst): Id | undefined {
  return ir.args(variable, ir.op(variable) === Op.Variable ? 1 : 2).at(0);
}

/** Of an instruction that may not be removed. */
function isSeenOutside(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op === Op.ExtInst && ir.setKind(inst) !== SetKind.Glsl) return true;
  const isAtomic = op >= Op.AtomicStore && op <= Op.AtomicXor;
  const pointer = op === Op.ExtInst ? ir.arg(inst, 3) : isAtomic ? ir.arg(inst, 0) : writeTargetOf(ir, inst);
  if (pointer && isPointerType(ir, ir.typeOf(pointer))) return !UNSEEN_STORAGE.includes(storageOf(ir, pointer));
  const isFlow =
    (op >= Op.LoopMerge && op <= Op.Unreachable && op !== Op.Kill) || (op >= Op.Function && op <= Op.FunctionCall);
  const isQuery = op >= Op.RayQueryInitializeKHR && op <= Op.RayQueryProceedKHR;
  return !isFlow && !isQuery && ![Op.Load, Op.AtomicLoad, Op.ControlBarrier, Op.MemoryBarrier].includes(op);
}
