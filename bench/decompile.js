// How true, how short and how fast the decompiler is, beside spirv-cross:
//   node bench/decompile.js [corpus] [passes] [random] [speed] [growth]
//     [--every N] [--only PATTERN] [--optimized] [--keep FOLDER] [--verbose]
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { corpusPath, geometricMean, largeModules, printTable, scratch, tool } from './harness.js';

const PROGRAMS = 300;
const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
const { values: options, positionals } = parseArgs({
  options: { every: text, only: text, keep: text, optimized: flag, verbose: flag },
  allowPositionals: true,
});

const outfile = join(scratch, 'decompiler.mjs');
const contents = `
  export { assemble, decompile, optimize, verifyBehaviour } from './src/core';
  export { sourceOf } from './src/core/tools/decompile';
  export { parseModule } from './src/core/ir/parse';
  export { loadWords } from './src/core/spirv/loading/load';
  export * from './test/core/tools/decompile/shapes';
  export * from './test/core/tools/decompile/stages';`;
const resolveDir = fileURLToPath(new URL('..', import.meta.url));
await build({ stdin: { contents, resolveDir }, bundle: true, format: 'esm', platform: 'node', outfile });
const core = await import(pathToFileURL(outfile).href);

const folder = options.keep ?? scratch;
mkdirSync(folder, { recursive: true });
const sampled = (items) => items.filter((_, i) => i % Number(options.every ?? 1) === 0);
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const note = (...words) => options.verbose && console.log(...words);

function corpusModules() {
  const [, ...rows] = readFileSync(corpusPath('manifest.tsv'), 'utf8').trimEnd().split(/\r?\n/);
  const chosen = rows.map((row) => row.split('\t')).filter(([name]) => new RegExp(options.only ?? '').test(name));
  return sampled(chosen).map(([name, , , , , targetEnv, flags]) => {
    const bytes = readFileSync(corpusPath(name));
    const binary = name.endsWith('.spvasm') ? core.assemble(bytes.toString(), { targetEnv }) : bytes;
    return { name, binary, flags: [`--target-env=${targetEnv}`, ...(flags === '-' ? [] : flags.split(' '))] };
  });
}

const STAGES = { Vertex: 'vert', Fragment: 'frag', GLCompute: 'comp' };
const OTHER_STAGES = {
  TessellationControl: 'tesc',
  TessellationEvaluation: 'tese',
  Geometry: 'geom',
  RayGenerationKHR: 'rgen',
  IntersectionKHR: 'rint',
  AnyHitKHR: 'rahit',
  ClosestHitKHR: 'rchit',
  MissKHR: 'rmiss',
  CallableKHR: 'rcall',
  TaskEXT: 'task',
  MeshEXT: 'mesh',
};

/** The binary of a text, or the compiler's first error. */
function compile(source, name, environment = 'vulkan1.2') {
  const path = join(folder, name.replaceAll('/', '-'));
  writeFileSync(path, source);
  const args = ['--target-env', environment, path, '-o', `${path}.spv`];
  const { status, stdout, stderr } = spawnSync(tool('glslangValidator'), args, { encoding: 'utf8' });
  return status === 0
    ? { binary: readFileSync(`${path}.spv`) }
    : { error: /ERROR: \S*(.*)/.exec(stderr + stdout)?.[1] || `status ${status}` };
}

