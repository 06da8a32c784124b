import { useEffect, useEffectEvent } from 'react';
import { useSession, type ViewLoader } from './store';

/** How long what was loaded ahead is kept. */
export const AHEAD_MILLISECONDS = 10_000;

/** While a view is shown, lets it load its part of each step that the next key may lead to. */
export function useLookAhead(load: ViewLoader): void {
  const viewLoaders = useSession((state) => state.viewLoaders);
  const loadLatest = useEffectEvent(load);
  useEffect(() => {
    const loader: ViewLoader = (next, previous) => loadLatest(next, previous);
    viewLoaders.add(loader);
    return () => void viewLoaders.delete(loader);
  }, [viewLoaders]);
}
