// Whether the compiled engine gives the interpreter's bits, and how fast it draws:
//   node bench/engine.js [corpus] [random] [speed] [--every N] [--only PATTERN] [--cache FOLDER]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { corpusPath, median, printTable, scratch, tool } from './harness.js';

const PROGRAMS = 300;
/** Each has its own kind of numbers, and with 3 the lanes run backwards. */
const SEEDS = [1, 3, 5, 9];
const SIZE = 512;
const TEXTURE_SIZE = 64;
const DRAWS = 5;
/** The interpreter draws every 32nd pair of rows. */
const ROW_STRIDE = 64;

const text = { type: 'string' };
const { values: options, positionals } = parseArgs({
  options: { every: text, only: text, cache: text },
  allowPositionals: true,
});

const outfile = join(scratch, 'engine.mjs');
const contents = `
  export * from './src/core/exec';
  export * from './src/core/tools/picture';
  export * from './test/core/exec/engine/agreement';
  export { withMipLevels } from './src/core/exec/textures/mip-levels';
  export { assemble, optimize } from './src/core';`;
const resolveDir = fileURLToPath(new URL('..', import.meta.url));
await build({ stdin: { contents, resolveDir }, bundle: true, format: 'esm', platform: 'node', outfile });
const core = await import(pathToFileURL(outfile).href);

const cache = options.cache ?? scratch;
mkdirSync(cache, { recursive: true });
const shared = (...path) => join(corpusPath(), '..', ...path);
const chosen = (items, nameOf) =>
  items
    .filter((item) => new RegExp(options.only ?? '').test(nameOf(item)))
    .filter((_, i) => i % Number(options.every ?? 1) === 0);

function compiled(name, stage, source) {
  const path = join(cache, `${name}.spv`);
  if (!existsSync(path))
    execFileSync(tool('glslangValidator'), ['-V', '--stdin', '-S', stage, '-o', path], {
      input: source(),
      stdio: 'pipe',
    });
  return path;
}

/** Each vertex, fragment and compute shader of some modules, on generated images and on bound ones. */
function compare(modules) {
  const counts = { shaders: 0, compiled: 0, 'with defined outputs': 0, different: 0, scalars: 0, 'other NaNs': 0 };
  const fallbacks = new Map();
  for (const { name, ir } of modules) {
    const catalog = new core.Catalog(ir);
    for (const entry of catalog.entries.filter((entry) => /Vertex|Fragment|GLCompute/.test(core.stageOf(entry)))) {
      const shader = new core.Shader(ir, catalog.nameOf(entry), catalog);
      const resources = core.texturesFor(shader);
      const inputs = SEEDS.map((seed) => ({ seed }));
      if (resources.textures.size > 0) inputs.push({ seed: 1, resources }, { seed: 2, resources });
      const results = inputs.map((input) => core.agreementOn(shader, input));
      const sum = (field) => results.reduce((total, result) => total + result[field], 0);
      const fallback = results.find((result) => result.fallback)?.fallback;
      const wrong = results.findIndex(({ differences }) => differences.length > 0);
      if (fallback) fallbacks.set(fallback, [...(fallbacks.get(fallback) ?? []), name]);
      if (wrong >= 0) console.log(`${name} ${shader.name}, input ${wrong}: ${results[wrong].differences[0]}`);
      counts.shaders++;
      counts.compiled += Number(!fallback);
      counts['with defined outputs'] += Number(sum('compared') > 0);
      counts.different += Number(wrong >= 0);
      counts.scalars += sum('compared');
      counts['other NaNs'] += sum('otherNaNs');
    }
  }
  printTable([counts]);
  if (fallbacks.size > 0)
    printTable([...fallbacks].map(([fallback, names]) => ({ fallback, shaders: names.length, example: names[0] })));
  if (counts.different > 0 || counts.scalars === 0) process.exitCode = 1;
}

function* corpusModules() {
  const [, ...rows] = readFileSync(corpusPath('manifest.tsv'), 'utf8').trimEnd().split(/\r?\n/);
  for (const row of chosen(rows, (line) => line.split('\t')[0])) {
    const [name, , , , , targetEnv] = row.split('\t');
    const bytes = readFileSync(corpusPath(name));
    const binary = name.endsWith('.spvasm') ? core.assemble(bytes.toString(), { targetEnv }) : bytes;
    yield { name, ir: core.readRunnable(binary).ir };
  }
}

function* randomModules() {
  for (const seed of chosen(
    Array.from({ length: PROGRAMS }, (_, i) => `${i + 1}`),
    String,
  )) {
    const source = () => execFileSync(process.execPath, [shared('tools', 'random-shader.mjs'), seed]);
    const binary = readFileSync(compiled(`random-${seed}`, 'comp', source));
    yield { name: `seed ${seed}`, ir: core.readRunnable(binary).ir };
    yield { name: `seed ${seed} after -O`, ir: core.readRunnable(core.optimize(binary, ['-O']).binary).ir };
  }
}

