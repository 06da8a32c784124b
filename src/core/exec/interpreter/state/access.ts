import type { Invocation } from './invocation';
import { filled } from './program';
import type { DataType } from '../../shader/types';
import { Cause, isComposite, Pointer, Undefined, type Datum, type Scalar } from './values';
import { offsetOf, Packing, partLayoutOf, type Layout } from '../../shader/layout';
import { PLAIN, type Manner } from './manner';
import type { Region } from './regions';

/** Where a value of a type lies behind a pointer, which may be untyped or of another type. */
function layoutFor({ region, layout }: Pointer, type: DataType, at: Invocation): Layout {
  if (layout.type === type) return layout;
  if (region.packing !== Packing.Bytes && layout.type.scalars !== type.scalars)
    at.unsupported('memory without a layout, seen as another type,');
  return at.machine.program.layouts.of(type, region.packing);
}

function note(
  region: Region,
  offset: number,
  { size, type }: Layout,
  value: Scalar,
  isWrite: boolean,
  manner: Manner,
  at: Invocation,
): void {
  const { accesses, launch, conduct } = at.machine;
  accesses?.push({ isWrite, region, space: region.space, offset, size, type, value });
  if (!region.shared) return;
  const isRace = launch.count > 1 && region.shared.races(offset, isWrite, manner.atomicity > 0, at);
  if (isRace)
    at.report('race', () => `another invocation also uses ${region.nameAt(offset)}, and no barrier orders the two`);
  conduct?.noteAccess(region, offset, isWrite, manner, isRace, at);
}

function read(region: Region, offset: number, layout: Layout, manner: Manner, at: Invocation): Datum {
  const { count } = layout.type;
  if (count === undefined) {
    const value = region.read(offset, layout.type, at);
    if (region.shared || at.machine.accesses) note(region, offset, layout, value, false, manner, at);
    const { conduct } = at.machine;
    return region.shared && conduct && typeof value === 'bigint' ? conduct.disturbed(value, at) : value;
  }
  const parts: Datum[] = [];
  for (let i = 0; i < count; i++)
    parts.push(read(region, offset + offsetOf(layout, i), partLayoutOf(layout, i), manner, at));
  return parts;
}

function write(region: Region, offset: number, layout: Layout, value: Datum, manner: Manner, at: Invocation): void {
  if (isComposite(value)) {
    for (let i = 0; i < value.length; i++)
      write(region, offset + offsetOf(layout, i), partLayoutOf(layout, i), value[i], manner, at);
    return;
  }
  region.write(offset, layout.type, value, at);
  if (region.shared || at.machine.accesses) note(region, offset, layout, value, true, manner, at);
}

export function load(pointer: Datum, type: DataType, at: Invocation, manner = PLAIN): Datum {
  const target = at.machine.memory.resolve(pointer, at);
  if (target instanceof Pointer) return read(target.region, target.offset, layoutFor(target, type, at), manner, at);
  if (target.cause === Cause.OutOfRange) at.report('out-of-range-read', () => 'it reads out of range');
  return filled(type, () => target);
}

export function store(pointer: Datum, type: DataType, value: Datum, at: Invocation, manner = PLAIN): undefined {
  const target = at.machine.memory.resolve(pointer, at);
  if (target instanceof Undefined) {
    if (target.cause !== Cause.OutOfRange) at.stumble(target, 'the address of a store');
    at.machine.droppedWrites += type.scalars;
    at.report('out-of-range-write', () => 'it writes out of range; the write is dropped');
  } else if (!at.isHelper || !at.machine.memory.isShared(target.region)) {
    write(target.region, target.offset, layoutFor(target, type, at), value, manner, at);
  }
}
