// Most samples are linear ones of a 2D texture without a border. This gives them what a footprint would, without its lists.
import { tamed, wrap } from './addressing';
import { SHIFT } from './footprint';
import { TEXEL, UNORM, type Level } from './image-view';
import { COMPONENTS } from './texture';

/** Adds a level's share, which is `given[shareIndex]`, to TEXEL. `colours` is the table of an 8-bit texture. */
export function addBilinear(
  { width, height, texels }: Level,
  modes: Int32Array,
  colours: Float32Array | undefined,
  given: Float64Array,
  shareIndex: number,
): void {
  const u = tamed(given[0]) * width - 0.5;
  const v = tamed(given[1]) * height - 0.5;
  const column = Math.floor(u);
  const row = Math.floor(v);
  const i = ((column | 0) + SHIFT[0]) | 0;
  const j = ((row | 0) + SHIFT[1]) | 0;
  const left = wrap(i, width, modes[0]) * COMPONENTS;
  const right = wrap((i + 1) | 0, width, modes[0]) * COMPONENTS;
  const top = wrap(j, height, modes[1]) * width * COMPONENTS;
  const bottom = wrap((j + 1) | 0, height, modes[1]) * width * COMPONENTS;
  const across = u - column;
  const down = v - row;
  const share = given[shareIndex];
  const topLeft = (1 - across) * (1 - down) * share;
  const topRight = across * (1 - down) * share;
  const bottomLeft = (1 - across) * down * share;
  const bottomRight = across * down * share;
  if (colours !== undefined) {
    for (let c = 0; c < COMPONENTS; c++) {
      const table = c === 3 ? UNORM : colours;
      TEXEL[c] +=
        topLeft * table[texels[top + left + c]] +
        topRight * table[texels[top + right + c]] +
        bottomLeft * table[texels[bottom + left + c]] +
        bottomRight * table[texels[bottom + right + c]];
    }
    return;
  }
  for (let c = 0; c < COMPONENTS; c++) {
    let sum = TEXEL[c] + topLeft * texels[top + left + c];
    if (topRight > 0) sum += topRight * texels[top + right + c];
    if (bottomLeft > 0) sum += bottomLeft * texels[bottom + left + c];
    if (bottomRight > 0) sum += bottomRight * texels[bottom + right + c];
    TEXEL[c] = sum;
  }
}
