import { open, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { TemporaryFolderError } from './file-errors';

/** More than a file system keeps inside a folder's own entry. */
const PROBE_BYTES = 4096;
/** The folder's own faults. A name that is too long, for one, is the file's. */
const FOLDER_FAULTS = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EACCES', 'EPERM', 'ENOENT', 'ENOTDIR'];

/** Makes a file or a folder in the temporary folder, and names that if it fails. */
export async function inTemporarySpace<Result>(make: () => Promise<Result>): Promise<Result> {
  try {
    return await make();
  } catch (cause) {
    const { code = '', errno = 0 } = cause as NodeJS.ErrnoException;
    // Node 20 has no name for an exhausted quota.
    if (!FOLDER_FAULTS.includes(code) && !code.startsWith('Unknown system error')) throw cause;
    const fault =
      code === 'ENOSPC' ? 'is full' : `cannot be written to (${getSystemErrorMap().get(errno)?.[1] ?? code})`;
    const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';
    throw new TemporaryFolderError(
      `the temporary folder ${tmpdir()} ${fault}; make room, or set ${variable} to another`,
      {
        cause,
      },
    );
  }
}

export function writeTemporaryFile(path: string, data: Uint8Array | string): Promise<void> {
  return inTemporarySpace(() => writeFile(path, data));
}

let probeCount = 0;

/**
 * Throws if a program that has just ended may have lacked room in a scratch folder. Few say so: they crash, or end with
 * status 0 and half a file. So this tries whether their output could have been longer.
 */
export async function checkTemporarySpace(folder: string, output?: string): Promise<void> {
  const written = output === undefined ? undefined : await stat(output).catch(() => undefined);
  const path = join(folder, `probe-${++probeCount}`);
  await inTemporarySpace(async () => {
    // At the output's end, where a limit on the size of files would show.
    const file = await open(path, 'w');
    await file.write(new Uint8Array(1), 0, 1, Math.max(written?.size ?? 0, PROBE_BYTES)).finally(() => file.close());
  }).finally(() => rm(path, { force: true }));
}
