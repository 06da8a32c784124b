import { InputError, UsageError } from '../../../core/base/errors';
import { parseModule } from '../../../core/ir/parse';
import { DEFAULT_MAX_ID_BOUND, LARGEST_ID_BOUND } from '../../../core/base/limits';
import { loadWords } from '../../../core/spirv/loading/load';
import { HeaderWord, isBinary, writeBinary } from '../../../core/spirv/binary';
import { CheckedReplay, type ReplayLimits } from '../../../core/session/checked-replay';
import type { PassJournal, Rule } from '../../../core/ir/journal';
import { countsOf } from '../../../core/ir/snapshot';
import { sha256 } from '../../platform/hash';
import { checkAttachmentSizes } from '../history/attachments';
import { PassPacker, type ModuleState } from '../history/pass-packer';
import { pack, remarksIn, WORDS_PER_REMARK } from '../history/chunks';
import type { AttachmentTexts, Recording } from '../history/session';
import { damaged, sectionsOf, unseal } from './container';
import { readGpuSection } from './gpu-sections';
import { readManifest } from './manifest';
import { readScene } from './scene-sections';

/** Words of modules read, and instructions moved. A small file could otherwise ask for hours of checking. */
const MAX_WORK = 2 ** 28;
/** The views make an object for each remark. */
const MAX_REMARKS = 2 ** 20;
/** Tables by id cost less per entry than instructions do. */
const IDS_PER_WORK = 8;

export interface ReadOptions {
  readonly maxIdBound?: number;
}

/** Checks all of a session file by replaying it, and gives a recording that is as sound as one made here. */
export function readSessionFile(bytes: Uint8Array, { maxIdBound = DEFAULT_MAX_ID_BOUND }: ReadOptions = {}): Recording {
  const { content, files } = unseal(bytes);
  const sections = sectionsOf(content);
  const next = (): Buffer => {
    const section = sections.next().value;
    if (!section) throw damaged('it lacks a section');
    return section;
  };
  const { passes, compilation, attachments: names, gpuResults: resultCount, sceneFiles, ...run } = readManifest(next());
  const file = next();
  const input = wordsIn(next());
  const limits = { maxIdBound: Math.min(maxIdBound, LARGEST_ID_BOUND), spend: budget(MAX_WORK, 'words to check') };
  const spendRemarks = budget(MAX_REMARKS, 'remarks');

  const replay = checking('the input', () => new CheckedReplay(input, limits));
  let state = checking('the input', () => stateOf(replay, limits));
  const packer = new PassPacker(state, passes.length);
  const hashOfState = (): string => (resultCount > 0 ? sha256(writeBinary(state.snapshot().words)) : '');
  const moduleHashes = [hashOfState()];
  for (const [index, { name, argument, milliseconds, rules }] of passes.entries()) {
    const [entries, remarkWords] = [wordsIn(next()), wordsIn(next())];
    checking(`pass ${index + 1}`, () => {
      spendRemarks(remarkWords.length / WORDS_PER_REMARK);
      const journal = { rules, entries, remarks: checkedRemarks(remarkWords, rules) };
      const steps = replay.apply(journal);
      if (steps > 0) state = stateOf(replay, limits);
      moduleHashes.push(steps > 0 ? hashOfState() : moduleHashes[index]);
      packer.add({ name, argument, milliseconds, steps }, journal, state);
    });
  }
  const attachments = checkedAttachments(names.map((name) => [name, next()]));
  const scene = sceneFiles && readScene(next(), sceneFiles, files);
  const gpuResults = Array.from({ length: resultCount }, () => readGpuSection(next(), moduleHashes));
  if (!sections.next().done) throw damaged('it has more sections than its passes need');

  return {
    ...run,
    attachments,
    gpuResults: resultCount > 0 ? gpuResults : undefined,
    scene,
    importedAt: new Date().toISOString(),
    filePath: undefined,
    targetEnv: run.targetEnv,
    compilation: compilation && { ...compilation, files: [] },
    file: pack(checkedFile(file, input, run.targetEnv)),
    input: packer.input,
    inputCounts: packer.inputCounts,
    passes: packer.passes,
  };
}

function wordsIn(section: Buffer): Uint32Array {
  if (section.length % 4 !== 0) throw damaged('a section ends in the middle of a word');
  // A copy, since the section may lie unaligned.
  return new Uint32Array(new Uint8Array(section).buffer);
}

function budget(limit: number, what: string): (amount: number) => void {
  let spent = 0;
  return (amount) => {
    spent += amount;
    if (spent > limit) throw new InputError(`the session is over the limit of ${limit} ${what}`);
  };
}

function checking<Result>(place: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`the session cannot be imported: ${place}: ${error.message}`, { cause: error });
  }
}

/** The module must be one that the views can hold. It need not be valid, since that may be the bug to report. */
function stateOf(replay: CheckedReplay, { maxIdBound, spend }: ReplayLimits): ModuleState {
  const snapshot = replay.snapshot();
  const { words } = snapshot;
  spend(words.length + Math.min(words[HeaderWord.Bound], maxIdBound) / IDS_PER_WORK);
  if (snapshot.uids.length === 0) throw new InputError('the module has no instructions');
  const counts = countsOf(parseModule(words, { maxIdBound }));
  return { snapshot: () => snapshot, counts: () => counts };
}

function checkedRemarks(words: Uint32Array, rules: readonly Rule[]): PassJournal['remarks'] {
  if (words.length % WORDS_PER_REMARK !== 0) throw new InputError('its last remark is cut off');
  const remarks = remarksIn(words);
  if (remarks.some(({ rule }) => rule >= rules.length)) throw new InputError('a remark names a rule that it lacks');
  return remarks;
}

/** What each must hold is known only to the feature that reads it. */
function checkedAttachments(sections: readonly [name: string, json: Buffer][]): AttachmentTexts | undefined {
  checkAttachmentSizes(sections.map(([, json]) => json.length));
  const texts = sections.map(([name, json]): [string, string] => {
    try {
      // Written anew, which also refuses a value that is nested too deeply to be sent to the page.
      return [name, JSON.stringify(JSON.parse(json.toString()))];
    } catch (cause) {
      throw damaged(`its attachment ${name} cannot be read as JSON`, cause);
    }
  });
  return texts.length > 0 ? Object.fromEntries(texts) : undefined;
}

/** The input as it was given. Text that this version assembles to other words gives way to the module itself. */
function checkedFile(file: Uint8Array, input: Uint32Array, targetEnv: string | undefined): Uint8Array {
  const binary = writeBinary(input);
  if (Buffer.compare(file, binary) === 0) return file;
  try {
    const { words } = loadWords(file, { targetEnv, skipValidation: true });
    if (Buffer.compare(writeBinary(words), binary) === 0) return file;
  } catch (error) {
    if (!(error instanceof InputError || error instanceof UsageError)) throw error;
  }
  if (isBinary(file)) throw damaged('its input file is not its input module');
  return binary;
}
