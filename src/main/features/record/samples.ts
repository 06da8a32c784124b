import { join } from 'node:path';
import { resourcesDirectory } from '../../platform/paths';

export interface Sample {
  /** The file in resources/samples. Its GLSL is beside it, without `.spv`. */
  readonly fileName: string;
  readonly title: string;
  readonly stage: string;
  readonly description: string;
}

export const SAMPLES: readonly Sample[] = [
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
