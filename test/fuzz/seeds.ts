import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assemble } from '../../src/core';
import { packageRoot } from '../../src/main/platform/paths';
import { corpusModules } from '../support/corpus';
import { randomProgram } from '../support/random-program';

const MAX_CORPUS_FILE_BYTES = 4096;

/** Small binaries. With SPIRSCOPE_FUZZ_CORPUS set, those of the corpus join them. */
export function seedModules() {
  const folder = join(packageRoot, 'test/core/pipeline/regressions');
  const names = readdirSync(folder).filter((name) => name.endsWith('.spvasm'));
  const corpus = process.env.SPIRSCOPE_FUZZ_CORPUS ? corpusModules() : [];
  const texts = [
    ...names.sort().map((name) => join(folder, name)),
    ...corpus
      .filter(({ path, size }) => size < MAX_CORPUS_FILE_BYTES && path.endsWith('.spvasm'))
      .map(({ path }) => path),
  ].map((path) => readFileSync(path, 'utf8'));
  const programs = Array.from({ length: 30 }, (_, seed) => randomProgram(seed)).sort((a, b) => a.length - b.length);
  return [...texts, ...programs.slice(0, 2)].map((text) => assemble(text));
}
