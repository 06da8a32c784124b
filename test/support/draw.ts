import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  ADDRESS_MODES,
  COMPARISONS,
  FILTERS,
  type Comparison,
  type Sampler,
} from '../../src/core/exec/textures/sampler';
import type { Texture } from '../../src/core/exec/textures/texture';
import { runTool } from './tools';
import { runInChild } from './vulkan';

/** One descriptor of set 0. A texture with a sampler is a combined one. A border is transparent, black or white. */
export interface Binding {
  binding: number;
  /** In an array of descriptors. */
  element?: number;
  uniforms?: ArrayBufferView;
  storage?: ArrayBufferView;
  texture?: Texture;
  sampler?: Sampler;
  isArrayed?: boolean;
  /** Makes a depth image of a float texture's red, and the sampler compare. */
  isDepth?: boolean;
  isTexelBuffer?: boolean;
  /** The VkFormat in which the texture's levels are, if not that of its encoding. */
  vkFormat?: number;
  /** Makes the texture a storage image of a format, as GLSL names it. */
  format?: string;
}

interface Job {
  bindings?: Binding[];
  pushConstants?: ArrayBufferView;
}

/** The source's and the target's VkBlendFactor, and the VkBlendOp. */
type Blend = readonly [source: number, target: number, operation: number];

/** Entry points are called `main`. */
export interface Draw extends Job {
  vertex: Uint32Array;
  fragment: Uint32Array;
  size: readonly [width: number, height: number];
  /** Of vertices, unless there are indices. */
  count?: number;
  instances?: number;
  indices?: Uint32Array;
  attributes?: { location: number; components: number; values: Float32Array; isPerInstance?: boolean }[];
  topology?: 'points' | 'lines' | 'line-strip' | 'triangles' | 'triangle-strip' | 'triangle-fan';
  cull?: 'none' | 'front' | 'back' | 'both';
  frontFace?: 'counter-clockwise' | 'clockwise';
  /** Without it there is no depth test. By default: less, written, cleared to 1, and clipped. */
  depth?: { compare?: Comparison; write?: boolean; clear?: number; clamp?: boolean };
  blend?: { colour: Blend; alpha: Blend; constants?: readonly number[] };
  viewport?: readonly [x: number, y: number, width: number, height: number, near: number, far: number];
  scissor?: readonly [x: number, y: number, width: number, height: number];
  /** The RGBA that the target holds before; by default zeros. */
  target?: Float32Array;
}

export interface ComputeDispatch extends Job {
  compute: Uint32Array;
  groups: readonly [number, number, number];
}

export interface Drawn {
  /** RGBA by rows from the top. Empty for a dispatch, like `depth`. */
  colour: Float32Array;
  depth: Float32Array;
  /** By binding: a storage buffer's bytes, or a storage image's RGBA as floats, ints or uints of 32 bits. */
  written: Map<number, ArrayBuffer>;
}

/** Runs all in one process of lavapipe. Skip the suite unless `hasCpuDriver()`. */
export function drawOnCpuDriver(jobs: (Draw | ComputeDispatch)[]) {
  const enums = { ADDRESS_MODES, COMPARISONS, FILTERS };
  const described = jobs.map((job) => ({ ...job, enums }));
  // The pictures are small, so optimizing the driver's code would take longer than it saves.
  return runInChild('draw-child.js', described, { GALLIVM_PERF: 'nopt' }) as Drawn[];
}

export function compileGlsl(stage: 'vert' | 'frag' | 'comp', source: string) {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-glsl-'));
  try {
    const path = join(folder, 'shader.spv');
    const { status, stdout } = runTool('glslangValidator', ['-V', '--stdin', '-S', stage, '-o', path], source);
    if (status !== 0) throw new Error(stdout.toString());
    return new Uint32Array(Uint8Array.from(readFileSync(path)).buffer);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Three vertices of it cover the target. Location 0 runs from (0, 0) at the top left to (1, 1). */
export const COVERING_VERTEX_SHADER = `#version 450
layout(location = 0) out vec2 uv;
void main() {
  uv = vec2(gl_VertexIndex == 1 ? 2 : 0, gl_VertexIndex == 2 ? 2 : 0);
  gl_Position = vec4(2 * uv - 1, 0, 1);
}`;
