import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { srgbToLinear } from '../../../src/core/exec/textures/srgb';
import { DEFAULT_SAMPLER } from '../../../src/core/exec/textures/sampler';
import { decodeTexture } from '../../../src/main/images/decode';
import { namedFormat, VULKAN_FORMATS } from '../../../src/main/images/texels/vulkan-formats';
import { compileGlsl, drawOnCpuDriver } from '../../support/draw';
import { hasCpuDriver } from '../../support/vulkan';
import { ktx2 } from './files';

/** Every BC codec, and one of each other layout. */
const FORMATS = [4, 8, 17, 50, 58, 70, 83, 122, 123, 131, 133, 135, 137, 139, 140, 141, 142, 143, 144, 145];
const [WIDTH, HEIGHT] = [126, 62];

const FETCH_ALL = `#version 450
layout(local_size_x = ${WIDTH}) in;
layout(binding = 0) uniform sampler2D images[${FORMATS.length}];
layout(binding = 1) buffer Texels { vec4 texels[][${HEIGHT}][${WIDTH}]; };
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  ${FORMATS.map((_, i) => `texels[${i}][at.y][at.x] = texelFetch(images[${i}], at, 0);`).join('\n')}
}`;

it.skipIf(!hasCpuDriver())('decodes random texels and blocks as the CPU driver does', async () => {
  const files = FORMATS.map((format) => {
    const name = VULKAN_FORMATS[format]!;
    const bytes = createHash('shake128', { outputLength: namedFormat(name)!.sizeOf(WIDTH, HEIGHT) })
      .update(name)
      .digest();
    // By chance, BC7's later modes and the earlier ones' partitions would not all come up.
    for (let block = 0; name === 'BC7_UNORM' && block < bytes.length / 16; block++) {
      const mode = block % 8;
      bytes[block * 16] = ((block >> 3) * 2 + 1) << mode;
      if (mode === 2) bytes[block * 16 + 1] = (bytes[block * 16 + 1] & ~1) | ((block >> 8) & 1);
    }
    return { format, name, bytes };
  });
  const shape = { dimension: '2d', width: WIDTH, height: HEIGHT, depth: 1, layers: 1, encoding: 'float' } as const;
  const images = files.map(({ format, bytes }, element) => {
    return { binding: 0, element, texture: { ...shape, levels: [bytes] }, vkFormat: format, sampler: DEFAULT_SAMPLER };
  });
  const length = WIDTH * HEIGHT * 4;
  const bindings = [...images, { binding: 1, storage: new Float32Array(length * files.length) }];
  const [{ written }] = drawOnCpuDriver([
    { compute: compileGlsl('comp', FETCH_ALL), groups: [1, HEIGHT, 1], bindings },
  ]);

  for (const [index, { format, name, bytes }] of files.entries()) {
    const expected = new Float32Array(written.get(1)!, index * length * 4, length);
    const { encoding, levels } = await decodeTexture(ktx2(format, { pixelWidth: WIDTH, pixelHeight: HEIGHT }, bytes));
    // The specification leaves the rounding of BC1 to BC5 open, and the driver approximates sRGB.
    const tolerance = /BC[1-5]|SRGB/.test(name) ? 2.5 / (name.endsWith('SNORM') ? 127 : 255) : 1e-6;
    let worst = 0;
    levels[0].forEach((stored: number, at: number) => {
      const plain = encoding === 'float' ? stored : stored / 255;
      const value = encoding === 'srgb8' && at % 4 < 3 ? srgbToLinear(plain) : plain;
      if (!Object.is(value, expected[at])) worst = Math.max(worst, Math.abs(value - expected[at]));
    });
    expect.soft(worst, name).toBeLessThanOrEqual(tolerance);
  }
});
