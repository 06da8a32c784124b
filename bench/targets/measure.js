import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, scratch, seconds, tool } from '../harness.js';

const usage = join(scratch, 'usage.txt');
// Node reads these certificates at every start, which would flatter a ratio to `node -e 0`.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** The wall time and the peak resident memory of a whole process, by GNU time. */
function measure(command, options) {
  const time = seconds([tool('time'), '--format=%M', `--output=${usage}`, ...command], { env, ...options });
  return { time, megabytes: Number(readFileSync(usage, 'utf8').trim().split('\n').at(-1)) / 1024 };
}

/** Runs the commands in turn, so that a change of load meets all alike, and gives the medians of each. */
export function measureInTurn(runs, commands, options) {
  const rounds = Array.from({ length: runs }, () => commands.map((command) => measure(command, options)));
  return commands.map((_, index) => ({
    time: median(rounds.map((round) => round[index].time)),
    megabytes: median(rounds.map((round) => round[index].megabytes)),
  }));
}

export function row(work, target, measured, isMet) {
  return { Work: work, Target: target, Measured: measured, Met: isMet ? 'yes' : 'no' };
}
