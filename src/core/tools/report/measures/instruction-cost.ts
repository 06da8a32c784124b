import type { Shapes } from '../../../analysis/flow/shapes';
import { memoized } from '../../../base/maps';
import { SetKind } from '../../../ir/extended-sets';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { elementCountOf, elementTypeOf, isPointerType, pointeeOf } from '../../../ir/types';
import { storageOf } from '../../../semantics/pointers';
import { Glsl, Op, StorageClass } from '../../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../../spirv/grammar';
import { COST_CLASSES, type CostClass, type Counts } from '../model/types';

/** Counts by `COST_CLASSES`, to add up. */
export type Tally = number[];

export function emptyTally(): Tally {
  return [0, 0, 0, 0, 0, 0, 0];
}

/** Nested loops can multiply a count past what JSON holds. */
export function capped(count: number): number {
  return Math.min(count, Number.MAX_SAFE_INTEGER);
}

export function addTo(sum: Tally, part: Readonly<Tally>, times = 1): void {
  for (let i = 0; i < sum.length; i++) sum[i] = capped(sum[i] + part[i] * times);
}

export function totalOf(tally: Readonly<Tally>): number {
  return capped(tally.reduce((sum, count) => sum + count, 0));
}

export function countsOf(tally: Readonly<Tally>): Counts {
  const [arithmetic, transcendental, texture, memory, atomic, barrier, branch] = tally;
  return { arithmetic, transcendental, texture, memory, atomic, barrier, branch, total: totalOf(tally) };
}

function of(costClass: CostClass, count = 1): Tally {
  const tally = emptyTally();
  tally[COST_CLASSES.indexOf(costClass)] = count;
  return tally;
}

/** By the grammar's name or else its category; the first match counts. `null` is for what only moves or names data. */
const CLASS_BY_NAME: readonly (readonly [RegExp, CostClass | null])[] = [
  [
    /^Op(Bitcast|SampledImage|Image|ImageSparseTexelsResident|Convert(PtrToU|UToPtr)|CooperativeMatrixLength\w+)$/,
    null,
  ],
  [/^Op(BranchConditional|Switch)$/, 'branch'],
  [/^Op(Begin|End)InvocationInterlock/, 'barrier'],
  [/^OpFragment(Mask)?Fetch/, 'texture'],
  [/Trace(Ray|NV|Motion|Reorder)|^OpRayQueryProceed|^OpCooperative\w+(Load|Store)|^OpTensor(Read|Write)/, 'memory'],
  [/^OpVector(Extract|Insert)Dynamic|^OpCooperative\w+Mul/, 'arithmetic'],
];
const CLASS_BY_CATEGORY: Readonly<Partial<Record<string, CostClass>>> = {
  Arithmetic: 'arithmetic',
  Bit: 'arithmetic',
  Conversion: 'arithmetic',
  Relational_and_Logical: 'arithmetic',
  Derivative: 'arithmetic',
  Group: 'arithmetic',
  'Non-Uniform': 'arithmetic',
  Image: 'texture',
  Atomic: 'atomic',
  Barrier: 'barrier',
};
const classOf = memoized((op: Op): CostClass | null => {
  const { name = '', category = '' } = INSTRUCTIONS.get(op) ?? {};
  const named = CLASS_BY_NAME.find(([pattern]) => pattern.test(name));
  return named ? named[1] : (CLASS_BY_CATEGORY[category] ?? null);
});

const OFF_CHIP: ReadonlySet<StorageClass> = new Set([
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.PushConstant,
  StorageClass.Workgroup,
  StorageClass.CrossWorkgroup,
  StorageClass.Generic,
  StorageClass.ShaderRecordBufferKHR,
  StorageClass.TaskPayloadWorkgroupEXT,
]);

const OPENCL_TRANSCENDENTAL = /^(native_|half_)?(a?(sin|cos|tan)|exp|log|pow|r?sqrt|cbrt|rootn|hypot|erf|[lt]gamma)/;

