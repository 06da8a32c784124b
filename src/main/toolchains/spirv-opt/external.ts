import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { editsBetween, type IdentifiedModule } from '../../../core/diff/edits';
import { parseModule } from '../../../core/ir/parse';
import { loadWords } from '../../../core/spirv/loading/load';
import { findProblems, summarizeProblems } from '../../../core/verifier/problems';
import { isBinary, writeBinary } from '../../../core/spirv/binary';
import type { PassJournal } from '../../../core/ir/journal';
import { stepBoundaries } from '../../../core/ir/records';
import { countsOf } from '../../../core/ir/snapshot';
import { pack } from '../../store/history/chunks';
import type { Recording, RunFailure } from '../../store/history/session';
import { DEFAULT_TIME_LIMIT_SECONDS, type ExternalChoice, type RecordListener, type RecordRequest } from '../optimizer';
import { PassPacker, type ModuleState } from '../../store/history/pass-packer';
import { INPUT_FILE, observeRun, type ObservedRun } from './observed-run';
import { externalFlags, Plan } from './plan';
import { probeOptimizer } from './probe';
import { IndexedModule } from '../../../core/diff/indexed-module';
import { LongStrings } from './long-strings';
import { withScratchFolder } from '../../platform/scratch';
import { writeTemporaryFile } from '../../platform/temporary-space';

const NO_CHANGE: PassJournal = { rules: [], entries: new Uint32Array(), remarks: [] };

/** Any spirv-opt. What a pass did is read from the modules before and after it. */
export async function recordExternally(
  choice: ExternalChoice,
  { fileName, filePath, bytes, flags: given }: RecordRequest,
  listener: RecordListener = {},
): Promise<Recording> {
  const createdAt = new Date().toISOString();
  const { name = 'spirv-opt', timeLimitSeconds = DEFAULT_TIME_LIMIT_SECONDS } = choice;
  const flags = externalFlags(given);
  const probe = await probeOptimizer(choice.path, listener.signal);
  const plan = new Plan(flags, probe);
  const input = loadWords(bytes, plan.settings).words;
  parseModule(input, plan.settings);
  const strings = new LongStrings(input);

  const run = await withScratchFolder(async (folder) => {
    await writeTemporaryFile(join(folder, INPUT_FILE), isBinary(bytes) ? bytes : writeBinary(input));
    return observeRun({ program: probe.path, flags, plan, input, strings, folder, timeLimitSeconds }, listener);
  });

  const { packer, modules } = await packPasses(run, strings, listener.signal);
  const invalid = findInvalidPass(modules, run, plan, strings);
  return {
    createdAt,
    fileName,
    filePath,
    optimizer: { name, version: probe.version, hash: probe.hash, path: probe.path },
    flags,
    targetEnv: plan.settings.targetEnv,
    // The pass that crashes is often not the one that broke the module.
    warnings: run.failure && invalid ? [...run.warnings, invalid.message] : run.warnings,
    failure: run.failure ?? invalid,
    file: pack(bytes),
    input: packer.input,
    inputCounts: packer.inputCounts,
    passes: packer.passes,
  };
}

function stateOf({ module: { words }, uids }: IdentifiedModule, strings: LongStrings): ModuleState {
  return {
    snapshot: () => ({ words: strings.restore(words), uids }),
    counts: () => ({ ...countsOf(parseModule(words, { maxIdBound: Infinity })), words: strings.restore(words).length }),
  };
}

/** Only a pass that adds, removes or changes a long string needs the whole modules. */
function journalOf(before: IdentifiedModule, after: IdentifiedModule, strings: LongStrings): PassJournal {
  if (after === before) return NO_CHANGE;
  const whole = ({ module, uids }: IdentifiedModule): IdentifiedModule => ({
    module: new IndexedModule(strings.restore(module.words)),
    uids,
  });
  const journal = editsBetween(before, after);
  return strings.mayBeIn(journal.entries) ? editsBetween(whole(before), whole(after)) : journal;
}

async function packPasses(
  { lineage, passes }: ObservedRun,
  strings: LongStrings,
  signal: AbortSignal | undefined,
): Promise<{ packer: PassPacker; modules: Uint32Array[] }> {
  const stages = lineage.modules();
  let before = stages.next().value!;
  const packer = new PassPacker(stateOf(before, strings), passes.length);
  const modules = [before.module.words];
  for (const after of stages) {
    const journal = journalOf(before, after, strings);
    const steps = stepBoundaries(journal.entries).length - 1;
    packer.add({ ...passes[modules.length - 1], steps }, journal, stateOf(after, strings));
    modules.push(after.module.words);
    before = after;
    // Lets a Cancel arrive.
    await setImmediate(undefined, { signal });
  }
  return { packer, modules };
}

/** spirv-opt does not check its output. If a valid input ends up invalid, this finds the pass since which it is. */
function findInvalidPass(
  modules: readonly Uint32Array[],
  { passes }: ObservedRun,
  plan: Plan,
  strings: LongStrings,
): RunFailure | undefined {
  const problemsAt = (pass: number): ReturnType<typeof findProblems> =>
    findProblems({ ir: parseModule(strings.restore(modules[pass]), { maxIdBound: Infinity }) }, plan.settings);
  let pass = passes.length;
  if (problemsAt(pass).length === 0 || problemsAt(0).length > 0) return undefined;
  while (modules[pass - 1] === modules[pass] || problemsAt(pass - 1).length > 0) pass--;
  const message = `invalid after pass ${pass}, --${passes[pass - 1].name}: ${summarizeProblems(problemsAt(pass))}`;
  return { kind: 'invalid-module', pass, message };
}
