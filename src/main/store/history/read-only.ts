import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { openDatabase, openInMemory, type Database, type OpenOptions } from './database';
import { sqliteCodeOf } from './faults';

/** The file itself, and the two in which SQLite may hold a part of its content. */
const SUFFIXES = ['', '-wal', '-journal'];
/** In SQLite's header, this byte is 2 if the file is read through a write-ahead log. */
const READ_VERSION_AT = 19;
const REFUSED_WRITES = ['READONLY', 'CANTOPEN', 'FULL', 'IOERR'];

/** A write needs the folder as well, for its journal. */
export function isReadOnly(path: string): boolean {
  if (!existsSync(path)) return false;
  try {
    for (const place of [path, dirname(realpathSync(path))]) accessSync(place, constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

/** Creates nothing. A history that must be migrated or recovered, where that cannot be written, is read from a copy. */
export function openForReading(path: string, options: OpenOptions): Database {
  if (!existsSync(path)) return openInMemory(undefined, options);
  if (!statSync(path).isFile()) return openDatabase(path, options);
  // SQLite would leave a read-only log beside it, which goes on refusing writes after the history takes them again.
  if (isReadOnly(path) && statesWriteAheadLog(path)) return openCopy(path, options);
  try {
    return openDatabase(path, options);
  } catch (error) {
    if (REFUSED_WRITES.includes(sqliteCodeOf(error) ?? '')) return openCopy(path, options);
    throw error;
  }
}

function statesWriteAheadLog(path: string): boolean {
  const [file, byte] = [openSync(path, 'r'), Buffer.alloc(1)];
  try {
    readSync(file, byte, 0, 1, READ_VERSION_AT);
    return byte[0] === 2;
  } finally {
    closeSync(file);
  }
}

function openCopy(path: string, options: OpenOptions): Database {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-history-'));
  const [original, copy] = [realpathSync(path), join(folder, 'copy.db')];
  try {
    for (const suffix of SUFFIXES.filter((each) => existsSync(original + each))) {
      copyFileSync(original + suffix, copy + suffix);
      chmodSync(copy + suffix, 0o600);
    }
    openDatabase(copy, options).close();
    return openInMemory(readFileSync(copy), options);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
