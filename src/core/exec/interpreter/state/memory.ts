import { getOrAdd } from '../../../base/maps';
import { NO_ID, type Id } from '../../../ir/handles';
import { addressingModelOf } from '../../../ir/types';
import { AddressingModel, ExecutionModel, Op } from '../../../spirv/generated/enums';
import { anAddress, anyValue, oneOf } from '../../resources/generate';
import { describePlace } from '../../resources/input';
import { elementsIn, Packing, type Layout } from '../../shader/layout';
import type { DataType, ScalarType } from '../../shader/types';
import type { Texture } from '../../textures/texture';
import { Buffer, BufferRegion } from './buffers';
import type { Invocation } from './invocation';
import type { MachineState } from './machine-state';
import { MemoryKind, qualifiersOf } from './manner';
import { resourceHandle } from './outside';
import type { Program } from './program';
import { SharedMemory } from './races';
import { OutputRegion, SlotRegion, type Fill, type Region, type View } from './regions';
import type { Output } from './results';
import { TexelRegion, writtenImage, type BoundTexel } from './texels';
import { Cause, Pointer, Undefined, type Datum, type Handle, type Scalar } from './values';

/** Physical memory is held in buffers of this many address bits. */
const PAGE_BITS = 32n;

/** The length of a runtime array in a shader that never asks for one. */
const UNASKED_LENGTH = 2 ** 30;
const aLength = oneOf(1, 2, 3, 5, 8, 16, 40, 64, 300, 1100);

function physicalView({ ir }: Program, layout: Layout, address: bigint): View {
  const start = Number(BigInt.asUintN(Number(PAGE_BITS), address));
  return { ir, variable: NO_ID, layout, name: `(*0x${address.toString(16)})`, start };
}

export function nullPointer(program: Program, type: DataType): Pointer {
  const layout = program.layouts.of(program.pointeeOf(type), Packing.Bytes);
  return new Pointer(new BufferRegion(physicalView(program, layout, 0n), new Buffer('', 0, 0n), () => 0n), 0, layout);
}

/** All the memory of one run. */
export class Memory {
  /** The variables that the invocations have in common. */
  readonly sharedVariables = new Map<Id, Pointer>();
  readonly outputRegions: OutputRegion[] = [];
  private buffers = new Map<string, Buffer>();
  private readonly scratchBuffers = new Map<string, Buffer>();
  private texels = new Map<string, TexelRegion>();
  private readonly fetches = new Map<string, Region>();
  private readonly hasAddresses: boolean;
  private spaces = 0;

  constructor(private readonly machine: MachineState) {
    this.hasAddresses = addressingModelOf(machine.shader.ir) === AddressingModel.PhysicalStorageBuffer64;
  }

  /** Goes on with the buffers and images that an earlier run has written. */
  inherit(earlier: Memory): void {
    ({ buffers: this.buffers, texels: this.texels, spaces: this.spaces } = earlier);
  }

  newSpace(): number {
    return ++this.spaces;
  }

  /** Makes a region one in which invocations can race. */
  share<Shared extends Region>(region: Shared, memory: SharedMemory): Shared {
    region.shared = memory;
    return region;
  }

  /** Whether it outlives the invocation. */
  isShared(region: Region): boolean {
    return region instanceof OutputRegion
      ? region.owner === undefined
      : region instanceof BufferRegion && this.buffers.has(region.buffer.at);
  }

  /** A buffer that the input fills, and whose changes are outputs. */
  bufferRegion(
    at: string,
    view: View,
    { address, isReadOnly }: { address?: bigint; isReadOnly?: boolean } = {},
  ): BufferRegion {
    let buffer = this.buffers.get(at);
    if (!buffer) this.buffers.set(at, (buffer = new Buffer(at, this.newSpace(), address)));
    const region = new BufferRegion(view, buffer, (from, offset, type) => {
      this.machine.allocate(0);
      return this.bufferInput(at, offset, type, () => from.nameAt(offset));
    });
    // Such a decoration says that even a uniform buffer may change.
    return isReadOnly && !qualifiersOf(view.ir).ofIds.has(view.variable) ? region : this.share(region, buffer.shared);
  }

  /** Without an owner, the invocations share it. */
  outputRegion(view: View, placeAt: (offset: number) => string, owner: number | undefined, fill?: Fill): OutputRegion {
    const region = new OutputRegion(view, this.newSpace(), placeAt, owner, fill);
    this.outputRegions.push(region);
    return owner === undefined ? this.share(region, new SharedMemory(MemoryKind.Output)) : region;
  }

  /** Laid-out memory that only the shader sees. Regions with the same `key` overlap. */
  scratchRegion(view: View, isZeroed: boolean, key?: string): BufferRegion {
    const buffer = (key ? this.scratchBuffers.get(key) : undefined) ?? new Buffer('', this.newSpace());
    const region = new BufferRegion(view, buffer, (_, __, ___, by) =>
      isZeroed ? 0n : new Undefined(Cause.Unwritten, by.inst),
    );
    if (key) this.scratchBuffers.set(key, buffer);
    return key ? this.share(region, buffer.shared) : region;
  }

  heapHandle(heap: string, offset: number, by: Invocation): Handle {
    const place = describePlace({ at: heap, offset });
    return resourceHandle(place, place, by);
  }

