import { alignUp } from '../../../ir/types';
import { Shape } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { describePlace } from '../../resources/input';
import { offsetOf, Packing, partLayoutOf, type Layout } from '../../shader/layout';
import { isPointer, U64, type DataType } from '../../shader/types';
import { addressOf, BufferRegion } from '../state/buffers';
import type { Invocation } from '../state/invocation';
import { filled } from '../state/program';
import { DescriptorArray } from '../state/regions';
import type { Compile, CompileTable, Execute, Site } from '../state/site';
import { Cause, firstUndefined, Pointer, Undefined, type Datum } from '../state/values';
import { coreComputationOf, evaluate } from './evaluate';

/** Indices count as signed. */
function indexReader(site: Site, position: number): (at: Invocation) => number | Undefined {
  const [slot, { width }] = [site.slot(position), site.typeAt(position)];
  const constant = site.program.constantOf(site.id(position));
  if (typeof constant === 'bigint') {
    const index = Number(BigInt.asIntN(width, constant));
    return () => index;
  }
  return (at) => {
    const bits = at.settle(at.registers[slot]);
    return bits instanceof Undefined ? bits : Number(BigInt.asIntN(width, bits as bigint));
  };
}

/** From one element to the next, for a pointer into an array. */
function elementStride(site: Site, pointerType: DataType, { region, layout }: Pointer): number {
  const declared = region.packing === Packing.Bytes ? site.program.layouts.strideOf(pointerType.id) : undefined;
  return declared ?? alignUp(layout.size, layout.alignment);
}

function accessChain({ isUntyped, hasElement }: { isUntyped: boolean; hasElement: boolean }): Compile {
  return (site) => {
    const { layouts, types } = site.program;
    const basePosition = Number(isUntyped);
    const [baseSlot, baseType] = [site.slot(basePosition), site.typeAt(basePosition)];
    const indices = site.operands(basePosition + 1).map((position) => indexReader(site, position));
    const element = hasElement ? indices.shift() : undefined;
    const named = isUntyped ? types.of(site.id(0)) : undefined;
    return (at) => {
      const base = at.registers[baseSlot];
      if (!(base instanceof Pointer)) return base;
      let { region, offset, layout } = base;
      if (named && named !== layout.type) layout = layouts.of(named, region.packing);
      if (element) {
        const index = element(at);
        if (index instanceof Undefined) return index;
        offset += index * elementStride(site, baseType, new Pointer(region, offset, layout));
      }
      for (const read of indices) {
        const index = read(at);
        if (index instanceof Undefined) return index;
        if (layout.type.shape === Shape.Scalar) at.unsupported('an access into a value of this type');
        const isBounded =
          layout.type.count !== undefined ||
          layout.parts[0].type.name !== undefined ||
          layout.parts[0].parts.length > 0;
        const length = layout.type.count ?? (isBounded ? at.machine.memory.lengthOf(region) : Infinity);
        if (index < 0 || index >= length) return at.undefinedBy(Cause.OutOfRange);
        offset += offsetOf(layout, index);
        layout = partLayoutOf(layout, index);
        if (region instanceof DescriptorArray && layout.type.shape !== Shape.Array) {
          region = region.element(offset, layout.type);
          [offset, layout] = [0, region.view.layout];
        }
      }
      return new Pointer(region, offset, layout);
    };
  };
}

function arrayLength(position: number): Compile {
  return (site) => {
    const slot = site.slot(position);
    return (at) => {
      const pointer = at.registers[slot];
      if (!(pointer instanceof Pointer)) return pointer;
      const length = at.machine.memory.lengthOf(pointer.region);
      return Number.isFinite(length) ? BigInt(length) : at.unsupported('the length of this array');
    };
  };
}

