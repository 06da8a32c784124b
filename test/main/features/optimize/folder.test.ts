import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { disassemble, optimize } from '../../../../src/core';
import { SAMPLE } from '../../store/fixtures';
import { byteArray, wordArray } from '../../../support/c-arrays';
import { INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';

const filesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.includes('.'))
    .sort();

describe('opt on a folder', () => {
  it('writes every module to the same relative path, and skips other files', () => {
    const { succeed, read, path } = workspace({
      'src/a.spv': SAMPLE,
      'src/deep er/ü/B.SPV': SAMPLE,
      'src/text.spvasm': VALID_TEXT,
      'src/notes.txt': 'notes',
      'src/a.frag': 'void main() {}',
    });
    expect(succeed('opt -O src --out-dir out')).toMatchObject({
      text: '',
      stderr: 'left out 2 files (source or other text that is not SPIR-V): a.frag, notes.txt\noptimized 3 modules\n',
    });
    expect(filesBelow(path('out'))).toEqual(['a.spv', join('deep er', 'ü', 'B.SPV'), 'text.spvasm']);
    expect(read('out/deep er/ü/B.SPV')).toEqual(Buffer.from(optimize(SAMPLE, ['-O']).binary));
    expect(read('out/text.spvasm').toString()).toBe(disassemble(optimize(VALID_TEXT, ['-O']).binary));
  });

  it('knows a module by its content, whatever its name, and writes it in the form that it had', () => {
    const { succeed, read, path } = workspace({
      'src/a.bin': Buffer.from(SAMPLE).swap32(),
      'src/bare': SAMPLE,
      'src/text.txt': Buffer.from(`\ufeff; a comment\n${VALID_TEXT}`, 'utf16le'),
      'src/words.h': wordArray(SAMPLE),
      'src/bytes.inc': byteArray(SAMPLE),
      'src/program.cpp': `int main();\n${wordArray(SAMPLE)}`,
      'src/notes.md': 'OpFAdd adds. The magic number is 0x07230203, and a version follows.',
      'src/short': Buffer.of(3),
    });
    expect(succeed('opt -O src --out-dir out').stderr).toMatch(
      /^left out 2 files .*: notes.md, short\noptimized 6 modules\n$/,
    );
    expect(readdirSync(path('out')).sort()).toEqual([
      'a.bin',
      'bare',
      'bytes.inc',
      'program.cpp',
      'text.txt',
      'words.h',
    ]);
    const { binary } = optimize(SAMPLE, ['-O']);
    for (const name of ['a.bin', 'bare']) expect(read(`out/${name}`)).toEqual(Buffer.from(binary));
    const squeezed = (text: string | Buffer) => text.toString().replace(/\s/g, '');
    expect(squeezed(read('out/words.h'))).toBe(squeezed(wordArray(binary)));
    expect(squeezed(read('out/bytes.inc'))).toBe(squeezed(byteArray(binary)));
  });

  it('goes on after failures, names each, and exits with 1', () => {
    const { run, read, path } = workspace({
      'src/cut.spv': SAMPLE.subarray(0, -4),
      'src/good.spv': SAMPLE,
      'src/invalid.spvasm': INVALID_TEXT,
      'out/cut.spv': 'older',
    });
    const { status, stderr } = run('opt -O src --out-dir out');
    expect(status).toBe(1);
    expect(stderr.trimEnd().split('\n').sort()).toEqual([
      expect.stringMatching(/^error: src.cut\.spv: word \d+: .*truncated/),
      expect.stringMatching(/^error: src.invalid\.spvasm: line 10: /),
      'optimized 1 module; 2 failed',
    ]);
    expect(filesBelow(path('out'))).toEqual(['cut.spv', 'good.spv']);
    expect(read('out/cut.spv').toString()).toBe('older');
  });

  it('does not take its own results for input', () => {
    const { succeed, path } = workspace();
    succeed('opt -O . --out-dir out');
    succeed('opt -O . --out-dir out');
    expect(filesBelow(path('out'))).toEqual(['in.spv']);
  });

  it('heads each report with its file', () => {
    expect(workspace().succeed('opt --cfg-cleanup --time-report . --out-dir out').stderr).toMatch(
      /^; in\.spv\n.*PASS name.*\n +cfg-cleanup /,
    );
  });

  it('refuses a folder without modules, and an output folder that cannot be made', () => {
    const { refuse } = workspace({ 'src/notes.txt': '', 'other.spv': SAMPLE });
    expect(refuse(1, 'opt -O src --out-dir out')).toContain('src: there is no .spv or .spvasm file');
    expect(refuse(1, 'opt -O . --out-dir in.spv')).toContain('in.spv: ');
  });
});
