// The optimizer against its targets, beside spirv-opt: `node bench/optimizer.js [--runs N] [PART…]`. It needs GNU time.
import { printTable, runParts } from './harness.js';
import { corpus } from './targets/corpus.js';
import { growth } from './targets/growth.js';
import { large } from './targets/large.js';
import { startUp } from './targets/start-up.js';
import { warm } from './targets/warm.js';

const PARTS = { large, warm, corpus, 'start-up': startUp, growth };
printTable((await runParts(PARTS, 1)).flat());
