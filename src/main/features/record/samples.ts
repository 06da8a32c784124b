import { extname, join } from 'node:path';
import { readRegularFile } from '../../platform/files';
import { resourcesDirectory } from '../../platform/paths';
import { pathsIn } from '../../scenes/relocate';
import { parseScene } from '../../scenes/schema';
import { pack } from '../../store/history/chunks';
import type { KeptScene } from '../../store/history/session';

export interface Sample {
  /** The file in resources/samples. Its GLSL is beside it, without `.spv`, and its scene in `scenes`. */
  readonly fileName: string;
  readonly title: string;
  readonly stage: string;
  readonly description: string;
  /** Whether its session opens on the picture. */
  readonly showsPicture?: boolean;
}

export const SAMPLES: readonly Sample[] = [
  {
    fileName: 'bubbles.frag.spv',
    title: 'Bubbles',
    stage: 'Fragment',
    description: 'A picture with NaN pixels. Click one, and follow the NaN to the line that made it.',
    showsPicture: true,
  },
  {
    fileName: 'julia.comp.spv',
    title: 'Julia set',
    stage: 'Compute',
    description: 'Writes an image. Its cost shows where the loop runs longest.',
    showsPicture: true,
  },
  {
    fileName: 'lighting.frag.spv',
    title: 'Forward lighting',
    stage: 'Fragment',
    description: 'A loop over lights, a switch that falls through, a discard and a debug branch.',
  },
  {
    fileName: 'raymarch.frag.spv',
    title: 'Ray marcher',
    stage: 'Fragment',
    description: 'Returns from inside a loop and a switch, and passes structs by value.',
  },
  {
    fileName: 'particles.comp.spv',
    title: 'Particle step',
    stage: 'Compute',
    description: 'Nested loops, inout parameters, constant conditions and unused members.',
  },
  {
    fileName: 'skinning.vert.spv',
    title: 'Skinning',
    stage: 'Vertex',
    description: 'A loop marked for unrolling, and a tangent that nobody reads.',
  },
];

export function samplePath(fileName: string): string {
  return join(resourcesDirectory, 'samples', fileName);
}

export async function sampleScene(fileName: string): Promise<KeptScene> {
  const read = (name: string): Promise<Uint8Array> => readRegularFile(samplePath(join('scenes', name)));
  const scene = parseScene(await read(fileName.replace(/\..*/, '.json')));
  // A built-in mesh stands where a path may.
  const files = [...pathsIn(scene)].filter(extname).map(async (path) => [path, pack(await read(path))] as const);
  return { description: JSON.stringify(scene), files: new Map(await Promise.all(files)) };
}
