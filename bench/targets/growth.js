import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath, printTable, scratch, seconds, spirscope, tool } from '../harness.js';
import { measureInTurn, row } from './measure.js';

const LIMIT = 13;
/** A generator, its first argument, and the smaller of its two sizes. */
const SHAPES = [
  ['random-shader', '1', 30],
  ['stress-shader', 'ifs', 1000],
  ['stress-shader', 'nested-ifs', 100],
  ['stress-shader', 'nested-loops', 100],
  ['stress-shader', 'calls', 50],
  ['stress-shader', 'unroll', 500],
];

function generate(generator, shape, size) {
  const [source, binary] = ['comp', 'spv'].map((extension) => join(scratch, `${shape}-${size}.${extension}`));
  const script = corpusPath(`../tools/${generator}.mjs`);
  writeFileSync(source, execFileSync(process.execPath, [script, shape, String(size)], { maxBuffer: Infinity }));
  seconds([tool('glslangValidator'), '-V', source, '-o', binary]);
  return binary;
}

const outputOf = (input) => `${input}.out`;
const COMMANDS = {
  opt: (input) => [...spirscope, 'opt', '-O', input, '-o', outputOf(input)],
  record: (input) => [...spirscope, 'record', '-O', input, '--db', `${input}.db`],
  // It exits 1 for modules that differ.
  diff: (input) => ['sh', '-c', '"$@"; test $? = 1', 'sh', ...spirscope, 'diff', input, outputOf(input)],
  analyze: (input) => [...spirscope, 'analyze', input],
};

export function growth(runs) {
  const worst = { time: 0, megabytes: 0 };
  printTable(
    SHAPES.map(([generator, shape, size]) => {
      const inputs = [size, size * 10].map((count) => generate(generator, shape, count));
      const cells = Object.entries(COMMANDS).map(([name, command]) => {
        const [small, big] = measureInTurn(runs, inputs.map(command));
        const [smallOutput, bigOutput] = inputs.map((input) => statSync(outputOf(input)).size);
        // Where the output grows faster than the input, it is the measure.
        const allowance = Math.max(1, bigOutput / smallOutput / 10);
        for (const key of Object.keys(worst)) worst[key] = Math.max(worst[key], big[key] / small[key] / allowance);
        const ratio = (key) => (big[key] / small[key]).toFixed(1);
        return [`\`${name}\`: time, memory`, `${ratio('time')}× (${big.time.toFixed(1)} s), ${ratio('megabytes')}×`];
      });
      return { Input: `${generator} ${shape}, ${size} to ${size * 10}`, ...Object.fromEntries(cells) };
    }),
  );
  return [
    row('Time for ten times the input', `${LIMIT}×`, `at most ${worst.time.toFixed(1)}×`, worst.time <= LIMIT),
    row('Memory for it', `${LIMIT}×`, `at most ${worst.megabytes.toFixed(1)}×`, worst.megabytes <= LIMIT),
  ];
}
