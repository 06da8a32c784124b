import { queryOptions } from '@tanstack/react-query';
import type { InferRequestType } from 'hono/client';
import { create } from 'zustand';
import { ARCHIVE_FILE } from '../../../core/base/scene-file';
import type { RunEvent, Source } from '../../../main/features/record/runs';
import type { CompileReport } from '../../../main/platform/compile-error';
import type { CompileOptions } from '../../../main/store/history/compilation';
import type { UnsavedRun } from '../../../main/store/unsaved-runs';
import type { Progress } from '../../../main/toolchains/optimizer';
import { api, bodyOf, queryClient } from '../client';
import { navigate, sessionAddress } from '../route';
import { follow, Work } from '../work';
import { compileFields, initialCompileOptions } from './compile-request';
import { BUILT_IN, rememberDraft, resetDraft, useDraft, type Draft } from './draft';

export interface Shader {
  readonly source: Source;
  readonly name: string;
  /** Where it comes from. */
  readonly origin: string;
  /** If it is source. */
  readonly compile?: CompileOptions;
  /** In place of the picker's, when a session is run again or a project gives them. */
  readonly flags?: readonly string[];
  /** The file of that project. */
  readonly project?: string;
  /** That session. The new one takes over what the user set up in it. */
  readonly rerunOf?: number;
  /** What follows the `?` of the new session's address. */
  readonly arrangement?: string;
}

interface Launcher {
  /** The run dialog is open while there is one. */
  readonly shader?: Shader;

  readonly error?: string;
  readonly report?: CompileReport;
  readonly note?: string;
}

export const useLauncher = create<Launcher>(() => ({}));
export const recording = new Work<Progress>();

const POLL_MILLISECONDS = 1000;

export const unsavedRunsQuery = queryOptions<UnsavedRun[]>({
  queryKey: ['unsaved-runs'],
  queryFn: () => bodyOf(api.unsaved.$get()),
  staleTime: 0,
  refetchInterval: ({ state }) => (state.data?.some(({ sessionId }) => !sessionId) ? POLL_MILLISECONDS : false),
});

/** Whether the pipeline for it is the user's choice, and not what is left of a session's. */
function hasOwnPipeline(shader: Shader | undefined): boolean {
  return shader !== undefined && shader.source.kind !== 'branch' && !shader.flags;
}

/** `offered` is where the dialog departs from the remembered pipeline. */
export function openShader(shader: Shader | undefined, note?: string, offered?: Partial<Draft>): void {
  if (recording.isRunning) return;
  // A file that is dropped on the open dialog keeps the choices made there.
  if (offered || !hasOwnPipeline(useLauncher.getState().shader)) resetDraft(offered);
  const opened = shader && { compile: initialCompileOptions(shader.source, shader.name), ...shader };
  useLauncher.setState({ shader: opened, note }, true);
}

export function shaderAt(path: string): Shader {
  return { source: { kind: 'path', path }, name: path.split(/[/\\]/).at(-1)!, origin: path };
}

/** Records a session with the chosen optimizer, and opens it. After a failure or Cancel, the dialog stays as it was. */
export async function startRun(shader: Shader, flags: string[], maxInputBytes: number): Promise<void> {
  const { source } = shader;
  useLauncher.setState({ shader }, true);
  if (hasOwnPipeline(shader)) rememberDraft();
  await recording.start(async (task) => {
    if (source.kind === 'upload')
      await checkUpload(source.file, ARCHIVE_FILE.test(source.file.name) ? Infinity : maxInputBytes);
    const { optimizer, timeLimit } = useDraft.getState();
    const form = {
      ...fieldsOf(source),
      ...compileFields(shader.compile),
      'flags[]': flags,
      rerunOf: shader.rerunOf?.toString(),
      optimizer,
      timeLimit: optimizer === BUILT_IN ? '' : timeLimit,
    };
    const last = await follow<RunEvent>(api.runs.$post({ form }), task);
    useLauncher.setState({}, true);
    if (last.type === 'saved') navigate([sessionAddress(last.sessionId), shader.arrangement].filter(Boolean).join('?'));
    else await queryClient.invalidateQueries(unsavedRunsQuery);
  });
  const { status, error } = recording.store.getState();
  const { report } = (error?.cause ?? {}) as { report?: CompileReport };
  if (status === 'cancelled') useLauncher.setState({ note: 'Cancelled. Nothing was saved.' });
  if (error) useLauncher.setState(report ? { report } : { error: error.message });
}

/** A form holds no numbers. */
function fieldsOf(source: Source): InferRequestType<typeof api.runs.$post>['form'] {
  if (source.kind === 'branch') return { ...source, id: String(source.id), pass: String(source.pass) };
  return source.kind === 'session' ? { ...source, id: String(source.id) } : source;
}

/** A browser reports a file that it cannot send as a lost connection. */
async function checkUpload(file: File, maxInputBytes: number): Promise<void> {
  if (file.size > maxInputBytes)
    throw new Error(`${file.name}: the file is over the limit of ${maxInputBytes >> 20} MB`);
  await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error(`${file.name}: it is a folder, or has changed since it was chosen; drop the file again`, { cause });
  });
}
