import { createReadStream, readFileSync, statSync, writeFileSync } from 'node:fs';
import { InputError } from '../../core/base/errors';
import { MAX_INPUT_BYTES } from '../../core/base/limits';
import { checkFileSize } from '../../core/spirv/binary';
import { aboutFile, namingFile } from './file-errors';
import { outputGuard, type OutputTraits } from './output-guard';
import { placeOf, windowsDeviceOf } from './outputs/places';
import { replaceFile } from './outputs/replace-file';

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
export async function readInputFile(path: string, limit = MAX_INPUT_BYTES): Promise<Uint8Array> {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size === 0) return readWhole(createReadStream(path, { highWaterMark: 1 << 20 }));
  if (stats.size > limit) throw new InputError(`the file is over the limit of ${limit >> 20} MB`);
  return readFileSync(path);
}

/** Reading a pipe or a terminal could wait for ever, where Cancel does not reach. Any error names the file. */
export function readRegularFile(path: string, limit?: number): Promise<Uint8Array> {
  return namingFile(path, async () => {
    if (!statSync(path).isFile()) throw new InputError('not a file');
    return readInputFile(path, limit);
  });
}

/** Writes all or nothing, and only what the guard allows. Links are followed, and devices written to. */
export function writeOutputFile(path: string, data: Uint8Array | string, traits?: OutputTraits): void {
  outputGuard().check(path, traits);
  if (windowsDeviceOf(path) === 'NUL') return;
  try {
    const older = statSync(path, { throwIfNoEntry: false });
    if (older && !older.isFile()) writeFileSync(path, data);
    else replaceFile(placeOf(path), data, older?.mode);
  } catch (error) {
    throw aboutFile(path, error);
  }
}
