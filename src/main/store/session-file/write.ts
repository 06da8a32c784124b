import { InputError } from '../../../core/base/errors';
import { unpack } from '../history/chunks';
import { NO_LABELS, type Recording } from '../history/session';
import { checkContentSize, joinSections, seal } from './container';
import { gpuSectionsOf } from './gpu-sections';
import { checkManifestSize, manifestSchema } from './manifest';

/** Counts and checkpoints are left out, since the reader could not trust them and works them out anew. */
export function writeSessionFile(recording: Recording): Uint8Array {
  const { file, input, passes, labels = NO_LABELS, attachments = {}, gpuResults = [], scene } = recording;
  const chunks = [file, input.words, ...passes.flatMap(({ journal, remarks }) => [journal, remarks])];
  checkContentSize(chunks.reduce((sum, { size }) => sum + size, 0));
  // The schema keeps only the fields that it knows.
  const { data: manifest, error } = manifestSchema.safeParse({
    ...recording,
    labels,
    attachments: Object.keys(attachments),
    gpuResults: gpuResults.length,
    sceneFiles: scene && Array.from(scene.files, ([path, chunk]) => ({ path, ...chunk })),
  });
  if (error) throw new InputError(`the session's ${error.issues[0].path.join('.')} does not fit a session file`);
  const description = Buffer.from(JSON.stringify(manifest));
  checkManifestSize(description);
  const attached = [...Object.values(attachments), ...(scene ? [scene.description] : [])].map((text) =>
    Buffer.from(text),
  );
  const sections = [description, ...chunks.map(unpack), ...attached];
  const size = sections.reduce((sum, { length }) => sum + length, 0);
  const files = Array.from(scene?.files.values() ?? [], ({ data }) => data);
  return seal(joinSections([...sections, ...gpuSectionsOf(gpuResults, size)]), undefined, files);
}
