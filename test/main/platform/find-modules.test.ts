import { execFileSync } from 'node:child_process';
import { appendFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { MAX_INPUT_BYTES } from '../../../src/core/base/limits';
import { findVariants } from '../../../src/main/sources/find';
import { wordArray } from '../../support/c-arrays';
import { VALID_TEXT, workspace } from '../../support/spirscope';
import { SAMPLE } from '../store/fixtures';

const comments = (mark: string) => `${mark} A licence of many lines, to be sure.\n`.repeat(2000);

async function scan(folder: string, except?: string) {
  const { variants, unreadable, leftOut } = await findVariants({ folder, except, options: {} });
  return {
    modules: variants.map(({ path }) => path).sort(),
    unreadable: unreadable.map(({ path }) => path),
    leftOut: Object.fromEntries(leftOut.map(({ reason, paths }) => [reason, paths])),
  };
}

it('finds a module after comments of any length, and accounts for every other file', async () => {
  const { path } = workspace({
    'd/late.h': comments('//') + wordArray(SAMPLE),
    'd/block.inc': `/*${comments(' ')}*/${wordArray(SAMPLE)}`,
    'd/wide.h': Buffer.from(`\ufeff${comments('//')}${wordArray(SAMPLE)}`, 'utf16le'),
    'd/late.txt': comments(';') + VALID_TEXT,
    'd/.cache/hidden.bin': SAMPLE,
    'd/program.cpp': `int main();\n${comments('//')}${wordArray(SAMPLE)}`,
    'd/check.cpp': 'int main();\nconst char magic[] = { 0x03, 0x02, 0x23, 0x07 };',
    'd/notes.md': comments('#'),
    'd/unmarked.txt': Buffer.from(VALID_TEXT, 'utf16le'),
    'd/.svn/pristine/copy': SAMPLE,
    'd/out/a.spv': SAMPLE,
    'd/huge.log': comments('#'),
  });
  truncateSync(path('d/huge.log'), MAX_INPUT_BYTES);
  appendFileSync(path('d/huge.log'), '\n');
  expect(await scan(path('d'), path('d/out'))).toEqual({
    modules: [join('.cache', 'hidden.bin'), 'block.inc', 'late.h', 'late.txt', 'program.cpp', 'wide.h'],
    unreadable: [],
    leftOut: {
      embedded: ['check.cpp'],
      'too-large': ['huge.log'],
      binary: ['unmarked.txt'],
      text: ['notes.md'],
      'version-control': ['.svn'],
      output: ['out'],
    },
  });
});

it.skipIf(process.platform === 'win32')('follows links to files, and names other links and pipes', async () => {
  const { path } = workspace({ 'd/a.spv': SAMPLE });
  const links = { file: '../in.spv', up: '..', 'folder.spv': '..', gone: 'none', 'gone.spv': 'none', loop: 'loop' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path(`d/${name}`));
  execFileSync('mkfifo', [path('d/pipe.spv')]);
  symlinkSync('x'.repeat(300), path('d/refused'));
  expect(await scan(path('d'))).toEqual({
    modules: ['a.spv', 'file'],
    unreadable: ['gone.spv'],
    leftOut: {
      unreadable: ['refused'],
      'broken-link': ['gone', 'loop'],
      'folder-link': ['folder.spv', 'up'],
      special: ['pipe.spv'],
    },
  });
});

it('says what it left out of a folder without modules', async () => {
  const { path } = workspace({ 'd/a.glsl': 'void helper() {}' });
  await expect(scan(path('d'))).rejects.toThrow(/no other SPIR-V; left out 1 file \(source .*\): a\.glsl$/);
});
