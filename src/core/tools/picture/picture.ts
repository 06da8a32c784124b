/** What became of a pixel. */
export const enum Coverage {
  /** No primitive reached it, or each failed the depth test. */
  Empty,
  Shaded,
  Discarded,
  /** Its invocation did not end, or met undefined behaviour or something that is not modelled. */
  Failed,
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** What the pixels show: the shader's result, a value of the module by its id, or the instructions executed. */
export type Subject =
  | { readonly kind: 'output'; readonly location?: number }
  | { readonly kind: 'value'; readonly id: number }
  | { readonly kind: 'steps' };

/** A part of a picture, or all of it, as plain data. */
export interface Tile extends Rectangle {
  /** RGBA, the top row first. */
  readonly pixels: Float32Array;
  /** A `Coverage` for each pixel. */
  readonly coverage: Uint8Array;
  /** What the user should know, such as that the interpreter had to run the shader. */
  readonly notes: readonly string[];
}
