import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { optimized } from './passes';

/** The assembly files of a folder, whose headers give flags, an environment, and patterns for the result. */
export function casesIn(folder: string) {
  function load(name: string) {
    const source = readFileSync(join(folder, name), 'utf8');
    const field = (key: string) => [...source.matchAll(new RegExp(`^; ${key}: (.*)$`, 'gm'))].map(([, value]) => value);
    const patterns = [
      ...field('must-match').map((pattern) => [pattern, true] as const),
      ...field('must-not-match').map((pattern) => [pattern, false] as const),
    ];
    const run = (flags = field('flags')[0]) => optimized(flags, source, { env: field('env')[0] });
    return { source, field, patterns, run };
  }
  return { names: readdirSync(folder).filter((name) => name.endsWith('.spvasm')), load };
}
