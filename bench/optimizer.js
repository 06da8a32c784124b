// `opt -O` beside `spirv-opt -O` on the large modules: `node bench/optimizer.js [RUNS]`.
import { join } from 'node:path';
import {
  corpusPath,
  geometricMean,
  largeModules,
  median,
  printTable,
  scratch,
  seconds,
  spirscope,
  tool,
} from './harness.js';

const runs = Number(process.argv[2] ?? 3);
const speedups = [];
const rows = largeModules().map((name) => {
  const args = ['-O', '--skip-validation', corpusPath(name), '-o', join(scratch, 'out.spv')];
  const pairs = Array.from({ length: runs }, () => [
    seconds([...spirscope, 'opt', ...args]),
    seconds([tool('spirv-opt'), ...args]),
  ]);
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  speedups.push(theirs / ours);
  return {
    Module: name,
    SpirScope: `${ours.toFixed(2)} s`,
    'spirv-opt': `${theirs.toFixed(2)} s`,
    'Times faster': (theirs / ours).toFixed(2),
  };
});
printTable([
  ...rows,
  { Module: 'Geometric mean', SpirScope: '', 'spirv-opt': '', 'Times faster': geometricMean(speedups).toFixed(2) },
]);
