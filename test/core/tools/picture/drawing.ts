import type { MeshPart } from '../../../../src/core/exec/resources/draw';
import type { LoadedScene, LoadedStage } from '../../../../src/core/exec/scenes';
import { parseModule } from '../../../../src/core/ir/parse';
import { createPainter, planPicture, type PaintOptions, type Tile } from '../../../../src/core/tools/picture';
import { floatAttribute } from '../../../../src/core/tools/picture/meshes';

export const stageOf = (words: Uint32Array): LoadedStage => ({
  file: 'other.spv',
  module: new Uint8Array(words.buffer),
});

export function paint(words: Uint32Array, scene: LoadedScene, options?: PaintOptions) {
  const ir = parseModule(words);
  const plan = planPicture(scene, ir);
  const painter = createPainter(ir, plan, options);
  return { ir, plan, painter, picture: painter.draw({ x: 0, y: 0, width: plan.width, height: plan.height }) };
}

export function pixelAt({ pixels, width }: Tile, x: number, y: number) {
  return [...pixels.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

/** Four floats for each vertex, at the locations from 0. */
export function rawMesh(attributes: ArrayLike<number>[], rest: Partial<MeshPart> = {}): MeshPart[] {
  const entries = attributes.map(
    (numbers, location) => [location, floatAttribute(Float32Array.from(numbers), 4)] as const,
  );
  return [
    { topology: 'triangle-list', attributes: Object.fromEntries(entries), count: attributes[0].length / 4, ...rest },
  ];
}
