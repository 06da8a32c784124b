import { Domain } from '../../../semantics/values/values';
import { hasDecoration } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { Decoration } from '../../../spirv/generated/enums';
import { byteOf } from '../../resources/source';
import type { Invocation } from './invocation';
import type { Output } from './results';
import { bytesOf, type DataType, type ScalarType } from '../../shader/types';
import { bitsOf, Certainty, Estimate, firstUndefined, Pointer, Undefined, type Plain, type Scalar } from './values';
import { ByteMap } from '../../resources/byte-map';
import { Packing } from '../../shader/layout';
import { MemoryKind } from './manner';
import { SharedMemory } from './races';
import { Region, type View } from './regions';

type Bytes = bigint | Estimate | Undefined;

interface Written {
  readonly offset: number;
  readonly type: ScalarType;
  readonly value: Bytes;
  readonly inst: Inst;
  readonly region: Region;
}

/** What a buffer holds where it has not been written. */
type Backing = (offset: number, type: ScalarType) => Bytes;

/** Bytes that may be written as one type and read as another. */
export class Buffer {
  readonly shared: SharedMemory;
  /** Of its runtime array, once that has been read. */
  length: number | undefined;
  /** The write that each byte comes from. */
  private readonly bytes = new ByteMap<Written>();

  constructor(
    readonly at: string,
    readonly space: number,
    /** Of physical memory. */
    readonly address?: bigint,
  ) {
    this.shared = at ? new SharedMemory(MemoryKind.Buffer, at) : new SharedMemory(MemoryKind.Workgroup);
  }

  read(offset: number, type: ScalarType, backing: Backing): Bytes {
    if (this.bytes.isEmpty) return backing(offset, type);
    const [size, first] = [bytesOf(type), this.bytes.at(offset)];
    if (this.bytes.isAll(offset, size, first)) {
      if (!first) return backing(offset, type);
      if (bytesOf(first.type) === size) return first.value;
    }
    const sources = Array.from({ length: size }, (_, i) => this.bytes.at(offset + i));
    const values = sources.map((source, i) => source?.value ?? backing(offset + i, 'u8'));
    const missing = firstUndefined(values);
    if (missing) return missing;
    const bits = (values as (bigint | Estimate)[]).reduceRight<bigint>(
      (high, value, i) => (high << 8n) | byteOf(BigInt(bitsOf(value)), offset + i - (sources[i]?.offset ?? offset + i)),
      0n,
    );
    return values.some((value) => value instanceof Estimate)
      ? new Estimate(bits, 0, Infinity, Certainty.Rounded)
      : bits;
  }

  /** The region through which a byte was last written. */
  writerAt(offset: number): Region | undefined {
    return this.bytes.at(offset)?.region;
  }

  write(written: Written): void {
    this.bytes.set(written.offset, bytesOf(written.type), written);
  }

  /** What is left of a write that was partly overwritten is listed byte by byte. */
  outputs(): Output[] {
    const outputs: Output[] = [];
    let end = -Infinity;
    for (const offset of this.bytes.offsets()) {
      if (offset < end) continue;
      const written = this.bytes.at(offset)!;
      const isWhole = written.offset === offset && this.bytes.isAll(offset, bytesOf(written.type), written);
      const type = isWhole ? written.type : 'u8';
      const value = isWhole ? written.value : this.read(offset, type, () => 0n);
      const name = written.region.nameAt(offset);
      outputs.push({ at: this.at, offset, name, type, value, inst: written.inst, cell: { space: this.space, offset } });
      end = offset + bytesOf(type);
    }
    return outputs;
  }
}

/** A buffer under the type that a variable or a pointer gives it. */
export class BufferRegion extends Region {
  override readonly packing = Packing.Bytes;

  constructor(
    view: View,
    readonly buffer: Buffer,
    private readonly fill: (region: BufferRegion, offset: number, type: ScalarType, by: Invocation) => Bytes,
  ) {
    super(view, buffer.space);
  }

  read(offset: number, type: DataType, by: Invocation): Scalar {
    const { memory } = by.machine;
    if (!type.name) return memory.heapHandle(this.buffer.at, offset, by);
    this.checkAliasing(offset, by);
    const value = this.buffer.read(offset, type.name, (start, name) => this.fill(this, start, name, by));
    if (type.name === 'address') return memory.pointerTo(value, type, by);
    return type.domain === Domain.Boolean && typeof value === 'bigint' ? value !== 0n : value;
  }

  write(offset: number, { name: type }: DataType, scalar: Scalar, by: Invocation): void {
    if (!type) return by.unsupported('a handle or a logical pointer in a buffer');
    const bits = scalar instanceof Pointer ? addressOf(scalar, by) : (scalar as Plain | Estimate | Undefined);
    const value = typeof bits === 'boolean' ? BigInt(bits) : bits;
    if (!this.checkAliasing(offset, by)) by.machine.allocate();
    this.buffer.write({ offset, type, value, inst: by.inst, region: this });
  }

  /** Gives the region that last wrote at an offset. */
  private checkAliasing(offset: number, { machine }: Invocation): Region | undefined {
    const writer = this.buffer.writerAt(offset);
    if (!writer || writer === this || machine.hasAliasing) return writer;
    const { ir, variable, start } = this.view;
    // Two variables of one binding are the same memory, whether or not they say Aliased.
    const isRestricted = (id: Id): boolean => hasDecoration(ir, id, Decoration.Restrict);
    machine.hasAliasing = variable
      ? writer.variable !== variable && (isRestricted(variable) || isRestricted(writer.variable))
      : writer.view.start !== start && machine.shader.catalog.restrictsPointers;
    return writer;
  }
}

/** Undefined for a logical pointer. */
export function physicalAddressOf({ region, offset }: Pointer): bigint | undefined {
  const base = region instanceof BufferRegion ? region.buffer.address : undefined;
  return base === undefined ? undefined : BigInt.asUintN(64, base + BigInt(offset));
}

export function addressOf(pointer: Pointer, by: Invocation): bigint {
  return physicalAddressOf(pointer) ?? by.unsupported('the address of a variable');
}
