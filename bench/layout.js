// The CFG layout beside dagre, and alone on extreme shapes: `node bench/layout.js`.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import dagre from '@dagrejs/dagre';
import { build } from 'esbuild';
import { median, printTable, scratch } from './harness.js';

const RUNS = 5;
const TARGET_SPEEDUP = 20;

// dagre recurses along paths.
setFlagsFromString('--stack-size=7000');

const outfile = join(scratch, 'flow-layout.mjs');
const entry = fileURLToPath(new URL('../src/core/layout/flow-layout.ts', import.meta.url));
await build({ entryPoints: [entry], bundle: true, format: 'esm', outfile });
const { layoutFlowGraph } = await import(pathToFileURL(outfile).href);

const block = (successors, merge = -1, continueTarget = -1) => ({
  width: 240,
  height: 80,
  successors,
  merge,
  continueTarget,
});

/** `shapeAt` gives the blocks of one repeat from the index of its first. It leads on to the block after them. */
function repeated(count, shapeAt) {
  const nodes = [];
  for (let i = 0; i < count; i++) nodes.push(...shapeAt(nodes.length));
  return [...nodes, block([])];
}

const loopWithDiamond = (at) => [
  block([at + 1, at + 5], at + 5, at + 4),
  block([at + 2, at + 3], at + 4),
  block([at + 4]),
  block([at + 4]),
  block([at]),
];
const ifWithoutElse = (at) => [block([at + 1, at + 2], at + 2), block([at + 2])];

function nestedIfs(depth) {
  const headers = Array.from({ length: depth }, (_, at) => block([at + 1, 2 * depth - at], 2 * depth - at));
  return [...headers, ...Array.from({ length: depth }, (_, at) => block([depth + at + 1])), block([])];
}

function milliseconds(run) {
  const start = performance.now();
  run();
  return performance.now() - start;
}

const ours = (nodes) => median(Array.from({ length: RUNS }, () => milliseconds(() => layoutFlowGraph({ nodes }))));

function theirs(nodes) {
  const graph = new dagre.graphlib.Graph().setGraph({}).setDefaultEdgeLabel(() => ({}));
  nodes.forEach(({ width, height }, index) => graph.setNode(String(index), { width, height }));
  nodes.forEach(({ successors }, from) => successors.forEach((to) => graph.setEdge(String(from), String(to))));
  return milliseconds(() => dagre.layout(graph));
}

const row = (shape, nodes, time, peerTime) => ({
  Shape: shape,
  Blocks: nodes.length,
  SpirScope: `${time.toFixed(0)} ms`,
  dagre: peerTime ? `${peerTime.toFixed(0)} ms` : '',
  'Times faster': peerTime ? (peerTime / time).toFixed(0) : '',
});
const [mixed, chained, nested] = [repeated(1000, loopWithDiamond), repeated(10_000, ifWithoutElse), nestedIfs(1000)];
const [time, peerTime] = [ours(mixed), theirs(mixed)];
printTable([
  row('1,000 loops, each around an if and else', mixed, time, peerTime),
  row('10,000 chained ifs', chained, ours(chained)),
  row('Ifs nested 1,000 deep', nested, ours(nested)),
]);
if (peerTime / time < TARGET_SPEEDUP) process.exitCode = 1;
