import type { ActivityEvent } from '../../platform/api/activities';
import type { Progress } from '../../toolchains/optimizer';

export const TEXT_KINDS = ['original', 'decompiled'] as const;
export type TextKind = (typeof TEXT_KINDS)[number];

/** Text in the editor. Its lines end in \n. */
export interface EditedText {
  readonly text: string;
  /** Of the user's file, as it was when the text was taken from it. Without one, there is no file to save to. */
  readonly fileHash?: string;
}

/** What has been typed in a session's editor, and neither saved nor discarded. */
export interface Drafts {
  /** Undefined until the user has chosen or typed. */
  readonly kind?: TextKind;
  readonly original?: EditedText;
  readonly decompiled?: EditedText;
}

/** What the user wrote, or why it cannot be edited. */
export type Original = (EditedText & { readonly fileName: string }) | { readonly refusal: string };

export type EditEvent = ActivityEvent<
  | ({ readonly type: 'progress' } & Progress)
  | { readonly type: 'saved'; readonly sessionId: number }
  /** It has finished, and waits among the unsaved runs. */
  | { readonly type: 'unsaved' }
>;
