import type { Rectangle, Tile } from './picture';

export function blankTile({ x, y, width, height }: Rectangle): Tile {
  const [pixels, coverage] = [new Float32Array(width * height * 4), new Uint8Array(width * height)];
  return { x, y, width, height, pixels, coverage, notes: [] };
}

/** Its width or height is 0 if they do not meet. */
export function overlapOf(a: Rectangle, b: Rectangle): Rectangle {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  return { x, y, width: Math.max(right - x, 0), height: Math.max(bottom - y, 0) };
}

/** Copies the pixels that both have, and gives `onto` with the notes of both. */
export function pasted(onto: Tile, tile: Tile): Tile {
  const { x, y, width, height } = overlapOf(onto, tile);
  for (let row = y; row < y + height && width > 0; row++) {
    const [from, to] = [tile, onto].map((side) => (row - side.y) * side.width + x - side.x);
    onto.pixels.set(tile.pixels.subarray(from * 4, (from + width) * 4), to * 4);
    onto.coverage.set(tile.coverage.subarray(from, from + width), to);
  }
  return { ...onto, notes: [...new Set([...onto.notes, ...tile.notes])], fault: onto.fault ?? tile.fault };
}

/** Gives each square the colour of its top left pixel. */
export function spread({ width, height, pixels, coverage }: Tile, step: number): void {
  for (let y = 0; y < height; y++) {
    const row = y * width;
    if (y % step > 0) {
      pixels.copyWithin(row * 4, (row - width) * 4, row * 4);
      coverage.copyWithin(row, row - width, row);
      continue;
    }
    for (let x = 0; x < width; x++) {
      const from = row + x - (x % step);
      coverage[row + x] = coverage[from];
      for (let channel = 0; channel < 4; channel++) pixels[(row + x) * 4 + channel] = pixels[from * 4 + channel];
    }
  }
}
