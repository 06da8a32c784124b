// z3 as npm's z3-solver ships it. It runs on a thread of its own, which is the only way to stop it.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { InputError } from '../../../core/base/errors';
import type { Solver } from '../../../core/tools/prove/model/solver';
import { packageRoot } from '../../platform/paths';
import { userDataFolder } from '../../platform/user-files';

const PACKAGE = 'z3-solver';

/** Queries are limited by z3's own count of its work. This is for the rare one in which it does not count. */
const MAX_MILLISECONDS = 120_000;

/** The call is the plain one: the package's own would start more threads, which outlive their work. */
const THREAD = `
const { parentPort, workerData } = require('node:worker_threads');
require(workerData).init({ printErr() {} }).then(({ Z3, em }) => {
  parentPort.on('message', (script) => {
    const config = Z3.mk_config();
    const context = Z3.mk_context(config);
    Z3.del_config(config);
    parentPort.postMessage(em.ccall('Z3_eval_smtlib2_string', 'string', ['number', 'string'], [context, script]));
    Z3.del_context(context);
  });
  parentPort.postMessage('');
});`;

/** The package's entry file: beside SpirScope, or in the user's data folder, which also serves the packaged app. */
export function findZ3(folders: readonly string[] = [packageRoot, userDataFolder()]): string {
  for (const folder of folders) {
    try {
      return createRequire(join(folder, 'package.json')).resolve(PACKAGE);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  throw new InputError(
    `proofs need the solver z3, which is not installed. Get it with: npm install --prefix "${folders.at(-1)}" ${PACKAGE}@5`,
  );
}

/** Undefined if the thread fails or takes too long. */
function replyOf(thread: Worker, milliseconds: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const settle = (reply?: unknown): void => {
      clearTimeout(timer);
      thread.off('message', settle).off('error', settle);
      resolve(typeof reply === 'string' ? reply : undefined);
    };
    const timer = setTimeout(settle, milliseconds);
    thread.on('message', settle).on('error', settle);
  });
}

/** Lends a solver, for one query at a time. z3 is loaded for the first, and ended with the work. */
export async function withZ3<Result>(
  work: (solver: Solver) => Promise<Result>,
  milliseconds = MAX_MILLISECONDS,
): Promise<Result> {
  const entry = findZ3();
  let thread: Worker | undefined;
  const stop = async (): Promise<void> => {
    await thread?.terminate();
    thread = undefined;
  };
  try {
    return await work(async (script) => {
      if (!thread) {
        // A failure between two queries shows in the next.
        thread = new Worker(THREAD, { eval: true, workerData: entry, execArgv: [] }).on('error', () => undefined);
        if ((await replyOf(thread, MAX_MILLISECONDS)) === undefined)
          throw new InputError(`the solver in ${entry} did not start`);
      }
      thread.postMessage(script);
      const reply = await replyOf(thread, milliseconds);
      if (reply === undefined) await stop();
      return reply;
    });
  } finally {
    await stop();
  }
}
