// The images, samplers and descriptors of draw-child.js. Every image stays in the general layout.
import { create, giveMemory, makeBuffer, struct, submit } from './vulkan-device.js';

/** @typedef {import('./draw').Binding} Binding */
/** @typedef {Pick<import('../../src/core/exec/textures/texture').Texture, 'dimension' | 'width' | 'height' | 'depth' | 'layers'>} Shape */
/** @typedef {Record<'ADDRESS_MODES' | 'COMPARISONS' | 'FILTERS', readonly string[]>} Enums */

export const GENERAL = 1;
/** @type {Record<string, number>} VkFormat, by GLSL's name or a texture's encoding. */
// prettier-ignore
export const FORMATS = {
  unorm8: 37, srgb8: 43, uint: 107, int: 108, float: 109, depth: 126,
  r8: 9, rg8: 16, rgba8: 37, rgba8_snorm: 38, rgba8ui: 41, rgba8i: 42, rgb10_a2: 64, rgb10_a2ui: 68, r16f: 76, rg16f: 83,
  rgba16: 91, rgba16_snorm: 92, rgba16ui: 95, rgba16i: 96, rgba16f: 97, r32ui: 98, r32i: 99, r32f: 100, rg32f: 103,
  rgba32ui: 107, rgba32i: 108, rgba32f: 109, r11f_g11f_b10f: 122,
};
export const USAGE = { copies: 3, sampled: 4, storage: 8, colour: 0x10, depth: 0x20 };
const TYPES = { sampler: 0, combined: 1, sampled: 2, image: 3, texels: 4, uniforms: 6, storage: 7 };
const [TOP_OF_PIPE, ALL_COMMANDS, CUBE_COMPATIBLE] = [1, 0x10000, 0x10];

const imageInfo = struct(
  'ImageInfo',
  'uint32 flags, uint32 type, uint32 format, uint32[3] extent, uint32 levels, uint32 layers, uint32 samples, uint32 tiling, uint32 usage, uint32 sharing, uint32 familyCount, void* families, uint32 layout',
  14,
);
const viewInfo = struct(
  'ViewInfo',
  'uint32 flags, uint64 image, uint32 type, uint32 format, uint32[4] swizzle, uint32[5] range',
  15,
);
const bufferViewInfo = struct(
  'BufferViewInfo',
  'uint32 flags, uint64 buffer, uint32 format, uint64 offset, uint64 size',
  13,
);
const samplerInfo = struct(
  'SamplerInfo',
  'uint32 flags, uint32[3] filters, uint32[3] address, float lodBias, uint32 isAnisotropic, float anisotropy, uint32 compares, uint32 compare, float minLod, float maxLod, uint32 border, uint32 unnormalized',
  31,
);
const imageBarrier = struct(
  'ImageBarrier',
  'uint32[2] accesses, uint32[2] layouts, int32[2] families, uint64 image, uint32[5] range',
  45,
);

export class Image {
  constructor(
    /** @type {Shape} */ shape,
    /** @type {number} */ format,
    /** @type {number} */ usage,
    levels = 1,
    isArrayed = false,
  ) {
    const { dimension, layers } = (this.shape = shape);
    this.aspect = format === FORMATS.depth ? 2 : 1;
    const type = { '1d': 0, '2d': 1, '3d': 2, cube: 1 }[dimension];
    const flags = dimension === 'cube' ? CUBE_COMPATIBLE : 0;
    const extent = this.extentAt(0);
    const image = (this.handle = create(
      'Image',
      imageInfo({ flags, type, format, extent, levels, layers, samples: 1, usage: usage | USAGE.copies }),
    ));
    giveMemory('Image', image);
    const range = [this.aspect, 0, levels, 0, layers];
    const viewType = { '1d': [0, 4], '2d': [1, 5], '3d': [2, 2], cube: [3, 6] }[dimension][Number(isArrayed)];
    this.view = create('ImageView', viewInfo({ image, type: viewType, format, range }));
    const barrier = imageBarrier({ layouts: [0, GENERAL], families: [-1, -1], image, range });
    submit((command) => command('PipelineBarrier', TOP_OF_PIPE, ALL_COMMANDS, 0, 0, null, 0, null, 1, barrier));
  }

