import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { ChangesEvent } from '../../../main/features/picture/models';
import { api } from '../../platform/client';
import { follow, useWork, type ProgressIn, type Task } from '../../platform/work';
import { useSceneRevision } from '../../session/scene';
import { useIsPair, useSession } from '../../session/store';
import type { PictureWork } from './pictures';
import { useChoices, usePictureState, type Check } from './state';

/** If all passes together would take longer, they are drawn only on request. */
const UNASKED_MILLISECONDS = 60_000;

/** The check of the scene and the output that are now in use, if one was begun. */
export function useCheck(): { readonly about: string; readonly check: Check | undefined } {
  const revision = useSceneRevision(useSession(({ session }) => session.id));
  const about = `${revision} ${useChoices().location}`;
  return { about, check: useStore(usePictureState().check, (check) => (check.about === about ? check : undefined)) };
}

export interface Checking {
  readonly checked: number;
  readonly total: number;
  readonly changed: number;
  readonly unknown: number;
  readonly isRunning: boolean;
  readonly error: Error | undefined;
  readonly want: (isWanted: boolean) => void;
}

/** Draws the picture after each pass, while the one on screen leaves the workers free. */
export function useChecking({ status, pictures }: PictureWork): Checking | undefined {
  const { id, passes } = useSession((state) => state.session);
  const isPair = useIsPair();
  const store = usePictureState().check;
  const { location } = useChoices();
  const { about, check } = useCheck();
  const verdicts = Array.from(check?.changes.values() ?? [], ({ verdict }) => verdict);
  const total = passes.filter(({ steps }) => steps > 0).length;
  const isQuick = (pictures?.shown.drawn?.milliseconds ?? Infinity) * total < UNASKED_MILLISECONDS;
  const isDue = !isPair && status === 'done' && verdicts.length < total && (check?.isWanted ?? isQuick);
  const job = useMemo(() => {
    if (!isDue) return undefined;
    return async ({ signal }: Task<never>) => {
      if (store.getState().about !== about) store.setState({ about, changes: new Map() }, true);
      const report = ({ pass, change }: ProgressIn<ChangesEvent>): void => {
        if (!signal.aborted) store.setState(({ changes }) => ({ changes: new Map(changes).set(pass, change) }));
      };
      const request = api.picture.changes[':id'].$post({ param: { id: String(id) }, json: { location } });
      await follow<ChangesEvent>(request, { signal, report });
    };
  }, [isDue, id, location, about, store]);
  const { error, start } = useWork(job);
  if (isPair || total === 0) return undefined;
  return {
    checked: verdicts.length,
    total,
    changed: verdicts.filter((verdict) => verdict === 'changed').length,
    unknown: verdicts.filter((verdict) => verdict === 'unknown').length,
    isRunning: isDue && !error,
    error,
    want(isWanted) {
      store.setState({ about, changes: check?.changes ?? new Map(), isWanted });
      if (isWanted && job) void start(job);
    },
  };
}
