// `npm run fuzz:valid -- [--count N] [--seed N] [--driver-stride N] [--no-shrink]`. Each failure is saved in out/fuzz.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PASSES } from '../../../src/core/pipeline/table';
import { RULES } from '../../core/rules/all-rules';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { packageRoot } from '../../../src/main/platform/paths';
import { Net } from './net';

const BATCH = 500;
const FOLDER = join(packageRoot, 'out', 'fuzz');

const { values } = parseArgs({
  options: {
    count: { type: 'string', default: '20000' },
    seed: { type: 'string', default: '1' },
    'driver-stride': { type: 'string', default: '20' },
    'no-shrink': { type: 'boolean' },
  },
});
const [count, first, driverStride] = [values.count, values.seed, values['driver-stride']].map(Number);
if (![count, first, driverStride].every((number) => Number.isInteger(number) && number > 0)) {
  console.error('usage: npm run fuzz:valid -- [--count N] [--seed FIRST] [--driver-stride N] [--no-shrink]');
  process.exit(2);
}

mkdirSync(FOLDER, { recursive: true });
const net = new Net({ driverStride });
let failures = 0;
for (let done = 0; done < count; done += BATCH) {
  const seeds = Array.from({ length: Math.min(BATCH, count - done) }, (_, i) => first + done + i);
  for (const found of net.cast(seeds)) {
    const { seed, judge, message, words, flags } = values['no-shrink'] ? found : await net.shrink(found);
    const path = join(FOLDER, `valid-${seed}.spvasm`);
    writeFileSync(path, `; flags: ${flags.join(' ')}\n${disassemble(words)}`);
    console.log(`seed ${seed}, ${judge}: ${message}\n  ${path} ${flags.join(' ')}`);
    failures++;
  }
  const answers = [...net.answers].sort().map(([answer, times]) => `${answer} ${times}`);
  console.log(`seeds ${first} to ${seeds.at(-1)}: ${failures} failed\n  ${answers.join('\n  ')}`);
}

for (const [kind, all, fired] of [
  ['passes', PASSES, net.passes],
  ['rules of the simplifier', RULES, net.rules],
] as const) {
  const names = [...new Set(all.map(({ name }) => name))];
  const idle = names.filter((name) => !fired.has(name));
  console.log(
    `${names.length - idle.length} of ${names.length} ${kind} fired${idle.length > 0 ? `; not ${idle.join(', ')}` : ''}`,
  );
}
process.exitCode = Number(failures > 0);
