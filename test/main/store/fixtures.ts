import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { parseModule } from '../../../src/core/ir/parse';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../src/core/pipeline/pipelines';
import { Recorder } from '../../../src/core/ir/recorder';
import { snapshotOf, type Snapshot } from '../../../src/core/ir/snapshot';
import { openDatabase, type Database } from '../../../src/main/store/history/database';
import { History } from '../../../src/main/store/history/history';
import { resourcesDirectory } from '../../../src/main/platform/paths';

const samplesDirectory = join(resourcesDirectory, 'samples');

export const SAMPLE_PATHS = readdirSync(samplesDirectory)
  .filter((name) => name.endsWith('.spv'))
  .map((name) => join(samplesDirectory, name));

/** A shader with calls, loops and early returns, which most passes change. */
export const SAMPLE_PATH = join(samplesDirectory, 'raymarch.frag.spv');
export const SAMPLE = readFileSync(SAMPLE_PATH);

/** A folder that goes when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A history that closes when the test ends. */
export function openHistory(path = join(scratchFolder(), 'history.db')) {
  const history = new History(path);
  onTestFinished(() => history.close());
  return { history, path };
}

export function withSql<T>(path: string, work: (database: Database) => T) {
  const database = openDatabase(path);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** What the optimizer itself held: element [p][k] is the module after k steps of pass p, and [0][0] the input. */
export function modulesAtEachStep(words: Uint32Array, flags: string[]) {
  const ir = parseModule(words);
  const held: Snapshot[][] = [[snapshotOf(ir)]];
  let steps: Snapshot[] = [];
  // The editor opens a step just before its first edit, when the module is still as the last step left it.
  const spy = vi.spyOn(Recorder.prototype, 'step').mockImplementation(() => steps.push(snapshotOf(ir)));
  runPasses(ir, parsePipeline(flags), {
    record: true,
    afterPass: () => {
      held.push([...steps, snapshotOf(ir)]);
      steps = [];
    },
  });
  spy.mockRestore();
  return held;
}

export function removeForGood(history: History, ...ids: number[]): void {
  history.delete(ids);
  history.purge(ids);
}
