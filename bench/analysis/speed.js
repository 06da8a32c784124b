// `analyze --json` beside `opt -O` on the whole corpus.
import { join } from 'node:path';
import { corpusPath, printTable, scratch, spirscope } from '../harness.js';
import { usageOf } from './shared.js';

const analyze = usageOf([...spirscope, 'analyze', corpusPath(), '-o', join(scratch, 'report.json')]);
const flags = ['-O', '--before-hlsl-legalization'];
const opt = usageOf([...spirscope, 'opt', ...flags, corpusPath(), '--out-dir', join(scratch, 'optimized')]);
printTable([
  {
    'analyze, CPU': `${analyze.seconds.toFixed(1)} s`,
    'opt -O, CPU': `${opt.seconds.toFixed(1)} s`,
    Ratio: (analyze.seconds / opt.seconds).toFixed(2),
  },
]);
