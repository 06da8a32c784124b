import { ADDRESS_MODES, COMPARISONS } from '../../../../src/core/exec/textures/sampler';
import type { Binding } from '../../../support/draw';
import { mipped, NEAREST, noise, samplerWith } from './support';

/**
 * Where Vulkan leaves the driver freedom, and how far lavapipe's results therefore lie from ours, for texels of 0 to 1.
 * It is free in more, which the cases avoid: the face at a tie between a cube's axes, the level at a fraction of exactly
 * a half, a texel out of range, an integer that does not fit its format, and a level of detail in part of a quad.
 */
export const FREEDOM = {
  /** The order and the precision of a filter's sums. */
  rounding: 1e-5,
  /** Weights need only subTexelPrecisionBits, and lavapipe filters 8-bit texels in 8 bits. */
  fixedPoint: 2 / 255,
  /** The conversion from sRGB has no stated precision, and lavapipe takes a polynomial. */
  srgb: 2e-3,
  /** The level of detail needs only mipmapPrecisionBits, and lavapipe takes a logarithm that is linear by pieces. */
  logarithm: 0.05,
  /** What that does to a blend of two levels. */
  blend: 0.02,
};

/**
 * An expression on the image `t`. Of its operands, `p` is anywhere from -1.5 to 2.5, `q` from 0 to 1, and the integers `n`
 * from 0 to 3. `near` moves little within a quad.
 */
export interface Case extends Omit<Binding, 'binding'> {
  name: string;
  type: string;
  code: string;
  tolerance?: number;
}

const [line, flat, volume, cube] = [
  mipped('1d', [12]),
  mipped('2d', [16, 8]),
  mipped('3d', [8, 4, 6]),
  mipped('cube', [4, 4, 6]),
];
const [odd, layers, cubes] = [mipped('2d', [7, 5]), mipped('2d', [8, 8, 3]), mipped('cube', [2, 2, 12])];
const [linear, nearest] = [samplerWith(), samplerWith(NEAREST)];
const of2d = { type: 'sampler2D', texture: flat, sampler: linear };
const ofCube = { type: 'samplerCube', texture: cube, sampler: linear };
const shadow = { type: 'sampler2DShadow', texture: flat, sampler: linear, isDepth: true };
const byLevel = 'textureLod(t, p.xy, 5 * q.x - 1)';
const implicit = { tolerance: FREEDOM.blend };

