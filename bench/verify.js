// How right the interpreter is, and how much `verify` finds:
//   node bench/verify.js [driver] [corpus] [peer] [edits] [whole] [steps] [entries]
//     [--every N] [--only PATTERN] [--cache FOLDER] [--verbose]
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { corpusPath, median, printTable, scratch, tool } from './harness.js';

const PROGRAMS = 300;
const INPUTS_PER_PROGRAM = 4;
const BUFFER_WORDS = 256;

const text = { type: 'string' };
const { values: options, positionals } = parseArgs({
  options: { every: text, only: text, cache: text, verbose: { type: 'boolean' } },
  allowPositionals: true,
});

const outfile = join(scratch, 'interpreter.mjs');
const contents = `
  export * from './src/core/exec';
  export * from './src/core/tools/equivalence';
  export * from './test/core/tools/equivalence/edits';
  export { assemble, optimize } from './src/core';
  export { areIdentical } from './src/core/diff/diff';`;
const resolveDir = fileURLToPath(new URL('..', import.meta.url));
await build({ stdin: { contents, resolveDir }, bundle: true, format: 'esm', platform: 'node', outfile });
const core = await import(pathToFileURL(outfile).href);

const cache = options.cache ?? scratch;
mkdirSync(cache, { recursive: true });

/** The path of a file that `make` writes unless the cache has it. */
function cached(name, make) {
  const path = join(cache, name.replaceAll('/', '-'));
  if (!existsSync(path)) make(path);
  return path;
}

const sampled = (items) => items.filter((_, i) => i % Number(options.every ?? 1) === 0);
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
const cpuSeconds = () => process.cpuUsage().user / 1e6;

function corpus() {
  const [, ...rows] = readFileSync(corpusPath('manifest.tsv'), 'utf8').trimEnd().split(/\r?\n/);
  const numbered = rows.map((row, index) => [index, ...row.split('\t')]);
  return sampled(numbered.filter(([, name]) => new RegExp(options.only ?? '').test(name))).map(
    ([index, name, , , , , targetEnv, flags]) => {
      const bytes = readFileSync(corpusPath(name));
      const binary = name.endsWith('.spvasm') ? core.assemble(bytes.toString(), { targetEnv }) : bytes;
      return { index, name, binary, flags: [`--target-env=${targetEnv}`, ...(flags === '-' ? [] : flags.split(' '))] };
    },
  );
}

function hasEffects(ir) {
  const catalog = new core.Catalog(ir);
  return catalog.entries.some((entry) => new core.Shader(ir, catalog.nameOf(entry), catalog).hasEffects);
}

/** Random programs give the same words here and on the Vulkan driver. */
function driver() {
  const tools = join(corpusPath(), '..', 'tools');
  const vkrun = cached('vkrun', (path) => execFileSync('cc', ['-O1', join(tools, 'vkrun.c'), '-o', path, '-lvulkan']));
  const counts = { programs: 0, same: 0, different: 0, 'driver failed': 0 };
  for (const seed of sampled(Array.from({ length: PROGRAMS }, (_, i) => i + 1))) {
    const binary = cached(`random-${seed}.spv`, (path) => {
      const input = execFileSync(process.execPath, [join(tools, 'random-shader.mjs'), `${seed}`]);
      execFileSync(tool('glslangValidator'), ['-V', '--stdin', '-S', 'comp', '-o', path], { input, stdio: 'pipe' });
    });
    const log = cached(`random-${seed}.txt`, (path) =>
      writeFileSync(
        path,
        spawnSync(vkrun, ['--seeds', `${INPUTS_PER_PROGRAM}`, '--inputs', binary], { timeout: 120_000 }).stdout,
      ),
    );
    const rows = readFileSync(log, 'utf8')
      .split('\n')
      .map((row) => row.split(' '));
    const [inputs, expected] = ['in', 'out'].map((label) =>
      rows
        .filter((row) => row.at(-BUFFER_WORDS - 1) === label)
        .map((row) => row.slice(-BUFFER_WORDS).map((word) => parseInt(word, 16))),
    );
    const shader = new core.Shader(core.readRunnable(readFileSync(binary)).ir);
    const isSame = (words, i) => {
      const actual = new Array(BUFFER_WORDS).fill(0);
      const values = [words, actual].map((value, binding) => ({
        at: `set 0 binding ${binding}`,
        offset: 0,
        type: 'u32',
        value,
      }));
      const { status, outputs } = core.runShader(shader, { values });
      for (const { offset, value } of outputs) actual[offset / 4] = Number(value);
      return status === 'finished' && actual.every((word, at) => word === expected[i][at]);
    };
    const outcome =
      expected.length < INPUTS_PER_PROGRAM ? 'driver failed' : inputs.every(isSame) ? 'same' : 'different';
    if (outcome !== 'same') console.log(`seed ${seed}: ${outcome}`);
    counts.programs++;
    counts[outcome]++;
  }
  printTable([counts]);
}

