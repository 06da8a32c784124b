import { getOrAdd } from '../../base/maps';
import { Shape } from '../../semantics/values/values';
import { SlotRegion, type Region } from '../interpreter/state/regions';
import type { Cell, MemoryAccess } from '../interpreter/state/results';
import { ByteMap } from '../resources/byte-map';
import { offsetOf, partLayoutOf, pathTo, type Layout } from '../shader/layout';
import { pathName, variableNameOf } from '../shader/names';
import { partOf } from '../shader/types';
import { ScalarWriter } from './scalars';
import { IS_WRITE, UNWRITTEN, type Accesses, type Place, type ScalarRef } from './trace';

/** Which write each scalar in memory comes from, over all invocations. */
export class Writers {
  private readonly shared = new Map<number, ByteMap<ScalarRef>>();
  /** Every call makes its variables anew, and these go with them. */
  private readonly own = new WeakMap<Region, ByteMap<ScalarRef>>();

  /** Whether no other invocation can see it, and it is no output. */
  static isOwn(region: Region): boolean {
    return region instanceof SlotRegion && !region.shared;
  }

  note({ region, space, offset, size }: MemoryAccess, write: ScalarRef): void {
    let bytes = this.bytesOf(region);
    if (!bytes && Writers.isOwn(region)) this.own.set(region, (bytes = new ByteMap()));
    if (!bytes) this.shared.set(space, (bytes = new ByteMap()));
    bytes.set(offset, size, write);
  }

  /** Of a scalar that several writes make up, the one that gave its first written byte. */
  seenBy({ region, offset, size }: MemoryAccess): ScalarRef | undefined {
    const bytes = this.bytesOf(region);
    let write: ScalarRef | undefined;
    for (let i = 0; i < size && !write; i++) write = bytes?.at(offset + i);
    return write;
  }

  ofOutput({ space, offset }: Cell): ScalarRef | undefined {
    return this.shared.get(space)?.at(offset);
  }

  private bytesOf(region: Region): ByteMap<ScalarRef> | undefined {
    return Writers.isOwn(region) ? this.own.get(region) : this.shared.get(region.space);
  }
}

type PlaceAndLane = readonly [place: number, lane: number];

/** The accesses of the traced invocation, and the places that they go to. */
export class AccessLog {
  readonly scalars: ScalarWriter;
  readonly places: Place[] = [];
  private readonly columns: Omit<Accesses, 'scalars'>;
  /** By layout, then by variable or name, then by offset. */
  private readonly cells = new Map<Layout, Map<number | string, Map<number, PlaceAndLane>>>();
  private readonly placeNumbers = new Map<string, number>();

  constructor(capacity: number, texts: Map<string, number>) {
    this.scalars = new ScalarWriter(capacity, texts);
    this.columns = {
      places: new Uint32Array(capacity),
      lanes: new Uint8Array(capacity),
      writers: new Int16Array(capacity),
      writerPositions: new Uint32Array(capacity),
      writerIndices: new Uint32Array(capacity),
    };
  }

  push(access: MemoryAccess, writer: ScalarRef | undefined): void {
    const { columns, scalars } = this;
    const index = scalars.length;
    scalars.push(access.value, access.type.name);
    [columns.places[index], columns.lanes[index]] = this.cellOf(access);
    columns.writers[index] = access.isWrite ? IS_WRITE : (writer?.invocation ?? UNWRITTEN);
    columns.writerPositions[index] = writer?.position ?? 0;
    columns.writerIndices[index] = writer?.index ?? 0;
  }

  finish(): Accesses {
    const { places, lanes, writers, writerPositions, writerIndices } = this.columns;
    const { length } = this.scalars;
    return {
      scalars: this.scalars.finish(),
      places: places.slice(0, length),
      lanes: lanes.slice(0, length),
      writers: writers.slice(0, length),
      writerPositions: writerPositions.slice(0, length),
      writerIndices: writerIndices.slice(0, length),
    };
  }

  private cellOf(access: MemoryAccess): PlaceAndLane {
    const { layout, name, variable } = access.region.view;
    let ofLayout = this.cells.get(layout);
    if (!ofLayout) this.cells.set(layout, (ofLayout = new Map<number | string, Map<number, PlaceAndLane>>()));
    let ofVariable = ofLayout.get(name ?? variable);
    if (!ofVariable) ofLayout.set(name ?? variable, (ofVariable = new Map<number, PlaceAndLane>()));
    let cell = ofVariable.get(access.offset);
    if (!cell) ofVariable.set(access.offset, (cell = this.locate(access)));
    return cell;
  }

  private locate({ region, offset, type }: MemoryAccess): PlaceAndLane {
    const { ir, variable, layout, name, start = 0 } = region.view;
    const steps = pathTo(layout, offset - start);
    const last = steps.at(-1);
    let [reached, part] = [start, layout];
    for (const { index } of steps) [reached, part] = [reached + offsetOf(part, index), partLayoutOf(part, index)];
    // An untyped pointer can reach memory that the variable's type does not describe.
    const isTyped = reached === offset && (last ? partOf(last.type, last.index) : layout.type).name === type.name;
    const vector = isTyped && last?.type.shape === Shape.Vector && last.type.count! <= 4 ? last : undefined;
    const path = isTyped ? pathName(ir, '_', vector ? steps.slice(0, -1) : steps).slice(1) : ` + ${offset - start}`;
    const root = name ?? variableNameOf(ir, variable);
    const key = `${variable} ${root} ${path} ${vector?.type.count}`;
    const place = { variable, root, path, offset, lanes: vector?.type.count ?? 1 };
    return [getOrAdd(this.placeNumbers, key, () => this.places.push(place) - 1), vector?.index ?? 0];
  }
}
