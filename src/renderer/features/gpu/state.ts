import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { create } from 'zustand';
import type { GpuChoice, GpuSide, GpuView, ViewEvent } from '../../../main/features/gpu/models';
import { api } from '../../platform/client';
import { useSessionGpus } from '../../platform/gpu';
import { paramOf, type Moment } from '../../platform/queries';
import { follow } from '../../platform/work';
import { useSpecialization } from '../../session/scene';
import { useSession } from '../../session/store';

export const SECTIONS = { code: 'Machine code', statistics: 'Statistics' } as const;

interface Choices {
  readonly section: keyof typeof SECTIONS;
  readonly entryIndex: number;
  readonly executableIndex: number;
  readonly showsRenumbering: boolean;
}

export const useGpuChoices = create<Choices>(() => ({
  section: 'code',
  entryIndex: 0,
  executableIndex: 0,
  showsRenumbering: false,
}));

export function useMomentGpus(): ReturnType<typeof useSessionGpus> {
  const sessionId = useSession(({ moment }) => moment.sessionId);
  const against = useSession(({ moment }) => moment.against);
  return useSessionGpus(against === undefined ? [sessionId] : [against, sessionId]);
}

/** Longer than a held key takes to repeat, so that no driver starts for a moment that is passed over. */
const REST_MILLISECONDS = 150;

export interface ShownView extends GpuView {
  readonly moment: Moment;
}

interface Answer {
  /** Of an earlier moment while `isStale`. */
  readonly view: ShownView | undefined;
  readonly error: Error | null;
  readonly isStale: boolean;
}

/** Leaving the moment stops the driver. */
export function useGpuView(gpu: GpuChoice, code: boolean): Answer {
  const moment = useSession((state) => state.moment);
  const param = paramOf(moment);
  const { spec, isPending } = useSpecialization();
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['gpu-view', param, gpu, code, spec],
    queryFn: async ({ signal }): Promise<ShownView> => {
      await new Promise((resolve) => setTimeout(resolve, REST_MILLISECONDS));
      signal.throwIfAborted();
      const request = api['gpu-sessions'][':id'].passes[':pass'].$post({ param, json: { gpu, code, spec } });
      const { view } = await follow<ViewEvent>(request, { signal, report: () => undefined });
      return { ...view, moment };
    },
    placeholderData: keepPreviousData,
    enabled: !isPending,
  });
  return { view: data, error, isStale: isPlaceholderData };
}

/** Such as `pass 3`, to stand inside a sentence. */
export function titleOf(side: GpuSide, { moment, after }: ShownView): string {
  const { pass, step } = side.place;
  if (moment.against !== undefined) return side === after ? 'B' : 'A';
  if (step !== undefined) return `step ${step}`;
  return pass === 0 ? 'the input' : `pass ${pass}`;
}
