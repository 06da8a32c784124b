// What `-O` does to machine code, beside spirv-opt's, and how well the estimates of `analyze` agree with the driver:
// `node bench/machine-code.js [--stages Vertex,Geometry] [GPU…]`. The estimates are held against the first GPU.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { analyze, disassemble, optimize } from 'spirscope';
import { corpusPath, geometricMean, printTable, scratch, seconds, spirscope, tool } from './harness.js';

/** spirv-opt takes minutes on larger modules, and they would make up most of each total. */
const MAX_BYTES = 300_000;
const SIDES = ['input', 'SpirScope', 'spirv-opt'];
/** Each estimate, and the driver's figure that it stands for. */
const ESTIMATES = { pressure: 'vgprs', longestPath: 'instructions', instructions: 'instructions' };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { stages: { type: 'string', default: 'GLCompute,Fragment' } },
});
const gpus = positionals.length > 0 ? positionals : ['navi21', 'gfx1100', 'polaris10'];
const pathOf = (side, name = '') => join(scratch, side, name);

/** Writes each module of the chosen stages to a folder for each side, and returns their names. */
function stage() {
  for (const side of SIDES) mkdirSync(pathOf(side));
  const [stages, peer] = [values.stages.split(','), tool('spirv-opt')];
  const paths = readdirSync(corpusPath(), { recursive: true }).filter((path) => path.endsWith('.spv'));
  return paths.sort().flatMap((path) => {
    const bytes = readFileSync(corpusPath(path));
    if (bytes.length >= MAX_BYTES || !stages.includes(/OpEntryPoint (\w+)/.exec(disassemble(bytes))?.[1])) return [];
    const name = path.replaceAll(/[/\\]/g, '-');
    writeFileSync(pathOf('input', name), bytes);
    writeFileSync(pathOf('SpirScope', name), optimize(bytes, ['-O', '--skip-validation']).binary);
    seconds([peer, '-O', '--skip-validation', pathOf('input', name), '-o', pathOf('spirv-opt', name)]);
    return [name];
  });
}

/** By name, the first entry point of each module that the driver takes. */
function figuresOf(side, gpu) {
  const [program, ...args] = [...spirscope, 'isa', pathOf(side), '--gpu', gpu, '--json'];
  const { stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (!stdout) throw new Error(stderr);
  const rows = JSON.parse(stdout).filter(({ entryPoints }) => entryPoints[0]?.vgprs !== undefined);
  return new Map(rows.map(({ file, entryPoints }) => [file, entryPoints[0]]));
}

/** For each module that the driver takes in all three forms, its name and the figures of each side. */
function measure(names, gpu) {
  const sides = SIDES.map((side) => figuresOf(side, gpu));
  return names.flatMap((name) => {
    const figures = sides.map((side) => side.get(name));
    const refused = SIDES.filter((_, i) => !figures[i]);
    if (figures[0] && refused.length > 0)
      console.error(`${name}: ${gpu} refuses the output of ${refused.join(' and ')}`);
    return refused.length === 0 ? [{ name, figures }] : [];
  });
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function scoreRows(gpu, modules) {
  return [1, 2].map((side) => {
    const pairs = modules.map(({ figures }) => [figures[0], figures[side]]);
    const total = (metric, i) => sum(pairs.map((pair) => pair[i][metric]));
    const count = (test) => pairs.filter(([before, after]) => test(before.occupancy, after.occupancy)).length;
    return {
      GPU: gpu,
      Shaders: pairs.length,
      Optimizer: SIDES[side],
      Registers: (total('vgprs', 1) / total('vgprs', 0)).toFixed(3),
      Instructions: (total('instructions', 1) / total('instructions', 0)).toFixed(3),
      'By geometric mean': geometricMean(pairs.map(([a, b]) => b.instructions / a.instructions)).toFixed(3),
      'Lose occupancy': count((before, after) => after < before),
      'Gain it': count((before, after) => after > before),
    };
  });
}

/** Equal numbers share the mean of their ranks. */
function ranksOf(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return numbers.map((number) => (sorted.indexOf(number) + sorted.lastIndexOf(number)) / 2);
}

/** Spearman's coefficient. */
function rankCorrelation(xs, ys) {
  const [a, b] = [xs, ys].map((numbers) => ranksOf(numbers).map((rank) => rank - (numbers.length - 1) / 2));
  const dot = (u, v) => sum(u.map((x, i) => x * v[i]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

function agreementRows(modules) {
  const estimated = modules.map(({ name }) =>
    SIDES.slice(0, 2).map((side) => analyze(readFileSync(pathOf(side, name))).entryPoints[0].metrics),
  );
  return Object.entries(ESTIMATES).map(([estimate, metric]) => {
    const [ours, real] = [
      estimated.map((sides) => sides.map((metrics) => metrics[estimate])),
      modules.map(({ figures }) => figures.map((side) => side[metric])),
    ];
    const rankAt = (side) => rankCorrelation(...[ours, real].map((all) => all.map((sides) => sides[side])));
    const direction = ([before, after]) => Math.sign(after - before);
    const changes = ours.flatMap((sides, i) => (direction(sides) ? [direction(sides) * direction(real[i])] : []));
    const count = (agreement) => changes.filter((change) => change === agreement).length;
    return {
      Estimate: estimate,
      "The driver's": metric,
      'Rank before -O': rankAt(0).toFixed(2),
      'Rank after': rankAt(1).toFixed(2),
      '-O changes the estimate': changes.length,
      'The driver agrees': count(1),
      'Sees no change': count(0),
      Disagrees: count(-1),
    };
  });
}

const names = stage();
const measured = gpus.map((gpu) => measure(names, gpu));
printTable(gpus.flatMap((gpu, i) => scoreRows(gpu, measured[i])));
printTable(agreementRows(measured[0]));
