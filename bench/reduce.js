// How small and how fast `reduce` is, beside spirv-reduce on the same faults:
//   node bench/reduce.js [CASE…] [--old PATH] [--cap SECONDS] [--keep FOLDER]
// --old is a spirv-opt 2023.1, such as Debian 12's. spirv-reduce runs only with --cap, and for no longer than that.
// Without a case, the three of 2026.4 that take seconds. `all` is every one.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { corpusPath, printTable, scratch, spirscope, tool } from './harness.js';

const text = { type: 'string' };
const { values: options, positionals } = parseArgs({
  options: { old: { ...text, default: '/usr/bin/spirv-opt' }, cap: text, keep: text },
  allowPositionals: true,
});
const folder = resolve(options.keep ?? scratch);
mkdirSync(folder, { recursive: true });
const tools = join(corpusPath(), '..', 'tools');
const disassemble = (path, ...flags) =>
  execFileSync(tool('spirv-dis'), ['--no-header', ...flags, path], { encoding: 'utf8', maxBuffer: Infinity });

const program = (seed) => (path) => {
  const input = execFileSync(process.execPath, [join(tools, 'random-shader.mjs'), `${seed}`, '2']);
  execFileSync(tool('glslangValidator'), ['-V', '--stdin', '-S', 'comp', '-o', path], { input, stdio: 'pipe' });
};

/** In the middle of the module, a constant vector times one of two constants. 2026.4 makes an invalid select of that. */
function plantInHydra(path) {
  const source = disassemble(corpusPath('large/hydra-pathtrace.comp.spv'), '--raw-id');
  const [float, bool] = ['Float 32', 'Bool'].map((type) => new RegExp(`(%\\d+) = OpType${type}`).exec(source)[1]);
  const vector = new RegExp(`(%\\d+) = OpTypeVector ${float} 3`).exec(source)[1];
  const products = [...source.matchAll(new RegExp(`(%\\d+) = OpVectorTimesScalar ${vector} (%\\d+) (%\\d+)`, 'g'))];
  const [product, result, left, right] = products[products.length >> 1];
  const constants = `%three = OpConstant ${float} 3.5  %five = OpConstant ${float} 5.5
    %base = OpConstantComposite ${vector} %three %five %three`;
  const code = `%less = OpFOrdLessThan ${bool} ${right} %three  %gain = OpSelect ${float} %less %three %five
    %scaled = OpVectorTimesScalar ${vector} %base %gain  ${result} = OpFMul ${vector} ${left} %scaled`;
  const input = source.replace(product, code).replace(/%\d+ = OpFunction /, `${constants}\n$&`);
  execFileSync(tool('spirv-as'), ['--target-env', 'spv1.0', '-', '-o', path], { input });
}

const PLANTED = 'vector sizes of Result Type and the condition';

const CASES = {
  lumos: {
    make: (path) => copyFileSync(corpusPath('large/lumos-forward-pbr.frag.spv'), path),
    flags: '-O --relax-float-ops --convert-relaxed-to-half',
    complaint: 'Image Operand Lod',
  },
  'seed-3': { make: program(3), complaint: 'continue construct' },
  'seed-125': { make: program(125) },
  'old-3': { make: program(3), isOld: true, complaint: 'continue construct' },
  ...Object.fromEntries([59, 125, 160, 197, 244].map((seed) => [`old-${seed}`, { make: program(seed), isOld: true }])),
  hydra: { make: plantInHydra, flags: '--simplify-instructions', complaint: PLANTED },
  // So large a module is reduced under its guilty pass alone, and the rest of -O removes what is left.
  'hydra-O': { make: plantInHydra, flagsLeft: '--simplify-instructions', complaint: PLANTED },
};

let vkrun;