/** Every corpus module beside what an optimizer makes of it. */
function beforeAndAfter(label, rewrite) {
  const counts = { same: 0, differs: 0, inconclusive: 0, 'no output or effect': 0 };
  const [coverage, times] = [[], []];
  for (const module of corpus()) {
    const { ir } = core.readRunnable(module.binary);
    if (!hasEffects(ir)) {
      counts['no output or effect']++;
      continue;
    }
    const after = core.readRunnable(rewrite(module)).ir;
    const start = cpuSeconds();
    const result = core.compareBehaviour(ir, after);
    times.push(cpuSeconds() - start);
    const {
      verdict,
      reason,
      difference,
      inputs,
      tried,
      coverage: { a, b },
    } = result;
    counts[verdict]++;
    if (verdict === 'same') coverage.push(a.covered / a.blocks);
    const detail = difference ? `${difference.output}: ${difference.a.value} became ${difference.b.value}` : reason;
    if (detail || options.verbose)
      console.log(
        `${module.name}: ${verdict}, ${inputs}/${tried} inputs, ${a.covered}/${a.blocks} and ${b.covered}/${b.blocks} blocks, ${times.at(-1).toFixed(1)} s${detail ? `: ${detail}` : ''}`,
      );
  }
  const mean = coverage.reduce((sum, share) => sum + share, 0) / coverage.length;
  printTable([
    {
      optimizer: label,
      ...counts,
      'share same': percent(counts.same, times.length),
      'median coverage': percent(median(coverage), 1),
      'mean coverage': percent(mean, 1),
      'median CPU': `${median(times).toFixed(2)} s`,
      'most CPU': `${Math.max(...times).toFixed(1)} s`,
    },
  ]);
}

const optimized = ({ name, binary, flags }, flag) =>
  readFileSync(
    cached(`${name}${flag}.spv`, (path) => writeFileSync(path, core.optimize(binary, [flag, ...flags]).binary)),
  );

const ours = () => beforeAndAfter('spirscope -O', (module) => optimized(module, '-O'));

const peer = () =>
  beforeAndAfter('spirv-opt -O', ({ name, binary, flags }) =>
    readFileSync(
      cached(`${name}.peer.spv`, (path) =>
        execFileSync(tool('spirv-opt'), ['-O', ...flags, '-', '-o', path], { input: binary }),
      ),
    ),
  );

/** Whether the optimizer makes one module of both, which proves them alike as far as it is right. */
function optimizeAlike(modules, flags) {
  const after = (ir) => core.optimize(new Uint8Array(ir.toWords().buffer), ['--strip-debug', '-O', ...flags]).binary;
  try {
    return core.areIdentical(...modules.map((ir) => core.readRunnable(after(ir)).ir.toWords()));
  } catch (error) {
    // An edit may break a rule of the target environment.
    if (error.name === 'InputError') return false;
    throw error;
  }
}

