import {
  chmodSync,
  createReadStream,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../core/base/errors';
import { MAX_INPUT_BYTES } from '../../core/base/limits';
import { checkFileSize } from '../../core/spirv/binary';
import { aboutFile, namingFile } from './file-errors';

/** All of a stream. It is refused as soon as it passes the limit on input. */
export async function readWhole(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const part of stream) {
    parts.push(part);
    length += part.length;
    if (length > MAX_INPUT_BYTES) checkFileSize(length);
  }
  return Buffer.concat(parts);
}

/** A file over the limit is refused unread. */
export async function readInputFile(path: string): Promise<Uint8Array> {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size === 0) return readWhole(createReadStream(path, { highWaterMark: 1 << 20 }));
  checkFileSize(stats.size);
  return readFileSync(path);
}

/** Reading a pipe or a terminal could wait for ever, where Cancel does not reach. Any error names the file. */
export function readRegularFile(path: string): Promise<Uint8Array> {
  return namingFile(path, async () => {
    if (!statSync(path).isFile()) throw new InputError('not a file');
    return readInputFile(path);
  });
}

/** Writes all or nothing: on a failure, an older file stays whole. Links are followed, and devices written to. */
export function writeOutputFile(path: string, data: Uint8Array | string): void {
  try {
    const older = statSync(path, { throwIfNoEntry: false });
    if (older && !older.isFile()) writeFileSync(path, data);
    else replaceFile(followLinks(path), data, older?.mode);
  } catch (error) {
    throw aboutFile(path, error);
  }
}

function replaceFile(path: string, data: Uint8Array | string, mode: number | undefined): void {
  const temporary = join(dirname(path), `.spirscope-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(temporary, data, { flag: 'wx' });
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Unlike `realpath`, also to a file that does not exist yet. */
function followLinks(path: string): string {
  let target = path;
  while (lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) {
    target = resolve(realpathSync(dirname(target)), readlinkSync(target));
  }
  return target;
}
