import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readRunnable } from '../../../../src/core/exec';
import { countPixels, createPainter, planPicture } from '../../../../src/core/tools/picture';
import { Drawing } from '../../../../src/main/features/picture/drawing';
import { samplePath, SAMPLES } from '../../../../src/main/features/record/samples';
import type { DrawnTile, SharedOrder } from '../../../../src/main/pictures/pieces';
import { tilesOf } from '../../../../src/main/pictures/work';
import type { JobOptions, Jobs } from '../../../../src/main/platform/jobs/jobs';
import { openScene } from '../../../../src/main/scenes/open';

async function open(fileName: string, size: [number, number]) {
  const { ir } = readRunnable(readFileSync(samplePath(fileName)));
  const input = samplePath(`scenes/${fileName.split('.')[0]}.json`);
  const { loaded } = await openScene({ input });
  return { ir, plan: () => planPicture({ ...loaded, size }, ir) };
}

it.each(SAMPLES.filter(({ stage }) => stage !== 'Compute'))('the scene of $fileName shows it', async ({ fileName }) => {
  const { ir, plan } = await open(fileName, [32, 32]);
  const tile = createPainter(ir, plan()).draw({ x: 0, y: 0, width: 32, height: 32 });
  const { shaded, failed, nan } = countPixels(tile);
  expect({ failed, notes: [...plan().notes, ...tile.notes] }).toEqual({ failed: 0, notes: [] });
  expect(shaded).toBeGreaterThan(50);
  expect(nan > 0).toBe(fileName.startsWith('bubbles'));
});

it('the scenes of the compute samples fit them', async () => {
  expect((await open('julia.comp.spv', [576, 384])).plan()).toMatchObject({ width: 576, notes: [] });
  expect((await open('particles.comp.spv', [1, 1])).plan).toThrow('writes no image');
});

it('a drawing goes on while anybody waits, and resumes where it was cancelled', async () => {
  const { ir, plan } = await open('bubbles.frag.spv', [128, 2]);
  const threads: (() => DrawnTile | undefined)[] = [];
  const run = (_: unknown, order: SharedOrder, { onProgress }: JobOptions<DrawnTile>) => {
    const tiles = tilesOf(order);
    threads.push(() => {
      const drawn = tiles.next().value as DrawnTile | undefined;
      if (drawn) onProgress!(drawn);
      return drawn;
    });
    return Promise.resolve();
  };
  const drawing = new Drawing({ run } as unknown as Jobs, { words: ir.toWords(), plan: plan() });
  const [first, second] = [new AbortController(), new AbortController()];
  const waiting = Promise.allSettled([first, second].map(({ signal }) => drawing.finish({ signal })));
  first.abort();
  await Promise.resolve();
  expect(threads[0]()!.tile.x).toBe(0);
  second.abort();
  await waiting;
  expect(threads[0]()).toBeUndefined();
  expect([drawing.frame!.exact[63], drawing.frame!.exact[64]]).toEqual([1, 0]);

  const shares: number[] = [];
  const resumed = drawing.finish({ onProgress: ({ share }) => shares.push(share) });
  expect(threads.at(-1)!()!.tile.x).toBe(64);
  await resumed;
  expect(shares).toEqual([0.5, 1]);
  expect(drawing.frame!.exact).not.toContain(0);
});
