import { afterAll, describe, expect, test } from 'vitest';
import { parseModule } from '../../../src/core/ir/parse';
import { planPicture } from '../../../src/core/tools/picture';
import { drawPicture, drawPictureHere, type TileUpdate } from '../../../src/main/pictures/draw-picture';
import { Jobs } from '../../../src/main/platform/jobs/jobs';
import { pixelAt } from '../../core/tools/picture/drawing';
import { compileGlsl } from '../../support/draw';
import { hasTool } from '../../support/tools';

function orderOf(body: string) {
  const words = compileGlsl(
    'frag',
    `#version 450
    layout(location = 0) out vec4 colour;
    layout(binding = 0) buffer Counter { int count; };
    void main() { ${body} }`,
  );
  return { words, plan: planPicture({ size: [130, 3], set: { count: 0 } }, parseModule(words)) };
}

describe.runIf(hasTool('glslangValidator'))('drawing in tiles', () => {
  const jobs = new Jobs();
  afterAll(() => jobs.close());

  test('reports coarse tiles and then exact ones, can be cancelled, and passes errors on', async () => {
    const order = orderOf('colour = gl_FragCoord + count;');
    const updates: TileUpdate[] = [];
    const picture = await drawPicture(jobs, order, { startsCoarse: true, onTile: (update) => updates.push(update) });
    expect(pixelAt(picture, 129, 2)).toEqual([129.5, 2.5, 0, 1]);
    expect(updates.filter(({ isCoarse }) => !isCoarse)).toHaveLength(3);
    expect(updates.at(-1)).toMatchObject({ share: 1, isCoarse: false });
    const { tile } = updates.find(({ isCoarse, tile }) => isCoarse && tile.width > 8)!;
    expect(pixelAt(tile, 7, 2)).toEqual(pixelAt(picture, tile.x + 4, 0));

    const controller = new AbortController();
    let reported = 0;
    const onTile = () => controller.abort(new Error(`cancelled after ${++reported}`));
    await expect(drawPicture(jobs, order, { signal: controller.signal, onTile })).rejects.toThrow('cancelled');
    await expect(drawPicture(jobs, { ...order, subject: { kind: 'value', id: 1 } })).rejects.toThrow('has no picture');
    expect(reported).toBe(1);
  });

  test('draws as one piece what writes to a buffer', async () => {
    const picture = await drawPictureHere(orderOf('colour = vec4(atomicAdd(count, 1));'), undefined);
    expect(new Set(picture.pixels).size).toBe(130 * 3);
  });
});