/** Edits each module once for each kind, after dead code is gone. `editor` gives a module's function for that. */
function edited(kinds, editor) {
  const columns = ['made', 'no change', 'differs', 'inconclusive', 'same'];
  const rows = [...kinds, 'all'].map((edit) => ({ edit, ...Object.fromEntries(columns.map((key) => [key, 0])) }));
  for (const module of corpus()) {
    const { ir } = core.readRunnable(optimized(module, '--eliminate-dead-code-aggressive'));
    if (!hasEffects(ir)) continue;
    const edit = editor(ir, module.index);
    for (const [kind, row] of rows.slice(0, -1).entries()) {
      const broken = edit(row.edit, kind);
      if (!broken) continue;
      const { verdict, reason = '' } = core.compareBehaviour(ir, broken.ir);
      const outcome = verdict === 'same' && optimizeAlike([ir, broken.ir], module.flags) ? 'no change' : verdict;
      if (options.verbose && verdict !== 'differs') console.log(`${module.name}: ${broken.what}: ${outcome} ${reason}`);
      for (const counts of [row, rows.at(-1)]) for (const key of ['made', outcome]) counts[key]++;
    }
  }
  printTable(
    rows.map((row) => ({
      ...row,
      caught: percent(row.differs, row.made - row['no change']),
      'called same': percent(row.same, row.made - row['no change']),
      'with no change': percent(row.same + row['no change'], row.made),
    })),
  );
}

const edits = () =>
  edited(core.EDIT_KINDS, (ir, index) => {
    const executed = core.executedIn(ir);
    return (edit, kind) => core.editOnce(ir, executed, edit, index * core.EDIT_KINDS.length + kind);
  });

const whole = () => edited(Object.keys(core.WHOLE_EDITS), (ir) => (edit) => core.editAll(ir, edit));

/** Small rewrites that are right, in the modules that are the same as themselves. */
function steps() {
  const counts = { steps: 0, same: 0, differs: 0, inconclusive: 0 };
  for (const { index, name, binary } of corpus()) {
    const { ir } = core.readRunnable(binary);
    if (core.compareBehaviour(ir, ir).verdict !== 'same') continue;
    for (const { what, modules } of core.optimizerSteps(ir, index)) {
      const { verdict, reason = '' } = core.compareBehaviour(...modules);
      if (verdict !== 'same') console.log(`${name}: ${what}: ${verdict} ${reason}`);
      for (const key of ['steps', verdict]) counts[key]++;
    }
  }
  printTable([{ ...counts, 'share same': percent(counts.same, counts.steps) }]);
}

/** Modules of many small entry points, each with a constant and a buffer of its own, beside themselves. */
function entries() {
  const rows = [200, 2000].map((count) => {
    const each = (line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
    const { ir } = core.readRunnable(
      core.assemble(`OpCapability Shader  OpMemoryModel Logical GLSL450
        ${each((i) => `OpEntryPoint GLCompute %main${i} "main${i}" %buffer${i}`)}
        ${each((i) => `OpExecutionMode %main${i} LocalSize 1 1 1`)}
        OpDecorate %Block Block  OpMemberDecorate %Block 0 Offset 0
        ${each((i) => `OpDecorate %buffer${i} DescriptorSet 0  OpDecorate %buffer${i} Binding ${i}`)}
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0  %Block = OpTypeStruct %uint
        %p_Block = OpTypePointer StorageBuffer %Block  %p_uint = OpTypePointer StorageBuffer %uint
        ${each((i) => `%c${i} = OpConstant %uint ${i}  %buffer${i} = OpVariable %p_Block StorageBuffer`)}
        ${each(
          (i) => `%main${i} = OpFunction %void None %fn  %entry${i} = OpLabel
          %p${i} = OpAccessChain %p_uint %buffer${i} %c0  %old${i} = OpLoad %uint %p${i}
          %new${i} = OpIAdd %uint %old${i} %c${i}  OpStore %p${i} %new${i}  OpReturn  OpFunctionEnd`,
        )}`),
    );
    const start = cpuSeconds();
    const { verdict } = core.compareBehaviour(ir, ir);
    return { 'entry points': count, verdict, CPU: `${(cpuSeconds() - start).toFixed(1)} s` };
  });
  printTable(rows);
}

const PARTS = { driver, corpus: ours, peer, edits, whole, steps, entries };
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) PARTS[name]();
