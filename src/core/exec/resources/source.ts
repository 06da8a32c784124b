import { InputError } from '../../base/errors';
import { mixHash } from '../../base/hash';
import { memoized } from '../../base/maps';
import { bytesOf, SCALAR_TYPES, widthOf, type ScalarType } from '../shader/types';
import { ByteMap } from './byte-map';
import { anyValue, Dice, hashText, styleOf, type Generate, type Style } from './generate';
import { DEFAULT_SEED, describePlace, type Input, type InputValue } from './input';
import { fromLiteral, toLiteral } from './literals';

/** Most names are never asked for, so they are made late. */
export type Name = string | (() => string);

/** One scalar of the input. */
export interface Reading extends Omit<InputValue, 'value' | 'name'> {
  readonly bits: bigint;
}

interface Entry extends Reading {
  name?: Name;
  isRead: boolean;
  readonly isFixed?: boolean;
}

/**
 * The world as a run reads it. A value is made when it is first read and then stays, so two modules that share a
 * source see the same bits even where they read them as different types.
 */
export class InputSource {
  readonly seed: number;
  readonly style: Style;
  /** Hears of each scalar that is read, unless a scene fixes it. */
  onRead: ((reading: Reading) => void) | undefined;
  private readonly entries: Entry[] = [];
  private readonly given: number;
  private readonly scalars = new Map<string, Entry>();
  private readonly givenForOne = new Set<string>();
  /** For each buffer, the entry that each byte belongs to. */
  private readonly bufferAt = memoized<string, ByteMap<Entry>>(() => new ByteMap());
  /** A module's own values for its specialization constants. Another module does not inherit them. */
  private readonly defaults = new Map<string, Entry>();

  constructor(readonly input: Input) {
    this.seed = input.seed ?? DEFAULT_SEED;
    this.style = styleOf(this.seed);
    for (const given of input.resources?.fixed ?? []) this.give(given, true);
    for (const given of input.values ?? []) this.give(given, false);
    this.given = this.entries.length;
  }

  /** How many values it holds beyond those that were given. */
  get size(): number {
    return this.entries.length - this.given;
  }

  /** A value outside any buffer. `invocation` is undefined where all see the same. */
  scalar(at: string, type: ScalarType, name: Name, invocation?: number, generate: Generate = anyValue): bigint {
    const key = describePlace({ at, invocation });
    let entry = this.scalars.get(key) ?? this.scalars.get(at);
    if (!entry) {
      const bits = generate(new Dice(hashText(this.seed, key)), type, this.style);
      this.add((entry = { at, invocation, type, bits, isRead: false }));
    }
    this.read(entry);
    entry.name ??= name;
    return type === 'bool' ? BigInt(entry.bits !== 0n) : BigInt.asUintN(widthOf(type), entry.bits);
  }

  /** Whether the input has a value for this one invocation. */
  isGivenFor(at: string, invocation: number): boolean {
    return this.givenForOne.size > 0 && this.givenForOne.has(describePlace({ at, invocation }));
  }

  /** The value that the input gives a specialization constant, or else the module's. */
  specialization(at: string, type: ScalarType, name: string, byDefault: bigint): bigint {
    if (this.scalars.has(at)) return this.scalar(at, type, name);
    this.defaults.set(at, { at, name, type, bits: byDefault, isRead: true });
    return byDefault;
  }

  /** The file that a scene binds to a buffer. */
  fileAt(at: string): Uint8Array | undefined {
    return this.input.resources?.buffers.get(at);
  }

  /** A value in a buffer. */
  bytes(at: string, offset: number, type: ScalarType, name: () => string, generate: Generate = anyValue): bigint {
    const [buffer, size] = [this.bufferAt(at), bytesOf(type)];
    const first = buffer.at(offset);
    if (first?.offset === offset && bytesOf(first.type) === size) {
      first.name ??= name;
      return this.read(first);
    }
    const file = this.fileAt(at);
    const fresh = file ? bitsIn(file, offset, size) : this.generatedBytes(at, offset, type, generate);
    if (buffer.isAll(offset, size, undefined)) {
      const entry = { at, offset, name, type, bits: fresh, isRead: true };
      this.add(entry);
      return this.read(entry);
    }
    const owners = Array.from({ length: size }, (_, i) => buffer.at(offset + i));
    return owners.reduceRight((bits, owner, i) => {
      if (!owner) this.add((owner = { at, offset: offset + i, type: 'u8', bits: byteOf(fresh, i), isRead: true }));
      return (bits << 8n) | byteOf(this.read(owner), offset + i - owner.offset!);
    }, 0n);
  }

