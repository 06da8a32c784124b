// Whether each flag leaves the corpus valid and alike in behaviour, and changes what spirv-opt's changes:
//   node bench/passes.js [--every N] [--only PATTERN] [--max-kb N] [--seeds N] [--after 'FLAGS'] [--verbose] FLAG...
// `--after` prepares each module with other flags. `--seeds` adds random programs on the Vulkan driver, and
// `--only '^$'` leaves just those. They and spirv-opt's answers are kept in out/passes. Exits with 1 after a fault.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { corpusPath, printTable, scratch, tool } from './harness.js';

const text = { type: 'string' };
const known = { every: text, only: text, 'max-kb': text, seeds: text, after: text, verbose: { type: 'boolean' } };
const { values: options, tokens } = parseArgs({ options: known, strict: false, tokens: true });
const flagIndices = tokens.filter(({ name }) => !Object.hasOwn(known, name ?? '')).map(({ index }) => index);
const passFlags = [...new Set(flagIndices)].map((index) => process.argv[2 + index]);

const root = fileURLToPath(new URL('..', import.meta.url));
const outfile = join(scratch, 'passes.mjs');
const contents = `
  export { assemble, optimize, verifyBehaviour } from './src/core';
  export { parseFlags } from './src/core/pipeline/flags';
  export { runOptimizer } from './src/core/pipeline/optimize';
  export { writeBinary } from './src/core/spirv/binary';
  export { readModule } from './src/core/verifier/read-module';`;
await build({ stdin: { contents, resolveDir: root }, bundle: true, format: 'esm', platform: 'node', outfile });
const core = await import(pathToFileURL(outfile).href);

const kept = join(root, 'out', 'passes');
mkdirSync(kept, { recursive: true });
const sharedTool = (name) => join(corpusPath(), '..', 'tools', name);
const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const HEADER_BYTES = 20;
const differ = (a, b) => Buffer.compare(a.subarray(HEADER_BYTES), b.subarray(HEADER_BYTES)) !== 0;
const prepared = (binary, settings) =>
  options.after ? core.optimize(binary, [...settings, ...options.after.split(' ')]).binary : binary;

function corpusModules() {
  const [, ...rows] = readFileSync(corpusPath('manifest.tsv'), 'utf8').trimEnd().split(/\r?\n/);
  return rows
    .map((row) => row.split('\t'))
    .filter(([name]) => new RegExp(options.only ?? '').test(name))
    .filter((row) => row[7] <= 1024 * (options['max-kb'] ?? Infinity))
    .filter((_, i) => i % Number(options.every ?? 1) === 0)
    .map(([name, , , , , targetEnv, flags]) => {
      const bytes = readFileSync(corpusPath(name));
      const switches = flags === '-' ? [] : flags.split(' ');
      const settings = [`--target-env=${targetEnv}`, ...switches, '--skip-validation'];
      const binary = name.endsWith('.spvasm') ? core.assemble(bytes.toString(), { targetEnv }) : bytes;
      return {
        name,
        binary: prepared(binary, settings),
        settings,
        validator: ['--target-env', targetEnv, ...switches],
      };
    });
}

const answersPath = join(kept, 'spirv-opt.tsv');
const answerRows = existsSync(answersPath) ? readFileSync(answersPath, 'utf8').split('\n') : [];
const answers = new Map(answerRows.map((row) => row.split('\t')));

/** spirv-opt takes minutes to inline the largest modules. */
const PEER_MILLISECONDS = 60_000;

/** `changes`, `keeps`, or `fails`, as it also does if it is too slow. */
function peerAnswer({ binary, settings }, flag) {
  const key = `${hashOf(binary)} ${flag}`;
  if (answers.has(key)) return answers.get(key);
  const path = join(scratch, 'peer.spv');
  const run = (...flags) =>
    spawnSync(tool('spirv-opt'), [...settings, ...flags, '-', '-o', path], {
      input: binary,
      timeout: PEER_MILLISECONDS,
    }).status === 0 && readFileSync(path);
  const output = run(flag);
  // Even without a pass, it writes line markers and debug scopes in its own way.
  const answer = !output ? 'fails' : differ(binary, output) && differ(run() || binary, output) ? 'changes' : 'keeps';
  appendFileSync(answersPath, `${key}\t${answer}\n`);
  return answer;
}

