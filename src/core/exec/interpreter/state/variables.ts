import { hasDecoration } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { Domain, Shape } from '../../../semantics/values/values';
import { Decoration, ExecutionModel, Op, StorageClass } from '../../../spirv/generated/enums';
import { Packing } from '../../shader/layout';
import { variableNameOf } from '../../shader/names';
import { resourcePlaceOf, slotPlace } from '../../shader/places';
import { initializerOf } from '../../shader/shader';
import { isPointer, MAX_VALUE_SCALARS, type DataType, type ScalarType } from '../../shader/types';
import { store } from './access';
import { stageInput } from './built-ins';
import type { Invocation } from './invocation';
import { MemoryKind } from './manner';
import { resourceHandle } from './outside';
import type { Program } from './program';
import { SharedMemory } from './races';
import { DescriptorArray, SlotRegion, UNWRITTEN, type Fill, type Region, type View } from './regions';
import { build, Cause, Pointer, type Scalar } from './values';

/** What a stage shares with the shader that called it, or with the next. */
const PAYLOADS: ReadonlyMap<StorageClass, string> = new Map([
  [StorageClass.IncomingRayPayloadKHR, 'ray payload'],
  [StorageClass.IncomingCallableDataKHR, 'callable data'],
  [StorageClass.HitAttributeKHR, 'hit attribute'],
  [StorageClass.TaskPayloadWorkgroupEXT, 'task payload'],
]);

export const BLOCKS: ReadonlyMap<StorageClass, string> = new Map([
  [StorageClass.PushConstant, 'push constants'],
  [StorageClass.ShaderRecordBufferKHR, 'shader record'],
]);

export function viewOf(program: Program, variable: Inst, packing: Packing): View {
  const { ir, layouts } = program;
  return { ir, variable: ir.id(variable), layout: layouts.of(program.dataTypeOf(variable), packing) };
}

/** The scalar that an input's bits stand for. */
function scalarFrom(type: DataType, by: Invocation, read: (name: ScalarType) => bigint): Scalar {
  if (!type.name) return by.undefinedBy(Cause.Unsupported);
  const bits = read(type.name);
  if (type.name === 'address') return by.machine.memory.pointerTo(bits, type, by);
  return type.domain === Domain.Boolean ? bits !== 0n : bits;
}

/** Makes the memory of a variable anew, with its initializer. */
export function createVariable(variable: Inst, at: Invocation): Pointer {
  const { program } = at.machine;
  const { ir } = program;
  const initializer = initializerOf(ir, variable);
  const isZeroed = initializer !== undefined && ir.opOf(initializer) === Op.ConstantNull;
  const region = regionOf(variable, isZeroed, at);
  const { layout } = region.view;
  const pointer = new Pointer(region, 0, layout);
  if (initializer === undefined || ir.opOf(initializer) === Op.Undef) return pointer;
  const storage: StorageClass = ir.literal(variable, 0);
  if (isZeroed && (storage === StorageClass.Workgroup || layout.type.scalars > MAX_VALUE_SCALARS)) return pointer;
  if (layout.type.scalars > MAX_VALUE_SCALARS)
    at.unsupported(`an initializer of more than ${MAX_VALUE_SCALARS} scalars`);
  at.machine.charge(layout.type.scalars >> 3);
  // An initializer is no access, so it races with none.
  const { shared } = region;
  region.shared = undefined;
  store(pointer, layout.type, at.registers[program.shader.slots[initializer]], at);
  region.shared = shared;
  return pointer;
}

function regionOf(variable: Inst, isZeroed: boolean, at: Invocation): Region {
  const { program, memory } = at.machine;
  const { ir } = program;
  const storage: StorageClass = ir.literal(variable, 0);
  const isUntyped = ir.op(variable) !== Op.Variable;
  switch (storage) {
    case StorageClass.Input:
    case StorageClass.Output:
      return stageRegion(variable, storage, at);
    case StorageClass.UniformConstant:
    case StorageClass.AtomicCounter:
      if (isUntyped || storage === StorageClass.AtomicCounter) return bufferRegion(variable, at);
      return uniformRegion(variable, at);
    case StorageClass.Uniform:
    case StorageClass.StorageBuffer:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
    case StorageClass.CrossWorkgroup:
      return bufferRegion(variable, at);
    default:
  }
  if (PAYLOADS.has(storage)) return payloadRegion(variable, storage, at);
  const isWorkgroup = storage === StorageClass.Workgroup;
  const isBlock = isWorkgroup && hasDecoration(ir, program.dataTypeOf(variable).id, Decoration.Block);
  if (isUntyped || isBlock) {
    const key = isBlock ? 'blocks' : isWorkgroup ? `%${ir.id(variable)}` : undefined;
    return memory.scratchRegion(viewOf(program, variable, Packing.Bytes), isZeroed, key);
  }
  const fill: Fill = isZeroed ? (_, type) => program.zeroOf(type, variable) : UNWRITTEN;
  const region = new SlotRegion(viewOf(program, variable, Packing.Slots), memory.newSpace(), fill);
  return isWorkgroup ? memory.share(region, new SharedMemory(MemoryKind.Workgroup)) : region;
}

