import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inTemporarySpace } from './temporary-space';

/** Lends an empty folder for a program's files. */
export async function withScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await inTemporarySpace(() => mkdtemp(join(tmpdir(), 'spirscope-')));
  // Windows keeps a file that a virus scanner or a dying program has open. That is no reason to lose the result.
  return work(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined));
}
