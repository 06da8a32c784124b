import { statSync } from 'node:fs';
import { join } from 'node:path';
import { corpusPath, geometricMean, largeModules, printTable, scratch, spirscope, tool } from '../harness.js';
import { measureInTurn, row } from './measure.js';

const MID_SIZED_BYTES = 360_000;

export function large(runs) {
  const modules = largeModules().map((name) => {
    const args = ['-O', '--skip-validation', corpusPath(name), '-o', join(scratch, 'out.spv')];
    const [ours, peer] = measureInTurn(runs, [
      [...spirscope, 'opt', ...args],
      [tool('spirv-opt'), ...args],
    ]);
    return { name, ours, peer, speed: peer.time / ours.time, bytes: statSync(corpusPath(name)).size };
  });
  const figures = ({ time, megabytes }) => `${time.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  printTable(
    modules.map(({ name, ours, peer, speed }) => ({
      Module: name,
      SpirScope: figures(ours),
      'spirv-opt': figures(peer),
      'Times faster': speed.toFixed(2),
    })),
  );
  const meanOf = (chosen) => geometricMean(chosen.map(({ speed }) => speed));
  const [mean, midSized] = [meanOf(modules), meanOf(modules.filter(({ bytes }) => bytes < MID_SIZED_BYTES))];
  const slower = modules.filter(({ speed }) => speed < 1).length;
  const hungry = modules.filter(({ peer }) => peer.megabytes > 1024);
  const share = Math.max(...hungry.map(({ ours, peer }) => ours.megabytes / peer.megabytes));
  return [
    row('`-O` on the large modules', '5× faster', `${mean.toFixed(2)}×`, mean >= 5),
    row('Those on which it is slower', 'none', String(slower), slower === 0),
    row('`-O` on those below 360,000 bytes', '1.5× faster', `${midSized.toFixed(2)}×`, midSized >= 1.5),
    row('Peak memory, where spirv-opt needs over 1 GB', '0.25 of its', `at most ${share.toFixed(2)}`, share <= 0.25),
  ];
}
