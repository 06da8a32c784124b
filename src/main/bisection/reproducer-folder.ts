import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, UsageError } from '../../core/base/errors';
import { namingFile } from '../platform/file-errors';
import { writeOutputFile } from '../platform/files';
import { sha256 } from '../platform/hash';
import { parseJsonFile } from '../platform/json-file';
import { checkOutputFolder, outputGuard, type OutputTraits } from '../platform/output-guard';

const FACTS_FILE = 'reproducer.json';

/** Every file that a command's reproducer may have, but for the facts. */
export type Contents = Readonly<Record<string, OutputTraits>>;

/** Adds the facts, with the hashes by which a later run knows that the files may be replaced. */
export function withFacts(files: Record<string, Uint8Array>, facts: object): Record<string, Uint8Array> {
  const hashes = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, sha256(bytes)]));
  const text = `${JSON.stringify({ ...facts, hashes }, undefined, 2)}\n`;
  return { ...files, [FACTS_FILE]: new TextEncoder().encode(text) };
}

/** Before the work, which may be long. An earlier reproducer is replaced, but no other file, and none that was edited. */
export async function claimFolder(folder: string, contents: Contents): Promise<void> {
  if (folder === '') throw new UsageError('--reproducer needs a folder');
  checkOutputFolder(folder);
  const all: Contents = { ...contents, [FACTS_FILE]: {} };
  await namingFile(folder, () => {
    const hashes = earlierHashes(join(folder, FACTS_FILE));
    const isOurs = (name: string): boolean =>
      name === FACTS_FILE ? hashes !== undefined : hashes?.[name] === sha256(readFileSync(join(folder, name)));
    const taken = Object.keys(all).find((name) => existsSync(join(folder, name)) && !isOurs(name));
    if (taken) throw new InputError(`a reproducer would replace ${taken}; name another folder`);
  });
  for (const [name, traits] of Object.entries(all)) outputGuard().claim(join(folder, name), traits);
}

function earlierHashes(path: string): Partial<Record<string, string>> | undefined {
  try {
    return (parseJsonFile(readFileSync(path)) as { hashes?: Record<string, string> }).hashes;
  } catch {
    return undefined;
  }
}

export async function saveFiles(folder: string, contents: Contents, files: Record<string, Uint8Array>): Promise<void> {
  await namingFile(folder, () => {
    mkdirSync(folder, { recursive: true });
    for (const name of Object.keys(contents)) if (!(name in files)) rmSync(join(folder, name), { force: true });
  });
  for (const [name, bytes] of Object.entries(files)) writeOutputFile(join(folder, name), bytes);
}
