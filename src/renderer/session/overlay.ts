import type { CSSProperties } from 'react';
import { create } from 'zustand';

/** What an overlay says about an instruction or a block. */
export interface Annotation {
  /** Short: it stands beside the instruction, or above the block. */
  readonly text: string;
  /** In full, for a tooltip. */
  readonly detail?: string;
  /** From 0 to 1: how strongly it is tinted. */
  readonly heat?: number;
}

/** Figures that one view lays over the code and the CFG, by uid. A block goes by the uid of its label. */
export interface Overlay {
  readonly title: string;
  readonly ofInstruction?: (uid: number) => Annotation | undefined;
  readonly ofBlock?: (uid: number) => Annotation | undefined;
  /** A text for the edge between two blocks, which is then drawn heavier even if the text is empty. */
  readonly ofEdge?: (fromUid: number, toUid: number) => string | undefined;
  /** Instructions with a breakpoint. With it, a press in the gutter of the code calls `toggleBreakpoint`. */
  readonly breakpoints?: ReadonlySet<number>;
  readonly toggleBreakpoint?: (uid: number) => void;
  /** The user has asked to be rid of it. */
  readonly dismiss: () => void;
}

const useOverlays = create<readonly { readonly owner: string; readonly overlay: Overlay }[]>(() => []);

/** Shows, replaces or (with undefined) withdraws the owner's overlay. The one that was set last is the one shown. */
export function setOverlay(owner: string, overlay: Overlay | undefined): void {
  const others = useOverlays.getState().filter((entry) => entry.owner !== owner);
  useOverlays.setState(overlay ? [...others, { owner, overlay }] : others, true);
}

export function useOverlay(): Overlay | undefined {
  return useOverlays((entries) => entries.at(-1)?.overlay);
}

export function heatStyle({ heat = 0 }: Pick<Annotation, 'heat'>): CSSProperties {
  return { '--heat': heat } as CSSProperties;
}
