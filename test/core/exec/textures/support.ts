import { Dice } from '../../../../src/core/exec/resources/generate';
import type { Resources } from '../../../../src/core/exec/resources/resources';
import { withMipLevels } from '../../../../src/core/exec/textures/mip-levels';
import { DEFAULT_SAMPLER, type AddressMode, type Sampler } from '../../../../src/core/exec/textures/sampler';
import { allocateTexels, type Encoding, type Texture } from '../../../../src/core/exec/textures/texture';
import type { Binding } from '../../../support/draw';

export const NEAREST = { magFilter: 'nearest', minFilter: 'nearest', mipFilter: 'nearest' } as const;

export function samplerWith(changes: Partial<Sampler> = {}, mode: AddressMode = 'repeat'): Sampler {
  return { ...DEFAULT_SAMPLER, address: [mode, mode, mode], ...changes };
}

/** Of one level. Floats lie between 0 and 1. */
export function noise(
  dimension: Texture['dimension'],
  [width, height = 1, count = 1]: number[],
  encoding: Encoding = 'float',
): Texture {
  const [depth, layers] = dimension === '3d' ? [count, 1] : [1, count];
  const [texels, dice] = [allocateTexels(encoding, width * height * count), new Dice(width + count)];
  for (let i = 0; i < texels.length; i++)
    texels[i] =
      encoding === 'float'
        ? dice.fraction()
        : dice.between(encoding === 'int' ? -99 : 0, encoding === 'int' ? 99 : 255);
  return { dimension, width, height, depth, layers, encoding, levels: [texels] };
}

export const mipped = (...args: Parameters<typeof noise>) => withMipLevels(noise(...args));

/** What the driver's bindings are to the interpreter. */
export function resourcesOf(bindings: readonly Binding[]): Resources {
  const placed = <Value>(pick: (binding: Binding) => Value | undefined) =>
    new Map(
      bindings.flatMap((bound) => {
        const [value, element] = [pick(bound), bound.element === undefined ? '' : `[${bound.element}]`];
        return value ? [[`set 0 binding ${bound.binding}${element}`, value] as const] : [];
      }),
    );
  return {
    buffers: placed(({ uniforms }) => uniforms && new Uint8Array(uniforms.buffer)),
    textures: placed(({ texture }) => texture),
    samplers: placed(({ sampler }) => sampler),
  };
}
