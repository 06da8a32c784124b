// A scene in a session file. Its files stay compressed as the history has them, outside the content and its limit.
import { z } from 'zod';
import { MAX_INPUT_BYTES } from '../../../core/base/limits';
import { unpack } from '../history/chunks';
import { checkSceneSize, MAX_SCENE_FILES } from '../history/scenes';
import { isPlainPath, type KeptScene } from '../history/session';
import { damaged, sectionsOf } from './container';

export const sceneFilesSchema = z
  .array(
    z.object({
      path: z.string().refine(isPlainPath),
      size: z.int().min(0).max(MAX_INPUT_BYTES),
      hash: z.hash('sha256'),
    }),
  )
  .max(MAX_SCENE_FILES);

/** Whether the description is a scene is checked when it is loaded. */
export function readScene(description: Buffer, listed: z.output<typeof sceneFilesSchema>, area: Buffer): KeptScene {
  checkSceneSize(description.toString(), listed);
  const sections = sectionsOf(area);
  const files = listed.map(({ path, size, hash }) => {
    const section = sections.next().value;
    if (!section) throw damaged('it lacks a file of its scene');
    // A copy, which crosses threads without the rest of the file.
    const chunk = { hash, size, data: new Uint8Array(section) };
    try {
      if (unpack(chunk).length === size) return [path, chunk] as const;
    } catch {
      // Refused below.
    }
    throw damaged('a file of its scene does not match its checksum');
  });
  if (!sections.next().done) throw damaged('it has more files than its scene lists');
  return { description: description.toString(), files: new Map(files) };
}
