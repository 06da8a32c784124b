import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, UsageError } from '../../../core/base/errors';
import { namingFile } from '../../platform/file-errors';
import { writeOutputFile } from '../../platform/files';
import { sha256 } from '../../platform/hash';
import { parseJsonFile } from '../../platform/json-file';
import { checkOutputFolder, outputGuard, type OutputTraits } from '../../platform/output-guard';
import { BEFORE_FILE, FACTS_FILE } from './reproducer';

/** Every file that a reproducer may have. */
const FILES: Readonly<Record<string, OutputTraits>> = {
  [BEFORE_FILE]: { form: 'binary' },
  'after.spv': { form: 'binary' },
  // As the input, it is written again as it is.
  'original.spv': { form: 'binary', isInPlace: true },
  'input.json': {},
  'README.txt': {},
  [FACTS_FILE]: {},
};

/** Before the work, which may be long. An earlier reproducer is replaced, but no other file, and none that was edited. */
export async function claimFolder(folder: string): Promise<void> {
  if (folder === '') throw new UsageError('--reproducer needs a folder');
  checkOutputFolder(folder);
  await namingFile(folder, () => {
    const hashes = earlierHashes(join(folder, FACTS_FILE));
    const isOurs = (name: string): boolean =>
      name === FACTS_FILE ? hashes !== undefined : hashes?.[name] === sha256(readFileSync(join(folder, name)));
    const taken = Object.keys(FILES).find((name) => existsSync(join(folder, name)) && !isOurs(name));
    if (taken) throw new InputError(`a reproducer would replace ${taken}; name another folder`);
  });
  for (const [name, traits] of Object.entries(FILES)) outputGuard().claim(join(folder, name), traits);
}

function earlierHashes(path: string): Partial<Record<string, string>> | undefined {
  try {
    return (parseJsonFile(readFileSync(path)) as { hashes?: Record<string, string> }).hashes;
  } catch {
    return undefined;
  }
}

export async function saveFiles(folder: string, files: Record<string, Uint8Array>): Promise<void> {
  await namingFile(folder, () => {
    mkdirSync(folder, { recursive: true });
    for (const name of Object.keys(FILES)) if (!(name in files)) rmSync(join(folder, name), { force: true });
  });
  for (const [name, bytes] of Object.entries(files)) writeOutputFile(join(folder, name), bytes);
}
