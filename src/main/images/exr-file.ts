// The framing of an OpenEXR file. three.js decodes its chunks, but checks no size and knows few names of channels.
import { InputError } from '../../core/base/errors';
import { inflateAtMost, need } from './bytes';
import { checkShape, flatShape, MAX_IMAGE_BYTES, type Shape } from './texels/shape';

const enum Flag {
  Tiled = 0x2,
  Deep = 0x8,
  MultiPart = 0x10,
}

/** By compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
const LINES_IN_CHUNK = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
const DEFLATED = [2, 3, 5];
const PIZ = 4;
const FIRST_DWA = 8;

/** A channel's type is one of these, or 2 for a float. */
export const UINT = 0;
const HALF = 1;

export interface ExrChannel {
  readonly name: string;
  readonly type: number;
  /** All that follows the name. */
  readonly fields: Buffer;
}

type Attributes = Map<string, Buffer>;

/** The largest level of a file's first part. */
export interface ExrImage {
  readonly shape: Shape;
  readonly channels: readonly ExrChannel[];
  /** A file of this image alone, whose channels have these names. */
  fileWith(names: readonly string[]): ArrayBuffer;
}

class Reader {
  constructor(
    private readonly bytes: Buffer,
    public at: number,
  ) {}

  take(length: number): Buffer {
    need(this.bytes, (this.at += length));
    return this.bytes.subarray(this.at - length, this.at);
  }

  text(): string {
    const end = this.bytes.indexOf(0, this.at);
    const length = (end < 0 ? this.bytes.length : end) - this.at;
    return this.take(length + 1).toString('utf8', 0, length);
  }

  attributes(): Attributes {
    const attributes: Attributes = new Map();
    for (let name; (name = this.text());) {
      // Its type follows from its name.
      this.text();
      attributes.set(name, this.take(this.take(4).readUInt32LE()));
    }
    return attributes;
  }
}

function channelsOf(list: Buffer): ExrChannel[] {
  const reader = new Reader(list, 0);
  const channels = [];
  for (let name; (name = reader.text());) {
    const fields = reader.take(16);
    if (fields.readInt32LE(8) !== 1 || fields.readInt32LE(12) !== 1) {
      throw new InputError('an EXR file with subsampled channels cannot be read; save it as RGB');
    }
    channels.push({ name, type: fields.readInt32LE(), fields });
  }
  return channels;
}

/** Refuses what three.js would decode wrongly. */
function checkCodec(compression: number, channels: readonly ExrChannel[], isTiled: boolean): void {
  const isDwa = compression >= FIRST_DWA;
  if ((isDwa || compression === PIZ) && channels.some(({ type }) => type !== channels[0].type)) {
    throw new InputError('an EXR file with both halves and floats cannot be read with PIZ or DWA; save it with ZIP');
  }
  if (isDwa && (isTiled || !/^(A,)?B,G,R$/.test(channels.map(({ name }) => name).join()))) {
    throw new InputError('an EXR file with DWA is read only as lines of RGB or RGBA; save it with ZIP');
  }
}

function attributeBytes(name: string, type: string, value: Buffer): Buffer {
  const head = Buffer.from(`${name}\0${type}\0\0\0\0\0`);
  head.writeUInt32LE(value.length, head.length - 4);
  return Buffer.concat([head, value]);
}

export function readExrImage(file: Buffer): ExrImage {
  const reader = new Reader(file, 0);
  const flags = reader.take(8)[5];
  const attributes = reader.attributes();
  if (flags & Flag.MultiPart) while (reader.attributes().size > 0);
  if (flags & Flag.Deep) throw new InputError('a deep EXR file cannot be read');
  const valueOf = (name: string): Buffer => {
    if (!attributes.has(name)) throw new Error(`its header lacks ${name}`);
    return attributes.get(name)!;
  };

  const [left, top, right, bottom] = [0, 4, 8, 12].map((at) => valueOf('dataWindow').readInt32LE(at));
  const shape = checkShape(flatShape(right - left + 1, bottom - top + 1, 'float'));
  const { width, height } = shape;
  const channels = channelsOf(valueOf('channels'));
  const texelBytes = channels.reduce((sum, { type }) => sum + (type === HALF ? 2 : 4), 0);
  if (width * height * texelBytes > MAX_IMAGE_BYTES) {
    throw new InputError(`the image's ${channels.length} channels take more than ${MAX_IMAGE_BYTES / 2 ** 20} MB`);
  }
  const [compression] = valueOf('compression');
  if (!LINES_IN_CHUNK[compression]) {
    throw new InputError(`an EXR file with compression ${compression} cannot be read; save it with ZIP or PIZ`);
  }
  const isTiled = flags & Flag.MultiPart ? valueOf('type').toString() === 'tiledimage' : Boolean(flags & Flag.Tiled);
  checkCodec(compression, channels, isTiled);
  const [columns, rows] = isTiled
    ? [0, 4].map((at) => valueOf('tiles').readUInt32LE(at))
    : [width, LINES_IN_CHUNK[compression]];
  const across = Math.ceil(width / columns);
  const offsets = reader.take(across * Math.ceil(height / rows) * 8);
  const chunks = Array.from({ length: offsets.length / 8 }, (_, index) => {
    const [x, y] = [index % across, Math.floor(index / across)];
    const start = Number(offsets.readBigUInt64LE(index * 8)) + (flags & Flag.MultiPart ? 4 : 0);
    const chunk = new Reader(file, start);
    if ((isTiled ? [x, y, 0, 0] : [top + y * rows]).some((place) => chunk.take(4).readInt32LE() !== place)) {
      throw new Error(`chunk ${index} is not where its table says`);
    }
    const data = chunk.take(chunk.take(4).readUInt32LE());
    const size = Math.min(columns, width - x * columns) * Math.min(rows, height - y * rows) * texelBytes;
    if (data.length < size && compression === 0) throw new Error(`chunk ${index} is too short`);
    if (data.length < size && DEFLATED.includes(compression)) inflateAtMost(data, size);
    return file.subarray(start, chunk.at);
  });

  function fileWith(names: readonly string[]): ArrayBuffer {
    const end = Buffer.alloc(1);
    const list = channels.flatMap(({ fields }, at) => [Buffer.from(`${names[at]}\0`), fields]);
    const { buffer } = new Uint8Array(
      Buffer.concat([
        Buffer.from([...file.subarray(0, 5), isTiled ? Flag.Tiled : 0, 0, 0]),
        attributeBytes('channels', 'chlist', Buffer.concat([...list, end])),
        attributeBytes('compression', 'compression', valueOf('compression')),
        attributeBytes('dataWindow', 'box2i', valueOf('dataWindow')),
        ...(isTiled
          ? [attributeBytes('tiles', 'tiledesc', Buffer.concat([valueOf('tiles').subarray(0, 8), end]))]
          : []),
        end,
        // three.js skips the table, and takes the chunks in turn.
        offsets,
        ...chunks,
      ]),
    );
    return buffer;
  }
  return { shape, channels, fileWith };
}