/** A conversion or a bitcast with a pointer on either side. */
function castPointer(site: Site): Execute | undefined {
  const { type, program, op } = site;
  const [slot, from] = [site.slot(0), site.typeAt(0)];
  if (!isPointer(type) && !isPointer(from)) return undefined;
  if (isPointer(type) && isPointer(from)) {
    const pointee = program.pointeeOf(type);
    const layoutFor = ({ region, layout }: Pointer): Layout =>
      pointee.op === Op.TypeVoid || region.packing !== Packing.Bytes
        ? layout
        : program.layouts.of(pointee, region.packing);
    return (at) => {
      const pointer = at.registers[slot];
      return pointer instanceof Pointer ? new Pointer(pointer.region, pointer.offset, layoutFor(pointer)) : pointer;
    };
  }
  const how = op === Op.Bitcast ? op : Op.UConvert;
  if (isPointer(type)) {
    if (type.name !== 'address') return undefined;
    const toAddress = coreComputationOf(site, how, U64, [from]);
    return (at) => at.machine.memory.pointerTo(evaluate(toAddress, [at.registers[slot]], at.estimator), type, at);
  }
  const fromAddress = coreComputationOf(site, how, type, [U64]);
  return (at) => {
    const pointer = at.registers[slot];
    return pointer instanceof Pointer
      ? evaluate(fromAddress, [addressOf(pointer, at)], undefined)
      : filled(type, () => pointer as Undefined);
  };
}

function onTwoPointers(compare: (a: Pointer, b: Pointer, site: Site) => Datum | undefined): Compile {
  return (site) => {
    const slots = [site.slot(0), site.slot(1)];
    return (at) => {
      const [a, b] = slots.map((slot) => at.registers[slot]);
      return firstUndefined([a, b]) ?? compare(a as Pointer, b as Pointer, site) ?? at.undefinedBy(Cause.Operands);
    };
  };
}

function isSamePointer(a: Pointer, b: Pointer): boolean {
  const baseOf = ({ region }: Pointer): unknown =>
    (region instanceof BufferRegion ? region.buffer.address : undefined) ?? region.space;
  return baseOf(a) === baseOf(b) && a.offset === b.offset;
}

function difference(a: Pointer, b: Pointer, site: Site): Datum | undefined {
  const elements = (a.offset - b.offset) / elementStride(site, site.typeAt(0), a);
  if (a.region.space !== b.region.space || !Number.isInteger(elements)) return undefined;
  return BigInt.asUintN(site.type.width, BigInt(elements));
}

/** The buffer that a descriptor in a heap stands for. */
function bufferPointer(site: Site): Execute {
  const { ir, program, type } = site;
  const [slot, layout] = [site.slot(0), program.layouts.of(program.pointeeOf(type), Packing.Bytes)];
  return (at) => {
    const descriptor = at.registers[slot];
    if (!(descriptor instanceof Pointer)) return descriptor;
    if (!(descriptor.region instanceof BufferRegion)) return at.unsupported('a buffer descriptor outside a heap');
    const name = `buffer at ${describePlace({ at: descriptor.region.buffer.at, offset: descriptor.offset })}`;
    const view = { ir, variable: descriptor.region.variable, layout, name };
    return new Pointer(at.machine.memory.bufferRegion(name, view), 0, layout);
  };
}

const plainChain = accessChain({ isUntyped: false, hasElement: false });
const pointerChain = accessChain({ isUntyped: false, hasElement: true });
const untypedChain = accessChain({ isUntyped: true, hasElement: false });
const untypedPointerChain = accessChain({ isUntyped: true, hasElement: true });

export const POINTERS: CompileTable = [
  [Op.AccessChain, plainChain],
  [Op.InBoundsAccessChain, plainChain],
  [Op.PtrAccessChain, pointerChain],
  [Op.InBoundsPtrAccessChain, pointerChain],
  [Op.UntypedAccessChainKHR, untypedChain],
  [Op.UntypedInBoundsAccessChainKHR, untypedChain],
  [Op.UntypedPtrAccessChainKHR, untypedPointerChain],
  [Op.UntypedInBoundsPtrAccessChainKHR, untypedPointerChain],
  [Op.ArrayLength, arrayLength(0)],
  [Op.UntypedArrayLengthKHR, arrayLength(1)],
  [Op.Bitcast, castPointer],
  [Op.ConvertUToPtr, castPointer],
  [Op.ConvertPtrToU, castPointer],
  [Op.PtrCastToGeneric, castPointer],
  [Op.GenericCastToPtr, castPointer],
  [Op.PtrEqual, onTwoPointers(isSamePointer)],
  [Op.PtrNotEqual, onTwoPointers((a, b) => !isSamePointer(a, b))],
  [Op.PtrDiff, onTwoPointers(difference)],
  [Op.BufferPointerEXT, bufferPointer],
];
