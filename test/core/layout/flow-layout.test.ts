import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { layoutFlowGraph, type FlowGraph, type FlowLayout, type Point } from '../../../src/core/layout/flow-layout';
import { GUIDE_GAP, LANE_GAP, LOOP_PADDING } from '../../../src/core/layout/spacing';
import { brokenGraphs, compile, node, structuredPrograms, type Statement } from './graphs';

const RUNS = { seed: 1, numRuns: 400 };

interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

const overlap = (a: Rectangle, b: Rectangle) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const holds = (a: Rectangle, b: Rectangle) =>
  a.x <= b.x && a.y <= b.y && b.x + b.width <= a.x + a.width && b.y + b.height <= a.y + a.height;
const between = ([ax, ay]: Point, [bx, by]: Point): Rectangle => ({
  x: Math.min(ax, bx),
  y: Math.min(ay, by),
  width: Math.abs(ax - bx),
  height: Math.abs(ay - by),
});
const segmentsOf = (points: Point[]) => points.slice(1).map((point, i) => between(points[i], point));
const middle = (box: Rectangle) => box.x + box.width / 2;

function draw(graph: FlowGraph): FlowLayout & { boxes: Rectangle[] } {
  const layout = layoutFlowGraph(graph);
  return { ...layout, boxes: graph.nodes.map(({ width, height }, i) => ({ ...layout.nodes[i], width, height })) };
}

function expectSoundPicture(graph: FlowGraph) {
  const { boxes, edges: branches, guides, loops, width, height } = draw(graph);
  const wanted = graph.nodes.flatMap(({ successors }, from) =>
    successors.map((to, successorIndex) => ({ from, to, successorIndex })).filter(({ to }) => to in graph.nodes),
  );
  expect(branches).toMatchObject(wanted);

  const edges = [...branches, ...guides];
  const segments = edges.flatMap((edge) => segmentsOf(edge.points));
  const page = { x: 0, y: 0, width, height };
  expect([...boxes, ...loops, ...segments].filter((part) => !holds(page, part))).toEqual([]);
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  expect(segments.filter((segment) => (segment.width === 0) === (segment.height === 0))).toEqual([]);
  expect(segments.filter((segment) => boxes.some((box) => overlap(box, segment)))).toEqual([]);
  const touches = (box: number, point: Point) => holds(boxes[box], between(point, point));
  expect(edges.filter(({ from, to, points }) => !touches(from, points[0]) || !touches(to, points.at(-1)!))).toEqual([]);
}

describe('any graph', () => {
  test('structured code gets a picture in which nothing collides', () => {
    fc.assert(fc.property(structuredPrograms, expectSoundPicture), RUNS);
  });

  test('so does a broken graph', () => {
    fc.assert(fc.property(brokenGraphs, expectSoundPicture), { ...RUNS, numRuns: 2000 });
  });

  test('an empty graph gets an empty picture', () => {
    expect(layoutFlowGraph({ nodes: [] })).toEqual({
      width: 0,
      height: 0,
      nodes: [],
      edges: [],
      guides: [],
      loops: [],
    });
  });

  test('a cycle with two entries has one back edge, and the others point down', () => {
    const { edges, boxes } = draw({ nodes: [node([1, 2]), node([2]), node([1, 3]), node()] });
    expect(edges.filter((edge) => edge.isBack)).toHaveLength(1);
    expect(edges.filter(({ isBack, from, to }) => !isBack && boxes[from].y >= boxes[to].y)).toEqual([]);
  });

  test('unreachable code stands aside, just above its target', () => {
    const reachable = [node([1]), node([2]), node([3]), node()];
    const { boxes } = draw({ nodes: [...reachable, node([3])] });
    expect(boxes.slice(0, 4)).toEqual(draw({ nodes: reachable }).boxes);
    expect(boxes[4].y).toBe(boxes[2].y);
  });
});

