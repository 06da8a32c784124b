import type { Id } from '../../ir/handles';
import type { BuiltIn } from '../../spirv/generated/enums';
import type { Input } from '../resources/input';
import type { ScalarType } from '../shader/types';
import type { Texture } from '../textures/texture';

/** One scalar that enters or leaves an invocation. Its word holds a narrower integer extended, and any float as an f32. */
export interface StageSlot {
  /** As an input file has it, such as `location 1 component 0` or `FragCoord[0]`. */
  readonly at: string;
  readonly type: ScalarType;
  readonly builtIn?: BuiltIn;
  readonly location?: number;
  /** Within the location or the built-in. */
  readonly component: number;
  readonly interpolation: 'smooth' | 'noperspective' | 'flat';
}

export interface EngineOptions {
  /** Whether the pipeline gives an input. Any other is what the `Input` or its seed says, the same for all invocations. */
  readonly isFed?: (slot: StageSlot) => boolean;
  /** A number, vector or boolean whose last value each invocation leaves in `probed`. */
  readonly probe?: Id;
  /** For each invocation. */
  readonly maxSteps?: number;
  readonly prefers?: Engine['kind'];
}

export const DEFAULT_STEPS_EACH = 1_000_000;

/** How an invocation ended. */
export const enum Ending {
  Finished,
  Discarded,
  OutOfSteps,
  /** Undefined behaviour, or something that is not modelled. `Engine.fault` says which. */
  Stopped,
}

/**
 * One entry point bound to one `Input`, to be run for many vertices, pixels or workgroups. Writes to buffers and storage
 * images go to the engine's own copies, and last from one run to the next.
 *
 * The arrays hold the lanes of one run, a lane after the other. A fragment shader has the four lanes of a quad: top left,
 * top right, bottom left, bottom right. A vertex shader has one, and a compute shader its workgroup.
 */
export interface Engine {
  readonly kind: 'compiled' | 'interpreter';
  /** Why the shader could not be compiled. */
  readonly fallback?: string;
  /** The first reason for which an invocation was `Stopped`. */
  readonly fault?: string;
  /** The `Input` that it was made with, and the value of each stage input that is not fed. */
  readonly input: Input;
  readonly lanes: number;
  /** Of a workgroup. */
  readonly size: readonly number[];
  /** Those that are fed. The caller writes their words before each run. */
  readonly inputs: readonly StageSlot[];
  readonly inputWords: Uint32Array;
  readonly outputs: readonly StageSlot[];
  /** What is unwritten or undefined may be anything, and is mostly 0. */
  readonly outputWords: Uint32Array;
  readonly endings: Uint8Array;
  /** Four for each lane, valid where `isProbed` is not 0. */
  readonly probed: Float64Array;
  readonly isProbed: Uint8Array;
  /** The instructions that each lane ran. */
  readonly steps: Uint32Array;
  /** Runs a vertex or a quad. A lane whose bit is not set in `covered` is a helper, whose results mean nothing. */
  run(covered: number): void;
  /** Runs one workgroup. */
  dispatch(group: readonly number[], groups: readonly number[]): void;
  /** A bound storage image, with what has been written to it so far. */
  imageAt(place: string): Texture | undefined;
}
