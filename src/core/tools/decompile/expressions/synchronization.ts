// Atomics, barriers and the reductions of a subgroup.
import { imageTypeOf } from '../../../ir/image-types';
import {
  ExecutionModel,
  GroupOperation,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import { range } from '../../../spirv/opcodes';
import { call, Code, join, separated, type Part, type Scalar } from '../text/code';
import { unary } from '../text/syntax';
import { texelCoordinate } from './images';
import type { Operation, Writer } from './operation';

const SCOPES: readonly (string | undefined)[] = [
  undefined,
  'Device',
  'Workgroup',
  'Subgroup',
  'Invocation',
  'QueueFamily',
];
const STORAGES = new Map([
  [MemorySemantics.UniformMemory, 'Buffer'],
  [MemorySemantics.WorkgroupMemory, 'Shared'],
  [MemorySemantics.ImageMemory, 'Image'],
  [MemorySemantics.OutputMemory, 'Output'],
]);
const ORDERS = new Map([
  [MemorySemantics.Acquire, 'Acquire'],
  [MemorySemantics.Release, 'Release'],
  [MemorySemantics.AcquireRelease, 'AcquireRelease'],
  [MemorySemantics.MakeAvailable, 'MakeAvailable'],
  [MemorySemantics.MakeVisible, 'MakeVisible'],
  [MemorySemantics.Volatile, 'Volatile'],
]);
/** Vulkan ignores these. */
const IDLE =
  MemorySemantics.SubgroupMemory | MemorySemantics.CrossWorkgroupMemory | MemorySemantics.AtomicCounterMemory;
const ANY_STORAGE = [...STORAGES.keys()].reduce((all: number, flag) => all | flag, IDLE);

function scopeName(scope: number | undefined): string | undefined {
  const name = SCOPES[scope ?? 0];
  return name && `gl_Scope${name}`;
}

function semanticsNames(semantics: number | undefined): (string | undefined)[] {
  if (semantics === undefined || semantics & MemorySemantics.SequentiallyConsistent) return [undefined];
  // GLSL takes no order without a kind of memory, nor the reverse.
  if (!(semantics & ANY_STORAGE & ~IDLE) !== !(semantics & ~ANY_STORAGE)) return [undefined];
  const spell = (prefix: string, names: ReadonlyMap<number, string>, none: string): string =>
    [...names].flatMap(([flag, name]) => (semantics & flag ? prefix + name : [])).join(' | ') || prefix + none;
  return [spell('gl_StorageSemantics', STORAGES, 'None'), spell('gl_Semantics', ORDERS, 'Relaxed')];
}

function scoped(it: Operation, name: string, args: readonly (Part | undefined)[]): Code | undefined {
  if (!args.every((arg) => arg !== undefined)) return undefined;
  it.cx.require('KHR_memory_scope_semantics');
  return call(name, args);
}

/** `needs` is the signedness that the memory must have for GLSL to pick this instruction. */
function atomic(name: string, operands: (it: Operation) => Part[], needs?: Scalar): Writer {
  return (it) => {
    const { scalar, width } = it.cx.pointeeOf(it.id(0));
    const { storage } = it.typeAt(0);
    if ((needs && scalar !== needs) || storage === StorageClass.Function || storage === StorageClass.Private)
      return undefined;
    if (scalar === 'float')
      it.cx.require(
        name === 'Min' || name === 'Max' || width === 16 ? 'EXT_shader_atomic_float2' : 'EXT_shader_atomic_float',
      );
    else if (width === 64) it.cx.require('EXT_shader_atomic_int64');
    const fullName = `${storage === StorageClass.Image ? 'imageAtomic' : 'atomic'}${name}`;
    const args = [it.place(0), ...operands(it)];
    const scope = it.constant(1);
    const semantics = name === 'CompSwap' ? [it.constant(2), it.constant(3)] : [it.constant(2)];
    const isWideEnough = scope === Scope.Device || (scope === Scope.Workgroup && storage === StorageClass.Workgroup);
    const isRelaxed = semantics.every((each) => each !== undefined && (each & ~ANY_STORAGE) === 0);
    if (isWideEnough && isRelaxed && name !== 'Load' && name !== 'Store') return call(fullName, args);
    return scoped(it, fullName, [
      ...args,
      scopeName(scope),
      ...semantics.flatMap((each) => semanticsNames(isRelaxed ? 0 : each)),
    ]);
  };
}

const operand = (it: Operation): Part[] => [it.value(3)];
const one = ({ type }: Operation): Code =>
  join([type.width === 32 ? (type.scalar === 'int' ? '1' : '1u') : `${type.keyword}(1)`]);

function texelPointer(it: Operation): Code | undefined {
  const image = imageTypeOf(it.ir, it.typeAt(0).pointee);
  return (
    image &&
    join(separated([it.place(0), texelCoordinate(it, image), ...(image.isMultisampled ? [it.as(2, 'int')] : [])]))
  );
}

const SHARED = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory;
const EVERYTHING = SHARED | MemorySemantics.UniformMemory | MemorySemantics.ImageMemory;
const MEMORY_BARRIERS = new Map([
  [`${Scope.Device} ${EVERYTHING}`, 'memoryBarrier'],
  [`${Scope.Workgroup} ${EVERYTHING}`, 'groupMemoryBarrier'],
  [`${Scope.Device} ${SHARED}`, 'memoryBarrierShared'],
  [`${Scope.Device} ${MemorySemantics.AcquireRelease | MemorySemantics.UniformMemory}`, 'memoryBarrierBuffer'],
  [`${Scope.Device} ${MemorySemantics.AcquireRelease | MemorySemantics.ImageMemory}`, 'memoryBarrierImage'],
]);

function memoryBarrier(it: Operation): Code | undefined {
  const name = MEMORY_BARRIERS.get(`${it.constant(0) ?? ''} ${(it.constant(1) ?? 0) & ~IDLE}`);
  return name
    ? call(name, [])
    : scoped(it, 'memoryBarrier', [scopeName(it.constant(0)), ...semanticsNames(it.constant(1))]);
}

function controlBarrier(it: Operation): Code | undefined {
  const [execution, memory, semantics] = [it.constant(0), it.constant(1), it.constant(2)];
  const isPatch = it.cx.entry?.model === ExecutionModel.TessellationControl;
  const isUsual = isPatch
    ? memory === Scope.Invocation && semantics === 0
    : memory === Scope.Workgroup && semantics === SHARED;
  if (execution === Scope.Workgroup && isUsual) return call('barrier', []);
  return scoped(it, 'controlBarrier', [scopeName(execution), scopeName(memory), ...semanticsNames(semantics)]);
}

const SCANS: readonly (string | undefined)[] = ['', 'Inclusive', 'Exclusive', 'Clustered'];

function reduction(it: Operation): Code | undefined {
  const [, letter, name] = /Uniform(?:([IFSU])|Bitwise|Logical)(\w+)/.exec(opName(it.op))!;
  const operation: GroupOperation = it.literals(1)[0];
  const scan = SCANS[operation];
  if (it.constant(0) !== Scope.Subgroup || scan === undefined) return undefined;
  const isClustered = operation === GroupOperation.ClusteredReduce;
  it.cx.require(isClustered ? 'KHR_shader_subgroup_clustered' : 'KHR_shader_subgroup_arithmetic');
  const scalar = letter === 'S' ? 'int' : letter === 'U' ? 'uint' : it.type.scalar;
  return it.result(
    call(`subgroup${scan}${name}`, [it.as(2, scalar), ...(isClustered ? [it.as(3, 'uint')] : [])]),
    scalar,
  );
}

function ballotCount(it: Operation): Code | undefined {
  const scan = SCANS[it.literals(1)[0]];
  if (it.constant(0) !== Scope.Subgroup || scan === undefined) return undefined;
  it.cx.require('KHR_shader_subgroup_ballot');
  return it.result(call(`subgroupBallot${scan}BitCount`, [it.as(2, 'uint')]), 'uint');
}

function quadSwap(it: Operation): Code | undefined {
  const direction = ['Horizontal', 'Vertical', 'Diagonal'].at(it.constant(2) ?? Infinity);
  it.cx.require('KHR_shader_subgroup_quad');
  return direction === undefined ? undefined : call(`subgroupQuadSwap${direction}`, [it.value(1)]);
}

export const SYNCHRONIZATION: readonly (readonly [Op, Writer])[] = [
  [Op.ImageTexelPointer, texelPointer],
  [Op.AtomicLoad, atomic('Load', () => [])],
  [Op.AtomicStore, atomic('Store', operand)],
  [Op.AtomicExchange, atomic('Exchange', operand)],
  [Op.AtomicCompareExchange, atomic('CompSwap', (it) => [it.value(5), it.value(4)])],
  [Op.AtomicIIncrement, atomic('Add', (it) => [one(it)])],
  [Op.AtomicIDecrement, atomic('Add', (it) => [unary('-', one(it))])],
  [Op.AtomicIAdd, atomic('Add', operand)],
  [Op.AtomicISub, atomic('Add', (it) => [unary('-', it.value(3))])],
  [Op.AtomicSMin, atomic('Min', operand, 'int')],
  [Op.AtomicUMin, atomic('Min', operand, 'uint')],
  [Op.AtomicSMax, atomic('Max', operand, 'int')],
  [Op.AtomicUMax, atomic('Max', operand, 'uint')],
  [Op.AtomicAnd, atomic('And', operand)],
  [Op.AtomicOr, atomic('Or', operand)],
  [Op.AtomicXor, atomic('Xor', operand)],
  [Op.AtomicFAddEXT, atomic('Add', operand)],
  [Op.AtomicFMinEXT, atomic('Min', operand)],
  [Op.AtomicFMaxEXT, atomic('Max', operand)],
  [Op.MemoryBarrier, memoryBarrier],
  [Op.ControlBarrier, controlBarrier],
  ...range(Op.GroupNonUniformIAdd, Op.GroupNonUniformLogicalXor).map((op) => [op, reduction] as const),
  [Op.GroupNonUniformBallotBitCount, ballotCount],
  [Op.GroupNonUniformQuadSwap, quadSwap],
];
