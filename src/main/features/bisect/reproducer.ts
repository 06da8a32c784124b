import { inputToJson } from '../../../core/exec';
import { writeBinary } from '../../../core/spirv/binary';
import { withFacts, type Contents } from '../../bisection/reproducer-folder';
import { commandOf } from '../../platform/shell-words';
import { jsonText } from '../../platform/terminal';
import { freePath, pathsIn, withPaths } from '../../scenes/relocate';
import type { Scene } from '../../scenes/schema';
import { unpack } from '../../store/history/chunks';
import { BUILT_IN, type KeptScene, type Recording } from '../../store/history/session';
import { impliedOptions, isOption } from '../../toolchains/spirv-opt/plan';
import { validatorOptions } from '../../toolchains/spirv-val/spirv-val';
import type { Bisection, Culprit } from '../../bisection/models';
import { RecordedRun } from '../../bisection/recorded-run';
import { bisectionText, optimizerText } from '../../bisection/text';

export type Broken = Extract<Bisection, { verdict: 'broken' }>;

export const BEFORE_FILE = 'before.spv';

export const CONTENTS: Contents = {
  [BEFORE_FILE]: { form: 'binary' },
  'after.spv': { form: 'binary' },
  // As the input, it is written again as it is.
  'original.spv': { form: 'binary', isInPlace: true },
  'input.json': {},
  'scene.json': {},
  'README.txt': {},
};

/** The options of `bisect` on which a verdict depends. */
interface Judging {
  readonly test?: string;
  readonly timeLimit?: number;
  readonly size?: readonly number[];
}

/** By their paths in a scene, the names that its files have in a reproducer. */
export function namesOfFiles(scene: KeptScene | undefined): Map<string, string> {
  const names = new Map<string, string>();
  const named = pathsIn(JSON.parse(scene?.description ?? '{}') as Scene);
  for (const path of scene?.files.keys() ?? []) {
    // A glTF file finds its buffers by their names.
    const wanted = named.has(path) ? `scene-${path.replaceAll('/', '-')}` : path;
    names.set(path, freePath(wanted, [...Object.keys(CONTENTS), ...names.values()]));
  }
  return names;
}

/** The input as a scene, with the files that it binds. */
function inputFilesOf({ scene }: Recording, { input, bind }: Culprit): Record<string, Uint8Array> {
  if (!input) return {};
  const names = namesOfFiles(scene);
  const files = Array.from(pathsIn({ bind }), (path) => [names.get(path)!, unpack(scene!.files.get(path)!)] as const);
  const text = inputToJson({ ...input, ...withPaths({ bind }, (path) => names.get(path)) });
  return { 'input.json': new TextEncoder().encode(text), ...Object.fromEntries(files) };
}

/** The whole scene, for a picture. */
function sceneFilesOf(scene: KeptScene): Record<string, Uint8Array> {
  const names = namesOfFiles(scene);
  const moved = withPaths(JSON.parse(scene.description) as Scene, (path) => names.get(path));
  const files = Array.from(scene.files, ([path, file]) => [names.get(path)!, unpack(file)] as const);
  return { 'scene.json': new TextEncoder().encode(jsonText(moved)), ...Object.fromEntries(files) };
}

/** The flags that run the pass alone, with the options of the whole run. */
export function flagsOfPass({ flags }: Pick<Recording, 'flags'>, { flag }: Culprit): string[] {
  return [...flags.filter(isOption), ...impliedOptions(flags), flag];
}

function commandsOf(
  recording: Recording,
  { culprit, gpu }: Broken,
  { test, timeLimit, size }: Judging,
): Record<'alone' | 'whole', string[]> {
  const isBuiltIn = recording.optimizer.name === BUILT_IN;
  const optimize = isBuiltIn ? ['spirscope', 'opt'] : ['spirv-opt'];
  const isPicture = culprit.kind === 'picture';
  const judges = [
    ...(isBuiltIn ? [] : ['--optimizer', 'spirv-opt']),
    ...(test === undefined ? [] : ['--test', test]),
    ...(isPicture ? ['--picture', ...(size ? ['--size', size.join('x')] : [])] : []),
    ...(recording.scene && (isPicture || culprit.input) ? ['--input', isPicture ? 'scene.json' : 'input.json'] : []),
    ...(gpu ? ['--gpu', gpu.target, '--metric', gpu.metric] : []),
    ...(timeLimit === undefined ? [] : ['--time-limit', String(timeLimit)]),
  ];
  const bisect = (flags: readonly string[], file: string): string =>
    commandOf('spirscope', 'bisect', ...flags, file, ...judges);
  const flags = flagsOfPass(recording, culprit);
  const run = commandOf(...optimize, ...flags, BEFORE_FILE, '-o', 'out.spv');
  const validator = culprit.uid === undefined ? ['spirv-val'] : ['spirscope', 'val'];
  const alone = {
    crash: [run],
    invalid: [run, commandOf(...validator, ...validatorOptions(recording.flags), 'out.spv')],
    behaviour: [run, commandOf('spirscope', 'verify', BEFORE_FILE, 'out.spv', '--input', 'input.json')],
    test: [bisect(flags, BEFORE_FILE)],
    gpu: [bisect(flags, BEFORE_FILE)],
    picture: [bisect(flags, BEFORE_FILE)],
  };
  return { alone: alone[culprit.kind], whole: [bisect(recording.flags, 'original.spv')] };
}

/** What someone else needs to see a fault, by file name. It holds no path of this machine but those in the test. */
export function reproducerOf(
  recording: Recording,
  bisection: Broken,
  judging: Judging = {},
): Record<string, Uint8Array> {
  const { culprit } = bisection;
  const { passNumber, input } = culprit;
  const run = new RecordedRun(recording);
  const moduleAfter = (pass: number): Uint8Array => writeBinary(run.snapshot({ pass }).words);
  const { alone, whole } = commandsOf(recording, bisection, judging);
  const optimizer = { ...recording.optimizer, path: undefined };
  const scene = culprit.kind === 'picture' ? recording.scene : undefined;
  const hasAfter = passNumber <= recording.passes.length;
  const block = (lines: readonly string[]): string => lines.map((line) => `    ${line}\n`).join('');
  const readme = [
    bisectionText(bisection),
    'Files:\n',
    block([
      `${BEFORE_FILE}    the module that the pass was given`,
      ...(hasAfter ? ['after.spv     the module that it left'] : []),
      ...(input ? ['input.json    what the shader reads when they differ'] : []),
      ...(scene ? ['scene.json    what is drawn'] : []),
      ...(culprit.bind || scene?.files.size ? ['scene-*       the files that it binds'] : []),
      'original.spv  the input of the whole pipeline',
    ]),
    `To see the fault, with ${optimizerText(optimizer)}:\n`,
    block(alone),
    'A fault may depend on what earlier passes left in memory. Then only the whole pipeline shows it:\n',
    block(whole),
  ].join('\n');
  const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
  const files = {
    'original.spv': moduleAfter(0),
    [BEFORE_FILE]: moduleAfter(passNumber - 1),
    ...(hasAfter && { 'after.spv': moduleAfter(passNumber) }),
    ...inputFilesOf(recording, culprit),
    ...(scene && sceneFilesOf(scene)),
    'README.txt': encode(readme),
  };
  const facts = {
    optimizer,
    flag: culprit.flag,
    pipeline: recording.flags,
    commands: alone,
    culprit,
    gpu: bisection.gpu,
  };
  return withFacts(files, facts);
}
