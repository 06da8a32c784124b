import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { diffArrays } from 'diff';
import { InputError } from '../../../core/base/errors';
import { readRegularFile, writeOutputFile } from '../../platform/files';
import { sha256 } from '../../platform/hash';
import type { EditedText } from './models';

const LINE_END = /\r\n?|\n/g;
const DIFF_MILLISECONDS = 2000;

interface Codec {
  readonly decode: (bytes: Buffer) => string;
  readonly encode: (text: string) => Buffer;
}

function plainCodec(encoding: BufferEncoding): Codec {
  return { decode: (bytes) => bytes.toString(encoding), encode: (text) => Buffer.from(text, encoding) };
}

const BIG_ENDIAN: Codec = {
  decode: (bytes) =>
    Buffer.from(bytes.subarray(0, bytes.length & ~1))
      .swap16()
      .toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le').swap16(),
};

interface Decoded {
  readonly codec: Codec;
  /** The byte order mark, if there is one. */
  readonly mark: string;
  readonly body: string;
}

/** Latin-1 stands for any code page, since it gives every byte back as it was. */
function decoded(bytes: Uint8Array): Decoded {
  const marked = getBOMEncoding(bytes);
  const plain = marked === 'utf-16le' ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1';
  const codec = marked === 'utf-16be' ? BIG_ENDIAN : plainCodec(plain);
  const text = codec.decode(Buffer.from(bytes));
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return { codec, mark, body: text.slice(mark.length) };
}

export async function readUserFile(path: string): Promise<Required<EditedText>> {
  const bytes = await readRegularFile(path);
  return { text: decoded(bytes).body.replace(LINE_END, '\n'), fileHash: sha256(bytes) };
}

/** Returns the file's new hash. */
export async function saveUserFile(path: string, { text, fileHash }: Required<EditedText>): Promise<string> {
  const older = await readRegularFile(path);
  if (sha256(older) !== fileHash)
    throw new InputError(`${path} has changed since this text was taken from it, and was left as it is`);
  const { codec, mark, body } = decoded(older);
  const whole = mark + withLineEndsOf(body, text);
  const bytes = codec.encode(whole);
  if (codec.decode(bytes) !== whole) {
    const line = text.split('\n').findIndex((each) => codec.decode(codec.encode(each)) !== each) + 1;
    throw new InputError(`${path}: line ${line} has a character that the file's encoding lacks`);
  }
  writeOutputFile(path, bytes, { form: 'source', isInPlace: true });
  return sha256(bytes);
}

/** A line that is still there keeps its end, and any other gets the commonest. */
function withLineEndsOf(older: string, text: string): string {
  const ends: readonly string[] = older.match(LINE_END) ?? [];
  const countOf = (end: string): number => ends.filter((each) => each === end).length;
  const [usual] = ['\n', '\r\n', '\r'].sort((a, b) => countOf(b) - countOf(a));
  const lines = text.split(LINE_END);
  const newEnds = lines.map(() => usual);
  let [from, to] = [0, 0];
  const changes = diffArrays(older.split(LINE_END), lines, { timeout: DIFF_MILLISECONDS }) ?? [];
  for (const { added, removed, count } of changes) {
    for (let i = 0; i < count && !added && !removed; i++) newEnds[to + i] = ends.at(from + i) ?? usual;
    if (!added) from += count;
    if (!removed) to += count;
  }
  return lines.map((line, index) => (index < lines.length - 1 ? line + newEnds[index] : line)).join('');
}
