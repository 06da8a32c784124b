import { useMemo, useState } from 'react';
import type { PictureSet, PictureWish } from '../../../main/features/picture/models';
import { api, bodyOf } from '../../platform/client';
import { isSameMoment, paramOf, type Moment } from '../../platform/queries';
import { useWork, type Task, type WorkState } from '../../platform/work';
import { useSceneRevision } from '../../session/scene';
import { useSession } from '../../session/store';
import { loadFrame, pause, type Loaded } from './frames';
import { useChoices } from './state';

/** Longer than a held key takes to repeat, so that nothing is drawn for a moment that is passed over. */
const REST_MILLISECONDS = 120;
/** A picture that is whole within this time takes the last one's place without a coarse one between them. */
const PATIENCE_MILLISECONDS = 500;

export interface Pictures {
  readonly moment: Moment;
  readonly set: PictureSet;
  readonly shown: Loaded;
  readonly other?: Loaded;
  /** Why there is none, though the set has one. */
  readonly otherFailure?: string;
}

async function loadPictures(moment: Moment, wish: PictureWish, { signal, report }: Task<Pictures>): Promise<Pictures> {
  await pause(REST_MILLISECONDS);
  signal.throwIfAborted();
  const set = await bodyOf(api.picture.sets[':id'][':pass'].$post({ param: paramOf(moment), json: wish }));
  signal.throwIfAborted();
  const startedAt = performance.now();
  const show = (parts: Pick<Pictures, 'shown' | 'other'>): void => {
    if (performance.now() - startedAt > PATIENCE_MILLISECONDS) report({ moment, set, ...parts });
  };
  const shown = await loadFrame(set.shown.key, set, { signal, report: (shown) => show({ shown }) });
  if (!set.other) return { moment, set, shown };
  show({ shown });
  try {
    const other = await loadFrame(set.other.key, set, { signal, report: (other) => show({ shown, other }) });
    return { moment, set, shown, other };
  } catch (error) {
    signal.throwIfAborted();
    return { moment, set, shown, otherFailure: (error as Error).message };
  }
}

export interface PictureWork extends Pick<WorkState<Pictures, Pictures>, 'status' | 'error'> {
  /** Those that were asked for before, while `isStale`. */
  readonly pictures: Pictures | undefined;
  readonly isStale: boolean;
  readonly cancel: () => void;
  /** The host has kept the tiles that were finished. */
  readonly resume: () => void;
}

/** The pictures of the moment on screen. Leaving the moment stops their drawing. */
export function usePictures(): PictureWork {
  const moment = useSession((state) => state.moment);
  // A slow host shows each moment of a held key for longer than the rest.
  const isPassing = useSession((state) => !isSameMoment(state.wanted, state.moment));
  const selected = useSession((state) => state.selection?.uid);
  const { kind = 'value', location, reference } = useChoices();
  const revisions = [useSceneRevision(moment.sessionId), useSceneRevision(moment.against ?? moment.sessionId)];
  const scenes = revisions.includes(undefined) ? undefined : revisions.join();
  const uid = kind === 'value' ? selected : undefined;
  const job = useMemo(
    () =>
      scenes === undefined || isPassing
        ? undefined
        : (task: Task<Pictures>) => loadPictures(moment, { kind, location, uid, reference }, task),
    [moment, kind, location, uid, reference, scenes, isPassing],
  );
  const { status, progress, result, error, start, cancel } = useWork(job);
  const current = result ?? progress;
  const [last, setLast] = useState(current);
  if (current && current !== last) setLast(current);
  return { status, error, pictures: current ?? last, isStale: !current, cancel, resume: () => void start(job!) };
}
