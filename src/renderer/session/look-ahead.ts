import { useEffect, useEffectEvent } from 'react';
import { useSessionStore, type Shown } from './store';

/** How long what was loaded ahead is kept. */
export const AHEAD_MILLISECONDS = 10_000;

/** While a view is shown, lets it load its part of each step that the next key may lead to. */
export function useLookAhead(load: (next: Shown) => Promise<void>): void {
  const store = useSessionStore();
  // If it fails, the request for the step itself will say why.
  const loadQuietly = useEffectEvent((next: Shown) => void load(next).catch(() => undefined));
  useEffect(
    () =>
      store.subscribe(({ ahead }, old) => {
        for (const next of ahead) if (!old.ahead.includes(next)) loadQuietly(next);
      }),
    [store],
  );
}
