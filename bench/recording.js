// `record -O` beside `opt -O` and beside `spirv-opt -O --print-all`: `node bench/recording.js [RUNS]`.
import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath, median, printTable, scratch, seconds, SHOWCASE_MODULES, spirscope, tool } from './harness.js';

const runs = Number(process.argv[2] ?? 3);
const output = ['-o', join(scratch, 'out.spv')];
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

function printAll(input) {
  const path = join(scratch, 'dump.txt');
  const dump = openSync(path, 'w');
  const time = seconds([tool('spirv-opt'), '-O', '--print-all', input, ...output], {
    stdio: ['ignore', 'ignore', dump],
  });
  closeSync(dump);
  return { time, size: statSync(path).size };
}

printTable(
  SHOWCASE_MODULES.map((name, index) => {
    const input = corpusPath(name);
    const history = (run) => join(scratch, `history-${index}-${run}.db`);
    const pairs = Array.from({ length: runs }, (_, run) => [
      seconds([...spirscope, 'opt', '-O', input, ...output]),
      seconds([...spirscope, 'record', '-O', input, '--db', history(run)]),
    ]);
    const [plain, recorded] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    const size = statSync(history(0)).size;
    const peer = printAll(input);
    return {
      Module: name,
      '`record`': `${recorded.toFixed(2)} s`,
      'More than `opt`': `${((recorded / plain - 1) * 100).toFixed(0)}%`,
      'Of `--print-all` time': `1/${(peer.time / recorded).toFixed(1)}`,
      History: megabytes(size),
      'Of the dump': `1/${(peer.size / size).toFixed(0)} of ${megabytes(peer.size)}`,
    };
  }),
);
