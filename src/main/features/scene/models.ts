import type { Draw } from '../../../core/exec/resources/draw';
import type { SceneFault } from '../../../core/exec/scenes';
import type { AddressMode, Comparison, Filter } from '../../../core/exec/textures/sampler';

/** A scalar, a vector, a matrix or a runtime array. */
export interface ValueField {
  /** As an edit names it. */
  readonly name: string;
  readonly label: string;
  readonly type: string;
  /** What the shader reads, with a line for each column of a matrix. Empty where that differs from run to run, or is too long to show. */
  readonly text: string;
  /** `scene` if the scene gives any part of it. */
  readonly source: 'scene' | 'file' | 'default' | 'generated';
}

export interface ConstantField {
  readonly specId: string;
  readonly label: string;
  readonly type: string;
  /** The scene's value, or else the default. */
  readonly text: string;
  readonly isGiven: boolean;
}

/** A descriptor, or the push constants. */
export interface BindingField {
  readonly name: string;
  readonly label: string;
  readonly type: string;
  readonly takes: 'image' | 'bytes' | undefined;
  /** Whether the scene has an entry for it. */
  readonly isBound: boolean;
  /** Its files and their size. */
  readonly content?: string;
  /** Only with an image. It changes with that. */
  readonly imageKey?: string;
  /** Only with an image of 8-bit colours. */
  readonly isSrgb?: boolean;
  /** Only where a sampler belongs. A mixture of filters or of modes is undefined. */
  readonly sampler?: { readonly filter?: Filter; readonly address?: AddressMode; readonly compare?: Comparison };
}

export interface FieldGroup {
  readonly title: string;
  /** Such as `set 0 binding 2`. */
  readonly place?: string;
  readonly bindings: readonly BindingField[];
  readonly values: readonly ValueField[];
  /** Whether it has more values than are listed. */
  readonly isCut?: boolean;
}

export interface SceneModel {
  readonly revision: string;
  readonly canUndo: boolean;
  readonly seed: number;
  readonly size?: readonly number[];
  readonly entry: string;
  readonly entries: readonly string[];
  /** Only for a vertex or a fragment shader. */
  readonly draw?: {
    readonly otherStage: 'vertex' | 'fragment';
    readonly otherFile?: string;
    /** A built-in mesh, or the name of a file. */
    readonly mesh?: string;
    readonly cull?: Draw['cull'];
  };
  readonly groups: readonly FieldGroup[];
  /** The entries that fit nothing. */
  readonly faults: readonly SceneFault[];
}

export interface Thumbnail {
  readonly width: number;
  readonly height: number;
  /** RGBA, from 0 to 255. */
  readonly bytes: readonly number[];
}