// prettier-ignore
export const CASES: Case[] = [
  // Lavapipe 22.3 crashes on this one unless it has the first sampler.
  { ...of2d, name: 'a gather with four offsets', sampler: samplerWith({ border: [0, 0, 0, 1] }, 'border'), code: 'textureGatherOffsets(t, q.xy, ivec2[](ivec2(1, 0), ivec2(-3, 2), ivec2(0, 4), ivec2(5, -2)), 3)' },
  ...ADDRESS_MODES.map((mode) => (
    { ...of2d, name: `${mode}, with an offset`, texture: odd, sampler: samplerWith({ minFilter: 'nearest', border: [1, 1, 1, 1] }, mode), code: 'textureLodOffset(t, p.xy, 3 * q.x - 1.5, ivec2(2, -1))' }
  )),
  { ...of2d, name: 'linear between levels', code: byLevel },
  { ...of2d, name: 'the nearest level', sampler: samplerWith({ mipFilter: 'nearest' }), code: byLevel },
  { ...of2d, name: "the sampler's bias and clamps", sampler: samplerWith({ lodBias: 0.75, minLod: 0.5, maxLod: 2.25 }), code: byLevel },
  { ...of2d, name: '8 bits', texture: mipped('2d', [16, 8], 'unorm8'), code: byLevel, tolerance: FREEDOM.fixedPoint },
  { ...of2d, name: 'sRGB', texture: mipped('2d', [6, 8], 'srgb8'), code: byLevel, tolerance: FREEDOM.srgb },
  { ...of2d, name: 'unnormalized', texture: noise('2d', [7, 5]), sampler: samplerWith({ unnormalized: true, maxLod: 0, mipFilter: 'nearest' }, 'border'), code: 'textureLod(t, 4 * p.xy, 0)' },
  { ...of2d, name: 'projection', code: 'textureProjLod(t, vec3(p.xy, q.y + 0.5), 2 * q.x)' },
  { ...of2d, ...implicit, name: 'an implicit level', code: 'texture(t, near.xy)' },
  { ...of2d, ...implicit, name: 'bias and projection', code: 'textureProj(t, vec3(near.xy, 2 + near.z / 4), 1.25)' },
  { ...of2d, ...implicit, name: 'gradients', code: 'textureGrad(t, p.xy, q.xy / 4, -q.zw / 4)' },
  { ...of2d, tolerance: FREEDOM.logarithm, name: 'the level of detail', code: 'vec4(textureQueryLod(t, near.xy), 0, 0)' },
  { name: '1D', type: 'sampler1D', texture: line, sampler: linear, code: 'textureLod(t, p.x, 3 * q.x)' },
  { name: '1D layers', type: 'sampler1DArray', texture: mipped('1d', [8, 1, 3]), isArrayed: true, sampler: linear, code: 'textureLod(t, vec2(p.x, 2 * p.y), q.x)' },
  { name: '2D layers', type: 'sampler2DArray', texture: layers, isArrayed: true, sampler: linear, code: 'textureLod(t, vec3(p.xy, 2 * p.z), 2 * q.x)' },
  { name: '3D', type: 'sampler3D', texture: volume, sampler: samplerWith({ address: ['mirror', 'repeat', 'clamp'] }), code: 'textureLodOffset(t, p.xyz, 2 * q.x, ivec3(1, -1, 2))' },
  { ...implicit, name: '3D with an implicit level', type: 'sampler3D', texture: volume, sampler: linear, code: 'texture(t, near.xyz)' },
  { ...ofCube, name: 'a cube, with its edges and corners', code: 'textureLod(t, p.xyz - 0.5, 2.5 * q.x)' },
  { ...ofCube, name: "a cube's nearest texel", sampler: nearest, code: 'textureLod(t, p.xyz - 0.5, 2 * q.x)' },
  { ...ofCube, ...implicit, name: "a cube's gradients", code: 'textureGrad(t, p.xyz - 0.5, 3 * q.xyz, -3 * q.wzx)' },
  { ...ofCube, ...implicit, name: "a cube's implicit level", code: 'texture(t, near.xyz - 0.5, 2)' },
  { ...ofCube, name: 'a gather on a cube', code: 'textureGather(t, p.xyz - 0.5, 1)' },
  { name: 'cubes', type: 'samplerCubeArray', texture: cubes, isArrayed: true, sampler: linear, code: 'textureLod(t, vec4(p.xyz - 0.5, p.w), q.x) + textureSize(t, 1).xyzz' },
  { ...of2d, name: 'a gather with an offset', code: 'textureGatherOffset(t, p.xy, n.xy - 2, 2)' },
  ...COMPARISONS.map((compare) => (
    { ...shadow, name: `a gather that compares by ${compare}`, texture: { ...noise('2d', [2, 2]), levels: [Float32Array.from({ length: 16 }, (_, i) => (i >> 2) / 4)] }, sampler: samplerWith({ compare }), code: 'textureGather(t, q.xy, n.x / 4.0)' }
  )),
  { ...shadow, name: 'a filtered comparison', code: 'vec4(textureProjLod(t, vec4(p.xy, q.z, q.w + 0.5), q.x))' },
  { ...shadow, name: 'a comparison on a cube', type: 'samplerCubeShadow', texture: noise('cube', [3, 3, 6]), code: 'vec4(texture(t, vec4(p.xyz - 0.5, q.x)))' },
  { name: 'signed integers', type: 'isampler2D', texture: mipped('2d', [8, 4], 'int'), sampler: nearest, code: `vec4(${byLevel} + textureGather(t, p.zw))` },
  { name: 'unsigned integers', type: 'usampler3D', texture: noise('3d', [4, 4, 4], 'uint'), sampler: samplerWith(NEAREST, 'border'), code: 'vec4(texture(t, 1.2 * q.xyz) + texelFetch(t, n.xyz, 0))' },
  { name: 'fetches and sizes', type: 'sampler2DArray', texture: layers, isArrayed: true, sampler: linear, code: 'texelFetchOffset(t, n.xyz % 3, n.w & 1, ivec2(1, 0)) + vec4(textureSize(t, 2), textureQueryLevels(t))' },
  { name: 'a texel buffer', type: 'samplerBuffer', texture: noise('1d', [10]), isTexelBuffer: true, code: 'texelFetch(t, 3 * n.x) + textureSize(t)' },
];
