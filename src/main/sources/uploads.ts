import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { arraysIn } from '../../core/spirv/loading/load';
import { namingFile } from '../platform/file-errors';
import { sha256 } from '../platform/hash';
import { replaceFile } from '../platform/outputs/replace-file';
import { userCacheFolder } from '../platform/user-files';

const MAX_KEPT = 8;

/** An uploaded header with several modules needs a path to open as a folder does. Any other file gets none. */
export async function keepIfSeveral({ name, bytes }: { name: string; bytes: Uint8Array }): Promise<{ path?: string }> {
  if (arraysIn(bytes).length === 0) return {};
  const uploads = join(userCacheFolder(), 'uploads');
  const folder = join(uploads, sha256(bytes).slice(0, 16));
  const path = join(folder, basename(name).replace(/[^\w.-]|^\.+$/g, '_'));
  await namingFile(uploads, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    replaceFile(path, bytes, undefined);
    const ageOf = (each: string): number => statSync(join(uploads, each), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    for (const older of readdirSync(uploads)
      .sort((a, b) => ageOf(b) - ageOf(a))
      .slice(MAX_KEPT))
      rmSync(join(uploads, older), { recursive: true, force: true });
  });
  return { path };
}