function stageRegion(variable: Inst, storage: StorageClass, at: Invocation): Region {
  const { program, memory } = at.machine;
  const view = viewOf(program, variable, Packing.Slots);
  const placeAt = program.stagePlacesOf(variable);
  if (storage === StorageClass.Input) {
    const region: Region = new SlotRegion(view, memory.newSpace(), (offset, type) =>
      scalarFrom(type, at, (name) => stageInput(placeAt(offset), name, () => region.nameAt(offset), at)),
    );
    return region;
  }
  const owner = isSharedStorage(storage, at) ? undefined : at.index;
  return memory.outputRegion(view, (offset) => placeAt(offset).at, owner);
}

/** Images, samplers, and OpenGL's plain uniforms. */
function uniformRegion(variable: Inst, at: Invocation): Region {
  const { program, memory, inputs } = at.machine;
  const view = viewOf(program, variable, Packing.Slots);
  const whole = resourcePlaceOf(view.ir, view.variable);
  const region: Region = new SlotRegion(view, memory.newSpace(), (offset, type, by) => {
    const place = slotPlace(whole, view.layout, offset);
    if (!type.name && type.isSupported) return resourceHandle(place, region.nameAt(offset), by, view.variable);
    return scalarFrom(type, by, (name) => inputs.scalar(place, name, () => region.nameAt(offset)));
  });
  return region;
}

function bufferRegion(variable: Inst, at: Invocation): Region {
  const { program, memory } = at.machine;
  const { ir, layouts } = program;
  const [id, storage]: [Id, StorageClass] = [ir.id(variable), ir.literal(variable, 0)];
  const place = BLOCKS.get(storage) ?? resourcePlaceOf(ir, id);
  const isReadOnly = (block: DataType): boolean =>
    BLOCKS.has(storage) || (storage === StorageClass.Uniform && !hasDecoration(ir, block.id, Decoration.BufferBlock));
  const type = program.dataTypeOf(variable);
  if (type.shape !== Shape.Array || (storage !== StorageClass.Uniform && storage !== StorageClass.StorageBuffer))
    return memory.bufferRegion(place, viewOf(program, variable, Packing.Bytes), { isReadOnly: isReadOnly(type) });
  return new DescriptorArray(viewOf(program, variable, Packing.Descriptors), (index, block) => {
    const name = `${variableNameOf(ir, id)}[${index}]`;
    const view = { ir, variable: id, layout: layouts.of(block, Packing.Bytes), name };
    return memory.bufferRegion(`${place}[${index}]`, view, { isReadOnly: isReadOnly(block) });
  });
}

function payloadRegion(variable: Inst, storage: StorageClass, at: Invocation): Region {
  const { program, memory, inputs, shader, launch } = at.machine;
  const { model } = shader.entry;
  const view = viewOf(program, variable, Packing.Slots);
  const owner = isSharedStorage(storage, at) ? undefined : at.index;
  const placeAt = (offset: number): string => `${PAYLOADS.get(storage)}[${offset}]`;
  const given: Fill = (offset, type, by) =>
    scalarFrom(type, by, (name) =>
      inputs.scalar(placeAt(offset), name, () => region.nameAt(offset), launch.count > 1 ? owner : undefined),
    );
  const isMadeHere = model === ExecutionModel.TaskEXT || model === ExecutionModel.IntersectionKHR;
  const region: Region = memory.outputRegion(view, placeAt, owner, isMadeHere ? UNWRITTEN : given);
  return region;
}

function isSharedStorage(storage: StorageClass, { machine: { shader } }: Invocation): boolean {
  switch (storage) {
    case StorageClass.Output:
      return shader.hasWorkgroup || shader.entry.model === ExecutionModel.TessellationControl;
    case StorageClass.Input:
    case StorageClass.Private:
    case StorageClass.RayPayloadKHR:
    case StorageClass.CallableDataKHR:
      return false;
    default:
      return storage === StorageClass.TaskPayloadWorkgroupEXT || !PAYLOADS.has(storage);
  }
}

export function bindGlobals(at: Invocation): void {
  const { shader, memory } = at.machine;
  const { ir } = shader;
  for (const variable of shader.variables) {
    const id = ir.id(variable);
    at.inst = variable;
    const pointer = memory.sharedVariables.get(id) ?? createVariable(variable, at);
    if (isSharedStorage(ir.literal(variable, 0), at)) memory.sharedVariables.set(id, pointer);
    at.registers[shader.slots[id]] = pointer;
  }
}

/** The parameters of an OpenCL kernel. */
export function bindArguments(at: Invocation): void {
  const { shader, program, memory, inputs } = at.machine;
  const { ir } = shader;
  at.arguments = ir.parameters(shader.entry.func).map((parameter, index) => {
    const type = program.types.of(ir.typeOf(parameter));
    const [place, name] = [`argument ${index}`, variableNameOf(ir, parameter)];
    if (type.scalars > MAX_VALUE_SCALARS) at.unsupported('an argument this large');
    if (!isPointer(type)) {
      const read = (scalar: ScalarType, i: number): bigint =>
        inputs.scalar(type.scalars > 1 ? `${place}[${i}]` : place, scalar, name);
      return build(type, (part, i) => scalarFrom(part, at, (scalar) => read(scalar, i)));
    }
    const layout = program.layouts.of(program.pointeeOf(type), Packing.Bytes);
    const view = { ir, variable: parameter, layout: program.layouts.arrayOf(layout) };
    const isLocal = ir.literal(ir.def(type.id), 0) === StorageClass.Workgroup;
    const region = isLocal ? memory.scratchRegion(view, false, place) : memory.bufferRegion(place, view);
    return new Pointer(region, 0, layout);
  });
}
