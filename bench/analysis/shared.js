import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { corpusPath } from '../harness.js';

/** The modules of the corpus, with their names within it and their bytes. MAX_BYTES leaves out the larger ones. */
export function corpus() {
  const [, ...rows] = readFileSync(corpusPath('manifest.tsv'), 'utf8').trimEnd().split('\n');
  return rows
    .map((row) => row.split('\t')[0])
    .map((name) => ({ name, bytes: readFileSync(corpusPath(name)) }))
    .filter(({ bytes }) => bytes.length <= Number(process.env.MAX_BYTES ?? Infinity));
}

const REPORT_USAGE = `import { isMainThread } from 'node:worker_threads'; import { writeSync } from 'node:fs';
  if (isMainThread) process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** The CPU seconds and the peak megabytes of a Node process with all its threads. */
export function usageOf([node, ...args]) {
  const preload = `--import=data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`;
  const { output, stderr, status } = spawnSync(node, [preload, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}