describe('structured code', () => {
  test('every header has a guide to its merge block, and to its continue target', () => {
    const property = fc.property(structuredPrograms, ({ nodes }) => {
      const wanted = nodes.flatMap(({ merge, continueTarget }, from) => [
        ...(merge < 0 ? [] : [`${from} merge ${merge}`]),
        ...(continueTarget < 0 ? [] : [`${from} continue ${continueTarget}`]),
      ]);
      const { guides } = layoutFlowGraph({ nodes });
      expect(guides.map(({ from, kind, to }) => `${from} ${kind} ${to}`).sort()).toEqual(wanted.sort());
    });
    fc.assert(property, RUNS);
  });

  test('a merge block is on the spine of its header, below the whole construct', () => {
    const property = fc.property(structuredPrograms, (program) => {
      const { boxes } = draw(program);
      for (const { header, merge, members } of program.constructs) {
        expect(middle(boxes[merge])).toBe(middle(boxes[header]));
        expect(members.filter((member) => boxes[member].y + boxes[member].height >= boxes[merge].y)).toEqual([]);
      }
    });
    fc.assert(property, RUNS);
  });

  test('only the edges that return to a loop header point up', () => {
    const property = fc.property(structuredPrograms, (program) => {
      const { boxes, edges } = draw(program);
      const returning = edges.filter(({ from, to }) => program.nodes[to].continueTarget === from);
      expect(edges.filter((edge) => edge.isBack)).toEqual(returning);
      expect(edges.filter(({ from, to }) => boxes[to].y <= boxes[from].y)).toEqual(returning);
    });
    fc.assert(property, RUNS);
  });

  test("a loop's frame holds its blocks and its back edge, and no other block", () => {
    const property = fc.property(structuredPrograms, (program) => {
      const { boxes, edges, loops } = draw(program);
      const declared = program.constructs.filter(({ header }) => program.nodes[header].continueTarget >= 0);
      expect(loops).toHaveLength(declared.length);
      for (const { header, members } of declared) {
        const frame = loops.find((loop) => loop.header === header)!;
        expect([...boxes.keys()].filter((i) => overlap(frame, boxes[i]))).toEqual(members);
        const back = edges.find((edge) => edge.isBack && edge.to === header)!;
        const parts = [...members.map((member) => boxes[member]), ...segmentsOf(back.points)];
        expect(parts.filter((part) => !holds(frame, part))).toEqual([]);
        expect(frame.depth).toBe(declared.filter((outer) => outer.members.includes(header)).length);
      }
    });
    fc.assert(property, RUNS);
  });

  test('the true edge leaves to the left of the false one', () => {
    const property = fc.property(structuredPrograms, (program) => {
      const { edges } = draw(program);
      program.nodes.forEach(({ successors }, from) => {
        if (successors.length !== 2 || successors[0] === successors[1]) return;
        const [whenTrue, whenFalse] = edges.filter((edge) => edge.from === from);
        expect(whenTrue.points[0][0]).toBeLessThan(whenFalse.points[0][0]);
      });
    });
    fc.assert(property, RUNS);
  });

  test('edges run along each other only if they share their source or their target', () => {
    const runAlong = (a: Rectangle, b: Rectangle) =>
      (a.width + b.width === 0 && a.x === b.x && a.y < b.y + b.height && b.y < a.y + a.height) ||
      (a.height + b.height === 0 && a.y === b.y && a.x < b.x + b.width && b.x < a.x + a.width);
    const property = fc.property(structuredPrograms, (program) => {
      const parts = draw(program).edges.flatMap(({ from, to, points }) =>
        segmentsOf(points).map((segment) => ({ from, to, ...segment })),
      );
      expect(parts.filter((a) => parts.some((b) => a.from !== b.from && a.to !== b.to && runAlong(a, b)))).toEqual([]);
    });
    fc.assert(property, RUNS);
  });

  test('the picture does not depend on the order of the blocks in the file', () => {
    const property = fc.property(structuredPrograms, ({ nodes }) => {
      const mirrored = (index: number) => (index <= 0 ? index : nodes.length - index);
      const reordered = nodes.map((_, index) => {
        const { successors, merge, continueTarget, ...size } = nodes[mirrored(index)];
        return { ...node(successors.map(mirrored), mirrored(merge), mirrored(continueTarget)), ...size };
      });
      const { boxes } = draw({ nodes: reordered });
      expect(nodes.map((_, index) => boxes[mirrored(index)])).toEqual(draw({ nodes }).boxes);
    });
    fc.assert(property, RUNS);
  });

  test('the arms of an if stand level, true on the left, around the spine', () => {
    const program = compile([{ kind: 'if', whenTrue: [], whenFalse: [] }]);
    const { boxes } = draw(program);
    const [whenTrue, whenFalse] = program.nodes[0].successors.map((arm) => boxes[arm]);
    expect(whenTrue.y).toBe(whenFalse.y);
    expect(middle(boxes[0]) - middle(whenTrue)).toBe(66);
    expect(middle(whenFalse) - middle(boxes[0])).toBe(66);
  });

  test('an arm that rejoins stays on the spine, and one that returns steps aside', () => {
    const edgeLengths = (whenTrue: Statement[]) =>
      draw(compile([{ kind: 'if', whenTrue }]))
        .edges.filter((edge) => edge.from === 0)
        .map((edge) => edge.points.length);
    expect(edgeLengths([])).toEqual([2, 6]);
    expect(edgeLengths([{ kind: 'exit', how: 'return' }])).toEqual([4, 2]);
  });
});

describe('large functions', () => {
  test('10,000 chained ifs stay one narrow column', () => {
    const { boxes, width } = draw(compile(Array.from({ length: 10_000 }, () => ({ kind: 'if', whenTrue: [] }))));
    expect(new Set(boxes.map((box) => box.y)).size).toBe(20_001);
    expect(width).toBeLessThan(200);
  });

  test('each of 10,000 nested loops adds only its two lanes, its two guides and its frame', () => {
    const nest = (depth: number) => {
      // Headers from the outside in, then a latch and a merge block for each from the inside out.
      const latchOf = (level: number) => 3 * depth - 2 * level - 2;
      const nodes = Array.from({ length: depth }, (_, i) => node([i + 1, latchOf(i) + 1], latchOf(i) + 1, latchOf(i)));
      for (let level = depth - 1; level >= 0; level--)
        nodes.push(node([level]), node(level > 0 ? [latchOf(level - 1)] : []));
      return draw({ nodes });
    };
    const { loops, width } = nest(10_000);
    expect(loops.map((loop) => loop.depth)).toEqual(Array.from({ length: 10_000 }, (_, i) => i + 1));
    expect(width - nest(10).width).toBe(9_990 * 2 * (LANE_GAP + GUIDE_GAP + LOOP_PADDING));
  });

  test('the cases of a large switch hang from one line', () => {
    const cases = Array.from({ length: 5000 }, () => ({ body: [], fallsThrough: false }));
    expect(draw(compile([{ kind: 'switch', cases, hasDefault: true }])).height).toBeLessThan(300);
  });
});
