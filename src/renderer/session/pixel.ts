import { createStore, type StoreApi } from 'zustand';
import type { Pixel } from '../../core/tools/debugger/setup';
import { useRoute } from '../platform/route';
import { useSessionStore, type SessionState } from './store';

export type { Pixel };

/** The pixel that the picture marks and the debugger runs. */
export interface PickedPixel {
  /** Each act of picking makes a new object. */
  readonly pixel: Pixel | undefined;
  /** The instruction whose value the pixel showed. */
  readonly uid?: number;
}

const bySession = new WeakMap<StoreApi<SessionState>, StoreApi<PickedPixel>>();

/** What follows the `?` of a session's address, to open it with the debugger on a pixel. */
export function pixelOptions({ x, y }: Pixel): string {
  return String(new URLSearchParams({ view: 'picture', side: 'debugger', pixel: `${x},${y}` }));
}

function pickedByAddress(): PickedPixel {
  const match = /^(\d{1,5}),(\d{1,5})$/.exec(useRoute.getState().options.get('pixel') ?? '');
  return { pixel: match ? { x: Number(match[1]), y: Number(match[2]) } : undefined };
}

export function usePixelStore(): StoreApi<PickedPixel> {
  const session = useSessionStore();
  return bySession.get(session) ?? bySession.set(session, createStore(pickedByAddress)).get(session)!;
}
