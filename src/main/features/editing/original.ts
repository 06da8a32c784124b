import { z } from 'zod';
import { InputError } from '../../../core/base/errors';
import type { Session } from '../../store/history/session';
import type { Services } from '../services';
import type { Original } from './models';
import * as tasks from './tasks';
import { readUserFile } from './user-file';

/** In a session that was recorded from an edit of the user's file, that text. */
export const ATTACHMENT = 'edit';

export const fileText = z.object({ text: z.string(), fileHash: z.string() });

/** The source file on this machine that a session was compiled from. */
export function userFileOf({ filePath, compilation, importedAt }: Session): string | undefined {
  return compilation && importedAt === undefined ? filePath : undefined;
}

export function requireUserFile(session: Session): string {
  const path = userFileOf(session);
  if (path === undefined) throw new InputError(`session ${session.id} has no source file on this machine`);
  return path;
}

/** The user's file if it can be read, and otherwise the text that the module holds. */
export async function originalOf({ history, jobs }: Services, session: Session): Promise<Original> {
  const { id, fileName } = session;
  const path = userFileOf(session);
  if (path !== undefined) {
    const edited = fileText.safeParse(history.attachments.get(id, ATTACHMENT)).data;
    const onDisk = await readUserFile(path).catch((error: unknown) => {
      if (error instanceof InputError) return undefined;
      throw error;
    });
    const text = edited && edited.text !== onDisk?.text ? edited : onDisk;
    if (text) return { ...text, fileName };
  }
  const { main, isGlsl } = await jobs.run(tasks.readHeldSource, history.snapshot(id, 0));
  if (!main) return { refusal: 'This module holds no source.' };
  if (!isGlsl) return { refusal: 'Source that is not GLSL can be edited only in a session opened by its path.' };
  return { text: main.text, fileName: main.name.replace(/^.*[/\\]/s, '') || fileName };
}
