import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { InputError } from '../../core/errors';
import { namingFile } from '../file-errors';
import { readInputFile } from '../files';
import type { History } from '../history/history';
import type { Jobs } from '../jobs/jobs';
import type { Progress, RecordRequest } from '../optimizers/optimizer';
import { EventStream } from './event-stream';
import type { Host } from './host';
import { samplePath } from './samples';

export type Source =
  | { readonly kind: 'path'; readonly path: string }
  | { readonly kind: 'sample'; readonly fileName: string }
  | { readonly kind: 'session'; readonly id: number }
  | { readonly kind: 'upload'; readonly file: File };

/** A run's stream starts with `started`, and ends with one of the last three. */
export type RunEvent =
  | { readonly type: 'started'; readonly runId: string }
  | ({ readonly type: 'progress' } & Progress)
  | { readonly type: 'saved'; readonly sessionId: number }
  | { readonly type: 'cancelled' }
  | { readonly type: 'failed'; readonly message: string };

type Input = Omit<RecordRequest, 'flags'>;

/** Records sessions, and knows which recordings are under way. */
export class Runs {
  private readonly active = new Map<string, AbortController>();

  constructor(
    private readonly history: History,
    private readonly jobs: Jobs,
    private readonly host: Host,
  ) {}

  /** The run goes on if the reader of the response goes away. */
  start(source: Source, flags: readonly string[]): Response {
    const runId = randomUUID();
    const controller = new AbortController();
    const { signal } = controller;
    const events = new EventStream<RunEvent>();
    this.active.set(runId, controller);
    events.send({ type: 'started', runId });
    void this.record(source, flags, signal, (progress) => events.send({ type: 'progress', ...progress }))
      .then(
        (sessionId) => events.send({ type: 'saved', sessionId }),
        (error: unknown) =>
          events.send(signal.aborted ? { type: 'cancelled' } : { type: 'failed', message: (error as Error).message }),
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
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<number> {
    const input = await this.read(source);
    const recording = await namingFile(input.fileName, () =>
      this.jobs.record({ ...input, flags }, { signal, onProgress }),
    );
    signal.throwIfAborted();
    const sessionId = this.history.save(recording);
    if (source.kind === 'path') this.host.onFileOpened?.(resolve(source.path));
    return sessionId;
  }

  private async read(source: Source): Promise<Input> {
    switch (source.kind) {
      case 'path':
        return {
          fileName: basename(source.path),
          filePath: resolve(source.path),
          bytes: await readShader(source.path),
        };
      case 'sample':
        return { fileName: source.fileName, bytes: await readShader(samplePath(source.fileName)) };
      case 'session': {
        const { fileName, filePath } = this.history.session(source.id);
        return { fileName, filePath, bytes: this.history.inputFile(source.id) };
      }
      case 'upload':
        return { fileName: source.file.name, bytes: new Uint8Array(await source.file.arrayBuffer()) };
    }
  }
}

function readShader(path: string): Promise<Uint8Array> {
  return namingFile(path, async () => {
    // Reading a pipe or a terminal could wait for ever, where Cancel does not reach.
    if (!(await stat(path)).isFile()) throw new InputError('not a file');
    return readInputFile(path);
  });
}
