import { zoomIdentity } from 'd3';
import { describe, expect, it } from 'vitest';
import type { DominatorNode, Side, ValueNode } from '../../src/core/session/models';
import { layoutValues } from '../../src/renderer/features/def-use/value-layout';
import { ancestorsOf, layoutTree } from '../../src/renderer/features/dominators/tree-layout';
import { anchored, fitted, opening, revealing, viewportOf } from '../../src/renderer/widgets/graph/camera';
import {
  boundsOf,
  overlaps,
  polylinePath,
  type Point,
  type SceneNode,
} from '../../src/renderer/widgets/graph/geometry';

const SIZE = { width: 800, height: 600 };
const node = (uid: number, x: number, y: number) => ({ uid, x, y, width: 100, height: 50 });
const sceneOf = (...nodes: SceneNode[]) => ({ subject: '', nodes, bounds: boundsOf(nodes) });

describe('the camera', () => {
  const old = sceneOf(node(1, 0, 0), node(2, 350, 280), node(3, 0, 5000));
  const next = sceneOf(node(1, 10, 20), node(2, 450, 980), node(3, 0, 9000));

  it('holds the preferred node still if it is in sight, and otherwise the middle one', () => {
    expect(anchored(old, next, [1], zoomIdentity, SIZE)).toMatchObject({ x: -10, y: -20, k: 1 });
    expect(anchored(old, next, [3], zoomIdentity, SIZE)).toMatchObject({ x: -100, y: -700, k: 1 });
  });

  it('goes to what is left when all that was in sight is gone', () => {
    const [x, y] = anchored(old, sceneOf(node(3, 0, 40)), [], zoomIdentity, SIZE)!.apply([50, 65]);
    expect([x, y]).toEqual([50, 300]);
    expect(anchored(old, sceneOf(node(4, 0, 0)), [], zoomIdentity, SIZE)).toBeUndefined();
  });

  it('does not move for a node that is in sight, and moves little for one that is near', () => {
    expect(revealing(node(1, 300, 300), zoomIdentity, SIZE)).toMatchObject({ x: 0, y: 0 });
    expect(revealing(node(1, 300, 600), zoomIdentity, SIZE)).toMatchObject({ x: 0, y: -74 });
  });

  it('fits a tall graph when asked, but opens it at its top, where it can be read', () => {
    expect(fitted(old.bounds, SIZE).apply([0, 5050])[1]).toBeCloseTo(576);
    const first = opening(old, undefined, SIZE);
    expect(first.k).toBeGreaterThanOrEqual(0.7);
    expect(first.y).toBeCloseTo(24);
  });

  it('draws all that is on the screen, at any zoom', () => {
    for (let k = 0.0003; k < 3; k *= 1.07) {
      const transform = zoomIdentity.translate(-1234.5 / k, 77).scale(k);
      const { region } = viewportOf(transform, SIZE);
      const [[left, top], [right, bottom]] = [transform.invert([0, 0]), transform.invert([SIZE.width, SIZE.height])];
      expect(
        Math.min(left - region.x, top - region.y, region.x + region.width - right, region.y + region.height - bottom),
      ).toBeGreaterThanOrEqual(0);
    }
  });
});

it('cuts a long edge to the region', () => {
  expect(
    polylinePath(
      [
        [5, -1e6],
        [5, 1e6],
      ],
      { x: 0, y: 0, width: 10, height: 10 },
      0,
    ),
  ).toBe('M5 0L5 10');
});

it('leaves out the part of an edge that passes outside the region', () => {
  const detour: Point[] = [
    [5, 2],
    [50, 2],
    [50, 8],
    [5, 8],
  ];
  expect(polylinePath(detour, { x: 0, y: 0, width: 10, height: 10 }, 0)).toBe('M5 2L10 2M10 8L5 8');
});

describe('a dominator tree', () => {
  const DEPTH = 12_000;
  const chain = Array.from({ length: DEPTH }, (_, index): DominatorNode => ({
    uid: index + 1,
    parent: index - 1,
    name: '',
    roles: [],
    change: 'same',
    instructionCount: 1,
  }));

  it('can be deeper than the call stack', () => {
    const boxes = layoutTree(chain, new Set());
    expect(new Set(boxes.map(({ y }) => y)).size).toBe(DEPTH);
    expect(ancestorsOf(chain, DEPTH).size).toBe(DEPTH - 1);
  });

  it('counts what a collapsed node hides', () => {
    expect(layoutTree(chain, new Set([2]))).toMatchObject([
      { uid: 1 },
      { uid: 2, isCollapsed: true, descendantCount: DEPTH - 2 },
    ]);
  });
});

it('puts operands to the left and users to the right, without overlap where a branch turns back', () => {
  const value = (uid: number, via?: [number, Side], users = { total: 0, shown: 0 }): ValueNode => ({
    line: { uid, number: uid, change: 'same', tokens: [] },
    type: '',
    via: via && { uid: via[0], side: via[1] },
    operands: { total: 0, shown: 0, isComplete: true },
    users: { ...users, isComplete: users.shown === users.total },
  });
  const { values, more } = layoutValues([
    value(1, undefined, { total: 9, shown: 1 }),
    value(2, [1, 'operands']),
    value(3, [1, 'users']),
    value(4, [2, 'users']),
    value(5, [3, 'operands']),
  ]);
  expect(Object.fromEntries(values.map(({ uid, x }) => [uid, Math.sign(x)]))).toEqual({
    1: 0,
    2: -1,
    3: 1,
    4: 0,
    5: 0,
  });
  expect(more).toMatchObject([{ owner: { uid: 1 }, side: 'users' }]);
  const boxes = [...values, ...more];
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
});
