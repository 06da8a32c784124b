import { resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { EmbeddedFile } from '../../../core/analysis/source/embedded';
import { SourceFiles } from '../../../core/analysis/source/source-files';
import type { CompileReport } from '../../platform/compile-error';
import { readRegularFile } from '../../platform/files';
import type { CompilerMessage } from './messages';

/** `folder` is where the compiler ran. */
export async function reportOf(
  messages: readonly CompilerMessage[],
  shader: EmbeddedFile,
  folder: string,
): Promise<CompileReport> {
  const names = new Set(messages.flatMap(({ origin }) => origin?.name ?? []));
  names.delete(shader.name);
  const included = await Promise.all(
    [...names].map(async (name) => ({
      name,
      // A name need not be a file's: `#line` can give any.
      text: await readRegularFile(resolve(folder, name)).then(
        (bytes) => legacyHookDecode(bytes),
        () => undefined,
      ),
    })),
  );
  const files = new SourceFiles([shader, ...included]);
  const placed = messages.map(({ origin, ...message }) => ({
    ...message,
    place: origin && files.locate({ name: origin.name, text: undefined }, origin.line),
  }));
  return { messages: placed, files: files.all };
}
