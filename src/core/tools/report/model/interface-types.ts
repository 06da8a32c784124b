import type { Workgroup } from '../../../analysis/workgroup';
import type { Place } from './types';

/** An input or output. A block of built-ins gives one for each member. */
export interface StageVariable {
  readonly place: Place;
  readonly name: string;
  /** As GLSL writes it, such as `vec3` or `float[4]`. */
  readonly type: string;
  readonly location?: number;
  readonly component?: number;
  /** Which input of the blend equation a fragment output is. */
  readonly index?: number;
  readonly builtIn?: string;
  /** Such as `Flat` and `Patch`. */
  readonly qualifiers: readonly string[];
  /** The locations that it takes, for one vertex. */
  readonly slots: readonly Slot[];
  /** Read if it is an input, written if it is an output. */
  readonly isUsed: boolean;
}

/** The components of one location that a scalar or vector takes. */
export interface Slot {
  readonly location: number;
  readonly component: number;
  readonly count: number;
  /** Such as `float`. */
  readonly scalar: string;
  readonly isUsed: boolean;
}

export interface Member {
  readonly name: string;
  readonly type: string;
  /** In bytes, from the start of the struct that holds it. A runtime array has size 0. */
  readonly offset: number;
  readonly size: number;
  /** The unused bytes between it and the next member. */
  readonly padding: number;
  readonly arrayStride?: number;
  readonly matrixStride?: number;
  readonly isRowMajor?: boolean;
  readonly isUsed: boolean;
  /** Of a struct, or of the element of an array of structs. */
  readonly members?: readonly Member[];
}

export interface BlockLayout {
  readonly name: string;
  /** In bytes, without a runtime array. */
  readonly size: number;
  /** The bytes of `size` that hold no data, those within arrays and matrices included. */
  readonly padding: number;
  readonly members: readonly Member[];
}

export type DescriptorKind =
  | 'uniform-buffer'
  | 'storage-buffer'
  | 'combined-image-sampler'
  | 'sampled-image'
  | 'storage-image'
  | 'sampler'
  | 'uniform-texel-buffer'
  | 'storage-texel-buffer'
  | 'input-attachment'
  | 'acceleration-structure'
  | 'tensor'
  | 'atomic-counter'
  | 'other';

export type Access = 'none' | 'read' | 'write' | 'read-write';

export interface Descriptor {
  readonly place: Place;
  readonly name: string;
  readonly set?: number;
  readonly binding?: number;
  readonly inputAttachmentIndex?: number;
  readonly kind: DescriptorKind;
  readonly type: string;
  /** How many descriptors it binds; 0 for a runtime array. */
  readonly count: number;
  /** What its declaration allows. */
  readonly declaredAccess: Access;
  /** What the entry point does with it. */
  readonly access: Access;
  readonly isUsed: boolean;
  readonly layout?: BlockLayout;
}

export interface PushConstants {
  readonly place: Place;
  readonly name: string;
  readonly isUsed: boolean;
  readonly layout: BlockLayout;
}

export interface SpecConstant {
  readonly place: Place;
  readonly name: string;
  readonly specId: number;
  readonly type: string;
  readonly defaultValue: string;
  /** By anything in the module. */
  readonly isUsed: boolean;
}

export interface SharedVariable {
  readonly place: Place;
  readonly name: string;
  readonly type: string;
  readonly bytes: number;
}

export interface ShaderInterface {
  readonly inputs: readonly StageVariable[];
  readonly outputs: readonly StageVariable[];
  readonly descriptors: readonly Descriptor[];
  readonly pushConstants: readonly PushConstants[];
  readonly specConstants: readonly SpecConstant[];
  readonly workgroup?: Workgroup;
  /** The workgroup variables that the entry point uses, and the bytes that they take together. */
  readonly sharedVariables: readonly SharedVariable[];
  readonly sharedBytes: number;
}

/** A capability or an extension that the module declares. */
export interface Requirement {
  readonly name: string;
  readonly place: Place;
  /** `unknown` where what needs it is not something that the analysis can see. */
  readonly status: 'needed' | 'unused' | 'unknown';
  /** The first instruction that needs it. */
  readonly neededBy?: Place;
}

export interface Capabilities {
  readonly capabilities: readonly Requirement[];
  readonly extensions: readonly Requirement[];
}
