import { join } from 'node:path';
import { corpusPath, geometricMean, largeModules, median, printTable, scratch, seconds, tool } from '../harness.js';
import { importSources } from '../sources.js';
import { row } from './measure.js';

const FLAGS = ['-O', '--skip-validation'];
const WARM_UP_ROUNDS = 2;
const TARGET = 15;

/** Each side reads the file, optimizes it and writes the result. Ours is a job, timed from the thread that asks for it. */
export async function warm(runs) {
  const { Jobs, optimizeFile } = await importSources(
    'warm',
    'src/main/platform/jobs/jobs',
    'src/main/features/optimize/tasks',
  );
  const [names, output] = [largeModules(), join(scratch, 'out.spv')];
  const jobs = new Jobs();
  const rounds = [];
  for (let round = 0; round < WARM_UP_ROUNDS + 3 * runs; round++) {
    rounds.push([]);
    for (const name of names) {
      const start = performance.now();
      await jobs.run({ ...optimizeFile, staysWarm: true }, { input: corpusPath(name), output, flags: FLAGS });
      rounds[round].push((performance.now() - start) / 1000);
    }
  }
  await jobs.close();
  const modules = names.map((name, index) => ({
    name,
    ours: median(rounds.slice(WARM_UP_ROUNDS).map((times) => times[index])),
    peer: seconds([tool('spirv-opt'), ...FLAGS, corpusPath(name), '-o', output]),
  }));
  printTable(
    modules.map(({ name, ours, peer }) => ({
      Module: name,
      'A warm worker': `${ours.toFixed(3)} s`,
      'spirv-opt': `${peer.toFixed(2)} s`,
      'Times faster': (peer / ours).toFixed(1),
    })),
  );
  const mean = geometricMean(modules.map(({ ours, peer }) => peer / ours));
  return [
    row('`-O` on the large modules in a warm worker', `${TARGET}× faster`, `${mean.toFixed(1)}×`, mean >= TARGET),
  ];
}
