import { createContext, use } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { SourcePlace } from '../../../core/analysis/source/source-files';
import type { ScalarRef, Spot } from '../../../core/exec/traces/trace';
import type { Move } from '../../../core/tools/debugger/moves';
import type { Breakpoints } from '../../../core/tools/debugger/setup';
import type {
  Destination,
  OriginView,
  StopView,
  TraceEvent,
  TraceSummary,
  TraceTarget,
} from '../../../main/features/debugger/models';
import { api, bodyOf } from '../../platform/client';
import { follow, Work, type Task } from '../../platform/work';
import { ProgressTable, type ProgressOf } from './progress';
import { asBody, traces } from './requests';

export type DetailsTab = 'values' | 'results' | 'inputs' | 'breakpoints' | 'origin';

/** One traced run and a position in it. `target`, `summary`, `stop` and `progressOf` change in one piece. */
export interface RunState {
  /** What is being traced, or was last. */
  readonly wanted: TraceTarget;
  readonly tracing: Work<{ readonly steps: number }>;
  readonly target: TraceTarget | undefined;
  readonly summary: TraceSummary | undefined;
  readonly stop: StopView | undefined;
  readonly progressOf: ProgressOf;
  /** The latest stop that the user asked for, unlike one that only followed to another pass or input. */
  readonly visited: StopView | undefined;
  readonly origin: OriginView | undefined;
  readonly error: string | undefined;
  readonly breakpoints: Breakpoints;
  /** Whether it shows source and steps by lines, where the module has them. */
  readonly isBySource: boolean;
  /** Whether it does so with decompiled source, which every module has. This comes first. */
  readonly isDecompiled?: boolean;
  readonly tab: DetailsTab;

  /** Traces anew. By default it comes back to the like point. */
  readonly retarget: (change: Partial<TraceTarget>, destination?: Destination) => void;
  readonly cancel: () => void;
  readonly go: (destination: Destination) => void;
  readonly goToSpot: (spot: Spot) => void;
  readonly move: (move: Move) => void;
  /** To the next or previous breakpoint, or else to that end. */
  readonly resume: (direction: 1 | -1, breakpoints?: Breakpoints) => void;
  readonly restart: () => void;
  /** Goes to the instruction that first made a scalar. */
  readonly follow: (scalar: ScalarRef) => void;
  readonly toggleBreakpoint: (uid: number) => void;
  readonly toggleLine: (line: SourcePlace) => void;
}

export type RunStore = StoreApi<RunState>;

export const START: Destination = { to: 'position', position: 0 };

const NOTHING = {
  target: undefined,
  summary: undefined,
  stop: undefined,
  origin: undefined,
  progressOf: () => undefined,
};

export function isSameLine(a: SourcePlace, b: SourcePlace | undefined): boolean {
  return a.file === b?.file && a.line === b.line;
}

function toggled<Item>(items: readonly Item[], item: Item, isSame: (a: Item, b: Item) => boolean): Item[] {
  const others = items.filter((other) => !isSame(other, item));
  return others.length < items.length ? others : [...items, item];
}

function likePoint(summary: TraceSummary, stop: StopView): Destination {
  if (stop.position === 0) return START;
  return stop.position === summary.length - 1 ? { to: 'end' } : { to: 'landmark', ...stop.landmark };
}

