import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { SourcePlace } from '../../../core/analysis/source/source-files';
import type { SourceMap } from '../../../core/analysis/source/source-map';
import { IndexedTrace, TraceReader } from '../../../core/exec/traces/reader';
import { flawAt } from '../../../core/exec/traces/scalars';
import type { ScalarRef, Trace } from '../../../core/exec/traces/trace';
import type { Stage } from '../../../core/session/stage';
import { lineStartsOf } from '../../../core/tools/debugger/moves';
import type { Outcome, TracedRun, ValueRow } from '../../../core/tools/debugger/outcome';
import { savedInputOf, type SavedInput } from '../../scenes/saved-input';
import type { ViewServices } from '../../sessions/view-server';
import { NotFoundError } from '../../store/history/history';
import { listedInstructions } from './listing';
import type { SearchEvent, TraceEvent, TraceSummary, TraceTarget } from './models';
import { pixelInputOf, sceneInputOf } from './scene';
import { placeOf } from './stops';
import * as tasks from './tasks';

/** Two runs beside each other, each with the one before it. */
const KEPT_TRACES = 4;

interface Kept {
  readonly target: TraceTarget;
  /** Of the session's scene. */
  readonly revision: string;
  readonly index: IndexedTrace;
  readonly outcome: Outcome;
  lineStarts?: Uint8Array;
}

/** A trace with its module. The module may soon leave the cache, so this serves one request. */
export interface OpenTrace {
  readonly stage: Stage;
  readonly source: SourceMap;
  readonly reader: TraceReader;
  readonly outcome: Outcome;
  readonly lineStarts: Uint8Array;
}

/** Runs the modules of sessions on workers, and keeps the latest traces. */
export class Traces {
  private readonly kept = new LRUCache<string, Kept>({ max: KEPT_TRACES });

  constructor(private readonly services: ViewServices) {}

  start(target: TraceTarget): Response {
    const { activities, jobs, history } = this.services;
    const revision = history.scenes.revision(target.sessionId);
    const traceId = createHash('sha256')
      .update(JSON.stringify([target, revision]))
      .digest('hex')
      .slice(0, 32);
    const { words, uids } = this.stageOf(target).snapshot();
    return activities.start<TraceEvent>(async ({ signal, onProgress: report }) => {
      if (!this.kept.has(traceId)) {
        const onProgress = (steps: number): void => report({ steps });
        const { sessionId, pixel } = target;
        const { scene, lane } = pixel
          ? await pixelInputOf(this.services, { sessionId, words, pixel }, signal)
          : { scene: await sceneInputOf(this.services, sessionId, target.input.entry), lane: 0 };
        const { trace, outcome }: TracedRun = await jobs.run(
          tasks.trace,
          { ...target, words, scene, invocation: target.invocation ?? lane },
          { signal, onProgress },
        );
        // The job knew the instructions by their places.
        trace.insts.forEach((place, position) => (trace.insts[position] = uids[place - 1]));
        const outputs = pixel ? ownFirst(outcome.outputs, trace.invocation) : outcome.outputs;
        this.kept.set(traceId, { target, revision, index: new IndexedTrace(trace), outcome: { ...outcome, outputs } });
      }
      return { type: 'traced', summary: summaryOf(traceId, this.open(traceId)) };
    });
  }

  search(target: Omit<TraceTarget, 'invocation'>): Response {
    const { activities, jobs } = this.services;
    const { words } = this.stageOf(target).snapshot();
    return activities.start<SearchEvent>(async (options) => {
      const scene = await sceneInputOf(this.services, target.sessionId, target.input.entry);
      const search = await jobs.run(tasks.search, { words, input: target.input, scene }, options);
      const stage = this.stageOf(target);
      const found = search.found.map(({ blocks, ...rest }) => ({
        ...rest,
        blockUids: blocks.map((block) => stage.uidOf(block)),
      }));
      return { type: 'found', search: { ...search, found } };
    });
  }

  open(traceId: string): OpenTrace {
    const kept = this.kept.get(traceId);
    if (!kept) throw new NotFoundError('the trace is no longer kept: run the shader again');
    const stage = this.stageOf(kept.target);
    const source = stage.sourceMap(this.stageOf({ sessionId: kept.target.sessionId, pass: 0 }));
    const reader = new TraceReader(stage.ir, kept.index);
    const lineStarts = (kept.lineStarts ??= lineStartsOf(reader, source));
    return { stage, source, reader, outcome: kept.outcome, lineStarts };
  }

  /** All that a run read, with what the scene binds. */
  async savedInput(traceId: string): Promise<SavedInput> {
    const { input } = this.open(traceId).outcome;
    const { target, revision } = this.kept.get(traceId)!;
    if (!revision) return input;
    const bound = await this.services.scenes.bind(target.sessionId, target.input.entry);
    if (bound.revision !== revision) throw new NotFoundError('the scene has changed: run the shader again');
    return savedInputOf(input, bound.scene, bound);
  }

  private stageOf({ sessionId, pass, step }: Pick<TraceTarget, 'sessionId' | 'pass' | 'step'>): Stage {
    return this.services.sessions.open(sessionId).lastingStage(pass, step);
  }
}

function ownFirst(outputs: readonly ValueRow[], own: number): ValueRow[] {
  const isOwn = ({ invocation, scalars }: ValueRow): boolean => (invocation ?? scalars[0].from?.invocation) === own;
  return [...outputs.filter(isOwn), ...outputs.filter((row) => !isOwn(row))];
}

function summaryOf(traceId: string, open: OpenTrace): TraceSummary {
  const { stage, reader, outcome, lineStarts } = open;
  const sourceOf = (place: number): SourcePlace | undefined => placeOf(open, stage.order.at(place));
  const { status, stop, invocations, coverage, omitted, findings, unreadPlaces, outputs, effects } = outcome;
  const { invocation, executed } = reader.trace;
  return {
    ...{ traceId, status, invocation, invocations, executed, coverage, omitted, unreadPlaces },
    stop: stop && { ...stop, source: sourceOf(stop.inst) },
    findings: findings.map((finding) => ({ ...finding, source: sourceOf(finding.inst) })),
    stage: outcome.stage,
    seed: outcome.input.seed,
    entry: outcome.input.entry,
    length: reader.length,
    rowCount: listedInstructions(stage).length,
    hasLines: lineStarts.includes(1),
    outputCount: outputs.length,
    flawedOutputCount: outputs.filter(({ scalars }) => scalars.some(({ flaw }) => flaw)).length,
    effectCount: effects.length,
    firstNaN: firstNaNOf(reader.trace),
  };
}

function firstNaNOf({ values, valueStarts, invocation }: Trace): ScalarRef | undefined {
  const first = values.kinds.findIndex((_, index) => flawAt(values, index) === 'NaN');
  if (first < 0) return undefined;
  const position = valueStarts.findIndex((start) => start > first) - 1;
  return { invocation, position, part: 'result', index: first - valueStarts[position] };
}
