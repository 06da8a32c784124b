// What the benchmarks share. Every figure is a ratio to a peer measured in the same run, so machines can be compared.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findTool } from '../scripts/find-tool.js';

const root = fileURLToPath(new URL('..', import.meta.url));

/** The command that runs this checkout. */
export const spirscope = [process.execPath, join(root, 'bin', 'spirscope.js')];

export const scratch = mkdtempSync(join(tmpdir(), 'spirscope-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function fail(message) {
  console.error(message);
  process.exit(2);
}

export function tool(name) {
  return findTool(name) ?? fail(`${name} is neither in .tools/ nor on PATH. \`npm test\` installs it.`);
}

/** Runs the parts that the command line names, or all, and gives their results. Each takes the number of `--runs`. */
export async function runParts(parts, defaultRuns) {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { runs: { type: 'string' } } });
  const names = Object.keys(parts);
  if (positionals.some((name) => !names.includes(name))) fail(`The parts are ${names.join(', ')}.`);
  const results = [];
  for (const name of positionals.length > 0 ? positionals : names)
    results.push(await parts[name](Number(values.runs ?? defaultRuns)));
  return results;
}

export const samplePath = (name) => join(root, 'resources', 'samples', name);

export function corpusPath(name = '') {
  const path = resolve(root, process.env.SPIRSCOPE_CORPUS ?? '../shared/corpus', name);
  return existsSync(path) ? path : fail(`${path} does not exist. SPIRSCOPE_CORPUS names the folder of the corpus.`);
}

/** The corpus's binaries of 128 KB or more, as names within it. */
export function largeModules() {
  return readdirSync(corpusPath('large'))
    .map((name) => `large/${name}`)
    .filter((name) => name.endsWith('.spv') && statSync(corpusPath(name)).size >= 128 * 1024);
}

/** The shaders on which recording and stepping are measured. */
export const SHOWCASE_MODULES = [
  'large/hydra-pathtrace.comp.spv',
  'large/raytrophi-volume.rchit.spv',
  'large/renderling-raymarch.frag.spv',
];

/** The wall time of a whole process, in seconds. A failure ends the benchmark. */
export function seconds([program, ...args], options = {}) {
  const start = performance.now();
  const { status, error, stderr } = spawnSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'], ...options });
  if (status !== 0) fail(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return (performance.now() - start) / 1000;
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values) => percentile(values, 0.5);

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Prints rows of like objects as a Markdown table. */
export function printTable(rows) {
  const columns = Object.keys(rows[0]);
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => row[column]))];
  console.log(`${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}