/** The operations of one run of an instruction, without what it calls; undefined if there are none. */
export function costOf(ir: Module, shapes: Shapes, inst: Inst): Readonly<Tally> | undefined {
  const op = ir.op(inst);
  if (op === Op.Load || op === Op.Store || op === Op.CopyMemory) {
    const type = op === Op.Load ? ir.type(inst) : op === Op.Store ? ir.typeOf(ir.arg(inst, 1)) : copiedType(ir, inst);
    const pointers = op === Op.CopyMemory ? [ir.arg(inst, 0), ir.arg(inst, 1)] : [ir.arg(inst, 0)];
    const accesses = pointers.filter((pointer) => OFF_CHIP.has(storageOf(ir, pointer))).length;
    return accesses > 0 ? of('memory', accesses * Math.max(1, Math.ceil(shapes.components(type) / 4))) : undefined;
  }
  if (op === Op.ExtInst) return extendedCost(ir, inst);
  const costClass = classOf(op);
  if (!costClass) return undefined;
  return of(costClass, costClass === 'arithmetic' ? scalarOperations(ir, inst) : 1);
}

function copiedType(ir: Module, copy: Inst): Id {
  return pointeeOf(ir, ir.typeOf(ir.arg(copy, 0))) || pointeeOf(ir, ir.typeOf(ir.arg(copy, 1)));
}

function scalarsOf(ir: Module, type: Id): number {
  if (ir.opOf(type) === Op.TypeVector) return elementCountOf(ir, type)!;
  if (ir.opOf(type) !== Op.TypeMatrix) return 1;
  return elementCountOf(ir, type)! * elementCountOf(ir, elementTypeOf(ir, type, 0))!;
}

/** A multiplication and the addition that follows it within one instruction count as one. */
function scalarOperations(ir: Module, inst: Inst): number {
  const operand = (index: number): Id => ir.typeOf(ir.arg(inst, index));
  switch (ir.op(inst)) {
    case Op.Dot:
    case Op.MatrixTimesVector:
      return scalarsOf(ir, operand(0));
    case Op.VectorTimesMatrix:
      return scalarsOf(ir, operand(1));
    case Op.MatrixTimesMatrix:
      return scalarsOf(ir, operand(0)) * elementCountOf(ir, operand(1))!;
    case Op.Any:
    case Op.All:
      return scalarsOf(ir, operand(0)) - 1;
    default:
      return scalarsOf(ir, ir.type(inst));
  }
}

function extendedCost(ir: Module, inst: Inst): Tally | undefined {
  const kind = ir.setKind(inst);
  const size = scalarsOf(ir, ir.type(inst));
  if (kind === SetKind.Glsl) {
    const [arithmetic, transcendental] = glslCost(ir.literal(inst, 1), size, scalarsOf(ir, ir.typeOf(ir.arg(inst, 2))));
    return [arithmetic, transcendental, 0, 0, 0, 0, 0];
  }
  if (kind !== SetKind.OpenCl && kind !== SetKind.Amd) return undefined;
  const name = ir.importedSet(ir.arg(inst, 0))?.instructions?.get(ir.literal(inst, 1))?.name ?? '';
  if (OPENCL_TRANSCENDENTAL.test(name)) return of('transcendental', size);
  return ir.idArgs(inst).some((id) => isPointerType(ir, ir.typeOf(id))) ? of('memory') : of('arithmetic', size);
}

/** Arithmetic and transcendental operations, for a result and a first operand of these many scalars. */
function glslCost(which: Glsl, result: number, operand: number): [number, number] {
  if (which >= Glsl.Sin && which <= Glsl.InverseSqrt) return [0, result];
  switch (which) {
    case Glsl.Length:
      return [operand, 1];
    case Glsl.Distance:
    case Glsl.Normalize:
      return [2 * operand, 1];
    case Glsl.Refract:
      return [3 * operand + 4, 1];
    case Glsl.Reflect:
    case Glsl.FaceForward:
      return [2 * operand + 1, 0];
    case Glsl.Cross:
    case Glsl.FMix:
    case Glsl.FClamp:
    case Glsl.UClamp:
    case Glsl.SClamp:
    case Glsl.NClamp:
      return [2 * result, 0];
    case Glsl.SmoothStep:
      return [7 * result, 0];
    case Glsl.Determinant:
      return [Math.round(operand ** 1.5 / 2), 0];
    case Glsl.MatrixInverse:
      return [Math.round(operand ** 1.5 * 1.5), 0];
    default:
      return [Math.max(result, operand), 0];
  }
}
