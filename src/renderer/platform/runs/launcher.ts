import type { InferRequestType } from 'hono/client';
import { create } from 'zustand';
import type { RunEvent, Source } from '../../../main/features/record/runs';
import type { CompileOptions } from '../../../main/store/history/compilation';
import type { CompileReport } from '../../../main/platform/compile-error';
import type { Progress } from '../../../main/toolchains/optimizer';
import { cancelOnAbort } from '../activities';
import { api, eventsOf } from '../client';
import { navigate, sessionAddress } from '../route';
import { compileFields, initialCompileOptions } from './compile-request';
import { BUILT_IN, useDraft } from './draft';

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

export function openShaderAt(path: string, note?: string): void {
  openShader({ source: { kind: 'path', path }, name: path.split(/[/\\]/).at(-1)!, origin: path }, note);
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
