import { useCallback, useState, type RefCallback } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Command } from '../ui/commands';

/** Half of less than this shows little of an instruction but its opcode. */
const NARROW_PIXELS = 820;

type Room = 'narrow' | 'wide';

/** The user's choice for each kind of room. */
const useIsStacked = create<Record<Room, boolean>>()(
  persist((): Record<Room, boolean> => ({ narrow: true, wide: false }), { name: 'stacked-panes' }),
);

interface Stacking {
  /** For the element that holds both panes. */
  readonly ref: RefCallback<HTMLDivElement>;
  readonly isStacked: boolean;
  readonly toggle: Command;
}

/** Whether one pane stands above the other, as it does where both would be too narrow. */
export function useStacking(): Stacking {
  const [room, setRoom] = useState<Room>('wide');
  const ref = useCallback((element: HTMLDivElement | null) => {
    if (!element) return undefined;
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setRoom(contentRect.width < NARROW_PIXELS ? 'narrow' : 'wide'),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const isStacked = useIsStacked((state) => state[room]);
  const title = isStacked ? 'Put the views side by side' : 'Stack the views';
  return { ref, isStacked, toggle: { title, run: () => useIsStacked.setState({ [room]: !isStacked }) } };
}
