// The reductions of the app. They belong to the host and not to a request, so a page that is reloaded finds its own.
import { randomInt } from 'node:crypto';
import { z } from 'zod';
import { NotFoundError } from '../../store/history/history';
import { NO_LABELS } from '../../store/history/session';
import type { Services } from '../services';
import type { ReductionProgress, Request } from './models';
import * as tasks from './tasks';

const ATTACHMENT = 'reduction';
/** So that an address from before a restart names no other run. */
const ID_LIMIT = 1e9;

const point = z.object({ seconds: z.number(), instructions: z.number() });
/** What the session of a small module keeps. It may have been imported. */
const keptReduction = z.object({
  before: z.number(),
  after: z.number(),
  notes: z.array(z.string()),
  points: z.array(point),
  report: z.string().optional(),
});

export type Point = z.infer<typeof point>;
export type KeptReduction = z.infer<typeof keptReduction>;

export interface ShrinkRun {
  /** The session that it shrinks. */
  readonly from: number;
  readonly status: 'running' | 'stopping' | 'done' | 'no-fault' | 'failed';
  /** What it does now, or why it has no result. */
  readonly text: string;
  readonly seconds: number;
  /** The size of the best module, each time that it changed. */
  readonly points: readonly Point[];
  /** When it is done. */
  readonly sessionId?: number;
}

interface Active {
  readonly subject: string;
  state: Omit<ShrinkRun, 'seconds'>;
  readonly startedAt: number;
  endedAt?: number;
  readonly stop: Int32Array;
  readonly cancelling: AbortController;
}

function secondsOf({ startedAt, endedAt = performance.now() }: Active): number {
  return (endedAt - startedAt) / 1000;
}

export class ShrinkRuns {
  private readonly runs = new Map<number, Active>();

  constructor(private readonly services: Services) {}

  /** Asked again for a subject that is still being shrunk, it gives that run. */
  start(subject: string, from: number, request: Request): number {
    for (const [id, run] of this.runs) if (run.subject === subject && run.endedAt === undefined) return id;
    const id = randomInt(1, ID_LIMIT);
    const run: Active = {
      subject,
      state: { from, status: 'running', text: 'Looking for the fault', points: [] },
      startedAt: performance.now(),
      stop: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
      cancelling: new AbortController(),
    };
    this.runs.set(id, run);
    void this.carryOut(run, request)
      .catch((error: unknown) => {
        const text = run.cancelling.signal.aborted ? 'it was cancelled' : (error as Error).message;
        return { status: run.cancelling.signal.aborted ? 'no-fault' : 'failed', text } as const;
      })
      .then((ending) => Object.assign(run, { state: { ...run.state, ...ending }, endedAt: performance.now() }));
    return id;
  }

  state(id: number): ShrinkRun {
    const run = this.active(id);
    return { ...run.state, seconds: secondsOf(run) };
  }

  /** The first time it keeps the best module. The second gives up its session too, which may take long to record. */
  stop(id: number): void {
    const run = this.active(id);
    if (run.state.status === 'stopping') run.cancelling.abort();
    if (run.state.status !== 'running') return;
    Atomics.store(run.stop, 0, 1);
    run.state = { ...run.state, status: 'stopping' };
  }

  keptWith(sessionId: number): KeptReduction | undefined {
    return keptReduction.safeParse(this.services.history.attachments.get(sessionId, ATTACHMENT)).data;
  }

  private active(id: number): Active {
    const run = this.runs.get(id);
    if (!run)
      throw new NotFoundError(
        'SpirScope was closed since it started. If it had ended by then, its session is in the history.',
      );
    return run;
  }

  private async carryOut(run: Active, request: Request): Promise<Pick<ShrinkRun, 'status' | 'text' | 'sessionId'>> {
    const { history, jobs, unsavedRuns } = this.services;
    const { generation } = history.connection;
    const onProgress = ({ text, instructions }: ReductionProgress): void => {
      const { points } = run.state;
      const isNew = instructions !== undefined && instructions !== points.at(-1)?.instructions;
      run.state = {
        ...run.state,
        text,
        points: isNew ? [...points, { seconds: secondsOf(run), instructions }] : points,
      };
    };
    const result = await jobs.run(
      tasks.shrinkToSession,
      { request, stop: run.stop },
      { signal: run.cancelling.signal, onProgress },
    );
    if ('verdict' in result) return { status: 'no-fault', text: result.reason };
    const { before, after, notes } = result.reduction;
    const points = [...run.state.points, { seconds: secondsOf(run), instructions: after }];
    const kept: KeptReduction = { before, after, notes: [...notes], points, report: result.report };
    const recording = {
      ...result.recording,
      labels: { ...NO_LABELS, name: `Shrunk from session ${run.state.from}` },
      attachments: { [ATTACHMENT]: JSON.stringify(kept) },
    };
    const sessionId = unsavedRuns.save({ recording, parent: undefined, generation });
    return { status: 'done', sessionId, text: 'Its session waits until the history can take it' };
  }
}
