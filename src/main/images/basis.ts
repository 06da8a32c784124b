import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Shape } from './texels/shape';

interface BasisFile {
  isValid(): boolean;
  startTranscoding(): number;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  transcodeImage(
    into: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    ...options: number[]
  ): number;
}

interface Basis {
  initializeBasis(): void;
  KTX2File: new (file: Uint8Array) => BasisFile;
}

/** The transcoder's numbers for what it writes. */
const RGBA_BYTES = 13;
const RGBA_HALVES = 25;

/** Binomial's transcoder, as three.js ships it: a CommonJS script in a package of ES modules, which `require` refuses. */
async function loadBasis(): Promise<Basis> {
  const load = createRequire(import.meta.url);
  const filename = load.resolve('three/examples/jsm/libs/basis/basis_transcoder.js');
  const source = `${await readFile(filename, 'utf8')}\nreturn BASIS();`;
  const start = compileFunction(source, ['require', '__dirname'], { filename }) as (
    ...args: unknown[]
  ) => Promise<Basis>;
  const basis = await start(load, dirname(filename));
  basis.initializeBasis();
  return basis;
}

/** Each level as RGBA, in halves if the shape holds floats. A fresh transcoder gives its memory back afterwards. */
export async function transcodeBasis(file: Uint8Array, shape: Shape): Promise<Uint8Array[]> {
  const images = new (await loadBasis()).KTX2File(file);
  if (!images.isValid() || !images.startTranscoding()) throw new Error('the Basis transcoder refuses it');
  const format = shape.encoding === 'float' ? RGBA_HALVES : RGBA_BYTES;
  const faces = shape.dimension === 'cube' ? 6 : 1;
  return Array.from({ length: shape.levelCount || 1 }, (_, level) => {
    const size = images.getImageTranscodedSizeInBytes(level, 0, 0, format);
    const bytes = new Uint8Array(size * shape.layers);
    for (let layer = 0; layer < shape.layers; layer++) {
      const into = bytes.subarray(layer * size, (layer + 1) * size);
      if (!images.transcodeImage(into, level, Math.floor(layer / faces), layer % faces, format, 0, -1, -1)) {
        throw new Error(`the Basis transcoder refuses level ${level}`);
      }
    }
    return bytes;
  });
}
