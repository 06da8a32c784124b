// `diff` beside spirv-diff on the large modules, as whole processes: `node bench/diff.js [PEER_LIMIT_SECONDS]`.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { corpusPath, geometricMean, largeModules, printTable, scratch, seconds, spirscope, tool } from './harness.js';

const limit = Number(process.argv[2] ?? 60);
/** What makes the second module from the first. */
const CASES = { Renumbered: ['--compact-ids'], 'After a pass': ['--ssa-rewrite', '--compact-ids'] };

/** Both programs may exit 1 for modules that differ, but then they have printed the difference. */
function time([program, ...args], timeout) {
  const start = performance.now();
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    timeout,
    killSignal: 'SIGKILL',
    maxBuffer: Infinity,
  });
  if (error?.code === 'ETIMEDOUT') return Infinity;
  if (status !== 0 && !(status === 1 && stdout.length > 0)) throw new Error(`${program} failed: ${error ?? stderr}`);
  return (performance.now() - start) / 1000;
}

const ratios = [];
printTable(
  largeModules().map((name) => {
    const row = { Module: name };
    for (const [title, flags] of Object.entries(CASES)) {
      const files = [corpusPath(name), join(scratch, 'other.spv')];
      seconds([...spirscope, 'opt', '--skip-validation', ...flags, files[0], '-o', files[1]]);
      const ours = time([...spirscope, 'diff', ...files]);
      const peer = time([tool('spirv-diff'), ...files], limit * 1000);
      ratios.push(Math.min(peer, limit) / ours);
      row[title] = `${peer > limit ? 'over ' : ''}${ratios.at(-1).toFixed(1)}× (${ours.toFixed(2)} s)`;
    }
    return row;
  }),
);
console.log(`spirv-diff's time over ours, geometric mean: ${geometricMean(ratios).toFixed(1)}×`);
