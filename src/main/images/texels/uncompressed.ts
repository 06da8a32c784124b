import type { Encoding } from '../../../core/exec/textures/texture';
import { type Channel, type Format, readChannel } from '../../../core/tools/picture/formats';
import { isEightBit } from './shape';
import { bitsAt, type TexelFormat } from './texel-format';

function encodingOf({ kind, channels }: Format): Encoding {
  if (kind === 'UINT') return 'uint';
  if (kind === 'SINT') return 'int';
  if (channels.some(({ bits }) => bits !== 8)) return 'float';
  return kind === 'UNORM' ? 'unorm8' : kind === 'SRGB' ? 'srgb8' : 'float';
}

/** The value of each pattern of a narrow channel. */
function tableOf(format: Format, channel: Channel): Float32Array {
  const view = new DataView(new ArrayBuffer(4));
  const alone = { ...channel, shift: 0 };
  return Float32Array.from({ length: 2 ** channel.bits }, (_, bits) => {
    view.setUint32(0, bits, true);
    return readChannel(view, 0, format, alone);
  });
}

export function uncompressed(format: Format): TexelFormat {
  const encoding = encodingOf(format);
  const isBytes = isEightBit(encoding);
  return {
    encoding,
    sizeOf: (width, height) => width * height * format.bytes,
    decode(bytes, width, height, texels) {
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      const count = width * height;
      for (let i = 0; i < count; i++) texels[i * 4 + 3] = isBytes ? 255 : 1;
      for (const channel of format.channels) {
        const { index, shift, bits } = channel;
        const table = !isBytes && bits <= 16 && count > 2 ** bits ? tableOf(format, channel) : undefined;
        for (let i = 0, at = 0; i < count; i++, at += format.bytes) {
          if (isBytes) texels[i * 4 + index] = bytes[at + (shift >> 3)];
          else if (table) texels[i * 4 + index] = table[bitsAt(bytes, at, shift, bits)];
          else texels[i * 4 + index] = readChannel(view, at, format, channel);
        }
      }
    },
  };
}

/** A depth alone, in R. What else the texel holds is stencil or padding. */
export function depthFormat(bytes: number, bits: 16 | 24 | 32, shift = 0): TexelFormat {
  const channels = [{ index: 0, bits, shift }];
  return uncompressed({ kind: bits === 32 ? 'SFLOAT' : 'UNORM', channels, bytes, isPacked: bits === 24 });
}

export const SHARED_EXPONENT: TexelFormat = {
  encoding: 'float',
  sizeOf: (width, height) => width * height * 4,
  decode(bytes, width, height, texels) {
    for (let at = 0; at < width * height * 4; at += 4) {
      const unit = 2 ** (bitsAt(bytes, at, 27, 5) - 24);
      for (let channel = 0; channel < 3; channel++) texels[at + channel] = bitsAt(bytes, at, channel * 9, 9) * unit;
      texels[at + 3] = 1;
    }
  },
};
