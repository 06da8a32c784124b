import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodePng } from '../../src/main/images/png';
import { compile } from '../core/tools/debugger/support';

export function compiled(name: string, source: string) {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-'));
  try {
    return compile(folder, name, `#version 450\n${source}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const floats = (...numbers: number[]) => new Uint8Array(Float32Array.from(numbers).buffer);

/** Two texels a side, all of one colour. */
export const png = (...colour: number[]) =>
  new Uint8Array(
    encodePng(
      2,
      2,
      Float32Array.from({ length: 16 }, (_, i) => colour[i % 4]),
    ),
  );

/** Gives (texture's red × tint.x, data[1], data.length(), lights[1].power), unless `mode` is 1. */
export const litShader = (inMode1 = '0.5') =>
  compiled(
    'lit.frag',
    `struct Light { vec3 colour; float power; };
    layout(set = 0, binding = 0) uniform Params { vec4 tint; int mode; Light lights[2]; } u;
    layout(set = 0, binding = 1) uniform sampler2D albedo;
    layout(set = 0, binding = 2) buffer Data { float data[]; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 o;
    void main() {
      o = vec4(textureLod(albedo, uv, 0).r * u.tint.x, data[1], data.length(), u.lights[1].power);
      if (u.mode == 1) o.x = ${inMode1};
    }`,
  );

export const LIT_SCENE = {
  set: { tint: [3, 0, 0, 0], mode: 0, lights: [{ power: 1 }, { power: 8 }] },
  bind: { albedo: { file: 'art/red.png', sampler: { filter: 'nearest' } }, Data: 'data.bin' },
};
export const LIT_FILES = { 'art/red.png': png(1, 0, 0, 1), 'data.bin': floats(5, 6, 7) };
/** Of that shader on that scene. */
export const LIT_OUTPUT = [3, 6, 3, 8];
