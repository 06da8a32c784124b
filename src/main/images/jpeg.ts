import jpeg from 'jpeg-js';
import { InputError } from '../../core/base/errors';
import { need } from './bytes';
import { allocateLevel, checkShape, flatShape, type Shape, type Decoded } from './texels/shape';

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = Buffer.from([0xff, 0xd9]);
const PROGRESSIVE_FRAME = 0xc2;
/** The markers from 0xc0 to 0xcf start a frame, but for these. */
const TABLES = [0xc4, 0xc8, 0xcc];

function readHeader(file: Buffer): Shape {
  let shape: Shape | undefined;
  for (let at = 2; ;) {
    need(file, at + 10);
    const marker = file[at + 1];
    if (file[at] !== 0xff || marker === 0xff) {
      at++;
      continue;
    }
    if (marker === START_OF_SCAN) {
      if (!shape) throw new Error('it has no frame header');
      if (!file.includes(END_OF_IMAGE, at)) throw new Error('it is cut short');
      return shape;
    }
    if (marker >> 4 === 0xc && !TABLES.includes(marker)) {
      if (marker > PROGRESSIVE_FRAME || file[at + 4] !== 8) {
        throw new InputError('a lossless, arithmetic or 12-bit JPEG cannot be read; save it as a PNG or a plain JPEG');
      }
      shape = checkShape(flatShape(file.readUInt16BE(at + 7), file.readUInt16BE(at + 5), 'unorm8'));
    }
    at += 2 + file.readUInt16BE(at + 2);
  }
}

export function decodeJpeg(file: Buffer): Decoded {
  const shape = readHeader(file);
  const { data } = jpeg.decode(file, {
    useTArray: true,
    tolerantDecoding: false,
    // No later frame header may be larger than the one that was checked.
    maxResolutionInMP: (shape.width * shape.height + 1) / 1e6,
    maxMemoryUsageInMB: Infinity,
  });
  const texels = allocateLevel(shape, 0);
  texels.set(data);
  return { shape, levels: [texels] };
}
