import { chmodSync, closeSync, ftruncateSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../../core/base/errors';

/** How Windows says that another program has a file open. */
const IN_USE_CODES = ['EPERM', 'EBUSY', 'EACCES'];
/** Long enough for a virus scanner or a hot reload to finish reading. */
const PATIENCE_MILLISECONDS = 2000;
const PAUSE_MILLISECONDS = 50;

/** Writes a file aside and then gives it the name, so that a failure leaves an older one whole. */
export function replaceFile(path: string, data: Uint8Array | string, olderMode: number | undefined): void {
  const temporary = join(dirname(path), `.spirscope-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(temporary, data, { flag: 'wx' });
    if (olderMode !== undefined) chmodSync(temporary, olderMode);
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    while (!unlessInUse(() => renameSync(temporary, path))) {
      if (olderMode !== undefined && unlessInUse(() => overwrite(path, data, temporary))) return;
      if (Date.now() > deadline) throw new InputError('another program has the file open, and lets none write to it');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS);
    }
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Windows gives no file the name of one that is open, but most readers let it be written to. */
function overwrite(path: string, data: Uint8Array | string, temporary: string): void {
  const file = openSync(path, 'r+');
  try {
    // The copy has shown that there is room, and now gives it up.
    rmSync(temporary);
    writeFileSync(file, data);
    ftruncateSync(file, Buffer.byteLength(data));
  } finally {
    closeSync(file);
  }
}

/** Returns whether it was done. */
function unlessInUse(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (process.platform === 'win32' && IN_USE_CODES.includes((error as NodeJS.ErrnoException).code!)) return false;
    throw error;
  }
}
