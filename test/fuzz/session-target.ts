import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { disassemble, InputError } from '../../src/core';
import { Entry } from '../../src/core/ir/journal';
import { nextRecord } from '../../src/core/ir/records';
import { Replay } from '../../src/core/ir/replay';
import { lifeViewOf } from '../../src/main/features/replay/life';
import { remarkedUids, remarksOfPass } from '../../src/main/features/replay/remarks';
import { stepViewOf } from '../../src/main/features/replay/step-view';
import { facetsOf } from '../../src/core/session/steps';
import type { Comparison } from '../../src/core/session/comparison';
import { OpenSessions } from '../../src/main/sessions/open-sessions';
import { DominatorViews } from '../../src/main/features/graphs/dominator-view';
import { FlowGraphs } from '../../src/main/features/graphs/flow-graph';
import { linesOf } from '../../src/core/session/listing';
import { overviewOf } from '../../src/core/session/overview';
import { History } from '../../src/main/store/history/history';
import { seal, unseal } from '../../src/main/store/session-file/container';
import { readSessionFile } from '../../src/main/store/session-file/read';
import { writeSessionFile } from '../../src/main/store/session-file/write';
import { builtInOptimizer } from '../../src/main/toolchains/optimizers/built-in';
import { bytesOf, FILE, INPUT, journalOf, MANIFEST, withSections, wordsOf } from '../main/store/session-files';
import type { FuzzTarget } from './harness';
import { BYTE_MUTATIONS, EDGE_WORDS, pick, rearranged, WORD_MUTATIONS, type Mutation, type Random } from './mutations';
import { seedModules } from './seeds';

const PIPELINES = [
  ['--merge-return', '--inline-entry-points-exhaustive', '--ssa-rewrite', '--eliminate-dead-code-aggressive'],
  ['--ssa-rewrite', '--loop-unroll', '--merge-blocks', '--compact-ids'],
  ['--ssa-rewrite', '--loop-invariant-code-motion', '--if-conversion', '--simplify-instructions'],
];
const MAX_SEED_BYTES = 1500;
const STEPS_VIEWED = 3;
/** Viewing takes ten times as long as importing. */
const ACCEPTED_PER_VIEWED = 4;

/** A file that an earlier mutation has broken open stays as it is. */
function behindSeal(mutation: Mutation): Mutation {
  return (bytes, random, donor) => {
    try {
      return mutation(bytes, random, donor);
    } catch (error) {
      if (error instanceof InputError || error instanceof SyntaxError) return bytes;
      throw error;
    }
  };
}

const onSections = (change: (sections: Buffer[], random: Random) => unknown) =>
  behindSeal((bytes, random) => withSections(bytes, (sections) => sections.length > INPUT && change(sections, random)));

function recordsOf(journal: Buffer) {
  const words = new Uint32Array(wordsOf(journal));
  const records: number[][] = [];
  for (let at = 0; at < words.length;) {
    const end = words[at] <= (Entry.Replaced as number) ? nextRecord(words, at) : words.length;
    records.push([...words.subarray(at, (at = end))]);
  }
  return records;
}

/** Of a journal or of a pass's remarks, if there is one that is not empty. */
function onRecords(change: (records: number[][], random: Random) => number[][]) {
  return onSections((sections, random) => {
    const filled = [...sections.keys()].filter((index) => index >= journalOf(1) && sections[index].length >= 4);
    if (filled.length === 0) return;
    const index = pick(filled, random);
    sections[index] = bytesOf(change(recordsOf(sections[index]), random).flat());
  });
}

const setField = onRecords((records, random) => {
  const record = pick(records, random);
  const at = random(record.length);
  record[at] = pick([random(60), record[at] + random(3) - 1, pick(EDGE_WORDS, random)], random);
  return records;
});

const ODD_VALUES = [null, -1, 0.5, 1e308, '', '{0}{#1}{9}', '__proto__', '\x1b[2J\n', [], {}, [[]], true, undefined];

