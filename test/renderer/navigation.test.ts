import { zoomIdentity } from 'd3';
import { describe, expect, it } from 'vitest';
import { detour } from '../../src/renderer/features/def-use/links';
import { layoutTree } from '../../src/renderer/features/dominators/tree-layout';
import { toDot } from '../../src/renderer/widgets/export/dot';
import { plainLine, type Drawing } from '../../src/renderer/widgets/export/drawing';
import { rasterOf } from '../../src/renderer/widgets/export/png';
import { toSvg } from '../../src/renderer/widgets/export/svg';
import { anchored } from '../../src/renderer/widgets/graph/camera';
import { boundsOf, boundsOfPoints, overlaps, type SceneNode } from '../../src/renderer/widgets/graph/geometry';
import { motionBetween } from '../../src/renderer/widgets/graph/motion';
import { chordOf } from '../../src/renderer/ui/keys';
import { visiting, type Trail } from '../../src/renderer/features/search/trail';

describe('an export', () => {
  const name = '</text><script>&amp;"];\\N\n\0\ud800';
  const box = { x: 0, y: 0, width: 900, height: 60 };
  const drawing: Drawing = {
    title: name,
    bounds: box,
    flow: 'down',
    frames: [],
    nodes: [{ ...box, title: name, note: name, change: 'same', lines: [plainLine(name)] }],
    edges: [{ from: 0, to: 0, kind: 'branch', line: 'M0 0', label: { text: name, x: 0, y: 0 } }],
    spacing: { title: 10, firstLine: 30, line: 15 },
  };

  it('keeps names as text in SVG', () => {
    expect(toSvg(drawing).split('&#60;/text&#62;&#60;script&#62;&#38;amp;"];\\N\ufffd\ufffd\ufffd')).toHaveLength(6);
    expect(toSvg(drawing)).not.toContain('<script');
  });

  it('keeps names as text in DOT', () => {
    expect(toDot(drawing).split('</text><script>&amp;amp;\\"];\\\\N\ufffd\ufffd\ufffd')).toHaveLength(6);
  });

  it('fits any graph into a canvas', () => {
    expect(rasterOf({ width: 300, height: 200 })).toEqual({ width: 600, height: 400, scale: 2 });
    expect(rasterOf({ width: 100, height: 2 ** 23 })).toMatchObject({ width: 1, height: 32_767 });
    expect(rasterOf({ width: 2 ** 15, height: 2 ** 15 })).toMatchObject({ width: 8192, height: 8192 });
  });
});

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

it.each([
  [{ key: 'k', metaKey: true }, 'Mod+K'],
  [{ key: '?', shiftKey: true }, '?'],
  [{ key: 'L', shiftKey: true }, 'Shift+L'],
  [{ key: '<', ctrlKey: true, altKey: true, getModifierState: () => true }, '<'],
])('spells %o as %s', (press, chord) => {
  const plain = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false, getModifierState: () => false };
  expect(chordOf({ ...plain, ...press })).toBe(chord);
});