const COVERING_VERTEX_SHADER = `#version 450
layout(location = 0) out vec2 uv;
void main() { uv = vec2(gl_VertexIndex == 1 ? 2 : 0, gl_VertexIndex == 2 ? 2 : 0); gl_Position = vec4(2 * uv - 1, 0, 1); }`;

/** A texture for each sampler, and the uniforms that the source's comments give: for the engines, and for the driver. */
function resourcesOf(source) {
  const resources = { textures: new Map(), buffers: new Map(), samplers: new Map() };
  const file = (binding, arrays) => {
    const path = join(scratch, `binding-${binding}`);
    writeFileSync(path, Buffer.concat(arrays.map((array) => Uint8Array.from(array))));
    return path;
  };
  const driver = [];
  for (const [, binding] of source.matchAll(/binding = (\d+)\) uniform sampler2D/g)) {
    const texels = Uint8Array.from({ length: TEXTURE_SIZE ** 2 * 4 }, (_, i) => 128 + 100 * Math.sin(i * i));
    const size = { width: TEXTURE_SIZE, height: TEXTURE_SIZE, depth: 1, layers: 1 };
    const texture = core.withMipLevels({ dimension: '2d', ...size, encoding: 'unorm8', levels: [texels] });
    resources.textures.set(`set 0 binding ${binding}`, texture);
    driver.push('texture', binding, `${TEXTURE_SIZE}`, file(binding, texture.levels));
  }
  for (const [, binding] of source.matchAll(/binding = (\d+)\) uniform \w+ \{/g)) {
    const numbers = [...source.matchAll(/; \/\/ = (.*)/g)].flatMap(([, list]) => list.split(',').map(Number));
    const bytes = new Uint8Array(Float32Array.from(numbers).buffer);
    resources.buffers.set(`set 0 binding ${binding}`, bytes);
    driver.push('uniform', binding, file(binding, [bytes]));
  }
  return { resources, driver };
}

/** In milliseconds. */
function timed(action) {
  const [start, used] = [performance.now(), process.cpuUsage()];
  action();
  const { user, system } = process.cpuUsage(used);
  return { wall: performance.now() - start, cpu: (user + system) / 1000 };
}

/** Each draw compiles the shader anew, and takes one thread. The driver, with all its threads, gives wall time. */
function speed() {
  const vkdraw = join(cache, 'vkdraw');
  if (!existsSync(vkdraw)) execFileSync('cc', ['-O1', shared('tools', 'vkdraw.c'), '-o', vkdraw, '-lvulkan']);
  const vertex = compiled('covering', 'vert', () => COVERING_VERTEX_SHADER);
  const rows = chosen(readdirSync(shared('pictures')), String).map((name) => {
    const source = readFileSync(shared('pictures', name), 'utf8');
    const path = compiled(name, 'frag', () => source);
    const { ir } = core.readRunnable(readFileSync(path));
    const { resources, driver } = resourcesOf(source);
    const bare = core.planPicture({ size: [SIZE, SIZE] }, ir);
    const plan = { ...bare, input: { ...bare.input, resources } };
    const rowsFrom = (y, height) => ({ x: 0, y, width: SIZE, height });
    const draws = Array.from({ length: DRAWS }, () => ({
      ...timed(() => core.createPainter(ir, plan).draw(rowsFrom(0, SIZE))),
      theirs: Number(
        execFileSync(vkdraw, [vertex, path, `${SIZE}`, `${SIZE}`, join(scratch, 'driver.raw'), ...driver]),
      ),
    }));
    const slow = core.createPainter(ir, plan, { prefers: 'interpreter' });
    const sample = timed(() => {
      for (let y = ROW_STRIDE / 2; y < SIZE; y += ROW_STRIDE) slow.draw(rowsFrom(y, 2));
    });
    const [wall, cpu, theirs] = ['wall', 'cpu', 'theirs'].map((who) => median(draws.map((draw) => draw[who])));
    const interpreter = (sample.cpu * ROW_STRIDE) / 2;
    return {
      shader: name,
      'engine, CPU ms': cpu.toFixed(0),
      'interpreter / engine': (interpreter / cpu).toFixed(0),
      'engine, ms': wall.toFixed(0),
      'driver, ms': theirs.toFixed(1),
      'engine / driver': (wall / theirs).toFixed(1),
    };
  });
  printTable(rows);
}

const parts = { corpus: () => compare(corpusModules()), random: () => compare(randomModules()), speed };
if (positionals.some((name) => !Object.hasOwn(parts, name)))
  throw new Error(`The parts are ${Object.keys(parts).join(', ')}.`);
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) parts[name]();
