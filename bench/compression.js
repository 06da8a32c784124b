// How well the corpus's stripped binaries compress as one archive, after each --canonicalize-ids: `node bench/compression.js`.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { corpusPath, printTable, scratch, spirscope, tool } from './harness.js';

const namesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.spv'));

function ours(label, flags) {
  const folder = join(scratch, label);
  const [node, ...args] = [...spirscope, 'opt', '--skip-validation', ...flags, '--strip-debug', corpusPath()];
  execFileSync(node, [...args, '--out-dir', folder], { stdio: 'ignore' });
  return (name) => readFileSync(join(folder, name));
}

function peer(name) {
  const path = join(scratch, 'peer.spv');
  const args = ['--skip-validation', '--canonicalize-ids', '--strip-debug', corpusPath(name), '-o', path];
  return spawnSync(tool('spirv-opt'), args, { timeout: 20_000 }).status === 0 ? readFileSync(path) : undefined;
}

// A module on which spirv-opt fails or hangs is left out of every archive.
const byPeer = new Map(
  namesIn(corpusPath())
    .sort()
    .map((name) => [name, peer(name)]),
);
const names = [...byPeer.keys()].filter((name) => byPeer.get(name));
const readers = {
  'as compiled': ours('plain', []),
  SpirScope: ours('canonical', ['--canonicalize-ids']),
  'spirv-opt': (name) => byPeer.get(name),
};
printTable(
  Object.entries(readers).map(([ids, read]) => {
    const input = Buffer.concat(names.map(read));
    const xz = execFileSync('xz', { input, maxBuffer: input.length }).length;
    return { ids, modules: names.length, bytes: input.length, gzip: gzipSync(input).length, xz };
  }),
);
