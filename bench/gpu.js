// `isa` on the corpus, beside vkstats.c, which builds its pipelines without SpirScope: `node bench/gpu.js [GPU] [STRIDE]`.
// It needs a C compiler and Vulkan's headers. With a stride it takes only every so manieth module.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath, printTable, scratch, spirscope } from './harness.js';

const [gpu = 'navi21', stride = '1'] = process.argv.slice(2);
const [folder, vkstats] = ['modules', 'vkstats'].map((name) => join(scratch, name));
execFileSync('cc', ['-O1', corpusPath('../tools/vkstats.c'), '-o', vkstats, '-lvulkan']);
mkdirSync(folder);
readdirSync(corpusPath(), { recursive: true })
  .filter((name) => name.endsWith('.spv'))
  .sort()
  .filter((_, index) => index % Number(stride) === 0)
  .forEach((name) => copyFileSync(corpusPath(name), join(folder, name.replaceAll('/', '-'))));

const run = ([program, ...args], env) => spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: Infinity });

/** The driver takes minutes for the largest modules, so they are compiled only once. */
const MAX_PEER_BYTES = 300_000;

function peerOf(file) {
  if (statSync(join(folder, file)).size >= MAX_PEER_BYTES) return undefined;
  const env = { ...process.env, RADV_FORCE_FAMILY: gpu, RADV_PERFTEST: 'gpl', MESA_SHADER_CACHE_DISABLE: 'true' };
  const { status, stdout } = run([vkstats, join(folder, file)], { ...env, VK_LOADER_DRIVERS_SELECT: '*radeon*' });
  return status === 0 ? JSON.parse(stdout) : undefined;
}

/** Also for a module that `isa` refuses. */
function firstStageOf({ file, entryPoints }) {
  return entryPoints[0]?.stage ?? /OpEntryPoint (\w+)/.exec(run([...spirscope, 'dis', join(folder, file)]).stdout)?.[1];
}

const isa = [...spirscope, 'isa', folder, '--gpu', gpu, '--time-limit', '3600', '--json'];
const stages = new Map();
for (const row of JSON.parse(run(isa).stdout)) {
  const stage = firstStageOf(row) ?? 'None';
  const counts = stages.get(stage) ?? { modules: 0, answered: 0, peer: 0, registers: 0, instructions: 0 };
  stages.set(stage, counts);
  const [ours] = row.entryPoints;
  const peer = stage === 'GLCompute' || stage === 'Fragment' ? peerOf(row.file) : undefined;
  counts.modules++;
  if (row.error) console.error(`${row.file}: ${row.error}`);
  else counts.answered++;
  if (!peer) continue;
  counts.peer++;
  if (ours?.vgprs === peer.VGPRs && ours.sgprs === peer.SGPRs) counts.registers++;
  else if (stage === 'GLCompute') console.error(`${row.file}: ${ours?.vgprs} registers, and vkstats has ${peer.VGPRs}`);
  if (ours?.instructions === peer.Instructions) counts.instructions++;
}

const share = (part, whole) => (whole > 0 ? `${part} (${((100 * part) / whole).toFixed(1)}%)` : '');
printTable(
  [...stages].map(([stage, { modules, answered, peer, registers, instructions }]) => ({
    'First entry point': stage,
    Modules: modules,
    '`isa` answers': share(answered, modules),
    'vkstats answers': peer || '',
    'Of those, same registers': share(registers, peer),
    'Same instructions': share(instructions, peer),
  })),
);