/** spirv-cross's text, if it gives one that compiles. A folder that is kept remembers it. */
function peerText(binary, stage) {
  const name = `${hashOf(binary)}.peer.${stage}`;
  if (existsSync(join(folder, name)))
    return existsSync(join(folder, `${name}.spv`)) && readFileSync(join(folder, name), 'utf8');
  const args = ['-V', '--version', '460', '--no-es', '-'];
  const { status, stdout } = spawnSync(tool('spirv-cross'), args, {
    input: binary,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return status === 0 && !compile(stdout, name).error && stdout;
}

/** Of the shaders for which spirv-cross's text compiles: whether ours does, what `verify` finds, and the lengths. */
function corpus() {
  const groups = ['vertex, fragment, compute', 'other'].map((stages) => ({
    stages,
    ...Object.fromEntries(
      [
        'shaders',
        'compile',
        'same',
        'inconclusive',
        'declared otherwise',
        'undefined condition',
        'values differ',
        'ours',
        'peer',
      ].map((key) => [key, 0]),
    ),
  }));
  for (const { name, binary: input, flags } of corpusModules()) {
    const binary = options.optimized ? core.optimize(input, [...flags, '-O']).binary : input;
    const source = core.decompile(binary);
    const model = /^\/\/ (\w+)/.exec(source)?.[1];
    const stage = STAGES[model] ?? OTHER_STAGES[model];
    const peer = stage && peerText(binary, stage);
    if (!peer) continue;
    const row = groups[model in STAGES ? 0 : 1];
    row.shaders++;
    row.ours += source.length;
    row.peer += peer.length;
    const compiled = compile(source, `${name}.${stage}`);
    if (compiled.error) note(name, 'does not compile:', compiled.error);
    if (compiled.error) continue;
    row.compile++;
    const { verdict, difference } = core.verifyBehaviour(core.withFirstEntry(binary), compiled.binary, { inputs: 8 });
    const isOfValues = ['output', 'effect', 'stop'].includes(difference?.kind);
    // glslang makes a branch of most `?:`, and the interpreter stops at one whose condition is undefined.
    const kind = difference?.b.value.startsWith('a branch depends on an undefined')
      ? 'undefined condition'
      : isOfValues
        ? 'values differ'
        : 'declared otherwise';
    row[verdict === 'differs' ? kind : verdict]++;
    if (difference)
      note(name, `${difference.kind}: ${difference.output}: ${difference.a.value} | ${difference.b.value}`);
  }
  const shown = groups.filter(({ shaders }) => shaders > 0);
  printTable(
    shown.map(({ ours, peer, ...row }) => ({
      ...row,
      compile: `${row.compile} (${percent(row.compile, row.shaders)})`,
      length: percent(ours, peer),
    })),
  );
}

/** Each module after each pass of -O that changed it, with a line for every instruction. */
function passes() {
  const row = { modules: 0, stages: 0, errors: 0, 'with goto': 0 };
  for (const { name, binary, flags } of corpusModules()) {
    row.modules++;
    core.forEachStage(binary, [...flags, '-O'], (ir, pass) => {
      row.stages++;
      try {
        const source = core.sourceOf(ir);
        const hasGoto = /^\s*goto /m.test(source.text().replace(/^#if 0[^]*?^#endif/gm, ''));
        if (hasGoto) note(name, pass, 'has a goto');
        row['with goto'] += Number(hasGoto);
      } catch (error) {
        row.errors++;
        console.log(name, pass, error);
      }
    });
  }
  printTable([row]);
}

/** Random programs, as compiled and after -O, give the same words on the Vulkan driver after a round trip. */
function random() {
  const tools = join(corpusPath(), '..', 'tools');
  const files = sampled(Array.from({ length: PROGRAMS }, (_, i) => i + 1)).flatMap((seed) => {
    const { binary } = compile(
      execFileSync(process.execPath, [join(tools, 'random-shader.mjs'), `${seed}`]),
      `${seed}.comp`,
      'vulkan1.0',
    );
    return [binary, core.optimize(binary, ['-O']).binary].map((module, isOptimized) => {
      const path = join(folder, `${seed}${isOptimized ? '-O' : ''}.spv`);
      writeFileSync(path, module);
      // The command below finds each text by the hash of its module.
      writeFileSync(join(folder, `${hashOf(module)}.comp`), core.decompile(module));
      return path;
    });
  });
  const command = `"${tool('glslangValidator')}" -V "${folder}/$(sha256sum < {in} | cut -c-64).comp" -o {out}`;
  const args = [join(tools, 'differential.mjs'), '--optimizer', command, '--timeout', '120', '--files', ...files];
  spawnSync(process.execPath, args, { stdio: 'inherit' });
}

/** The least of a few runs, in milliseconds of CPU time on all threads. */
function cpuTime(work, runs = 5) {
  const times = Array.from({ length: runs }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

/** From the bytes to the text in a warm process, beside the CPU time of spirv-cross's whole process. */
function speed() {
  for (const name of largeModules()) core.decompile(readFileSync(corpusPath(name)));
  const rows = largeModules().flatMap((name) => {
    const binary = readFileSync(corpusPath(name));
    const script = 'TIMEFORMAT="%3U %3S"; time "$0" -V --version 460 --no-es "$1" >/dev/null 2>&1';
    const runs = [1, 2, 3].map(() =>
      spawnSync('bash', ['-c', script, tool('spirv-cross'), corpusPath(name)], { encoding: 'utf8' }),
    );
    if (runs[0].status !== 0) return [];
    const peer = Math.min(...runs.map(({ stderr }) => stderr.split(' ').reduce((sum, part) => sum + 1000 * part, 0)));
    const ours = cpuTime(() => Buffer.from(core.decompile(binary)), 8);
    return {
      module: name,
      'ours, ms': ours.toFixed(0),
      'spirv-cross, ms': peer.toFixed(0),
      ratio: (ours / peer).toFixed(2),
    };
  });
  printTable(rows);
  console.log(`Geometric mean of the ratios: ${geometricMean(rows.map(({ ratio }) => Number(ratio))).toFixed(2)}\n`);
}

/** Four times the constructs should take four times as long. */
function growth() {
  printTable(
    Object.entries(core.SHAPES).map(([shape, make]) => {
      const [small, large] = [10_000, 40_000].map((size) => {
        const binary = core.assemble(make(size));
        return cpuTime(() => Buffer.from(core.decompile(binary)), 3);
      });
      return {
        shape,
        '10,000, ms': small.toFixed(0),
        '40,000, ms': large.toFixed(0),
        ratio: (large / small).toFixed(1),
      };
    }),
  );
}

const parts = { corpus, passes, random, speed, growth };
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) parts[name]();
