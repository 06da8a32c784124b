// The `draw` and `dispatch` of a loaded scene, as plain data. The terms are Vulkan's.
import type { Comparison } from '../textures/sampler';
import type { Texture } from '../textures/texture';

export const BUILT_IN_MESHES = ['quad', 'sphere', 'cube'] as const;
/** In the order of VkPrimitiveTopology. */
export const TOPOLOGIES = [
  'point-list',
  'line-list',
  'line-strip',
  'triangle-list',
  'triangle-strip',
  'triangle-fan',
] as const;
/** In the order of VkCullModeFlags. */
export const CULL_MODES = ['none', 'front', 'back', 'both'] as const;
/** In the order of VkBlendOp. */
export const BLEND_OPS = ['add', 'subtract', 'reverse-subtract', 'min', 'max'] as const;
/** In the order of VkBlendFactor. */
// prettier-ignore
export const BLEND_FACTORS = [
  'zero', 'one',
  'src-color', 'one-minus-src-color', 'dst-color', 'one-minus-dst-color',
  'src-alpha', 'one-minus-src-alpha', 'dst-alpha', 'one-minus-dst-alpha',
  'constant-color', 'one-minus-constant-color', 'constant-alpha', 'one-minus-constant-alpha',
  'src-alpha-saturate',
  'src1-color', 'one-minus-src1-color', 'src1-alpha', 'one-minus-src1-alpha',
] as const;

/** Of one draw, with all its instances. An index counts as a vertex. */
export const MAX_VERTICES = 2 ** 23;

export type BuiltInMesh = (typeof BUILT_IN_MESHES)[number];
export type Topology = (typeof TOPOLOGIES)[number];
export type BlendFactor = (typeof BLEND_FACTORS)[number];

export interface VertexAttribute {
  readonly bytes: Uint8Array;
  /** A VkFormat, such as `R32G32B32_SFLOAT`. */
  readonly format: string;
  readonly offset: number;
  readonly stride: number;
  /** With it the attribute advances once in so many instances, or never for 0. */
  readonly divisor?: number;
}

/** One draw call. */
export interface MeshPart {
  readonly topology: Topology;
  /** By location in raw buffers, and otherwise by glTF's names, such as `NORMAL`. */
  readonly attributes: Readonly<Record<string, VertexAttribute>>;
  readonly indices?: Uint8Array | Uint16Array | Uint32Array;
  /** Whether an index with all bits set starts a new strip or fan. */
  readonly restart?: boolean;
  /** Of vertices, or of indices if there are any. Likewise `first`. */
  readonly count: number;
  readonly first?: number;
  readonly baseVertex?: number;
  readonly instances?: number;
  readonly firstInstance?: number;
  /** Whether its triangles run the other way round, as under a glTF node that mirrors. */
  readonly isMirrored?: boolean;
}

export interface BlendEquation {
  readonly src: BlendFactor;
  readonly dst: BlendFactor;
  readonly op: (typeof BLEND_OPS)[number];
}

export interface DepthState {
  readonly compare?: Comparison;
  readonly write?: boolean;
  readonly clamp?: boolean;
  readonly bias?: { readonly constant: number; readonly slope: number; readonly clamp: number };
  /** 16 and 24 are UNORM, and 32 is a float. */
  readonly bits?: 16 | 24 | 32;
  readonly clear?: number;
  readonly before?: Texture;
}

export interface TargetState {
  /** A VkFormat. The default holds 32-bit floats. */
  readonly format?: string;
  /** Of the output that it takes. The default is the lowest. */
  readonly location?: number;
  readonly clear?: readonly number[];
  readonly before?: Texture;
}

export interface Draw {
  readonly mesh?: BuiltInMesh | readonly MeshPart[];
  /** The mesh's attribute for an input of the vertex shader, by that input's name or location. */
  readonly attributes?: Readonly<Record<string, string>>;
  readonly cull?: (typeof CULL_MODES)[number];
  readonly frontFace?: 'ccw' | 'cw';
  /** x, y, width and height, and then perhaps the least and greatest depth. */
  readonly viewport?: readonly number[];
  readonly scissor?: readonly number[];
  readonly depth?: DepthState;
  readonly blend?: {
    readonly color: BlendEquation;
    readonly alpha?: BlendEquation;
    readonly constant?: readonly number[];
  };
  /** Some of the letters `rgba`. */
  readonly writeMask?: string;
  readonly target?: TargetState;
}

export interface Dispatch {
  readonly groups?: readonly number[];
  /** The storage image, named as in `bind`. */
  readonly show?: string;
  /** Its layer or slice. */
  readonly layer?: number;
}