const setJsonValue = onSections((sections, random) => {
  const text = sections[MANIFEST].toString();
  let left = random(text.split(/[:,]/).length);
  const odd = (_: string, value: unknown) => (left-- === 0 ? pick(ODD_VALUES, random) : value);
  // Where the whole becomes undefined, there is no text.
  const changed = JSON.stringify(JSON.parse(text), odd) as string | undefined;
  sections[MANIFEST] = Buffer.from(changed ?? '');
});

const setInput = onSections((sections, random) => {
  sections[FILE] = sections[INPUT] = pick(WORD_MUTATIONS, random)(sections[INPUT], random, sections[INPUT]);
});

let scratch: History | undefined;

function scratchHistory() {
  if (scratch) return scratch;
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-fuzz-'));
  process.once('exit', () => {
    scratch?.close();
    rmSync(folder, { recursive: true });
  });
  return (scratch = new History(join(folder, 'history.db')));
}

/** A view may refuse a module that is broken between two steps. Any other failure is a fault. */
function view(show: () => unknown) {
  try {
    show();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

function viewPass(comparison: Comparison) {
  const { after } = comparison;
  overviewOf(comparison);
  linesOf(comparison, 0, comparison.rowCount);
  for (const uid of after.snapshot().uids) {
    const func = after.definedFunction(uid);
    if (!func) continue;
    new FlowGraphs().of(comparison, func, { choices: [] }, undefined);
    new DominatorViews().of(comparison, func, false, undefined);
  }
}

/** Does what the app would do with a session. `choice` picks among its steps and instructions. */
function viewSession(history: History, id: number, choice: number) {
  const comparisons = new OpenSessions(history);
  const replay = comparisons.open(id);
  const { passes } = replay.session;
  const backwards = new Replay(history.snapshot(id, passes.length));
  for (const pass of replay.passNumbers.reverse()) {
    const { entries, count } = replay.steps(pass);
    backwards.seek(entries, entries.length, 0);
    view(() => remarksOfPass(replay, pass));
    if (count === 0) continue;
    viewPass(replay.comparison(pass));
    facetsOf(replay.steps(pass), (func) => replay.nameIn(pass, func));
    for (let index = 0; index < Math.min(count, STEPS_VIEWED); index++) {
      const step = 1 + ((choice + index) % count);
      view(() => stepViewOf(replay, { pass, step }, 5));
      view(() => lifeViewOf(replay, replay.steps(pass).args(step)[0]));
    }
  }
  assert.deepEqual(backwards.snapshot(), history.snapshot(id, 0), 'undoing every record does not give the input');
  remarkedUids(replay);
}

export const session: FuzzTarget = {
  seeds: () =>
    seedModules()
      .filter(({ length }) => length < MAX_SEED_BYTES)
      .flatMap((module, index) =>
        PIPELINES.map((flags) => {
          const bytes = index % 4 ? module : Buffer.from(disassemble(module));
          const recording = builtInOptimizer.record({ fileName: 'seed', bytes, flags });
          // Without what differs from run to run.
          const passes = recording.passes.map((pass) => ({ ...pass, milliseconds: 1 }));
          return { ...recording, passes, createdAt: new Date(0).toISOString() };
        }),
      )
      .filter(({ passes }) => passes.some(({ steps }) => steps > 0))
      .map(writeSessionFile),
  mutations: [
    (bytes, random, donor) => pick(BYTE_MUTATIONS, random)(bytes, random, donor),
    behindSeal((bytes, random, donor) =>
      seal(pick(BYTE_MUTATIONS, random)(unseal(bytes).content, random, unseal(donor).content), 0),
    ),
    onSections((sections, random) => sections.splice(0, Infinity, ...rearranged(sections, random, sections))),
    setJsonValue,
    setInput,
    onRecords((records, random) => rearranged(records, random, records)),
    setField,
    setField,
    setField,
  ],
  run(input) {
    const recording = readSessionFile(input);
    if (input.length % ACCEPTED_PER_VIEWED !== 0) return;
    const history = scratchHistory();
    const id = history.save(recording);
    try {
      viewSession(history, id, input.length / ACCEPTED_PER_VIEWED);
    } catch (error) {
      // The import took it, so this is no refusal.
      throw new Error(`a view failed: ${(error as Error).message}`, { cause: error });
    } finally {
      history.delete([id]);
    }
  },
};
