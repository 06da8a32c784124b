import { expect, test } from 'vitest';
import { blankTile, comparePictures, Coverage } from '../../../../src/core/tools/picture';

/** Dark on the left and light on the right, but for the pixels given. */
function picture(...changes: [x: number, y: number, red: number, coverage?: Coverage][]) {
  const tile = blankTile({ x: 0, y: 0, width: 8, height: 8 });
  tile.coverage.fill(Coverage.Shaded).forEach((_, at) => (tile.pixels[at * 4] = at % 8 < 4 ? 0.25 : 100));
  for (const [x, y, red, coverage = Coverage.Shaded] of changes) {
    tile.pixels[(y * 8 + x) * 4] = red;
    tile.coverage[y * 8 + x] = coverage;
  }
  return tile;
}

test.each([
  ['same', 'nothing', picture()],
  ['rounding', 'a small error, and a small share of a large value', picture([0, 0, 0.252], [7, 7, 100.3])],
  ['rounding', 'one pixel of an edge', picture([3, 2, 100])],
  ['changed', 'a whole edge', picture([3, 2, 100], [3, 3, 100])],
  ['changed', 'one pixel away from the edge', picture([1, 1, 0.27])],
  ['changed', 'a NaN on the edge', picture([3, 2, NaN])],
  ['changed', 'a discard', picture([1, 1, 0.25, Coverage.Discarded])],
  ['changed', 'a failure', picture([3, 2, 0.25, Coverage.Failed])],
])('%s: %s', (verdict, _, other) => {
  expect(comparePictures(picture(), other).verdict).toBe(verdict);
  expect(comparePictures(other, picture()).verdict).toBe(verdict);
});

test('counts, and names the pixel that no edge explains', () => {
  const odd: Parameters<typeof picture> = [
    [6, 0, NaN],
    [6, 6, -Infinity],
  ];
  expect(comparePictures(picture(...odd), picture(...odd, [3, 2, 100], [1, 5, 0.5], [0, 0, 0.2501]))).toMatchObject({
    differing: 3,
    changed: 2,
    largest: { x: 1, y: 5, distance: 0.25 },
    after: { nan: 1, infinite: 1, shaded: 64 },
  });
});
