import { useEffect, useEffectEvent, useState } from 'react';
import { rewriteAddress, useRoute } from '../platform/route';
import { useSessionStore, type Shown } from './store';

/** Keeps the address at what is shown. `options` are what follows its `?`. */
export function useAddress(
  addressOf: (shown: Shown) => string,
  options: Readonly<Record<string, string | null>>,
): void {
  const store = useSessionStore();
  const [visit] = useState(() => useRoute.getState().visit);
  const query = String(
    new URLSearchParams(Object.entries(options).filter((entry): entry is [string, string] => entry[1] !== null)),
  );
  const rewrite = useEffectEvent(() => rewriteAddress(`${addressOf(store.getState())}?${query}`, visit));
  useEffect(() => {
    rewrite();
    return store.subscribe(({ moment, selection }, previous) => {
      if (moment !== previous.moment || selection !== previous.selection) rewrite();
    });
  }, [store, query]);
}
