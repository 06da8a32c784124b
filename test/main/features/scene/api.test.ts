import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Edit } from '../../../../src/main/features/scene/edits';
import type { LoadedInput } from '../../../../src/main/features/scene/loading';
import type { SceneModel } from '../../../../src/main/features/scene/models';
import { pack } from '../../../../src/main/store/history/chunks';
import { History } from '../../../../src/main/store/history/history';
import { readSessionFile } from '../../../../src/main/store/session-file/read';
import { writeSessionFile } from '../../../../src/main/store/session-file/write';
import { floats, LIT_FILES, LIT_OUTPUT, LIT_SCENE, litShader, png } from '../../../support/scenes';
import { hasTool } from '../../../support/tools';
import { withSql } from '../../store/fixtures';
import { byName, openDebugger } from '../debugger/support';

const { json, request, folder, record, trace } = openDebugger();
const history = new History(join(folder, 'history.db'));
afterAll(() => history.close());

const edit = (id: number, change: Edit) => json(`/scene/${id}/edits`, change);
const outputOf = async (id: number, input = {}) => byName(await (await trace(id, input)).page('outputs'));
const colourOf = async (id: number, input = {}) =>
  Object.values(await outputOf(id, input))[0]
    .split(' ')
    .map(Number);

async function upload<Body>(path: string, files: Record<string, Uint8Array>, fields: Record<string, string> = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  for (const [name, bytes] of Object.entries(files)) body.append('files[]', new File([new Uint8Array(bytes)], name));
  const response = await request(path, { method: 'POST', body });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Body;
}

async function archive(id: number, input?: string) {
  const init = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify({ input }) };
  return new Uint8Array(await (await request(`/scene-archives/${id}`, init)).arrayBuffer());
}

describe.skipIf(!hasTool('glslangValidator'))("a session's scene", () => {
  let first: number;
  const again = () => record({ kind: 'session', id: String(first) }, []);
  beforeAll(async () => {
    const place = join(folder, 'export');
    mkdirSync(join(place, 'art'), { recursive: true });
    const scene = JSON.stringify({ shader: 'lit.spv', ...LIT_SCENE });
    for (const [path, content] of Object.entries({ ...LIT_FILES, 'lit.spv': litShader(), 'scene.json': scene }))
      writeFileSync(join(place, path), content);
    first = await record({ kind: 'path', path: join(place, 'scene.json') }, ['--strip-debug']);
    rmSync(place, { recursive: true });
  });

  test('outlives its files, and goes to a rerun, a branch without names, an archive and an export', async () => {
    const branch = await record({ kind: 'branch', id: String(first), pass: '1' }, []);
    const reopened = await record({ kind: 'upload', file: new File([await archive(first)], 'saved.zip') }, []);
    const imported = history.save(readSessionFile(writeSessionFile(history.recording(first))));
    for (const id of [first, branch, reopened, imported]) expect(await colourOf(id)).toEqual(LIT_OUTPUT);
    expect(await colourOf(first, { values: [{ at: 'set 0 binding 2', offset: 4, type: 'f32', value: 1 }] })).toEqual(
      LIT_OUTPUT.with(1, 1),
    );

    const file = Buffer.from(writeSessionFile(history.recording(first)));
    file[70] ^= 0xff;
    expect(() => readSessionFile(file)).toThrow('a file of its scene does not match');
  });

  test('is edited by name; a wrong edit changes nothing, and the last can be undone', async () => {
    const id = await again();
    await edit(id, { kind: 'set', name: 'u.tint', text: '2, 0, 0, 0' });
    await edit(id, { kind: 'set', name: 'u.lights[0].power', text: '' });
    await upload(`/scene/${id}/bindings`, { 'data.bin': floats(0, 4) }, { name: '0.2' });
    const { revision } = await json<SceneModel>(`/scene/${id}`);
    await expect(edit(id, { kind: 'set', name: 'tint', text: '1' })).rejects.toThrow('takes 4 values');
    await expect(upload(`/scene/${id}/bindings`, { 'red.png': floats(1) }, { name: 'albedo' })).rejects.toThrow(
      'not a PNG',
    );
    await expect(upload(`/scene/${id}/bindings`, { 'a.png': png(0, 0, 0, 0) }, { name: 'Data' })).rejects.toThrow(
      'raw bytes',
    );
    await request(`/scene/${id}`, { method: 'DELETE' });
    await json(`/scene/${id}/undo`, {});

    const model = await json<SceneModel>(`/scene/${id}`);
    const sources = model.groups.flatMap(({ values }) => values).map(({ label, source }) => `${label} ${source}`);
    expect(sources).toEqual(
      expect.arrayContaining(['lights[0].power generated', 'lights[1].power scene', 'data file']),
    );
    expect([model.revision, await colourOf(id)]).toEqual([revision, [2, 4, 2, 8]]);
  });

  test("goes into the debugger's saved input, which replays where the scene is another", async () => {
    const { text } = await (await trace(first, {})).ask<{ text: string }>('input-file');
    const saved = { 'input.zip': await archive(first, text) };
    expect(Object.keys(unzipSync(saved['input.zip'])).sort()).toEqual(['art/red.png', 'data.bin', 'scene.json']);
    const id = await again();
    expect(await upload(`/scene/${id}/input`, saved)).toMatchObject({ changesScene: false });
    await request(`/scene/${id}`, { method: 'DELETE' });
    const { input, changesScene } = await upload<LoadedInput>(`/scene/${id}/input`, saved);
    expect([changesScene, await colourOf(id, input)]).toEqual([true, LIT_OUTPUT]);
  });

  test('reads no path on this machine when it was imported or uploaded, nor does its glTF', async () => {
    const local = join(folder, 'local.bin');
    writeFileSync(local, floats(1, 2, 3));
    const gltf = Buffer.from(JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri: local, byteLength: 12 }] }));
    const importWith = (scene: object, path = 'a.gltf') => {
      const kept = { description: JSON.stringify(scene), files: new Map([[path, pack(gltf)]]) };
      return history.save(readSessionFile(writeSessionFile({ ...history.recording(first), scene: kept })));
    };
    for (const scene of [{ bind: { Data: local } }, { draw: { mesh: 'a.gltf' } }]) {
      await expect(json(`/scene/${importWith(scene)}`)).rejects.toThrow('local.bin: the session holds no such file');
      const files = { 'scene.json': Buffer.from(JSON.stringify(scene)), 'a.gltf': gltf };
      await expect(upload(`/scene/${first}/file`, files)).rejects.toThrow('local.bin did not come with it');
    }
    expect(() => importWith({}, '../a.gltf')).toThrow('does not fit a session file');
  });

  test('shares its files with other sessions, and they go with the last', () => {
    const copies = () =>
      withSql(history.path, (database) =>
        database
          .prepare('SELECT count(*) FROM scene_contents WHERE hash = ?')
          .pluck()
          .get(pack(LIT_FILES['data.bin']).hash),
      );
    const others = history.ids({}).filter((id) => id !== first);
    const counts = [others, [first]].map((ids) => {
      history.delete(ids);
      history.purge(ids);
      return copies();
    });
    expect(counts).toEqual([1, 0]);
  });
});
