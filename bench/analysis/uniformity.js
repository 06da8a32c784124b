// Runs the corpus's compute and fragment shaders, and looks for a value that is called uniform and differs.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { printTable, scratch } from '../harness.js';
import { corpus } from './shared.js';

const outfile = join(scratch, 'observed-uniformity.mjs');
const contents = `export * from './test/core/tools/report/observed-uniformity'; export * from './src/core/verifier/read-module'; export * from './src/core/ir/entry-points'`;
const resolveDir = fileURLToPath(new URL('../..', import.meta.url));
await build({ stdin: { contents, resolveDir }, bundle: true, format: 'esm', platform: 'node', outfile });
const { observeUniformity, readModule, entryPointsOf } = await import(pathToFileURL(outfile).href);

const [FRAGMENT, COMPUTE] = [4, 5];
const MAX_STEPS = 60_000;
const totals = { Shaders: 0, 'With a comparison': 0, OpenSessions: 0, Contradictions: 0 };
for (const { name, bytes } of corpus()) {
  const { ir } = readModule(bytes, {});
  if (![FRAGMENT, COMPUTE].includes(entryPointsOf(ir).at(0)?.model)) continue;
  const inputs = [1, 2].map((seed) => ({ seed, invocations: 8 }));
  const { comparisons, contradicted } = observeUniformity(ir, inputs, undefined, MAX_STEPS);
  if (contradicted.length > 0) console.log(`${name}: ${contradicted.map((id) => `%${id}`).join(' ')}`);
  totals.Shaders++;
  totals['With a comparison'] += Number(comparisons > 0);
  totals.OpenSessions += comparisons;
  totals.Contradictions += contradicted.length;
}
printTable([totals]);
if (totals.Contradictions > 0) process.exitCode = 1;
