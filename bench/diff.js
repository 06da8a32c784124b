// `node bench/diff.js [PEER_LIMIT_SECONDS]` sets `diff` beside spirv-diff on the large modules.
// Times are those of whole processes, as bash measures them: the least of a few runs.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath, geometricMean, largeModules, printTable, scratch, seconds, spirscope, tool } from './harness.js';

const RUNS = 3;
/** A run this long is not repeated. */
const LONG_SECONDS = 1.5;

/** Both programs may exit 1 for modules that differ, but then they have printed the difference. */
function timeOnce(command, cpuLimit) {
  const output = join(scratch, 'listing');
  const script = 'TIMEFORMAT="%R %U %S"; ulimit -t "$1"; time "${@:3}" >"$2"';
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', String(cpuLimit), output, ...command], {
    encoding: 'utf8',
    // Node would read these certificates at every start.
    env: { ...process.env, LC_ALL: 'C', NODE_EXTRA_CA_CERTS: undefined },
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

function renumberedAfter(flags, input) {
  const output = join(scratch, 'other.spv');
  seconds([...spirscope, 'opt', '--skip-validation', ...flags, '--compact-ids', input, '-o', output]);
  return output;
}

function againstPeer(limit) {
  const ratios = { wall: [], cpu: [] };
  const cases = { Renumbered: [], 'After a pass': ['--ssa-rewrite'] };
  const rows = largeModules().map((name) => {
    const cells = Object.entries(cases).map(([title, flags]) => {
      const files = [corpusPath(name), renumberedAfter(flags, corpusPath(name))];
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

againstPeer(Number(process.argv[2] ?? 60));
