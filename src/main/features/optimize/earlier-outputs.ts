// Tells a build's own outputs from the shaders around them. Nothing in a module says who wrote it, so a note for each
// output holds its hash. The notes stay out of the build's folders.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256 } from '../../platform/hash';
import { placeOf } from '../../platform/outputs/places';
import { userDataFolder } from '../../platform/user-files';

export function isEarlierOutput(output: string): boolean {
  const note = noteOn(output);
  return existsSync(note) && readFileSync(note, 'latin1') === sha256(readFileSync(output));
}

export function noteOutput(output: string): void {
  const note = noteOn(output);
  try {
    mkdirSync(dirname(note), { recursive: true });
    writeFileSync(note, sha256(readFileSync(output)));
  } catch {
    // A build may have no home to write to. Its outputs are then known only while they are up to date.
  }
}

function noteOn(output: string): string {
  return join(userDataFolder(), 'outputs', sha256(placeOf(output)));
}
