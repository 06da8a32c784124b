import { resolve } from 'node:path';
import { version } from '../../../package.json';
import { TemporaryFolderError } from '../platform/file-errors';
import { inBatch, type BatchProgress, type JobOptions, type Jobs } from '../platform/jobs/jobs';
import type { Step } from '../platform/jobs/steps';
import type { LeftOut } from '../platform/left-out';
import type { FileRow, FolderRun, FolderRunKind, FolderRunState, FolderRunStatus } from '../store/history/folder-run';
import { Builder } from '../sources/builder';
import type { Search } from '../sources/find';
import * as tasks from '../sources/tasks';
import { nameOf, type Variant } from '../sources/variant';

/** The reason to abort with when the user asked for it. Any other means that the process is ending. */
export const CANCELLED = 'cancelled';

export interface WorkContext {
  readonly jobs: Jobs;
  readonly builder: Builder;
  readonly signal: AbortSignal | undefined;
  /** Names some work for as long as it takes, so that the user sees what is being waited for. */
  readonly step: <Result>(text: string, work: Promise<Result>) => Promise<Result>;
}

/** What one kind of run does with a folder. */
export interface FolderWork<Setup, Row extends FileRow> {
  readonly kind: FolderRunKind;
  readonly search: Search;
  /** What source is compiled with. */
  readonly debugInfo: 'none' | 'lines';
  readonly setup: Setup;
  /** Gives the modules to work on, in place of those that were found. */
  expand?(variants: readonly Variant[], context: WorkContext): Promise<readonly Variant[]>;
  /** Completes the setup. Throws for what would fail every module alike. */
  prepare?(context: WorkContext, variants: readonly Variant[]): Promise<Setup>;
  measure(variant: Variant, context: WorkContext): Promise<Row>;
  failedRow(file: string, error: Error): Row;
  titleOf(setup: Setup): string;
  outcomeOf(rows: readonly Row[]): string;
}

/** Takes every module below a folder through some work, on all cores. A module that fails gets its row like the rest. */
export class ActiveRun<Setup = unknown, Row extends FileRow = FileRow> {
  readonly builder: Builder;
  private readonly createdAt = new Date().toISOString();
  private readonly rows: Row[] = [];
  private readonly running = new Set<{ text: string; since: number }>();
  private setup: Setup;
  private leftOut: readonly LeftOut[] = [];
  private moduleCount = 0;
  private status: FolderRunStatus = 'running';
  private failure: string | undefined;

  constructor(private readonly work: FolderWork<Setup, Row>) {
    this.setup = work.setup;
    this.builder = new Builder(work.search.folder, { db: work.search.options.db, debugInfo: work.debugInfo });
  }

  get summary(): FolderRunState {
    const { work, createdAt, setup, rows, moduleCount, status, failure } = this;
    const texts = { folder: resolve(work.search.folder), title: work.titleOf(setup), outcome: work.outcomeOf(rows) };
    return { kind: work.kind, createdAt, version, ...texts, status, failure, moduleCount, doneCount: rows.length };
  }

  /** As far as it has come, with the rows in the order in which they were made. */
  get state(): FolderRun<Setup, Row> {
    return { ...this.summary, setup: this.setup, leftOut: this.leftOut, rows: this.rows };
  }

  /** The oldest first. */
  get steps(): Step[] {
    return [...this.running].map(({ text, since }) => ({
      text,
      seconds: Math.floor((performance.now() - since) / 1000),
    }));
  }

  /** Rejects unless it gets through all modules. The rows that it made stay in `state`. */
  async execute(jobs: Jobs, options: JobOptions<BatchProgress> = {}): Promise<void> {
    try {
      await this.measureAll(jobs, options);
      this.status = 'done';
    } catch (error) {
      const { signal } = options;
      this.status = !signal?.aborted ? 'failed' : signal.reason === CANCELLED ? 'cancelled' : 'interrupted';
      if (this.status === 'failed') this.failure = (error as Error).message;
      throw error;
    }
  }

  private async measureAll(jobs: Jobs, { signal, onProgress }: JobOptions<BatchProgress>): Promise<void> {
    const { work, rows, step, builder } = this;
    const found = await step('Looking for modules', jobs.run(tasks.findVariants, work.search, { signal }));
    this.leftOut = found.leftOut;
    const variants = (await work.expand?.(found.variants, { jobs, builder, signal, step })) ?? found.variants;
    this.moduleCount = variants.length + found.unreadable.length;
    this.setup = (await work.prepare?.({ jobs, builder, signal, step }, variants)) ?? this.setup;
    for (const { path, error } of found.unreadable) rows.push(work.failedRow(path, error));
    // For a fault that is not the module's.
    const stopper = new AbortController();
    const measure = async (variant: Variant, signal: AbortSignal): Promise<void> => {
      const row = await work.measure(variant, { jobs, builder, signal, step }).catch((error: unknown) => {
        if (error instanceof TemporaryFolderError) stopper.abort(error);
        return work.failedRow(nameOf(variant), error as Error);
      });
      // A module that was stopped has not failed.
      if (!signal.aborted) rows.push(row);
    };
    await inBatch(variants, measure, {
      signal: AbortSignal.any([stopper.signal, signal ?? []].flat()),
      onProgress,
    });
  }

  private readonly step: WorkContext['step'] = (text, work) => {
    const step = { text, since: performance.now() };
    this.running.add(step);
    return work.finally(() => this.running.delete(step));
  };
}
