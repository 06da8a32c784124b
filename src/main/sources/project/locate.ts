import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const PROJECT_FILE = 'spirscope.json';

/** The nearest project file in a folder or above it. One outside the folder's repository is not its own. */
export function projectFileFor(folder: string): string | undefined {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (existsSync(join(at, PROJECT_FILE))) return join(at, PROJECT_FILE);
    if (at === dirname(at) || existsSync(join(at, '.git'))) return undefined;
  }
}
