import { useEffect, useEffectEvent } from 'react';
import { useSession, type Shown } from './store';

/** How long what was loaded ahead is kept. */
export const AHEAD_MILLISECONDS = 10_000;

/** While a view is shown, lets it load its part of each step that the next key may lead to. */
export function useLookAhead(load: (next: Shown) => Promise<void>): void {
  const viewLoaders = useSession((state) => state.viewLoaders);
  const loadLatest = useEffectEvent(load);
  useEffect(() => {
    const loader = (next: Shown): Promise<void> => loadLatest(next);
    viewLoaders.add(loader);
    return () => void viewLoaders.delete(loader);
  }, [viewLoaders]);
}
