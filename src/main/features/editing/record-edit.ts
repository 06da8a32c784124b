import { InputError } from '../../../core/base/errors';
import { BUILT_IN, NO_LABELS, type Recording, type Session } from '../../store/history/session';
import type { SettingsStore } from '../../store/settings';
import type { CompileContext, Input } from '../../toolchains/compilers/compile';
import { orWithLinesOnly } from '../../toolchains/compilers/lines-only';
import type { DebugInfo } from '../../toolchains/compilers/run-compiler';
import type { ExternalChoice } from '../../toolchains/optimizer';
import { knownChoice } from '../../toolchains/optimizers/known';
import { rerunOf } from '../../toolchains/optimizers/rerun';
import { record } from '../../toolchains/optimizers/tasks';
import type { Services } from '../services';
import { compileInPlace, compileSealed } from './compile-edit';
import type { EditedText, EditEvent, TextKind } from './models';
import { ATTACHMENT } from './original';
import * as tasks from './tasks';

/** Any other argument of spirv-opt names a file. */
const PLAIN_FLAG = /^(-Os?|--[a-z][\w-]*(=.*)?)$/;

/** Records an edited text as a new session, with the optimizer and the flags of the one that it came from. */
export function recordEdit(
  { activities, history, jobs, settings, unsavedRuns }: Services,
  session: Session,
  { kind, text, fileHash }: EditedText & { readonly kind: TextKind },
): Response {
  return activities.start<EditEvent>(async (options) => {
    const { generation } = history.connection;
    const { optimizer, note } = await optimizerOf(session, settings);
    const ofFile = kind === 'original' && fileHash !== undefined ? { text, fileHash } : undefined;
    const compile = async (context: CompileContext): Promise<Input> => {
      if (ofFile) return compileInPlace(session, ofFile, context);
      const held = await jobs.run(tasks.readHeldSource, history.snapshot(session.id, 0));
      return compileSealed(session, held, { kind, text }, context);
    };
    const run = async (debugInfo: DebugInfo): Promise<Recording> => {
      const module = await compile({ settings, signal: options.signal, debugInfo });
      const request = { ...module, flags: session.flags };
      const recorded = await jobs.run(record, { request, optimizer, showsInvalid: true }, options);
      return { ...recorded, compilation: module.compilation };
    };
    const recorded = await (optimizer ? orWithLinesOnly(run) : run('variables'));
    options.signal.throwIfAborted();
    const recording: Recording = {
      ...recorded,
      warnings: note ? [...recorded.warnings, note] : recorded.warnings,
      labels: { ...NO_LABELS, tags: ['edited'], note: `An edit of the ${kind} text of session ${session.id}.` },
      scene: history.scenes.get(session.id),
      attachments: {
        ...history.attachments.carriedFrom(session.id),
        ...(ofFile && { [ATTACHMENT]: JSON.stringify(ofFile) }),
      },
    };
    const sessionId = unsavedRuns.save({ recording, parent: undefined, generation });
    return sessionId === undefined ? { type: 'unsaved' } : { type: 'saved', sessionId };
  });
}

async function optimizerOf(
  session: Session,
  settings: SettingsStore,
): Promise<{ optimizer: ExternalChoice | undefined; note: string | undefined }> {
  const odd = session.importedAt && session.flags.find((flag) => !PLAIN_FLAG.test(flag));
  if (odd) throw new InputError(`the session was imported, and its flag ${odd} may name a file`);
  const { optimizer, note } = await rerunOf(session, settings.read());
  if (note && optimizer === BUILT_IN) throw new InputError(note);
  return { optimizer: knownChoice(settings, optimizer), note };
}
