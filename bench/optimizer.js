// The optimizer against its targets, beside spirv-opt: `node bench/optimizer.js [--runs N] [PART…]`. It needs GNU time.
import { parseArgs } from 'node:util';
import { printTable } from './harness.js';
import { corpus } from './targets/corpus.js';
import { growth } from './targets/growth.js';
import { large } from './targets/large.js';
import { startUp } from './targets/start-up.js';

const PARTS = { large, corpus, 'start-up': startUp, growth };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '1' } },
});
const chosen = positionals.length > 0 ? positionals : Object.keys(PARTS);
printTable(chosen.flatMap((name) => PARTS[name](Number(values.runs))));