/** A script that exits 0 if the module that it is given has the fault, by spirv-val or by the CPU driver. */
function writeJudge(path, optimizer, flags, complaint) {
  if (!complaint && !vkrun)
    execFileSync('cc', ['-O1', join(tools, 'vkrun.c'), '-o', (vkrun = join(folder, 'vkrun')), '-lvulkan']);
  const validate = `'${tool('spirv-val')}'`;
  const check = complaint
    ? `${validate} "$0.spv" 2>&1 | grep -q '${complaint}'`
    : `${validate} "$0.spv" && timeout 20 '${vkrun}' --seeds 8 "$1" "$0.spv" > "$0.txt" &&
       [ "$(cut -d' ' -f2- "$0.txt" | sort -u | wc -l)" -gt 8 ]`;
  const script = `${validate} "$1" && timeout 300 '${optimizer}' ${flags} "$1" -o "$0.spv" && ${check} && cp "$1" "$0.best"`;
  writeFileSync(path, `#!/bin/sh\nexec > /dev/null 2>&1\n${script}\n`, { mode: 0o755 });
}

/** The CPU time is that of the command and of all that it has waited for. */
function timed(command) {
  const start = performance.now();
  const { stdout, stderr, status } = spawnSync(
    'bash',
    ['-c', '"$@" > /dev/null; status=$?; times; exit $status', '-', ...command],
    {
      cwd: folder,
      encoding: 'utf8',
      maxBuffer: Infinity,
    },
  );
  const cpu = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds),
    0,
  );
  return { wall: (performance.now() - start) / 1000, cpu, status, stderr };
}

function sizeOf(path) {
  const words = new Uint32Array(new Uint8Array(readFileSync(path)).buffer);
  let count = 0;
  for (let at = 5; at < words.length; at += words[at] >>> 16) count++;
  return count;
}

const times = ({ wall, cpu }) => `${wall.toFixed(1)} s (${cpu.toFixed(1)})`;

function measure(name) {
  const { make, flags = '-O', flagsLeft = flags, isOld, complaint } = CASES[name];
  const optimizer = isOld ? resolve(options.old) : tool('spirv-opt');
  const [input, output, judge] = ['spv', 'small.spv', 'sh'].map((ending) => join(folder, `${name}.${ending}`));
  make(input);
  writeJudge(judge, optimizer, flagsLeft, complaint);
  const settings = ['--optimizer', optimizer, '--db', join(scratch, 'history.db'), '--time-limit', '3000'];
  const ours = timed([...spirscope, 'reduce', ...flags.split(' '), input, ...settings, '-o', output]);
  if (ours.status !== 0) throw new Error(`${name}: ${ours.stderr}`);
  const isConfirmed = spawnSync(judge, [output]).status === 0;
  if (!isConfirmed) process.exitCode = 1;
  const row = {
    Fault: name,
    Input: sizeOf(input),
    Ours: sizeOf(output),
    Confirmed: isConfirmed ? 'yes' : 'NO',
    'Time (CPU)': times(ours),
  };
  if (!options.cap) return row;
  copyFileSync(input, `${judge}.best`);
  // In the foreground, timeout waits for it, so that its time counts.
  const peer = timed([
    'timeout',
    '--foreground',
    options.cap,
    tool('spirv-reduce'),
    '--step-limit=1000000',
    input,
    '-o',
    `${judge}.out`,
    '--',
    judge,
  ]);
  const isCapped = peer.status === 124;
  const ratio = (key) => `${isCapped ? '>' : ''}${(peer[key] / ours[key]).toFixed(1)}`;
  const size = `${sizeOf(`${judge}.best`)}${isCapped ? ', at the cap' : peer.status === 0 ? '' : `, then status ${peer.status}`}`;
  return {
    ...row,
    'spirv-reduce': size,
    'Its time (CPU)': times(peer),
    'Times as fast': `${ratio('wall')} (${ratio('cpu')})`,
  };
}

const names = positionals.includes('all')
  ? Object.keys(CASES)
  : positionals.length > 0
    ? positionals
    : ['lumos', 'seed-3', 'seed-125'];
if (names.some((name) => !CASES[name])) throw new Error(`The cases are ${Object.keys(CASES).join(', ')}.`);
printTable(names.map(measure));
