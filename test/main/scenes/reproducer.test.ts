import { expect, test } from 'vitest';
import { readRunnable, runShader } from '../../../src/core/exec';
import { bindScene } from '../../../src/core/exec/scenes';
import { bisect } from '../../../src/main/bisection/bisect';
import { reproducerOf, type Broken } from '../../../src/main/features/bisect/reproducer';
import { SceneFiles } from '../../../src/main/scenes/files';
import { loadScene } from '../../../src/main/scenes/load';
import { parseScene } from '../../../src/main/scenes/schema';
import { pack } from '../../../src/main/store/history/chunks';
import { commute, recordPlanted } from '../bisection/planted';

test("bisect runs on a session's scene, and its reproducer holds the files", async () => {
  const scene = {
    description: '{"bind":{"src":"data/x.bin"}}',
    files: new Map([['data/x.bin', pack(Uint32Array.of(1234, 0))]]),
  };
  const recording = { ...recordPlanted([[commute('term')]]), scene };
  const files = reproducerOf(recording, (await bisect(recording, { stopsAtPass: true })) as Broken);
  const saved = parseScene(files['input.json']);
  expect(saved).toMatchObject({ bind: { 'set 0 binding 0': 'scene-data-x.bin' }, values: [] });

  const loaded = await loadScene(saved, new SceneFiles((path) => Promise.resolve(files[path])));
  const [before, after] = ['before.spv', 'after.spv'].map((name) => {
    const { ir } = readRunnable(files[name]);
    return runShader(ir, bindScene(loaded, ir)).outputs.map(({ value }) => value);
  });
  expect(before).toEqual([2n * (1n + 4n * 1234n - 6n) + 1n, 1234n]);
  expect(after).not.toEqual(before);
});
