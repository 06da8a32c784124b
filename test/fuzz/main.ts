// `npm run fuzz -- [TARGET...] [--count N] [--seed N]`. The input of each fault is saved in out/fuzz.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packageRoot } from '../../src/main/platform/paths';
import { fuzz } from './harness';
import { TARGETS } from './targets';

const { values, positionals } = parseArgs({
  options: { count: { type: 'string', default: '100000' }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const options = { count: Number(values.count), seed: Number(values.seed), patienceMilliseconds: 10_000 };
if (!(options.count > 0) || !positionals.every((name) => name in TARGETS)) {
  console.error(`usage: npm run fuzz -- [${Object.keys(TARGETS).join('|')}]... [--count N] [--seed N]`);
  process.exit(2);
}

for (const name of positionals.length > 0 ? positionals : Object.keys(TARGETS)) {
  const { accepted, refused, faults } = await fuzz(TARGETS[name], options);
  console.log(`${name}: ${accepted} accepted, ${refused} refused, ${options.count - accepted - refused} faults`);
  for (const [index, { description, input, count }] of faults.entries()) {
    const path = join(packageRoot, 'out', 'fuzz', `${name}-${index + 1}.bin`);
    writeFileSync(path, input);
    console.log(`  ${path} (${count} times): ${description}`);
    process.exitCode = 1;
  }
}
