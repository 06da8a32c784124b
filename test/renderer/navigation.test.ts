import { zoomIdentity } from 'd3';
import { expect, it } from 'vitest';
import { detour } from '../../src/renderer/features/def-use/links';
import { layoutTree } from '../../src/renderer/features/dominators/tree-layout';
import { anchored, partToShow } from '../../src/renderer/widgets/graph/camera';
import { boundsOf, boundsOfPoints, overlaps, type SceneNode } from '../../src/renderer/widgets/graph/geometry';
import { motionBetween } from '../../src/renderer/widgets/graph/motion';
import { chordOf } from '../../src/renderer/ui/keys';
import { fittingTabs } from '../../src/renderer/ui/tab-fitting';
import { visiting, type Trail } from '../../src/renderer/features/search/trail';

it('holds most nodes still, and animates only the others', () => {
  const size = { width: 800, height: 600 };
  const node = (uid: number, y: number) => ({ uid, x: 350, y, width: 100, height: 50 });
  const sceneOf = (...nodes: SceneNode[]) => ({ subject: '', nodes, bounds: boundsOf(nodes) });
  const old = sceneOf(node(1, 0), node(2, 100), node(3, 200), node(4, 280));
  const next = sceneOf(node(1, 1000), node(2, 1100), node(4, 1200), node(5, 1300));
  const kept = anchored(old, next, [], zoomIdentity, size)!;
  expect(motionBetween(old, zoomIdentity, next, kept, size)).toEqual({
    moved: new Map([[4, [0, 80]]]),
    entered: new Set([5]),
    left: [node(3, 1200)],
  });
});

it('goes to the selected line of a block only if the screen cannot hold the block', () => {
  const block = { x: 0, y: 0, width: 300, height: 500 };
  const line = { ...block, y: 450, height: 17 };
  expect(partToShow(block, line, zoomIdentity, { width: 600, height: 600 })).toBe(block);
  expect(partToShow(block, line, zoomIdentity, { width: 600, height: 150 })).toBe(line);
});

it('draws thousands of chained diamonds in three columns, and any tree without overlap', () => {
  const diamonds = Array.from({ length: 9001 }, (_, i) => ({
    uid: i + 1,
    parent: i ? 3 * Math.floor((i - 1) / 3) : -1,
  }));
  expect(new Set(layoutTree(diamonds, new Set()).map(({ x }) => x)).size).toBe(3);
  const bushy = Array.from({ length: 300 }, (_, i) => ({ uid: i + 1, parent: i ? ((i * i * 7919) % 1009) % i : -1 }));
  const places = layoutTree(bushy, new Set());
  expect(new Set(places.map(({ x, y }) => `${x} ${y}`)).size).toBe(300);
});

it('leads a long def-use edge between the values', () => {
  const at = (column: number, row: number) => ({ x: column * 202, y: row * 68, width: 158, height: 58 });
  const boxes = [at(0, 0), at(1, 0), at(1, 1), at(2, -0.5), at(2, 0.5), at(3, 0)];
  for (const from of boxes) {
    for (const to of boxes) {
      const points = detour(from, to, boxes).slice(1);
      const segments = points.slice(1).map((point, i) => boundsOfPoints([points[i], point]));
      expect(segments.filter((segment) => boxes.some((box) => overlaps(box, segment)))).toEqual([]);
    }
  }
});

it('keeps only the end of a run of steps on the trail, and drops what was ahead', () => {
  const place = (pass: number, step?: number) => ({ pass, step, uid: 0, row: undefined });
  const start: Trail = { places: [place(0)], at: 0, isWalking: false };
  const trail = [place(1), place(1), place(1, 1), place(1, 2), place(2)].reduce(visiting, start);
  expect(trail.places).toEqual([place(0), place(1), place(1, 2), place(2)]);
  expect(visiting({ ...trail, at: 0 }, place(5)).places).toEqual([place(0), place(5)]);
});

it('shows the current one of ten tabs in any room, and no more than fit beside the menu', () => {
  const tabs = [46, 40, 84, 64, 58, 74, 64, 42, 86, 58];
  for (const room of [190, 320, 480, 615]) {
    for (const current of tabs.keys()) {
      const fits = fittingTabs({ room, menu: 60, tabs }, current);
      const used = tabs.reduce((sum, width, index) => sum + (fits[index] ? width : 0), 60);
      expect(fits[current]).toBe(true);
      expect(used).toBeLessThanOrEqual(room);
      expect(used + tabs[fits.indexOf(false)]).toBeGreaterThan(room);
    }
  }
  expect(fittingTabs({ room: 616, menu: 60, tabs }, 0)).not.toContain(false);
});

it.each([
  [{ key: 'k', metaKey: true }, 'Mod+K'],
  [{ key: '?', shiftKey: true }, '?'],
  [{ key: 'L', shiftKey: true }, 'Shift+L'],
  [{ key: '<', ctrlKey: true, altKey: true, getModifierState: () => true }, '<'],
])('spells %o as %s', (press, chord) => {
  const plain = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false, getModifierState: () => false };
  expect(chordOf({ ...plain, ...press })).toBe(chord);
});
