// Bundles what runs in plain Node: the command line, the worker and the library. esbuild inlines the enums.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = join(root, 'out', 'node');
const ENTRIES = { cli: 'src/main/cli/main.ts', worker: 'src/main/jobs/worker.ts', library: 'src/core/index.ts' };
const STALE_AFTER_MS = 60 * 60 * 1000;

/** Tells two builds of one version apart. Line ends do not count, since Git may change them. */
function coreHash() {
  const core = join(root, 'src', 'core');
  const names = readdirSync(core, { recursive: true }).map((name) => name.replaceAll('\\', '/'));
  const hash = createHash('sha256');
  for (const name of names.filter((name) => name.endsWith('.ts')).sort()) {
    hash.update(`${name}\0${readFileSync(join(core, name), 'utf8').replaceAll('\r\n', '\n')}\0`);
  }
  return hash.digest('hex');
}

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ENTRIES,
  outdir,
  bundle: true,
  // Each dynamic import becomes a chunk, so a command loads only the code and the packages that it uses.
  splitting: true,
  chunkNames: 'chunk-[hash]',
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  define: { 'process.env.SPIRSCOPE_CORE_HASH': JSON.stringify(coreHash()) },
  sourcemap: 'linked',
  sourcesContent: false,
  write: false,
  logLevel: 'warning',
}).catch(() => process.exit(1));

// A running program may load a chunk at any moment. So files appear whole, chunks before the entries that name them,
// and the chunks of earlier builds stay for a while.
const isEntry = (file) => Number(!file.path.startsWith(join(outdir, 'chunk-')));
mkdirSync(outdir, { recursive: true });
for (const { path, contents } of outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b))) {
  const temporary = `${path}.${process.pid}`;
  writeFileSync(temporary, contents);
  renameSync(temporary, path);
}
for (const name of readdirSync(outdir)) {
  const stats = statSync(join(outdir, name), { throwIfNoEntry: false });
  if (stats && Date.now() - stats.mtimeMs > STALE_AFTER_MS) rmSync(join(outdir, name), { force: true });
}
