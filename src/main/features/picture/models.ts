// What the Picture view shows. The pixels themselves travel as the bytes of a `Frame`.
import type { ScalarType } from '../../../core/exec/shader/types';
import type { Subject } from '../../../core/tools/picture';
import type { PictureDifference } from '../../../core/tools/picture/difference';
import type { Rows } from '../../../core/tools/picture/frame';
import type { ActivityEvent } from '../../platform/api/activities';
import type { Moment } from '../../sessions/open-sessions';

/** What a picture is set against: the input, the pass or step before, A in a comparison, or a session's result. */
export type Reference = 'input' | 'previous' | 'a' | number;

export interface PictureWish {
  /** Without a value at the selection, `value` gives the output. */
  readonly kind: Subject['kind'];
  /** Of the output. */
  readonly location?: number;
  /** The selection. */
  readonly uid?: number;
  readonly reference?: Reference;
}

export interface PicturedValue {
  /** Of the instruction that computes it. */
  readonly uid: number;
  readonly name: string;
  readonly type: ScalarType;
  readonly components: number;
}

/** A picture that can be drawn. Equal modules in equal scenes have one key. */
export interface PictureSource {
  readonly key: string;
  readonly moment: Moment;
  /** Such as `pass 3`, to stand inside a sentence. */
  readonly title: string;
  /** Whether it is drawn in its own session's scene, which is the one that the debugger runs. */
  readonly isInOwnScene: boolean;
}

export interface PictureSet {
  readonly width: number;
  readonly height: number;
  readonly subject: Subject;
  readonly shown: PictureSource;
  readonly other?: PictureSource;
  /** What the selection computes. */
  readonly value?: PicturedValue;
  /** Otherwise, why it has no picture. */
  readonly whyNoValue?: string;
  /** The colour outputs of a fragment shader, by location. */
  readonly outputs: readonly (readonly [location: number, name: string])[];
  readonly hasScene: boolean;
  readonly notes: readonly string[];
}

export interface Drawn {
  readonly notes: readonly string[];
  /** Why some pixels failed. */
  readonly fault?: string;
  readonly milliseconds: number;
}

export interface DrawProgress {
  /** Those that have changed. */
  readonly rows: Rows;
  /** Of the pixels that are exact, from 0 to 1. */
  readonly share: number;
}

export type DrawEvent = ActivityEvent<
  ({ readonly type: 'progress' } & DrawProgress) | ({ readonly type: 'drawn' } & Drawn)
>;

/** What a pass did to the picture. */
export type PassChange =
  | (Pick<PictureDifference, 'verdict' | 'differing'> & { readonly since: number })
  | { readonly verdict: 'unknown'; readonly reason: string };

export type ChangesEvent = ActivityEvent<
  { readonly type: 'progress'; readonly pass: number; readonly change: PassChange } | { readonly type: 'checked' }
>;
