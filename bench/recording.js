// `record -O` beside `opt -O` and beside `spirv-opt -O --print-all`: `node bench/recording.js [--runs N] [PART…]`.
import { closeSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  corpusPath,
  median,
  printTable,
  runParts,
  samplePath,
  scratch,
  seconds,
  SHOWCASE_MODULES,
  spirscope,
  tool,
} from './harness.js';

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

function builtIn(runs) {
  return SHOWCASE_MODULES.map((name, index) => {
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
  });
}

/** A spirv-opt's run on a small shader that embeds 5 MB of source. */
function embeddedSource(runs) {
  const source = join(scratch, 'embedded.frag');
  const comment = Array.from(
    { length: 80_000 },
    (_, line) => `// Line ${line} of a long header, which says "nothing" to the compiler.\n`,
  );
  writeFileSync(source, readFileSync(samplePath('raymarch.frag'), 'utf8') + comment.join(''));
  return Object.entries({ OpSource: '-g', DebugSource: '-gVS' }).map(([form, flag]) => {
    const input = join(scratch, `${form}.spv`);
    seconds([tool('glslangValidator'), '-V', flag, source, '-o', input]);
    const history = (run) => join(scratch, `${form}-${run}.db`);
    const pairs = Array.from({ length: runs }, (_, run) => [
      printAll(input).time,
      seconds([...spirscope, 'record', '-O', input, '--optimizer', tool('spirv-opt'), '--db', history(run)]),
    ]);
    const [peer, recorded] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    return {
      'Source in': `${form}, ${megabytes(statSync(input).size)}`,
      '`record --optimizer`': `${recorded.toFixed(2)} s`,
      '`--print-all`': `${peer.toFixed(2)} s`,
      Ratio: (recorded / peer).toFixed(2),
      History: megabytes(statSync(history(0)).size),
    };
  });
}

for (const rows of await runParts({ 'built-in': builtIn, 'embedded-source': embeddedSource }, 3)) printTable(rows);
