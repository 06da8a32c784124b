import { parseFormat } from '../../../core/tools/picture/formats';
import { bc1, bc2, bc3, rgtc } from './bc1-5';
import { bc6h } from './bc6h';
import { bc7 } from './bc7';
import { type BlockDecoder, blockFormat, type TexelFormat } from './texel-format';
import { depthFormat, SHARED_EXPONENT, uncompressed } from './uncompressed';

function colourBlocks(name: string, bytes: number, decoder: BlockDecoder): Record<string, TexelFormat> {
  return {
    [`${name}_UNORM`]: blockFormat('unorm8', bytes, decoder),
    [`${name}_SRGB`]: blockFormat('srgb8', bytes, decoder),
  };
}

/** VkFormat 123 to 146, whose names do not give their layout. Vulkan leaves depth with stencil open; this is KTX2's. */
const SPECIAL: Readonly<Record<string, TexelFormat>> = {
  E5B9G9R9_UFLOAT_PACK32: SHARED_EXPONENT,
  D16_UNORM: depthFormat(2, 16),
  X8_D24_UNORM_PACK32: depthFormat(4, 24),
  D32_SFLOAT: depthFormat(4, 32),
  S8_UINT: uncompressed(parseFormat('R8_UINT')!),
  D16_UNORM_S8_UINT: depthFormat(4, 16),
  D24_UNORM_S8_UINT: depthFormat(4, 24, 8),
  D32_SFLOAT_S8_UINT: depthFormat(8, 32),
  ...colourBlocks('BC1_RGB', 8, bc1(false)),
  ...colourBlocks('BC1_RGBA', 8, bc1(true)),
  ...colourBlocks('BC2', 16, bc2),
  ...colourBlocks('BC3', 16, bc3),
  BC4_UNORM: blockFormat('unorm8', 8, rgtc(1, false)),
  BC4_SNORM: blockFormat('float', 8, rgtc(1, true)),
  BC5_UNORM: blockFormat('unorm8', 16, rgtc(2, false)),
  BC5_SNORM: blockFormat('float', 16, rgtc(2, true)),
  BC6H_UFLOAT: blockFormat('float', 16, bc6h(false)),
  BC6H_SFLOAT: blockFormat('float', 16, bc6h(true)),
  ...colourBlocks('BC7', 16, bc7),
};

/** By its VkFormat's name, without `VK_FORMAT_` and `_BLOCK`. */
export function namedFormat(name: string): TexelFormat | undefined {
  const format = parseFormat(name);
  return format ? uncompressed(format) : SPECIAL[name];
}

export function combine(layouts: string, kinds: string, suffix = ''): string[] {
  return layouts.split(' ').flatMap((layout) => kinds.split(' ').map((kind) => `${layout}_${kind}${suffix}`));
}

const FIXED = 'UNORM SNORM USCALED SSCALED UINT SINT';

/** By the number of the VkFormat. */
export const VULKAN_FORMATS: Readonly<Record<number, string | undefined>> = {
  ...Object.fromEntries(
    [
      undefined,
      'R4G4_UNORM_PACK8',
      ...combine('R4G4B4A4 B4G4R4A4 R5G6B5 B5G6R5 R5G5B5A1 B5G5R5A1 A1R5G5B5', 'UNORM_PACK16'),
      ...combine('R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8', `${FIXED} SRGB`),
      ...combine('A8B8G8R8', `${FIXED} SRGB`, '_PACK32'),
      ...combine('A2R10G10B10 A2B10G10R10', FIXED, '_PACK32'),
      ...combine('R16 R16G16 R16G16B16 R16G16B16A16', `${FIXED} SFLOAT`),
      ...combine('R32 R32G32 R32G32B32 R32G32B32A32 R64 R64G64 R64G64B64 R64G64B64A64', 'UINT SINT SFLOAT'),
      'B10G11R11_UFLOAT_PACK32',
      ...Object.keys(SPECIAL),
      ...Array<string>(10).fill('ETC2'),
      ...Array<string>(28).fill('ASTC'),
    ].entries(),
  ),
  1000340000: 'A4R4G4B4_UNORM_PACK16',
  1000340001: 'A4B4G4R4_UNORM_PACK16',
  1000470000: 'A1B5G5R5_UNORM_PACK16',
  1000470001: 'A8_UNORM',
};
