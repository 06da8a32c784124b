import { randomUUID } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { optionsAmong } from '../../core/flags';
import { writeBinary } from '../../core/spirv/binary';
import type { CompileOptions } from '../compilers/compilation';
import { compileIfSource, type Input } from '../compilers/compile';
import { CompileError, type CompileReport } from '../compilers/report';
import { namingFile } from '../file-errors';
import { readRegularFile } from '../files';
import type { History } from '../history/history';
import type { Parent } from '../history/session';
import type { Jobs } from '../jobs/jobs';
import type { Progress } from '../optimizers/optimizer';
import type { SettingsStore } from '../settings/settings';
import { EventStream } from './event-stream';
import type { Host } from './host';
import { samplePath } from './samples';

export type Source =
  | { readonly kind: 'path'; readonly path: string }
  | { readonly kind: 'sample'; readonly fileName: string }
  | { readonly kind: 'session'; readonly id: number }
  | ({ readonly kind: 'branch' } & Parent)
  | { readonly kind: 'upload'; readonly file: File };

/** A run's stream starts with `started`, and ends with one of the last three. */
export type RunEvent =
  | { readonly type: 'started'; readonly runId: string }
  | ({ readonly type: 'progress' } & Progress)
  | { readonly type: 'saved'; readonly sessionId: number }
  | { readonly type: 'cancelled' }
  | { readonly type: 'failed'; readonly message: string; readonly report?: CompileReport };

/** Records sessions, and knows which recordings are under way. */
export class Runs {
  private readonly active = new Map<string, AbortController>();

  constructor(
    private readonly history: History,
    private readonly jobs: Jobs,
    private readonly host: Host,
    private readonly settings: SettingsStore,
  ) {}

  /** The run goes on if the reader of the response goes away. */
  start(source: Source, flags: readonly string[], options: CompileOptions): Response {
    const runId = randomUUID();
    const controller = new AbortController();
    const { signal } = controller;
    const events = new EventStream<RunEvent>();
    this.active.set(runId, controller);
    events.send({ type: 'started', runId });
    void this.record(source, flags, options, signal, (progress) => events.send({ type: 'progress', ...progress }))
      .then(
        (sessionId) => events.send({ type: 'saved', sessionId }),
        (error: unknown) => events.send(signal.aborted ? { type: 'cancelled' } : failureOf(error as Error)),
      )
      .finally(() => {
        this.active.delete(runId);
        events.end();
      });
    return events.response;
  }

  /** Does nothing if the run has already ended. */
  cancel(runId: string): void {
    this.active.get(runId)?.abort();
  }

  cancelAll(): void {
    for (const controller of this.active.values()) controller.abort();
  }

  /** Returns the new session's id. */
  private async record(
    source: Source,
    flags: readonly string[],
    options: CompileOptions,
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<number> {
    const input = await compileIfSource(await this.read(source), options, { settings: this.settings, signal });
    const recording = await namingFile(input.fileName, () =>
      this.jobs.record({ ...input, flags: [...flags, ...this.inheritedOptions(source)] }, { signal, onProgress }),
    );
    signal.throwIfAborted();
    const sessionId = this.history.save({ ...recording, compilation: input.compilation }, this.parentOf(source));
    if (source.kind === 'path') this.host.onFileOpened?.(resolve(source.path));
    return sessionId;
  }

  private parentOf(source: Source): Parent | undefined {
    if (source.kind === 'branch') return { id: source.id, pass: source.pass };
    return source.kind === 'session' ? this.history.sessions().find(({ id }) => id === source.id)?.parent : undefined;
  }

  /** A branch runs under its parent's options, but for the two that the page has fields for. */
  private inheritedOptions(source: Source): string[] {
    const options = source.kind === 'branch' ? optionsAmong(this.history.session(source.id).flags) : [];
    return options.filter((flag) => !/^--(target-env=|skip-validation)/.test(flag));
  }

  private async read(source: Source): Promise<Input> {
    switch (source.kind) {
      case 'path':
        return {
          fileName: basename(source.path),
          filePath: resolve(source.path),
          bytes: await readRegularFile(source.path),
        };
      case 'sample':
        return { fileName: source.fileName, bytes: await readRegularFile(samplePath(source.fileName)) };
      case 'session': {
        const { fileName, filePath, compilation } = this.history.session(source.id);
        return { fileName, filePath, compilation, bytes: this.history.inputFile(source.id) };
      }
      case 'branch': {
        const { words } = this.history.snapshot(source.id, source.pass);
        return { fileName: this.history.session(source.id).fileName, bytes: writeBinary(words) };
      }
      case 'upload':
        return { fileName: source.file.name, bytes: new Uint8Array(await source.file.arrayBuffer()) };
    }
  }
}

function failureOf(error: Error): RunEvent {
  return { type: 'failed', message: error.message, report: error instanceof CompileError ? error.report : undefined };
}