/** It traces nothing until `retarget` is called. */
export function createRunStore(wanted: TraceTarget): RunStore {
  return createStore((set, get) => {
    const tracing: RunState['tracing'] = new Work();
    let table: ProgressTable | undefined;
    let queue = Promise.resolve();
    /** Where the user last went. A pass or an input at which there is no such point does not change it. */
    let home = START;
    let latestJump: Destination | undefined;

    // One thing at a time, so that each step starts where the one before it ended.
    const enqueue = (work: (signal: AbortSignal) => Promise<void> | void): void => {
      const { signal } = tracing;
      queue = queue
        .then(() => (signal.aborted ? undefined : work(signal)))
        .catch((error: unknown) => {
          if (!signal.aborted) set({ error: (error as Error).message });
        });
    };

    const arrive = async ({ traceId }: TraceSummary, destination: Destination): Promise<Partial<RunState>> => {
      const stop = await bodyOf(traces.stop.$post({ param: { traceId }, json: destination }));
      const next: ProgressTable = new ProgressTable(traceId, stop.position, (error) => {
        if (table === next) set(error ? { error: error.message } : { progressOf: next.lookup() });
      });
      await next.load([...new Set([stop.uid, ...(table?.asked ?? [])])]);
      table = next;
      return { stop, progressOf: next.lookup(), error: undefined };
    };

    const visit = async (signal: AbortSignal, destination: Destination, more?: Partial<RunState>): Promise<void> => {
      const arrival = await arrive(get().summary!, destination);
      if (signal.aborted) return;
      home = likePoint(get().summary!, arrival.stop!);
      set({ ...arrival, ...more, visited: arrival.stop });
    };

    const travel = (destinationFrom: (stop: StopView) => Destination | undefined): void =>
      enqueue(async (signal) => {
        const { stop } = get();
        const destination = stop && destinationFrom(stop);
        if (destination) await visit(signal, destination);
      });

    const trace = async (
      target: TraceTarget,
      destination: Destination,
      task: Task<{ steps: number }>,
    ): Promise<void> => {
      task.signal.throwIfAborted();
      const { summary } = await follow<TraceEvent>(api.debugger.traces.$post({ json: asBody(target) }), task);
      const arrival = summary.length > 0 ? await arrive(summary, destination) : {};
      task.signal.throwIfAborted();
      set({ ...NOTHING, target, summary, ...arrival });
    };

    const inInvocation = (invocation: number): void => {
      if (invocation !== (get().wanted.invocation ?? get().summary?.invocation)) get().retarget({ invocation }, START);
    };

    return {
      ...NOTHING,
      wanted,
      tracing,
      visited: undefined,
      error: undefined,
      breakpoints: { uids: [], lines: [] },
      isBySource: false,
      tab: 'values',

      retarget(change, destination = home) {
        home = destination;
        const target = { ...get().wanted, ...change };
        set({ wanted: target, error: undefined });
        tracing.cancel();
        const earlier = queue;
        queue = tracing.start((task) =>
          earlier
            .then(() => trace(target, destination, task))
            .catch((error: unknown) => {
              if (!task.signal.aborted) set(NOTHING);
              throw error;
            }),
        );
      },
      cancel() {
        if (tracing.isRunning) set(NOTHING);
        tracing.cancel();
      },
      go(destination) {
        // While the scrubber is dragged, the places in between are skipped.
        latestJump = destination;
        travel(() => (latestJump === destination ? destination : undefined));
      },
      goToSpot({ invocation, position }) {
        inInvocation(invocation);
        get().go({ to: 'position', position });
      },
      move: (move) =>
        travel(({ position }) => ({
          to: 'step',
          from: position,
          move,
          byLine: get().isBySource,
          isDecompiled: get().isDecompiled,
        })),
      resume: (direction, breakpoints = get().breakpoints) =>
        travel(({ position }) => ({ to: 'breakpoint', from: position, direction, breakpoints })),
      restart() {
        get().retarget({}, START);
        travel(() => ({ to: 'breakpoint', from: -1, direction: 1, breakpoints: get().breakpoints }));
        enqueue(() => set({ tab: get().stop?.isAtBreakpoint ? 'values' : 'results' }));
      },
      follow(scalar) {
        inInvocation(scalar.invocation);
        enqueue(async (signal) => {
          const traceId = get().summary?.traceId;
          if (!traceId) return;
          const origin = await bodyOf(traces.origin.$post({ param: { traceId }, json: scalar }));
          await visit(signal, { to: 'position', position: origin.links.at(-1)!.position }, { origin, tab: 'origin' });
        });
      },
      toggleBreakpoint(uid) {
        const { uids, lines } = get().breakpoints;
        set({ breakpoints: { uids: toggled(uids, uid, Object.is), lines } });
      },
      toggleLine(line) {
        const { uids, lines } = get().breakpoints;
        set({ breakpoints: { uids, lines: toggled(lines, line, isSameLine) } });
      },
    };
  });
}

export const RunContext = createContext<RunStore | undefined>(undefined);

export function useRunStore(): RunStore {
  return use(RunContext)!;
}

export function useRun<Slice>(selector: (state: RunState) => Slice): Slice {
  return useStore(useRunStore(), selector);
}