  extentAt(/** @type {number} */ level) {
    const { width, height, depth } = this.shape;
    return [width, height, depth].map((side) => Math.max(side >> level, 1));
  }

  /** A VkBufferImageCopy of a whole level. */
  regionOf(/** @type {number} */ level) {
    return Uint32Array.of(0, 0, 0, 0, this.aspect, level, 0, this.shape.layers, 0, 0, 0, ...this.extentAt(level));
  }

  upload(/** @type {ArrayBufferView} */ texels, level = 0) {
    const { handle } = makeBuffer(texels);
    submit((command) => command('CopyBufferToImage', handle, this.handle, GENERAL, 1, this.regionOf(level)));
  }

  /** For an image of 32-bit numbers. */
  download() {
    const { width, height, depth, layers } = this.shape;
    const { handle, read } = makeBuffer(new Uint32Array(width * height * depth * layers * (this.aspect === 1 ? 4 : 1)));
    submit((command) => command('CopyImageToBuffer', this.handle, GENERAL, handle, 1, this.regionOf(0)));
    return read();
  }

  convertTo(/** @type {Image} */ other) {
    const whole = [this.aspect, 0, 0, this.shape.layers, 0, 0, 0, ...this.extentAt(0)];
    const region = Uint32Array.of(...whole, ...whole);
    submit((command) => command('BlitImage', this.handle, GENERAL, other.handle, GENERAL, 1, region, 0));
    return other;
  }
}

/** @type {(binding: Binding, enums: Enums) => bigint} */
function makeSampler({ sampler, texture, isDepth }, { ADDRESS_MODES, COMPARISONS, FILTERS }) {
  if (!sampler) return 0n;
  const [red, , , alpha] = sampler.border;
  const info = samplerInfo({
    ...sampler,
    filters: [sampler.magFilter, sampler.minFilter, sampler.mipFilter].map((filter) => FILTERS.indexOf(filter)),
    address: sampler.address.map((mode) => ADDRESS_MODES.indexOf(mode)),
    compares: Number(isDepth === true),
    compare: COMPARISONS.indexOf(sampler.compare),
    border: 2 * (red + alpha) + Number(texture?.encoding.endsWith('int') === true),
    unnormalized: Number(sampler.unnormalized),
  });
  return create('Sampler', info);
}

/** @type {(binding: Binding, enums: Enums) => { type: number, read?: () => ArrayBuffer, images?: bigint[], buffers?: bigint[], views?: bigint[] }} */
export function describe(binding, enums) {
  const { uniforms, storage, texture, isArrayed, isDepth, format } = binding;
  const contents = uniforms ?? storage;
  if (contents) {
    const { handle, size, read } = makeBuffer(contents);
    return { buffers: [handle, 0n, size], ...(storage ? { type: TYPES.storage, read } : { type: TYPES.uniforms }) };
  }
  const sampler = makeSampler(binding, enums);
  if (!texture) return { type: TYPES.sampler, images: [sampler, 0n, 0n] };
  const { encoding, levels } = texture;
  if (binding.isTexelBuffer) {
    const { handle, size } = makeBuffer(levels[0]);
    const view = create('BufferView', bufferViewInfo({ buffer: handle, format: FORMATS[encoding], size }));
    return { type: TYPES.texels, views: [view] };
  }
  const image = new Image(
    texture,
    binding.vkFormat ?? FORMATS[isDepth ? 'depth' : encoding],
    USAGE.sampled,
    levels.length,
    isArrayed,
  );
  levels.forEach((texels, level) => image.upload(isDepth ? texels.filter((_, i) => i % 4 === 0) : texels, level));
  if (!format)
    return { type: sampler ? TYPES.combined : TYPES.sampled, images: [sampler, image.view, BigInt(GENERAL)] };
  const held = image.convertTo(new Image(texture, FORMATS[format], USAGE.storage, 1, isArrayed));
  const wide = FORMATS[encoding.endsWith('int') ? encoding : 'float'];
  const read = () => held.convertTo(new Image(texture, wide, USAGE.sampled, 1, isArrayed)).download();
  return { type: TYPES.image, images: [0n, held.view, BigInt(GENERAL)], read };
}
