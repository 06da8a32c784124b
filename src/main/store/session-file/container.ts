import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { InputError } from '../../../core/base/errors';
import { SESSION_FILE_MAGIC } from '../../../core/base/session-file';
import { sha256 } from '../../platform/hash';

const SESSION_FORMAT = 3;
const FIRST_FORMAT_WITH_FILES = 3;
/** The most that a session file may inflate to. */
export const MAX_CONTENT_BYTES = 128 * 1024 * 1024;

const FORMAT_AT = SESSION_FILE_MAGIC.length;
const SIZE_AT = FORMAT_AT + 4;
const HASH_AT = SIZE_AT + 4;
const DATA_AT = HASH_AT + 32;
const LENGTH_BYTES = 4;

/** Higher qualities take many times as long, and save a tenth. */
const BROTLI_QUALITY = 5;
const BROTLI_WINDOW_BITS = 24;

export function damaged(symptom: string, cause?: unknown): InputError {
  return new InputError(`the session file is damaged: ${symptom}`, { cause });
}

export function checkContentSize(size: number): void {
  if (size <= MAX_CONTENT_BYTES) return;
  const megabytes = Math.ceil(size / 2 ** 20);
  throw new InputError(
    `the session takes ${megabytes} MB uncompressed, over the limit of ${MAX_CONTENT_BYTES >> 20} MB for a session file`,
  );
}

/** Compresses the content, and puts the header and a scene's files before it. */
export function seal(content: Uint8Array, quality = BROTLI_QUALITY, files: readonly Uint8Array[] = []): Buffer {
  checkContentSize(content.length);
  const header = Buffer.alloc(DATA_AT);
  header.write(SESSION_FILE_MAGIC);
  header.writeUInt32LE(SESSION_FORMAT, FORMAT_AT);
  header.writeUInt32LE(content.length, SIZE_AT);
  header.write(sha256(content), HASH_AT, 'hex');
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: BROTLI_WINDOW_BITS };
  return Buffer.concat([header, joinSections([joinSections(files)]), brotliCompressSync(content, { params })]);
}

/** Never inflates more than the header states, and that must be within the limit. */
export function unseal(bytes: Uint8Array): { content: Buffer; files: Buffer } {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.toString('latin1', 0, FORMAT_AT) !== SESSION_FILE_MAGIC) {
    throw new InputError('not a session file: `spirscope export` writes those');
  }
  if (file.length <= DATA_AT) throw damaged('it is cut off');
  const format = file.readUInt32LE(FORMAT_AT);
  if (format === 0) throw damaged('it states no format');
  if (format > SESSION_FORMAT) {
    throw new InputError(
      `a newer SpirScope wrote this session file: it has format ${format}, and this version reads up to ${SESSION_FORMAT}`,
    );
  }
  const size = file.readUInt32LE(SIZE_AT);
  checkContentSize(size);
  const filesAt = DATA_AT + (format >= FIRST_FORMAT_WITH_FILES ? LENGTH_BYTES : 0);
  const contentAt = filesAt === DATA_AT || file.length < filesAt ? filesAt : filesAt + file.readUInt32LE(DATA_AT);
  if (contentAt >= file.length) throw damaged('it is cut off');
  const content = inflate(file.subarray(contentAt), size);
  if (content.length !== size || sha256(content) !== file.toString('hex', HASH_AT, DATA_AT)) {
    throw damaged('its content does not match its checksum');
  }
  return { content, files: file.subarray(filesAt, contentAt) };
}

function inflate(data: Uint8Array, size: number): Buffer {
  try {
    // In one piece, or zlib would hold all of it twice.
    const chunkSize = Math.max(size + 1, constants.Z_MIN_CHUNK);
    return brotliDecompressSync(data, { chunkSize, maxOutputLength: Math.max(size, 1) });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw damaged(`it inflates beyond the ${size} bytes that it states`, cause);
    throw damaged(code === 'Z_BUF_ERROR' ? 'it is cut off' : 'it cannot be decompressed', cause);
  }
}

/** Each section follows its length. */
export function joinSections(sections: readonly Uint8Array[]): Buffer {
  return Buffer.concat(sections.flatMap((section) => [new Uint8Array(Uint32Array.of(section.length).buffer), section]));
}

export function* sectionsOf(content: Buffer): Generator<Buffer, undefined> {
  for (let at = 0; at < content.length;) {
    const start = at + LENGTH_BYTES;
    at = start > content.length ? Infinity : start + content.readUInt32LE(at);
    if (at > content.length) throw damaged('a section is longer than the file');
    yield content.subarray(start, at);
  }
}
