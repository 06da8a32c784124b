// Decides what an output may replace. Every file that SpirScope writes for the user is checked here.
import { accessSync, constants, statSync, type BigIntStats } from 'node:fs';
import { InputError, UsageError } from '../../core/base/errors';
import { aboutFile } from './file-errors';
import { defaultHistoryPath, settingsPathOf } from './user-files';
import { FILE_FORMS, formOfFile, type FileForm } from './outputs/file-forms';
import { identityOf, placeOf, statsOf, windowsDeviceOf } from './outputs/places';

export interface OutputTraits {
  /** A shader or a session gives way only to another of its own form. By default `other`, which replaces neither. */
  readonly form?: FileForm;
  /** It may replace an input that has its form. */
  readonly isInPlace?: boolean;
}

/** What SQLite keeps beside a database. Together they hold the latest sessions. */
const SIDE_FILE_ENDINGS = ['-wal', '-shm', '-journal'];

interface OwnFile {
  readonly path: string;
  /** In lower case, since that may not count. */
  readonly place: string;
  readonly role: string;
  readonly form?: FileForm;
}

export class OutputGuard {
  private ownFiles: readonly OwnFile[] | undefined;
  /** Their identities. */
  private readonly inputs = new Set<string>();
  /** Those that not even an output in place may replace. */
  private readonly keptInputs = new Set<string>();
  private readonly claims = new Map<string, OutputTraits>();

  /** The per-user history is always kept safe, besides this one. */
  constructor(private readonly historyPath?: string) {}

  /** Announces an output before the work. It is checked now, against each input that is read later, and when written. */
  claim(path: string, traits: OutputTraits = {}): void {
    this.check(path, traits);
    this.claims.set(path, traits);
  }

  noteInput(stats: BigIntStats | undefined, { isKept = false } = {}): void {
    const identity = identityOf(stats);
    if (!identity) return;
    this.inputs.add(identity);
    if (isKept) this.keptInputs.add(identity);
    for (const path of this.claims.keys()) if (identityOf(statsOf(path)) === identity) this.check(path);
  }

  /** Throws if writing there would lose something. The error names the file. */
  check(path: string, traits: OutputTraits = this.claims.get(path) ?? {}): void {
    try {
      const refusal = this.refusalOf(path, traits);
      if (refusal) throw new UsageError(`${path} ${refusal}; name another output`);
    } catch (error) {
      throw aboutFile(path, error);
    }
  }

  private refusalOf(path: string, { form = 'other', isInPlace }: OutputTraits): string | undefined {
    const device = windowsDeviceOf(path);
    if (device) return device === 'NUL' ? undefined : 'is the name of a device on Windows';
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new InputError('this is a folder, not a file');
    if (stats && !stats.isFile()) return undefined;

    // Before the file is opened: closing a history would drop the locks that this process holds on it.
    const place = placeOf(path);
    const own = this.ownFileAt(place, stats);
    if (own && own.form !== form) return `is ${own.role}`;
    if (this.isSideFile(place)) return 'is part of a history';
    if (!stats) return undefined;

    const held = formOfFile(place, Number(stats.size));
    const loss = `holds ${FILE_FORMS[held]}, and the output has another form`;
    if (this.inputs.has(identityOf(stats) ?? '')) {
      if (held !== form && held !== 'other') return `is an input that ${loss}`;
      if (held !== form || !isInPlace || this.keptInputs.has(identityOf(stats)!)) return 'is an input';
    }
    if (held !== 'other' && held !== form) return loss;
    // Replacing a file takes only the right to write its folder, and root needs no right at all.
    if ((stats.mode & 0o222n) === 0n) throw new InputError('the file is read-only');
    accessSync(path, constants.W_OK);
    return undefined;
  }

  private ownFileAt(place: string, stats: BigIntStats | undefined): OwnFile | undefined {
    this.ownFiles ??= [defaultHistoryPath(), this.historyPath].flatMap((path) => (path ? filesOfHistory(path) : []));
    const identity = identityOf(stats);
    return this.ownFiles.find(
      (own) => own.place === place.toLowerCase() || (identity && identity === identityOf(statsOf(own.path))),
    );
  }

  private isSideFile(place: string): boolean {
    const ending = SIDE_FILE_ENDINGS.find((candidate) => place.toLowerCase().endsWith(candidate));
    if (!ending) return false;
    const database = place.slice(0, -ending.length);
    const stats = statsOf(database);
    if (!stats?.isFile()) return false;
    return this.ownFileAt(database, stats) !== undefined || formOfFile(database, Number(stats.size)) === 'database';
  }
}

function filesOfHistory(given: string): OwnFile[] {
  const reachable = (path: string): string => {
    try {
      return placeOf(path);
    } catch {
      // No output can get there either.
      return path;
    }
  };
  const history = reachable(given);
  const files: Omit<OwnFile, 'place'>[] = [
    { path: history, role: 'the history itself' },
    ...SIDE_FILE_ENDINGS.map((ending) => ({ path: history + ending, role: 'part of the history' })),
    { path: reachable(settingsPathOf(given)), role: "SpirScope's settings", form: 'settings' },
  ];
  return files.map((file) => ({ ...file, place: file.path.toLowerCase() }));
}

let current = new OutputGuard();

/** That of the command that runs. On other threads it knows only what the files themselves tell. */
export function outputGuard(): OutputGuard {
  return current;
}

export function startGuarding(historyPath: string | undefined): void {
  current = new OutputGuard(historyPath);
}

/** For a folder that outputs go to. It need not exist. */
export function checkOutputFolder(path: string): void {
  if (windowsDeviceOf(path)) throw new UsageError(`${path} is the name of a device on Windows; name another folder`);
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory() === false) throw new InputError('not a folder');
  } catch (error) {
    throw aboutFile(path, error);
  }
  // A folder in the place of a history that does not exist yet would keep it from being made.
  if (!statsOf(path)) current.check(path);
}
