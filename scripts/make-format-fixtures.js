// Writes test/main/store/format-N.* for the latest format: `npm run build && node scripts/make-format-fixtures.js`.
// It needs a driver that `spirscope isa --list` shows. The fixtures of a released format never change.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { importSources } from '../bench/sources.js';

const { History, MIGRATIONS, openDatabase, listTargets, measurePass, keepSceneFrom } = await importSources(
  'format-fixtures',
  ...['history', 'schema', 'database'].map((name) => `src/main/store/history/${name}`),
  'src/main/toolchains/drivers',
  'src/main/scenes/keep',
);

const root = fileURLToPath(new URL('..', import.meta.url));
const fixture = (extension, version = MIGRATIONS.length) =>
  join(root, 'test', 'main', 'store', `format-${version}.${extension}`);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'spirscope-fixtures-')));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const db = join(scratch, 'history.db');
const command = (...args) => [join(root, 'bin', 'spirscope.js'), '--db', db, ...args];
const run = (...args) => execFileSync(process.execPath, command(...args), { encoding: 'utf8' });

async function keepDebuggerSetup() {
  const setup = {
    input: { seed: 7, values: [{ at: 'location 0', type: 'f32', value: [0.25, 0.75] }] },
    invocation: 0,
    breakpoints: { uids: [], lines: [{ file: 0, line: 30 }] },
    isBySource: true,
    notes: [],
  };
  const host = spawn(process.execPath, command('serve', '--port', '0'), { stdio: ['ignore', 'pipe', 'ignore'] });
  const exit = once(host, 'exit');
  try {
    const [address] = await once(createInterface(host.stdout), 'line');
    const request = { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(setup) };
    const response = await fetch(address.replace('/?', '/api/debugger/setups/1?'), request);
    if (!response.ok) throw new Error(await response.text());
  } finally {
    host.kill();
    await exit;
  }
  return setup;
}

async function keepGpuResult() {
  const history = new History(db);
  const [pass, [target]] = [history.session(1).passCount, await listTargets()];
  const measurement = await measurePass(history, { session: 1, pass }, target, { code: true });
  history.close();
  return { pass, measurement };
}

async function keepScene() {
  const scene = { size: [64, 48], set: { origin: [0, 1, -4] }, bind: { 'push constants': 'camera.bin' } };
  const camera = [0, 0, 0, 2.5];
  const files = [
    { name: 'scene.json', bytes: Buffer.from(JSON.stringify(scene)) },
    { name: 'camera.bin', bytes: new Uint8Array(Float32Array.from(camera).buffer) },
  ];
  const history = new History(db);
  history.scenes.set(1, (await keepSceneFrom({ source: { files }, module: history.inputFile(1) })).scene);
  history.close();
  return { scene, camera };
}

function keepFolderRuns() {
  const folder = join(scratch, 'shaders');
  mkdirSync(folder);
  copyFileSync(join(root, 'resources', 'samples', 'skinning.vert.spv'), join(folder, 'skinning.vert.spv'));
  run('survey', '-O', folder, '--against', 'builtin', '--against-flags=--ssa-rewrite');
  run('analyze', folder);
  // Nothing of this machine stays in the file.
  const database = openDatabase(db);
  const anonymous = ['folder', 'search_text', 'details'].map((name) => `${name} = replace(${name}, @scratch, '')`);
  database.prepare(`UPDATE folder_runs SET machine = '', ${anonymous.join()}`).run({ scratch });
  database.prepare("UPDATE folder_runs SET search_text = replace(search_text, lower(?), '')").run(scratch);
  database.exec('VACUUM').close();
  return {
    survey: JSON.parse(run('survey', '--from', 'f1', '--json')),
    analysis: JSON.parse(run('analyze', '--from', 'f2', '--json')),
  };
}

// Session 1 is that of format 1, so format-1.json describes it as well.
run('import', fixture('spirscope', 1));
const expected = {
  debuggerSetup: await keepDebuggerSetup(),
  gpu: await keepGpuResult(),
  ...(await keepScene()),
  ...keepFolderRuns(),
};
rmSync(fixture('spirscope'), { force: true });
run('export', '1', '-o', fixture('spirscope'));
copyFileSync(db, fixture('db'));
const style = { ...(await resolveConfig(fixture('json'))), parser: 'json' };
writeFileSync(fixture('json'), await format(JSON.stringify(expected), style));
