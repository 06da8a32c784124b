// `analyze --json` beside `opt -O` on the whole corpus.
import { join } from 'node:path';
import { corpusPath, median, printTable, scratch, spirscope } from '../harness.js';
import { usageOf } from './shared.js';

const RUNS = 3;
const flags = ['-O', '--before-hlsl-legalization'];
const commands = [
  [...spirscope, 'analyze', corpusPath(), '--db', join(scratch, 'history.db'), '-o', join(scratch, 'report.json')],
  [...spirscope, 'opt', ...flags, corpusPath(), '--out-dir', join(scratch, 'optimized')],
];
const rounds = Array.from({ length: RUNS }, () => commands.map((command) => usageOf(command).seconds));
const [analyze, opt] = commands.map((_, index) => median(rounds.map((round) => round[index])));
printTable([
  {
    'analyze, CPU': `${analyze.toFixed(1)} s`,
    'opt -O, CPU': `${opt.toFixed(1)} s`,
    Ratio: (analyze / opt).toFixed(2),
  },
]);
