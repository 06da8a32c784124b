import type { SourcePlace } from '../../analysis/source/source-files';
import type { PlainInput } from '../../exec';

export interface Breakpoints {
  readonly uids: readonly number[];
  readonly lines: readonly SourcePlace[];
}

/** Of a session's picture, from the top left. */
export interface Pixel {
  readonly x: number;
  readonly y: number;
}

/** What the user has set in the debugger of one session. */
export interface Setup {
  readonly input: PlainInput;
  readonly invocation: number;
  /** While there is one, what made it runs in place of those two, with `pixelInput` over it. */
  readonly pixel?: Pixel;
  readonly pixelInput?: PlainInput;
  readonly breakpoints: Breakpoints;
  /** Whether it shows source and steps by lines, where the module has them. */
  readonly isBySource: boolean;
  /** Whether it does so with decompiled source, which every module has. This comes first. */
  readonly isDecompiled?: boolean;
  /** What did not come over from an earlier session as it was. They stay until the user dismisses them. */
  readonly notes: readonly string[];
}

export const NO_SETUP: Setup = {
  input: {},
  invocation: 0,
  breakpoints: { uids: [], lines: [] },
  isBySource: false,
  notes: [],
};
