// `node bench/diff.js [PEER_LIMIT_SECONDS]` sets `diff` beside spirv-diff on the large modules.
// `node bench/diff.js --growth` gives it ten times the input, and fails if that takes over 13 times the time or memory.
// Times are those of whole processes, as bash measures them: the least of a few runs.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath, geometricMean, largeModules, printTable, scratch, seconds, spirscope, tool } from './harness.js';

const RUNS = 3;
/** A run this long is not repeated. */
const LONG_SECONDS = 1.5;
const MAX_GROWTH = 13;

/** Both programs may exit 1 for modules that differ, but then they have printed the difference. */
function timeOnce(command, cpuLimit) {
  const output = join(scratch, 'listing');
  const script = 'TIMEFORMAT="%R %U %S"; ulimit -t "$1"; time "${@:3}" >"$2"';
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', String(cpuLimit), output, ...command], {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
  });
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  const isStopped = status > 1 && user + system > 0.9 * cpuLimit;
  if (status !== 0 && !isStopped && !(status === 1 && statSync(output).size > 0)) {
    throw new Error(`${command.join(' ')} failed: ${stderr}`);
  }
  return { wall, cpu: user + system, isStopped };
}

function time(command, cpuLimit = 600) {
  const runs = [timeOnce(command, cpuLimit)];
  while (runs.length < RUNS && runs[0].cpu < LONG_SECONDS) runs.push(timeOnce(command, cpuLimit));
  const least = (field) => Math.min(...runs.map((run) => run[field]));
  return { wall: least('wall'), cpu: least('cpu'), isStopped: runs[0].isStopped };
}

function optimized(input, flags, name) {
  const output = join(scratch, name);
  seconds([...spirscope, 'opt', '--skip-validation', ...flags, '--compact-ids', input, '-o', output]);
  return output;
}

function againstPeer(limit) {
  const ratios = { wall: [], cpu: [] };
  const cases = { Renumbered: [], 'After a pass': ['--ssa-rewrite'] };
  const rows = largeModules().map((name) => {
    const cells = Object.entries(cases).map(([title, flags]) => {
      const files = [corpusPath(name), optimized(corpusPath(name), flags, 'b.spv')];
      const [ours, peer] = [time([...spirscope, 'diff', ...files]), time([tool('spirv-diff'), ...files], limit)];
      const [wall, cpu] = ['wall', 'cpu'].map((field) => {
        ratios[field].push(peer[field] / ours[field]);
        return ratios[field].at(-1).toFixed(1);
      });
      return [title, `${peer.isStopped ? 'over ' : ''}${wall}× (CPU ${cpu}×, ours ${ours.cpu.toFixed(2)} s)`];
    });
    return { Module: name, ...Object.fromEntries(cells) };
  });
  printTable(rows);
  const [wall, cpu] = [ratios.wall, ratios.cpu].map((all) => geometricMean(all).toFixed(1));
  console.log(`spirv-diff's time over ours, geometric mean: ${wall}× (CPU ${cpu}×)`);
}

/** The generator, its first argument, the smaller size, and the passes that make the first module. */
const SHAPES = {
  random: ['random-shader.mjs', '1', 30, []],
  ifs: ['stress-shader.mjs', 'ifs', 500, []],
  'nested-ifs': ['stress-shader.mjs', 'nested-ifs', 100, []],
  'nested-loops': ['stress-shader.mjs', 'nested-loops', 100, []],
  calls: ['stress-shader.mjs', 'calls', 300, []],
  unroll: ['stress-shader.mjs', 'unroll', 300, ['--ssa-rewrite', '--loop-unroll']],
};

function costOf([generator, shape, , flags], size) {
  const [source, compiled, meter, peak] = ['shape.comp', 'shape.spv', 'meter.cjs', 'peak'].map((name) => join(scratch, name));
  const generate = [corpusPath(`../tools/${generator}`), shape, String(size)];
  writeFileSync(source, execFileSync(process.execPath, generate, { maxBuffer: Infinity }));
  seconds([tool('glslang'), '-V', source, '-o', compiled]);
  const a = flags.length > 0 ? optimized(compiled, flags, 'a.spv') : compiled;
  const b = optimized(a, ['--ssa-rewrite', '--simplify-instructions', '--merge-blocks'], 'b.spv');
  const report = `require('node:fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(meter, `process.on('exit', () => ${report});`);
  const { cpu } = time([spirscope[0], '--require', meter, spirscope[1], 'diff', a, b]);
  return { bytes: statSync(a).size, cpu, megabytes: Number(readFileSync(peak, 'utf8')) / 1024 };
}

function growth() {
  const rows = Object.entries(SHAPES).map(([name, shape]) => {
    const [small, large] = [costOf(shape, shape[2]), costOf(shape, 10 * shape[2])];
    const [bytes, cpu, memory] = ['bytes', 'cpu', 'megabytes'].map((field) => large[field] / small[field]);
    if (Math.max(cpu, memory) > MAX_GROWTH) process.exitCode = 1;
    return {
      Shape: `${name} ${shape[2]} and ${10 * shape[2]}`,
      Input: `${bytes.toFixed(1)}×`,
      'CPU time': `${cpu.toFixed(1)}× (to ${large.cpu.toFixed(2)} s)`,
      Memory: `${memory.toFixed(1)}× (to ${large.megabytes.toFixed(0)} MB)`,
    };
  });
  printTable(rows);
}

if (process.argv[2] === '--growth') growth();
else againstPeer(Number(process.argv[2] ?? 60));
