import type { Dispatch, Draw } from '../resources/draw';
import type { PlainInput } from '../resources/input';
import type { Literal } from '../resources/literals';
import type { Sampler } from '../textures/sampler';
import type { Texture } from '../textures/texture';

/** A composite is a list of its parts, a list of all its scalars, or an object with some of its members. */
export type NamedValue = Literal | readonly NamedValue[] | { readonly [member: string]: NamedValue };

/** Where two names give the same scalar, the later one counts. */
export type NamedValues = Readonly<Record<string, NamedValue>>;

/** What a scene has for one name. It holds at most one of `bytes`, `texture` and `size`. */
export interface LoadedBinding {
  /** For messages. */
  readonly file?: string;
  /** In shared memory. */
  readonly bytes?: Uint8Array;
  readonly texture?: Texture;
  /** Of an image of zeros: the width, the height, and the depth or the layers. */
  readonly size?: readonly number[];
  readonly sampler?: Sampler;
}

export interface LoadedStage {
  /** For messages. */
  readonly file: string;
  /** A binary or assembly text. */
  readonly module: Uint8Array;
  readonly entry?: string;
  /** For this stage alone. */
  readonly set?: NamedValues;
}

/** A scene with every file decoded. It is plain data, and what is large in it lies in shared memory. */
export interface LoadedScene extends PlainInput {
  /** A module that the user names or looks at takes its place. */
  readonly shader?: LoadedStage;
  readonly vertex?: LoadedStage;
  readonly fragment?: LoadedStage;
  readonly set?: NamedValues;
  readonly bind?: Readonly<Record<string, LoadedBinding>>;
  /** Of the picture. */
  readonly size?: readonly [width: number, height: number];
  readonly draw?: Draw;
  readonly dispatch?: Dispatch;
}