  pointerTo(address: Datum, type: DataType, by: Invocation): Scalar {
    const bits = by.settle(address);
    if (bits instanceof Undefined) return bits;
    const { program } = this.machine;
    const page = (BigInt(bits) >> PAGE_BITS) << PAGE_BITS;
    const layout = program.layouts.of(program.pointeeOf(type), Packing.Bytes);
    const view = physicalView(program, layout, BigInt(bits));
    const region = this.bufferRegion(`address 0x${page.toString(16)}`, view, { address: page });
    return new Pointer(region, view.start!, layout);
  }

  /** What a pointer leads to, unless that is nothing. */
  resolve(pointer: Datum, by: Invocation): Pointer | Undefined {
    if (!(pointer instanceof Pointer)) return pointer as Undefined;
    const { region, offset } = pointer;
    const isNull = region instanceof BufferRegion && region.buffer.address === 0n && region.view.start === 0;
    const file = region instanceof BufferRegion ? this.machine.inputs.fileAt(region.buffer.at) : undefined;
    // An untyped pointer has no size, and a runtime array no end.
    const size = pointer.layout.size < Infinity && pointer.layout.type.op !== Op.TypeVoid ? pointer.layout.size : 1;
    const isOutside =
      offset < 0 ||
      (file !== undefined && offset + size > file.length) ||
      (region.packing === Packing.Slots ? offset >= region.view.layout.size : offset > Number.MAX_SAFE_INTEGER);
    return isNull || (isOutside && pointer.layout.size > 0) ? new Undefined(Cause.OutOfRange, by.inst) : pointer;
  }

  /** The number of elements of the runtime array in a region. */
  lengthOf(region: Region): number {
    const { inputs, shader } = this.machine;
    if (!(region instanceof BufferRegion) || region.buffer.address !== undefined) return Infinity;
    const file = inputs.fileAt(region.buffer.at);
    if (file) return elementsIn(region.view.layout, file.length);
    const generate = shader.asksArrayLength ? aLength : oneOf(UNASKED_LENGTH);
    return (region.buffer.length ??= Number(
      inputs.scalar(`${region.buffer.at} length`, 'u32', '', undefined, generate),
    ));
  }

  /** One texel of an image that is addressed by whole coordinates, as four components. */
  texel(image: Handle, coordinates: readonly bigint[], component: DataType, bound?: BoundTexel): Pointer {
    const { program, inputs } = this.machine;
    const where = `(${coordinates.join(', ')})`;
    const at = `${image.place} texel ${where}`;
    const region = getOrAdd(this.texels, at, () => {
      this.machine.allocate(8);
      const layout = program.layouts.texelOf(component);
      const view = { ir: program.ir, variable: NO_ID, layout, name: image.name + where };
      const made = new TexelRegion(view, this.newSpace(), at, bound ?? inputs);
      this.outputRegions.push(made);
      return this.share(made, new SharedMemory(MemoryKind.Image, at));
    });
    region.imageVariable = image.variable;
    return new Pointer(region, 0, region.view.layout);
  }

  /** A bound image with what has been written to it. Undefined if no texel of it was reached. */
  imageAt(place: string): Texture | undefined {
    return writtenImage(place, this.texels.values());
  }

  /** Stands for what a fetch reads, where the module says that this may change. */
  fetched(image: Handle, question: number, component: DataType): Region {
    const at = `${image.place} fetch ${question}`;
    return getOrAdd(this.fetches, at, () => {
      const { ir, layouts } = this.machine.program;
      const view = { ir, variable: image.variable, layout: layouts.texelOf(component), name: image.name };
      this.machine.allocate(8);
      return this.share(new SlotRegion(view, this.newSpace()), new SharedMemory(MemoryKind.Image, at));
    });
  }

  outputs(): Output[] {
    const { invocations, shader } = this.machine;
    // These stages hand their outputs over with each effect, and what they write after the last is lost.
    const isLost = [ExecutionModel.Geometry, ExecutionModel.IntersectionKHR].includes(shader.entry.model);
    const kept = this.outputRegions.filter(
      ({ owner }) => owner === undefined || !(isLost || invocations[owner].isDiscarded || invocations[owner].isHelper),
    );
    kept.sort((a, b) => (a.owner ?? Infinity) - (b.owner ?? Infinity) || 0);
    return [...kept, ...this.buffers.values()].flatMap((holder) => holder.outputs());
  }

  /** What a buffer holds now, whether or not the run touched it. */
  bufferValue(at: string, offset: number, type: ScalarType, name: string): Scalar {
    const backing = (start: number, part: ScalarType): bigint => this.bufferInput(at, start, part, () => name);
    return this.buffers.get(at)?.read(offset, type, backing) ?? backing(offset, type);
  }

  private bufferInput(at: string, offset: number, type: ScalarType, name: () => string): bigint {
    // Beside physical pointers, a 64-bit integer is more often an address than a count.
    const { inputs } = this.machine;
    const isAddress = this.hasAddresses && type === 'u64' && inputs.seed % 4 !== 2;
    return inputs.bytes(at, offset, type, name, isAddress ? anAddress : anyValue);
  }
}
