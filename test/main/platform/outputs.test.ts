import { chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { optimize } from '../../../src/core';
import { OutputGuard, type OutputTraits } from '../../../src/main/platform/output-guard';
import { History } from '../../../src/main/store/history/history';
import { wordArray } from '../../support/c-arrays';
import { VALID_TEXT, workspace } from '../../support/spirscope';
import { SAMPLE } from '../store/fixtures';

const isPosix = process.platform !== 'win32';
const SMALL = optimize(VALID_TEXT, []).binary;

describe.runIf(isPosix)('the guard', () => {
  function guarded() {
    const space = workspace({
      'text.txt': Buffer.from(`\ufeff${VALID_TEXT}`, 'utf16le'),
      'array.h': wordArray(SAMPLE),
      'lit.frag': '#version 450\nvoid main() {}\n',
      'module.frag': SAMPLE,
      'report.txt': 'OpPhi.spv: 1 entry point\n',
      'empty.spv': '',
      'locked.txt': 'kept',
    });
    for (const name of ['own/history.db', 'other/runs']) new History(space.path(name)).close();
    symlinkSync('own', space.path('alias'));
    symlinkSync('own/history.db-wal', space.path('dangling'));
    linkSync(space.path('own/history.db'), space.path('hard'));
    chmodSync(space.path('locked.txt'), 0o444);
    const guard = new OutputGuard(space.path('own/history.db'));
    return (name: string, traits: OutputTraits = {}) => {
      try {
        guard.check(space.path(name), traits);
        return 'allowed';
      } catch (error) {
        return (error as Error).message;
      }
    };
  }

  it('keeps every history, its side files and the settings, by any of their names', () => {
    const verdict = guarded();
    for (const name of ['own/history.db', 'alias/history.db', 'hard', 'own/HISTORY.DB'])
      expect(verdict(name, { form: 'binary' })).toContain('is the history itself');
    for (const name of ['own/history.db-wal', 'alias/history.db-shm', 'dangling', 'other/runs-journal'])
      expect(verdict(name)).toMatch(/is part of (a|the) history/);
    expect(verdict('other/runs')).toContain('holds a history or another database');
    expect(verdict('alias/settings.json')).toContain("is SpirScope's settings");
    expect([verdict('own/settings.json', { form: 'settings' }), verdict('report.txt-wal')]).toEqual([
      'allowed',
      'allowed',
    ]);
  });

  it('lets a shader give way only to its own form, and a read-only file to nothing', () => {
    const verdict = guarded();
    const forms = { 'in.spv': 'binary', 'module.frag': 'binary', 'text.txt': 'assembly', 'array.h': 'array' } as const;
    for (const [name, held] of Object.entries({ ...forms, 'lit.frag': 'source' } as const)) {
      const allowed = (['binary', 'assembly', 'array', 'source', 'session', 'other'] as const).filter(
        (form) => verdict(name, { form }) === 'allowed',
      );
      expect(allowed, name).toEqual([held]);
    }
    expect(['report.txt', 'empty.spv', 'new.spv'].map((name) => verdict(name))).toEqual(Array(3).fill('allowed'));
    expect(verdict('locked.txt')).toMatch(/locked\.txt: the file is read-only/);
  });
});

it('a command replaces neither the history nor an input, unless it works in place', () => {
  const input = '{"seed": 7}';
  const { refuse, succeed, read } = workspace({ 'a.spvasm': VALID_TEXT, flags: '--ccp', 'input.json': input });
  succeed('record a.spvasm --db runs.db');
  expect(refuse(2, 'show 1 --db runs.db -o runs.db')).toContain('runs.db is the history itself');
  expect(refuse(2, 'analyze in.spv -o in.spv')).toContain('in.spv holds a SPIR-V binary');
  expect(refuse(2, 'opt -O a.spvasm -o a.spvasm')).toContain('a.spvasm holds SPIR-V assembly');
  expect(refuse(2, 'dis a.spvasm -o ./a.spvasm')).toContain('a.spvasm is an input');
  expect(refuse(2, 'opt -Oconfig=flags in.spv -o flags')).toContain('flags is an input');
  expect([read('in.spv'), String(read('a.spvasm')), String(read('flags'))]).toEqual([SAMPLE, VALID_TEXT, '--ccp']);
  succeed('run a.spvasm --input input.json --save-input input.json');
  expect(JSON.parse(String(read('input.json')))).toMatchObject({ seed: 7, entry: 'main' });
});

describe('a folder', () => {
  it('is not built over the shaders below it or above it, but over its own earlier outputs', () => {
    const { refuse, succeed, read, path, has } = workspace({
      'in/a.spv': SAMPLE,
      'in/b.spv': SAMPLE,
      'in/sub/a.spv': SMALL,
    });
    expect(refuse(2, 'opt in --out-dir in/sub')).toMatch(/would replace in.sub.a\.spv, which no earlier run wrote/);
    expect(refuse(2, 'opt in/sub --out-dir in')).toMatch(/would replace in.a\.spv/);
    expect([read('in/a.spv'), read('in/sub/a.spv'), has('in/sub/b.spv')]).toEqual([SAMPLE, Buffer.from(SMALL), false]);

    succeed('opt --strip-debug in --out-dir in/out');
    writeFileSync(path('in/a.spv'), SMALL);
    succeed('opt in --out-dir in/out');
    expect([read('in/out/a.spv'), read('in/out/b.spv')]).toEqual([Buffer.from(SMALL), SAMPLE]);
  });

  it.runIf(isPosix)('is refused whole if an output leads to an input, or two lead to one file', () => {
    const { refuse, path } = workspace({ 'in/x/a.spv': SAMPLE, 'in/y/a.spv': SMALL });
    mkdirSync(path('joined/x'), { recursive: true });
    symlinkSync('x', path('joined/y'));
    expect(refuse(2, 'opt in --out-dir joined')).toMatch(/x.a\.spv and .*y.a\.spv would both be written to/);
    expect(readdirSync(path('joined/x'))).toEqual([]);
    mkdirSync(path('crossed'));
    symlinkSync(join('..', 'in', 'y'), path('crossed/x'));
    expect(refuse(2, 'opt in --out-dir crossed')).toContain('crossed/x/a.spv is an input');
    expect(readFileSync(path('in/y/a.spv'))).toEqual(Buffer.from(SMALL));
  });
});