function runOurs(binary, flags) {
  const settings = core.parseFlags(flags);
  const source = core.readModule(binary, settings);
  const remarks = new Set();
  let keepsBehaviour = true;
  core.runOptimizer(source, settings, {
    record: true,
    afterPass({ invocation, journal, steps }) {
      for (const { rule } of journal.remarks) remarks.add(journal.rules[rule].name);
      if (steps > 0 && invocation.pass.changesBehaviour) keepsBehaviour = false;
    },
  });
  return { output: core.writeBinary(source.ir.toWords()), remarks: [...remarks], keepsBehaviour };
}

const FAULTS = ['error', 'invalid', 'differs', 'unexplained'];
const COLUMNS = ['changed', 'spirv-opt changed', 'declined', 'same', 'inconclusive', ...FAULTS];

/** Yields the columns in which a module counts, each with what there is to say. */
function* judge(module, flag) {
  const { binary, settings, validator } = module;
  const isChangedByPeer = peerAnswer(module, flag) === 'changes';
  if (isChangedByPeer) yield ['spirv-opt changed'];
  const { output, remarks, keepsBehaviour } = runOurs(binary, [
    ...settings.filter((setting) => setting !== '--skip-validation'),
    flag,
  ]);
  if (!differ(binary, output)) {
    if (isChangedByPeer) yield remarks.length > 0 ? ['declined', remarks.join(', ')] : ['unexplained', 'no remark'];
    return;
  }
  yield ['changed', isChangedByPeer ? undefined : 'spirv-opt leaves it'];
  const { status, stderr } = spawnSync(tool('spirv-val'), [...validator, '-'], { input: output, encoding: 'utf8' });
  if (status !== 0) return yield ['invalid', stderr.split('\n', 2).join(' ')];
  if (!keepsBehaviour) return;
  const { verdict, difference } = core.verifyBehaviour(binary, output, { inputs: 8, maxSteps: 200_000 });
  yield [verdict, difference && `${difference.output}: ${difference.a.value} | ${difference.b.value}`];
}

function sweep(modules, flag) {
  const row = { flag, modules: modules.length, ...Object.fromEntries(COLUMNS.map((column) => [column, 0])) };
  const count = (name, column, detail) => {
    row[column]++;
    if (FAULTS.includes(column)) process.exitCode = 1;
    if (FAULTS.includes(column) || (options.verbose && detail)) console.log(`${flag} ${name}: ${column}: ${detail}`);
  };
  for (const module of modules) {
    try {
      for (const finding of judge(module, flag)) count(module.name, ...finding);
    } catch (error) {
      count(module.name, 'error', error.message);
    }
  }
  return row;
}

function randomProgram(seed) {
  const path = join(kept, `seed-${seed}.spv`);
  if (!existsSync(path)) {
    const input = execFileSync(process.execPath, [sharedTool('random-shader.mjs'), `${seed}`, '2']);
    execFileSync(tool('glslangValidator'), ['-V', '--quiet', '--stdin', '-S', 'comp', '-o', path], { input });
  }
  return prepared(readFileSync(path), []);
}

/** The programs that a flag changes give the same words on the Vulkan driver. */
function differential(programs, flag) {
  const files = programs.flatMap((binary, i) => {
    const output = core.optimize(binary, [flag]).binary;
    if (!differ(binary, output)) return [];
    const path = join(scratch, `seed-${i + 1}.spv`);
    writeFileSync(path, binary);
    // The command below finds each result by the hash of its input.
    writeFileSync(join(scratch, hashOf(binary)), output);
    return path;
  });
  console.log(`${flag} changes ${files.length} of ${programs.length} random programs`);
  const command = `cp "${scratch}/$(sha256sum < {in} | cut -c-64)" {out}`;
  const args = [sharedTool('differential.mjs'), '--optimizer', command, '--timeout', '120', '--files', ...files];
  if (files.length > 0 && spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}

if (passFlags.length === 0) throw new Error('Name a flag, such as --ccp.');
core.parseFlags(passFlags);
const modules = corpusModules();
if (modules.length > 0) printTable(passFlags.map((flag) => sweep(modules, flag)));
const programs = Array.from({ length: Number(options.seeds ?? 0) }, (_, i) => randomProgram(i + 1));
for (const flag of programs.length > 0 ? passFlags : []) differential(programs, flag);
