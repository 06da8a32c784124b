import { createStore, useStore, type StoreApi } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { PassChange, PictureWish, Reference } from '../../../main/features/picture/models';
import type { Pixel } from '../../session/pixel';
import { useSessionStore, type SessionState } from '../../session/store';

export const CHANNELS = { rgb: 'RGB', r: 'R', g: 'G', b: 'B', a: 'A' } as const;

/** How numbers become colours. */
export interface Display {
  readonly channel: keyof typeof CHANNELS;
  /** In stops. */
  readonly exposure: number;
  /** Whether colours are taken as linear, and encoded as an sRGB target would. */
  readonly isSrgb: boolean;
  readonly hasMarks: boolean;
}

export interface Choices extends Display {
  /** Until the user chooses, it is the selected value if there is one, and otherwise the output. */
  readonly kind?: PictureWish['kind'];
  readonly location?: number;
  readonly reference?: Reference;
  /** With a reference, what is on screen. */
  readonly side: 'other' | 'shown' | 'difference';
}

/** The point of the picture that lies in the middle of the pane, and the CSS pixels that one of its pixels takes. */
export interface Camera extends Pixel {
  readonly scale: number;
}

interface Pointing {
  /** Without one, the picture fits the pane. */
  readonly camera?: Camera;
  readonly cursor?: Pixel;
}

export interface Check {
  /** The scene's revision and the output that it is about. */
  readonly about?: string;
  readonly changes: ReadonlyMap<number, PassChange>;
  /** Undefined while the user has neither asked for it nor cancelled it. */
  readonly isWanted?: boolean;
}

/** It outlasts the view, which moves from pane to pane. */
interface PictureState {
  readonly choices: StoreApi<Choices>;
  readonly pointing: StoreApi<Pointing>;
  readonly check: StoreApi<Check>;
}

const bySession = new WeakMap<StoreApi<SessionState>, PictureState>();

function createState({ session, moment: { against } }: SessionState): PictureState {
  const initial: Choices = { channel: 'rgb', exposure: 0, isSrgb: false, hasMarks: true, side: 'difference' };
  // A comparison selects differences by itself.
  const ofPair: Partial<Choices> = against === undefined ? {} : { kind: 'output', reference: 'a' };
  const kept = {
    name: `picture ${session.id} ${session.createdAt} ${against}`,
    storage: createJSONStorage<Choices>(() => sessionStorage),
  };
  return {
    choices: createStore<Choices>()(persist(() => ({ ...initial, ...ofPair }), kept)),
    pointing: createStore<Pointing>(() => ({})),
    check: createStore<Check>(() => ({ changes: new Map() })),
  };
}

export function usePictureState(): PictureState {
  const session = useSessionStore();
  return bySession.get(session) ?? bySession.set(session, createState(session.getState())).get(session)!;
}

export function useChoices(): Choices & { readonly choose: (change: Partial<Choices>) => void } {
  const { choices } = usePictureState();
  return { ...useStore(choices), choose: choices.setState };
}
