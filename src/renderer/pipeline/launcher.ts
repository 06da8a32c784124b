import type { InferRequestType } from 'hono/client';
import { create } from 'zustand';
import { SESSION_FILE_EXTENSION } from '../../core/base/session-file';
import type { RunEvent, Source } from '../../main/features/record/runs';
import type { CompileReport } from '../../main/platform/compile-error';
import type { CompileOptions } from '../../main/store/history/compilation';
import type { Progress } from '../../main/toolchains/optimizer';
import { cancelOnAbort } from '../api/activities';
import { api, bodyOf, eventsOf } from '../api/client';
import { importSessions, isSessionFile } from '../history/actions';
import { plural } from '../shell/format';
import { navigate, sessionAddress } from '../shell/route';
import { compileFields, initialCompileOptions } from '../source/compile-request';
import { BUILT_IN, useDraft } from './draft';

declare global {
  interface Window {
    /** The desktop's preload. */
    readonly spirscope?: { pathForFile(file: File): string };
  }
}

export interface Shader {
  readonly source: Source;
  readonly name: string;
  /** Where it comes from. */
  readonly origin: string;
  /** If it is source. */
  readonly compile?: CompileOptions;
  /** In place of the picker's, when a session is run again. */
  readonly flags?: readonly string[];
}

interface Launcher {
  /** The run dialog is open while there is one. */
  readonly shader?: Shader;
  readonly run?: { readonly cancel: () => void; readonly progress?: Progress };
  readonly error?: string;
  readonly report?: CompileReport;
  readonly note?: string;
}

export const useLauncher = create<Launcher>(() => ({}));

export function openShader(shader: Shader | undefined, note?: string): void {
  const opened = shader && { compile: initialCompileOptions(shader.source, shader.name), ...shader };
  if (!useLauncher.getState().run) useLauncher.setState({ shader: opened, note }, true);
}

export function openPath(path: string, note?: string): void {
  if (path.endsWith(`.${SESSION_FILE_EXTENSION}`)) void importSessions([{ path }]);
  else openShader({ source: { kind: 'path', path }, name: path.split(/[/\\]/).at(-1)!, origin: path }, note);
}

/** Opens files that were dropped or chosen in the page: as exported sessions, or else the first as a shader. */
export async function openFiles(files: readonly File[]): Promise<void> {
  const areSessions = await Promise.all(files.map(isSessionFile));
  if (areSessions.includes(true)) await importSessions(files.map((file) => ({ file })));
  else openFile(files[0], files.length - 1);
}

/** Only the desktop can tell its path. */
function openFile(file: File, ignoredCount: number): void {
  const note =
    ignoredCount > 0 ? `A session holds one shader: ${plural(ignoredCount, 'other file')} left out.` : undefined;
  const path = window.spirscope?.pathForFile(file);
  if (path) openPath(path, note);
  else openShader({ source: { kind: 'upload', file }, name: file.name, origin: 'Uploaded from this browser' }, note);
}

export async function pickFile(): Promise<void> {
  const { path } = await bodyOf(api.files.pick.$post());
  if (path !== undefined) openPath(path);
}

/** Records a session with the chosen optimizer, and opens it. After a failure or Cancel, the dialog stays as it was. */
export async function startRun(shader: Shader, flags: string[], maxInputBytes: number): Promise<void> {
  const end = (outcome: Launcher): void => useLauncher.setState({ shader, ...outcome }, true);
  const { source } = shader;
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  useLauncher.setState({ shader, run: { cancel } }, true);
  try {
    if (source.kind === 'upload') await checkUpload(source.file, maxInputBytes);
    const { optimizer, timeLimit } = useDraft.getState();
    const form = {
      ...fieldsOf(source),
      'flags[]': flags,
      optimizer,
      timeLimit: optimizer === BUILT_IN ? '' : timeLimit,
    };
    for await (const event of eventsOf<RunEvent>(
      api.runs.$post({ form: { ...form, ...compileFields(shader.compile) } }),
    )) {
      if (event.type === 'started') cancelOnAbort(event.runId, controller.signal);
      else if (event.type === 'progress') useLauncher.setState({ run: { cancel, progress: event } });
      else if (event.type === 'failed') end(event.report ? { report: event.report } : { error: event.message });
      else if (event.type === 'cancelled') end({ note: 'Cancelled. Nothing was saved.' });
      else showSession(event.sessionId);
    }
    if (useLauncher.getState().run) end({ error: 'SpirScope stopped before the run ended.' });
  } catch (error) {
    end({ error: (error as Error).message });
  }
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

function showSession(id: number): void {
  useLauncher.setState({}, true);
  navigate(sessionAddress(id));
}
