import { expect, test } from 'vitest';
import { z } from 'zod';
import { relocated } from '../../../src/main/scenes/relocate';
import { checkScene, sceneSchema } from '../../../src/main/scenes/schema';

test('the published schema is current', async () => {
  const published = `${JSON.stringify(z.toJSONSchema(sceneSchema, { io: 'input', target: 'draft-7' }), undefined, 2)}\n`;
  await expect(published).toMatchFileSnapshot('../../../resources/schemas/scene.schema.json');
});

test('an error names the field, within the form that the value has', () => {
  expect(() => checkScene({ bind: { a: { sampler: { filter: 'cubic' } } } })).toThrow(
    /bind\.a\.sampler\.filter: .*"nearest"/,
  );
  expect(() => checkScene({ binds: {} })).toThrow('"binds"');
});

test('files from outside the folder get plain paths, and those of a glTF stay together', () => {
  const paths = ['a.png', '/home/me/A.png', 'C:/art/b.png', '../models/car/car.gltf', '../models/shared.bin'];
  const scene = {
    set: { file: 'C:/art/b.png' },
    bind: { file: 'a.png', set: paths[1], c: { file: ['C:\\art\\b.png'] } },
    draw: { mesh: paths[3] },
  };
  const moved = relocated(scene, new Map(paths.map((path) => [path, path])));
  expect(moved.scene).toEqual({
    set: scene.set,
    bind: { file: 'a.png', set: '2-A.png', c: { file: ['b.png'] } },
    draw: { mesh: 'mesh/car/car.gltf' },
  });
  expect(moved.contents.get('mesh/shared.bin')).toBe(paths[4]);
});
