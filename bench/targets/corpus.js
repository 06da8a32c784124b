import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { assemble, disassemble } from 'spirscope';
import { corpusPath, geometricMean, scratch, spirscope, tool } from '../harness.js';
import { measureInTurn, row } from './measure.js';

/** Writes the corpus to one folder, as binaries, and returns their names. */
function stage(folder) {
  const [, ...lines] = readFileSync(corpusPath('manifest.tsv'), 'utf8').trimEnd().split('\n');
  return lines.map((line) => {
    const [path, , , , , targetEnv] = line.split('\t');
    const name = `${path.replaceAll('/', '-')}.spv`;
    const bytes = readFileSync(corpusPath(path));
    writeFileSync(join(folder, name), path.endsWith('.spv') ? bytes : assemble(String(bytes), { targetEnv }));
    return name;
  });
}

/** The instructions in functions, without line markers and non-semantic ones. */
function sizeOf(path) {
  const text = disassemble(readFileSync(path), { rawIds: true });
  const sets = [...text.matchAll(/(%\d+) = OpExtInstImport "NonSemantic\./g)].map(([, id]) => id);
  const ignored = new RegExp(['Op(No)?Line\\b', ...sets.map((id) => `OpExtInst %\\d+ ${id} `)].join('|'));
  const start = text.search(/^ *%\d+ = OpFunction /m);
  const lines = start < 0 ? [''] : text.slice(start).trimEnd().split('\n');
  return lines.filter((line) => !ignored.test(line)).length;
}

export function corpus(runs) {
  const [input, ours, peer] = ['in', 'ours', 'peer'].map((name) => join(scratch, name));
  for (const folder of [input, peer]) mkdirSync(folder);
  const names = stage(input);
  return ['-O', '-Os'].flatMap((flag) => {
    const args = [flag, '--skip-validation'];
    const xargs = ['xargs', '-P', String(availableParallelism()), '-I', '{}'];
    const [our, their] = measureInTurn(
      flag === '-O' ? runs : 1,
      [
        [...spirscope, 'opt', ...args, input, '--out-dir', ours],
        [...xargs, tool('spirv-opt'), ...args, join(input, '{}'), '-o', join(peer, '{}')],
      ],
      { input: names.join('\n'), stdio: ['pipe', 'ignore', 'pipe'] },
    );
    const speed = their.time / our.time;
    const ratios = names
      .filter((name) => existsSync(join(peer, name)))
      .map((name) => sizeOf(join(ours, name)) / sizeOf(join(peer, name)));
    const [size, larger] = [geometricMean(ratios), ratios.filter((ratio) => ratio > 1.1).length];
    const time = `${speed.toFixed(2)}× (${our.time.toFixed(1)} s)`;
    return [
      ...(flag === '-O' ? [row('The corpus with `--out-dir`', '3× faster than `xargs -P`', time, speed >= 3)] : []),
      row(`Size after \`${flag}\``, '0.97 of its', size.toFixed(3), size <= 0.97),
      row(`Modules over 10% larger after \`${flag}\``, 'none', String(larger), larger === 0),
    ];
  });
}
