import { basename, resolve } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { isSceneName } from '../../../core/base/scene-file';
import { optionsAmong } from '../../../core/pipeline/flags';
import { writeBinary } from '../../../core/spirv/binary';
import { arraysIn } from '../../../core/spirv/loading/load';
import type { ActivityEvent } from '../../platform/api/activities';
import { namingFile } from '../../platform/file-errors';
import { readRegularFile } from '../../platform/files';
import { uploadedFiles } from '../../scenes/bundle';
import { sceneOfBranch } from '../../scenes/carry';
import type { SceneWithShader } from '../../scenes/keep';
import { keepSceneFrom } from '../../scenes/tasks';
import type { CompileOptions } from '../../store/history/compilation';
import type { History } from '../../store/history/history';
import type { KeptScene, Parent, Recording } from '../../store/history/session';
import { compileIfSource, type Input } from '../../toolchains/compilers/compile';
import type { ExternalChoice, Progress } from '../../toolchains/optimizer';
import * as tasks from '../../toolchains/optimizers/tasks';
import type { Services } from '../services';
import { orWithLinesOnly } from '../../toolchains/compilers/lines-only';
import { samplePath, sampleScene } from './samples';
import { splitLabel } from '../../sources/input';
import type { DebugInfo } from '../../toolchains/compilers/run-compiler';

export type Source =
  | { readonly kind: 'path'; readonly path: string }
  | { readonly kind: 'sample'; readonly fileName: string }
  | { readonly kind: 'session'; readonly id: number }
  | ({ readonly kind: 'branch' } & Parent)
  /** The others are a scene's files. */
  | { readonly kind: 'upload'; readonly file: File; readonly 'others[]'?: File[] };

export type RunEvent = ActivityEvent<
  | ({ readonly type: 'progress' } & Progress)
  | { readonly type: 'saved'; readonly sessionId: number }
  /** It has finished, and waits among the unsaved runs. */
  | { readonly type: 'unsaved' }
>;

export interface RunRequest {
  readonly source: Source;
  readonly flags: readonly string[];
  /** By default the built-in one. */
  readonly optimizer?: ExternalChoice;
  readonly compile: CompileOptions;
  /** The session whose shader this runs again. */
  readonly rerunOf?: number;
}

/** Records a session for the page. */
export function startRun(services: Services, { source, flags, optimizer, compile, rerunOf }: RunRequest): Response {
  const { activities, history, jobs, host, settings, unsavedRuns } = services;
  return activities.start<RunEvent>(async (options) => {
    const { signal } = options;
    const { generation } = history.connection;
    const opened = await openedSceneOf(services, source, signal);
    const read: Input = opened?.shader ?? (await inputOf(history, source));
    const scene = opened?.scene ?? (await carriedSceneOf(services, source, rerunOf));
    const parent = parentOf(history, source);
    const attachments = rerunOf === undefined ? undefined : history.attachments.carriedFrom(rerunOf);
    // A session's input is a module, whatever its name: an imported one must not reach a compiler.
    const input =
      source.kind === 'session' || opened ? read : await compileIfSource(read, compile, { settings, signal });
    const record = async (debugInfo: DebugInfo): Promise<Recording> => {
      const module =
        debugInfo === 'variables' ? input : await compileIfSource(read, compile, { settings, signal, debugInfo });
      const request = { ...module, flags: [...flags, ...inheritedOptions(history, source)] };
      const recorded = await namingFile(module.fileName, () =>
        jobs.run(tasks.record, { request, optimizer, showsInvalid: true }, options),
      );
      return { ...recorded, compilation: module.compilation };
    };
    const recording = await (optimizer && input !== read ? orWithLinesOnly(record) : record('variables'));
    signal.throwIfAborted();
    const sessionId = unsavedRuns.save({ recording: { ...recording, attachments, scene }, parent, generation });
    if (sessionId === undefined) return { type: 'unsaved' };
    if (source.kind === 'path') host.onFileOpened?.(resolve(source.path));
    return { type: 'saved', sessionId };
  });
}

/** If the source is a scene, which names its shader. */
async function openedSceneOf(
  { jobs, history }: Services,
  source: Source,
  signal: AbortSignal,
): Promise<SceneWithShader | undefined> {
  if (source.kind === 'path' && isSceneName(source.path))
    return jobs.run(keepSceneFrom, { source: { path: source.path, db: history.path } }, { signal });
  if (source.kind !== 'upload' || !isSceneName(source.file.name)) return undefined;
  const files = await uploadedFiles([source.file, ...(source['others[]'] ?? [])]);
  return jobs.run(keepSceneFrom, { source: { files } }, { signal });
}

async function carriedSceneOf(
  { history, scenes }: Services,
  source: Source,
  rerunOf?: number,
): Promise<KeptScene | undefined> {
  if (source.kind === 'sample') return sampleScene(source.fileName);
  if (source.kind === 'branch') return sceneOfBranch(history, scenes, source);
  return rerunOf === undefined ? undefined : history.scenes.get(rerunOf);
}

function parentOf(history: History, source: Source): Parent | undefined {
  if (source.kind === 'branch') return { id: source.id, pass: source.pass };
  return source.kind === 'session' ? history.find(source.id)?.parent : undefined;
}

/** A branch runs under its parent's options, but for the two that the page has fields for. */
function inheritedOptions(history: History, source: Source): string[] {
  const options = source.kind === 'branch' ? optionsAmong(history.session(source.id).flags) : [];
  return options.filter((flag) => !/^--(target-env=|skip-validation)/.test(flag));
}

async function inputOf(history: History, source: Source): Promise<Input> {
  switch (source.kind) {
    case 'path': {
      const { path, label } = splitLabel(source.path);
      const bytes = await readRegularFile(path);
      if (label === undefined) return { fileName: basename(path), filePath: resolve(path), bytes };
      // The page gives a permutation's options itself, so this is an array.
      const array = arraysIn(bytes).find(({ name }) => name === label);
      if (!array) throw new InputError(`${path} has no array ${label}`);
      return { fileName: basename(source.path), bytes: await namingFile(path, array.read) };
    }
    case 'sample':
      return { fileName: source.fileName, bytes: await readRegularFile(samplePath(source.fileName)) };
    case 'session': {
      const { fileName, filePath, compilation } = history.session(source.id);
      return { fileName, filePath, compilation, bytes: history.inputFile(source.id) };
    }
    case 'branch': {
      const { words } = history.snapshot(source.id, source.pass);
      return { fileName: history.session(source.id).fileName, bytes: writeBinary(words) };
    }
    case 'upload':
      return { fileName: source.file.name, bytes: new Uint8Array(await source.file.arrayBuffer()) };
  }
}