  /** Whether no value has been given or read for any of some bytes of a buffer. */
  isBlank(at: string, offset: number, size: number): boolean {
    const buffer = this.bufferAt(at);
    return buffer.isEmpty || buffer.isAll(offset, size, undefined);
  }

  /** What the seed makes of blank bytes. It is not kept. */
  generatedBytes(at: string, offset: number, type: ScalarType, generate: Generate = anyValue): bigint {
    return generate(new Dice(mixHash(hashText(this.seed, at), offset)), type, this.style);
  }

  /** Whether a scene decides a scalar, or a part of it, so that no search may vary it. */
  fixes({ at, offset, type }: Omit<Reading, 'bits'>): boolean {
    if (!this.input.resources?.fixed) return false;
    if (offset === undefined) return this.scalars.get(at)?.isFixed === true;
    return Array.from({ length: bytesOf(type) }, (_, i) => offset + i).some((byte) => this.fixesBytes(at, byte, 1));
  }

  /** Whether it decides all of these bytes. */
  fixesBytes(at: string, offset: number, size: number): boolean {
    const file = this.input.resources?.fixed && this.fileAt(at);
    if (file) return offset + size <= file.length;
    return Array.from({ length: size }, (_, i) => this.bufferAt(at).at(offset + i)).every((entry) => entry?.isFixed);
  }

  /** What all invocations have at a place outside any buffer, if it has a value yet. */
  find(at: string): Reading | undefined {
    return this.scalars.get(at) ?? this.defaults.get(at);
  }

  /** What has been read so far, buffers in the order of their bytes. */
  valuesRead({ withDefaults }: { withDefaults: boolean }): InputValue[] {
    const read = [...(withDefaults ? this.defaults.values() : []), ...this.entries.filter(({ isRead }) => isRead)];
    const ranks = new Map<string, number>();
    for (const { at } of read) if (!ranks.has(at)) ranks.set(at, ranks.size);
    return read
      .sort((a, b) => ranks.get(a.at)! - ranks.get(b.at)! || (a.offset ?? 0) - (b.offset ?? 0))
      .map(({ at, offset, invocation, name, type, bits }) => ({
        at,
        ...(offset !== undefined && { offset }),
        ...(invocation !== undefined && { invocation }),
        ...(name && name !== at && { name: typeof name === 'string' ? name : name() }),
        type,
        value: toLiteral(bits, type),
      }));
  }

  /** The places that the input gives values for, none of which were read. */
  unreadPlaces(): string[] {
    const read = new Set(this.entries.filter(({ isRead }) => isRead).map(({ at }) => at));
    return [...new Set(this.entries.map(({ at }) => at))].filter((at) => !read.has(at));
  }

  private read(entry: Entry): bigint {
    entry.isRead = true;
    if (this.onRead && !this.fixes(entry)) this.onRead(entry);
    return entry.bits;
  }

  private give({ value, ...place }: InputValue, isFixed: boolean): void {
    const { offset, type } = place;
    if (place.invocation !== undefined) this.givenForOne.add(describePlace(place));
    const refuse = (why: string): InputError => new InputError(`the input for ${describePlace(place)} ${why}`);
    if (!SCALAR_TYPES.includes(type)) throw refuse(`has the unknown type ${type}`);
    if (typeof value === 'object' && offset === undefined) throw refuse('is a list, which needs an offset in a buffer');
    (typeof value === 'object' ? value : [value]).forEach((literal, i) => {
      const bits = fromLiteral(literal, type);
      if (bits === undefined) throw refuse(`is ${JSON.stringify(literal)}, which is no ${type}`);
      const start = offset === undefined ? undefined : offset + i * bytesOf(type);
      const entry = { ...place, offset: start, bits, isRead: false, isFixed };
      if (!isFixed && this.fixes(entry)) return;
      if (!this.add(entry)) throw refuse('is given twice');
    });
  }

  /** False if its place is taken. */
  private add(entry: Entry): boolean {
    this.entries.push(entry);
    const { at, offset, type } = entry;
    if (offset === undefined) {
      const key = describePlace(entry);
      return this.scalars.size < this.scalars.set(key, entry).size;
    }
    const buffer = this.bufferAt(at);
    const isFree = buffer.isAll(offset, bytesOf(type), undefined);
    buffer.set(offset, bytesOf(type), entry);
    return isFree;
  }
}

/** Little-endian, with zeros past the end. */
export function bitsIn(file: Uint8Array, offset: number, size: number): bigint {
  let bits = 0n;
  for (let at = offset + size - 1; at >= offset; at--) bits = (bits << 8n) | BigInt(file.at(at) ?? 0);
  return bits;
}

export function byteOf(bits: bigint, index: number): bigint {
  return (bits >> BigInt(8 * index)) & 0xffn;
}
