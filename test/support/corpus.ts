import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packageRoot } from '../../src/main/platform/paths';

const corpusDirectory = resolve(packageRoot, process.env.SPIRSCOPE_CORPUS ?? '../shared/corpus');
const manifest = join(corpusDirectory, 'manifest.tsv');

/** The corpus of real shaders is not part of the repository, so its suites run only where it is. */
export const hasCorpus = existsSync(manifest);

export interface CorpusModule {
  /** Within the corpus, such as `large/vello-fine.comp.spv`. */
  name: string;
  /** Absolute. A `.spvasm` file is assembly text; any other is a binary. */
  path: string;
  targetEnv: string;
  validatorFlags: string[];
  /** Of the file, in bytes. */
  size: number;
}

/** Empty without the corpus. */
export function corpusModules(): CorpusModule[] {
  if (!hasCorpus) return [];
  const [, ...rows] = readFileSync(manifest, 'utf8').trimEnd().split(/\r?\n/);
  return rows.map((row) => {
    const [name, , , , , targetEnv, flags, size] = row.split('\t');
    const validatorFlags = flags === '-' ? [] : flags.split(' ');
    return { name, path: join(corpusDirectory, name), targetEnv, validatorFlags, size: Number(size) };
  });
}

const SAMPLE_STRIDE = 6;
const SAMPLE_MAX_BYTES = 200_000;

/** For suites that would take minutes on all of it: a part of each folder, unless the whole is asked for. */
export function corpusSample(): CorpusModule[] {
  if (process.env.SPIRSCOPE_WHOLE_CORPUS === 'true') return corpusModules();
  return corpusModules().filter(({ size }, index) => index % SAMPLE_STRIDE === 0 && size <= SAMPLE_MAX_BYTES);
}
