// Installs SpirScope into empty folders as a user would, and tries it there: `node scripts/check-install.js [tarball|git]`.
// Git installs the last commit. On Node 20 each install compiles SQLite, so this is no part of `npm test`.
import assert from 'node:assert/strict';
import { execFileSync, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'spirscope-install-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const SHIPPED = /^(bin|resources|out\/(main|node|preload|renderer|types))\/|^(package\.json|LICENSE|[A-Z-]+\.md)$/;

/** Through a shell, since on Windows npm and the installed command are batch files. */
function shell(command, cwd) {
  console.error(`> ${command}`);
  return execSync(command, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

const SOURCES = {
  tarball() {
    shell(`npm pack --loglevel=warn --pack-destination "${scratch}"`, root);
    return join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith('.tgz')),
    );
  },
  git() {
    const commit = shell('git rev-parse HEAD', root).trim();
    return `git+${pathToFileURL(root).href.replace(/\/$/, '')}#${commit}`;
  },
};

function checkContents(installed) {
  const names = readdirSync(installed, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) =>
      join(parentPath, name)
        .slice(installed.length + 1)
        .replaceAll('\\', '/'),
    )
    .filter((name) => !name.startsWith('node_modules/'));
  assert.deepEqual(
    names.filter((name) => !SHIPPED.test(name) || name.endsWith('.map')),
    [],
  );
  for (const name of ['LICENSE', 'THIRD-PARTY-NOTICES.md', 'out/types/index.d.ts'])
    assert.ok(names.includes(name), name);
  const licences = readFileSync(join(installed, 'out/renderer/third-party-licences.md'), 'utf8');
  for (const part of ['react-dom', 'd3-zoom', 'jetbrains-mono', 'Open Font License'])
    assert.ok(licences.includes(part), part);
  return names.length;
}

/** The page, and a run on a worker thread. */
async function checkServe(folder, installed) {
  const args = [join(installed, 'bin', 'spirscope.js'), '--db', 'history.db', 'serve', '--port', '0'];
  const host = spawn(process.execPath, args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const exit = once(host, 'exit');
  try {
    const [line] = await Promise.race([once(createInterface(host.stdout), 'line'), exit]);
    const { origin, search } = new URL(line);
    const ask = async (path, init) => (await fetch(new URL(path + search, origin), init)).text();
    const script = /<script type="module"[^>]* src="([^"]+)"/.exec(await ask('/'))[1];
    assert.match(await ask(script), /pathForFile/);
    const body = new URLSearchParams({ kind: 'sample', fileName: 'lighting.frag.spv', 'flags[]': '-O' });
    assert.match(await ask('/api/runs', { method: 'POST', body }), /"type":"saved","sessionId":2/);
  } finally {
    host.kill();
    await exit;
  }
}

for (const kind of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES)) {
  const folder = join(scratch, `${kind} é`);
  const installed = join(folder, 'node_modules', 'spirscope');
  const sample = 'node_modules/spirscope/resources/samples/lighting.frag.spv';
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  shell(`npm install --no-audit --no-fund "${SOURCES[kind]()}"`, folder);

  const session = JSON.parse(shell(`npx --no -- spirscope record -O ${sample} --db history.db --json`, folder));
  assert.ok(session.outputCounts.words < session.inputCounts.words);
  await checkServe(folder, installed);
  const program = `import { readFileSync } from 'node:fs'; import { optimize } from 'spirscope';
    process.stdout.write(String(optimize(readFileSync('${sample}'), ['-O']).binary.length / 4));`;
  const words = execFileSync(process.execPath, ['--input-type=module', '-e', program], { cwd: folder });
  assert.equal(Number(words), session.outputCounts.words);
  console.log(`${kind}: record, serve and the library work on Node ${process.versions.node}`);
  console.log(`${kind}: the package holds ${checkContents(installed)} files, and only what runs`);
}
