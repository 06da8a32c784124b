import { getOrAdd } from '../../../../base/maps';
import { addressOf, BufferRegion } from '../../../interpreter/state/buffers';
import type { Region } from '../../../interpreter/state/regions';
import { Halt } from '../../../interpreter/state/results';
import { Pointer } from '../../../interpreter/state/values';
import { byteOf } from '../../../resources/source';
import { elementsIn } from '../../../shader/layout';
import { bytesOf, type ScalarType } from '../../../shader/types';
import { floatOfWord, wordOfFloat } from './float-words';
import type { Host } from './host';
import { fromScalar, toScalar, type Leaf } from './leaves';

const PAGE_BYTES = 4096;
const IN_PAGE = PAGE_BYTES - 1;
const MAX_PAGES = 2 ** 17;

/** A word's marks have a bit for each of its bytes that has a value, and above those one for each that was written. */
const [KNOWN, WRITTEN] = [0x0f, 0xf0];

class Page {
  readonly bytes = new Uint8Array(PAGE_BYTES);
  readonly ints = new Int32Array(this.bytes.buffer);
  readonly marks = new Uint8Array(PAGE_BYTES / 4);
}

/** The bytes of all buffers of an engine. A page is made when it is first touched, and a value when it is first read. */
export class Pages {
  private readonly byPlace = new Map<string, Map<number, Page>>();
  private count = 0;

  constructor(readonly host: Host) {}

  /** By their first byte. */
  of(place: string): Map<number, Page> {
    return getOrAdd(this.byPlace, place, () => new Map<number, Page>());
  }

  add(place: string, start: number): Page {
    if (++this.count > MAX_PAGES)
      throw new Halt('unsupported', `it touches more than ${(MAX_PAGES * PAGE_BYTES) / 2 ** 20} MB of buffers`);
    const { inputs } = this.host;
    const [page, file] = [new Page(), inputs.fileAt(place)];
    if (file && inputs.isBlank(place, start, PAGE_BYTES)) {
      page.bytes.set(file.subarray(start, start + PAGE_BYTES));
      page.marks.fill(KNOWN);
    }
    this.of(place).set(start, page);
    return page;
  }

  *written(): Generator<{ at: string; offset: number; byte: number }> {
    for (const [at, pages] of this.byPlace)
      for (const [start, { bytes, marks }] of pages)
        for (let i = 0; i < PAGE_BYTES; i++)
          if (marks[i >> 2] & WRITTEN & (0x11 << (i & 3))) yield { at, offset: start + i, byte: bytes[i] };
  }
}

const NO_PAGE = new Page();

/** A buffer as one variable shows it. */
export class PagedBuffer {
  /** Of its runtime array. */
  readonly length: number;
  /** Whether no run can change it. */
  readonly isConstant: boolean;
  private readonly place: string;
  private readonly known: ReadonlyMap<number, Page>;
  private start = -1;
  private page = NO_PAGE;

  constructor(
    region: Region,
    private readonly pages: Pages,
  ) {
    if (!(region instanceof BufferRegion)) throw new Halt('unsupported', 'a buffer of this type is not supported');
    this.length = elementsIn(region.view.layout, 0) === Infinity ? 0 : pages.host.memory.lengthOf(region);
    this.isConstant = !region.shared;
    this.place = region.buffer.at;
    this.known = pages.of(this.place);
  }

  getInt(offset: number): number {
    return this.isWordReady(offset) ? this.page.ints[(offset & IN_PAGE) >> 2] : this.readWord(offset, 'u32');
  }

  getFloat(offset: number): number {
    return floatOfWord(
      this.isWordReady(offset) ? this.page.ints[(offset & IN_PAGE) >> 2] : this.readWord(offset, 'f32'),
    );
  }

  getLeaf(offset: number, leaf: Leaf): unknown {
    const { host } = this.pages;
    const { type } = leaf;
    const bits = this.read(offset, type.name!);
    if (type.name === 'address') return host.memory.pointerTo(bits, type, host.invocations[0]);
    return fromScalar(leaf, type.name === 'bool' ? bits !== 0n : bits);
  }

  setInt(offset: number, word: number): void {
    if (offset & 3) return this.write(offset, 'u32', BigInt(word >>> 0));
    const page = this.pageAt(offset);
    page.ints[(offset & IN_PAGE) >> 2] = word;
    page.marks[(offset & IN_PAGE) >> 2] = KNOWN | WRITTEN;
  }

  setFloat(offset: number, value: number): void {
    this.setInt(offset, wordOfFloat(value));
  }

  setLeaf(offset: number, leaf: Leaf, held: unknown): void {
    const scalar = toScalar(leaf, held);
    const bits = scalar instanceof Pointer ? addressOf(scalar, this.pages.host.invocations[0]) : scalar;
    this.write(offset, leaf.type.name!, typeof bits === 'object' ? 0n : BigInt(bits));
  }

  private isWordReady(offset: number): boolean {
    return (this.pageAt(offset).marks[(offset & IN_PAGE) >> 2] & KNOWN) === KNOWN && (offset & 3) === 0;
  }

  private pageAt(offset: number): Page {
    const start = offset - (offset & IN_PAGE);
    if (start !== this.start) this.turnTo(start);
    return this.page;
  }

  private turnTo(start: number): void {
    this.page = this.known.get(start) ?? this.pages.add(this.place, start);
    this.start = start;
  }

  private readWord(offset: number, type: ScalarType): number {
    return Number(this.read(offset, type)) | 0;
  }

  private read(offset: number, type: ScalarType): bigint {
    let [bits, fresh]: [bigint, bigint?] = [0n];
    for (let at = offset + bytesOf(type) - 1; at >= offset; at--) {
      const [{ bytes, marks }, i] = [this.pageAt(at), at & IN_PAGE];
      const mark = 1 << (i & 3);
      if (!(marks[i >> 2] & mark)) bytes[i] = Number(byteOf((fresh ??= this.initial(offset, type)), at - offset));
      marks[i >> 2] |= mark;
      bits = (bits << 8n) | BigInt(bytes[i]);
    }
    return bits;
  }

  private write(offset: number, type: ScalarType, bits: bigint): void {
    for (let at = offset; at < offset + bytesOf(type); at++) {
      const [{ bytes, marks }, i] = [this.pageAt(at), at & IN_PAGE];
      bytes[i] = Number(byteOf(bits, at - offset));
      marks[i >> 2] |= 0x11 << (i & 3);
    }
  }

  private initial(offset: number, type: ScalarType): bigint {
    const { place } = this;
    const { inputs, memory } = this.pages.host;
    const isOfSeed = type !== 'u64' && !inputs.fileAt(place) && inputs.isBlank(place, offset, bytesOf(type));
    return isOfSeed
      ? inputs.generatedBytes(place, offset, type)
      : (memory.bufferValue(place, offset, type, '') as bigint);
  }
}
