import { mkdirSync, readdirSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { sha256 } from '../../../src/main/platform/hash';
import { Builder } from '../../../src/main/sources/builder';
import { Cache } from '../../../src/main/sources/cache';
import { parseCompileOptions } from '../../../src/main/toolchains/compilers/compile';
import { workspace } from '../../support/spirscope';
import { SAMPLE_PATH, scratchFolder } from '../store/fixtures';

describe.skipIf(process.platform === 'win32')('a shader', () => {
  const compiler = (version: string, more = '') =>
    `#!/bin/sh\n[ "$1" = --version ] && { echo ${version}; exit; }\n${more}\nwhile [ "$1" != -o ]; do shift; done\n/bin/cp "${SAMPLE_PATH}" "$2"`;

  function setUp(text = '#include "lib/a.glsl"\n// USED\nUSED') {
    const { path } = workspace({
      'd/a.frag': text,
      'far/lib/a.glsl': '#include <b.glsl>',
      'far/b.glsl': '',
      'bin/none': '',
    });
    const install = (script: string, name = 'glslc') => writeFileSync(path(`bin/${name}`), script, { mode: 0o755 });
    install(compiler('1'));
    for (const name of ['HOME', 'XDG_CACHE_HOME']) vi.stubEnv(name, path('home'));
    vi.stubEnv('PATH', path('bin'));
    vi.stubEnv('VULKAN_SDK', '');
    /** How many of these a new run compiles. */
    async function compiled(...each: object[]) {
      const builder = new Builder(path('d'), { db: path('history.db'), debugInfo: 'none' });
      const variants = (each.length > 0 ? each : [{}]).map((options) => ({
        ...{ path: 'a.frag', size: 0 },
        compile: parseCompileOptions({ includeFolders: [path('near'), path('far')], ...options }),
      }));
      await Promise.all(variants.map((variant) => builder.build(variant)));
      return parseInt(builder.summary!.split(' ')[1]);
    }
    return { path, install, compiled };
  }

  it('is compiled again only if it, an include, what shadows one, its options or the compiler has changed', async () => {
    const { path, install, compiled } = setUp();
    const write = (name: string) => () => writeFileSync(path(name), '// new');
    expect([await compiled(), await compiled()]).toEqual([1, 0]);
    mkdirSync(path('near'));
    const changes = [
      write('far/b.glsl'),
      write('near/b.glsl'),
      write('far/lib/b.glsl'),
      write('d/b.glsl'),
      () => install(compiler('2')),
    ];
    for (const change of changes) {
      change();
      expect([await compiled(), await compiled()]).toEqual([1, 0]);
    }
    write('d/other.glsl')();
    expect(await compiled()).toBe(0);
    expect(await compiled({ defines: ['USED=1'] }, { defines: ['USED=1', 'IDLE=1'] }, { defines: ['IDLE=2'] })).toBe(1);
    expect(await compiled({ defines: ['USED=IDLE', 'IDLE=1'] }, { defines: ['USED=IDLE', 'IDLE=2'] })).toBe(2);
  });

  it('is compiled again for an include above the target of a link', async () => {
    const { path, compiled } = setUp('#include "../up.glsl"');
    symlinkSync(path('far/lib'), path('near'));
    await compiled();
    writeFileSync(path('far/up.glsl'), '');
    expect(await compiled()).toBe(1);
  });

  it('is not kept if nothing tells what it reads, or if that changed meanwhile', async () => {
    const byMacro = setUp('#include NAME');
    expect([await byMacro.compiled(), await byMacro.compiled()]).toEqual([1, 1]);
    const { path, install, compiled } = setUp();
    const flagged = { compilerFlags: ['-Ielsewhere'] };
    expect([await compiled(flagged), await compiled(flagged)]).toEqual([1, 1]);
    install(compiler('1', `echo saved > "${path('far/b.glsl')}"`));
    await compiled();
    writeFileSync(path('far/b.glsl'), '');
    expect(await compiled()).toBe(1);
  });

  it('gives a batch file no text that it would expand', async () => {
    const { path, install, compiled } = setUp();
    install(compiler('1'), 'glslc.bat');
    writeFileSync(path('settings.json'), JSON.stringify({ compilers: { glslc: path('bin/glslc.bat') } }));
    await expect(compiled({ defines: ['USED=%PATH%'] })).rejects.toThrow('would take %PATH% for a variable');
  });
});

it('keeps the cache within its size, and takes a damaged entry or a folder that cannot be made for a miss', () => {
  const folder = scratchFolder();
  const [one, other] = [new Cache(folder, 64 * 40_000), new Cache(folder, 64 * 40_000)];
  const keys = Array.from({ length: 30 }, (_, index) => `00${sha256(String(index))}`);
  keys.forEach((key, index) => (index < 20 ? one : other).set(key, Buffer.alloc(5000, index)));
  const sizes = readdirSync(join(folder, '0')).map((name) => statSync(join(folder, '0', name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(40_000);
  expect(one.get(keys[29])).toEqual(Buffer.alloc(5000, 29));
  truncateSync(join(folder, '0', keys[29]), 100);
  expect(one.get(keys[29])).toBeUndefined();
  const blocked = new Cache(join(folder, '0', keys[29]));
  blocked.set(keys[0], Buffer.of(1));
  expect(blocked.get(keys[0])).toBeUndefined();
});
