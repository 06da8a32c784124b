import type { Input } from '../../exec/resources/input';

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
  /** Why a pixel, a vertex or an invocation failed. With it the picture cannot be trusted. */
  readonly fault?: string;
}

/** What the debugger runs to show how a pixel came about. In the picture of a vertex shader, it is the nearest vertex. */
export interface PixelInvocation {
  readonly input: Input;
  readonly lane: number;
}

/** Draws one picture of one module. */
export interface Painter {
  /** Whether its invocations write memory that others may read, so that any part costs as much as the whole. */
  readonly isWhole: boolean;
  /** With a `step`, which is even and divides x and y, each square of that size shows its top left pixel. */
  draw(area: Rectangle, step?: number): Tile;
  /** Undefined where none ran. */
  invocationAt(x: number, y: number): PixelInvocation | undefined;
}
