import { join } from 'node:path';
import { corpusPath, scratch, spirscope } from '../harness.js';
import { measureInTurn, row } from './measure.js';

const SMALL_SHADER = 'glslang/willems-descriptorsets-cube.vert.spv';

export function startUp(runs) {
  const [ours, bare] = measureInTurn(runs * 15, [
    [...spirscope, 'opt', '-O', corpusPath(SMALL_SHADER), '-o', join(scratch, 'out.spv')],
    [process.execPath, '-e', '0'],
  ]);
  const ratio = ours.time / bare.time;
  const measured = `${ratio.toFixed(2)}× (${(ours.time * 1000).toFixed(0)} ms)`;
  return [row('`opt -O` on a 2 KB shader', '2× `node -e 0`', measured, ratio <= 2)];
}
