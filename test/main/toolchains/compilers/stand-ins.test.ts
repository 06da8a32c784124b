// The compilers here are scripts. They show what is passed and how an ending is handled, not what DXC or Slang accept.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  compileIfSource,
  parseCompileOptions,
  type CompileContext,
} from '../../../../src/main/toolchains/compilers/compile';
import { locateCompilers, withVersion } from '../../../../src/main/toolchains/compilers/locate';
import { SettingsStore } from '../../../../src/main/store/settings';
import { SAMPLE, SAMPLE_PATH, scratchFolder } from '../../store/fixtures';

afterEach(() => vi.unstubAllEnvs());

const WRITE_MODULE = `
  const at = process.argv.findIndex((arg) => arg === '-o' || arg === '-Fo');
  if (at < 0) console.log('stand-in 1.0');
  else fs.copyFileSync(${JSON.stringify(SAMPLE_PATH)}, process.argv[at + 1]);`;

function machine() {
  const folder = scratchFolder();
  vi.stubEnv('PATH', join(folder, 'path'));
  vi.stubEnv('VULKAN_SDK', join(folder, 'sdk'));
  const settings = new SettingsStore(join(folder, 'history.db'));
  function install(place: string, name: string, code = WRITE_MODULE) {
    mkdirSync(join(folder, place), { recursive: true });
    const path = join(folder, place, name);
    writeFileSync(path, `#!${process.execPath}\nconst fs = require('fs');${code}`, { mode: 0o755 });
    return path;
  }
  function compile(fileName: string, options = {}, context: Partial<CompileContext> = {}) {
    const shader = { fileName, filePath: join(folder, fileName), bytes: Buffer.from('one\ntwo\n') };
    return compileIfSource(shader, parseCompileOptions(options), { settings, ...context });
  }
  return { folder, settings, install, compile };
}

describe.skipIf(process.platform === 'win32')('compilers', () => {
  it('are taken from the settings, then PATH, then the SDK', async () => {
    const { settings, install } = machine();
    install('sdk/bin', 'dxc');
    install('sdk/bin', 'glslang');
    install('path', 'glslangValidator');
    install('path', 'slangc');
    settings.write({
      ...settings.read(),
      compilers: { glslang: '', glslc: '', dxc: '', slangc: install('own', 'slang') },
    });
    const statuses = await Promise.all(locateCompilers(settings.read()).map((status) => withVersion(status)));
    expect(statuses.map(({ found }) => [found?.origin, found?.version])).toEqual([
      ['PATH', 'stand-in 1.0'],
      [undefined, undefined],
      ['the Vulkan SDK', 'stand-in 1.0'],
      ['the settings', 'stand-in 1.0'],
    ]);
  });

  it('are asked for by name when missing, and a wrong setting is not passed over', async () => {
    const { folder, settings, install, compile } = machine();
    await expect(compile('a.ps.hlsl')).rejects.toThrow(/HLSL needs dxc.*Install the Vulkan SDK/);
    install('path', 'dxc');
    settings.write({
      ...settings.read(),
      compilers: { glslang: '', glslc: '', dxc: join(folder, 'gone'), slangc: '' },
    });
    await expect(compile('a.ps.hlsl')).rejects.toThrow(/the settings give .*gone for dxc/);
  });

  it.each([
    [
      '-a.ps.hlsl',
      {},
      '-spirv -fspv-debug=vulkan-with-source -O0 -fspv-target-env=vulkan1.2 -T ps_6_6 -E main -Fo module.spv ./-a.ps.hlsl',
    ],
    [
      'a.hlsl',
      { stage: 'rgen', defines: ['A=-O3'], includeFolders: ['-Od'], vulkan: '1.3' },
      '-spirv -fspv-debug=vulkan-with-source -O0 -fspv-target-env=vulkan1.3 -T lib_6_6 -D A=-O3 -I FOLDER/-Od -Fo module.spv ./a.hlsl',
    ],
    ['a.cs.slang', {}, './a.cs.slang -target spirv -profile spirv_1_5 -g2 -O0 -fvk-use-entrypoint-name -o module.spv'],
    [
      'a.slang',
      { stage: 'comp', entryPoint: 'blur', defines: ['A'] },
      './a.slang -target spirv -profile spirv_1_5 -g2 -O0 -fvk-use-entrypoint-name -entry blur -stage compute -DA -o module.spv',
    ],
  ])('get their flags for %s', async (name, options, expected) => {
    const { folder, install, compile } = machine();
    install('path', 'dxc');
    install('path', 'slangc');
    const { bytes, compilation } = await compile(name, options);
    expect(Buffer.from(bytes).equals(SAMPLE)).toBe(true);
    expect(compilation?.command.slice(1).join(' ').replace(folder, 'FOLDER')).toBe(expected);
  });

  it.each([
    ['process.exit(0)', 'dxc wrote no module'],
    ['console.error("no SPIR-V here"); process.exit(1)', 'dxc failed with status 1\nno SPIR-V here'],
    ['process.kill(process.pid, "SIGKILL")', 'dxc crashed with SIGKILL'],
    ['fs.writeFileSync(process.argv.at(-2), "DXBC")', 'the output of dxc: '],
    ['console.error("./a.ps.hlsl:2:1: error: bad"); process.exit(1)', './a.ps.hlsl:2: error: bad'],
  ])('are reported when they %s', async (code, message) => {
    const { install, compile } = machine();
    install('path', 'dxc', code);
    await expect(compile('a.ps.hlsl')).rejects.toThrow(message);
  });

  it.each(['process.kill(process.pid, "SIGSEGV")', 'fs.writeFileSync(process.argv.at(-2), "bad"), process.exit(0)'])(
    'give only lines, and a warning, if naming the variables ends in %s',
    async (fault) => {
      const { install, compile } = machine();
      install('path', 'dxc', `if (process.argv.includes('-fspv-debug=vulkan-with-source')) ${fault};${WRITE_MODULE}`);
      const { bytes, compilation } = await compile('a.ps.hlsl');
      expect(Buffer.from(bytes).equals(SAMPLE)).toBe(true);
      expect(compilation?.command).toContain('-Zi');
      expect(compilation?.warnings).toEqual([expect.stringContaining('so -Zi was used')]);
    },
  );

  it('are ended by Cancel and by the time limit', async () => {
    const { folder, install, compile } = machine();
    install(
      'path',
      'dxc',
      'fs.writeFileSync("p", `${process.pid}`); fs.renameSync("p", "pid"); setInterval(() => {}, 1e3)',
    );
    const controller = new AbortController();
    const compiling = compile('a.ps.hlsl', {}, { signal: controller.signal });
    await vi.waitUntil(() => existsSync(join(folder, 'pid')), 30_000);
    controller.abort();
    await expect(compiling).rejects.toThrow('aborted');
    expect(() => process.kill(Number(readFileSync(join(folder, 'pid'), 'utf8')), 0)).toThrow('ESRCH');
    await expect(compile('a.ps.hlsl', {}, { timeLimitSeconds: 0.1 })).rejects.toThrow('stopped at the time limit');
  });

  it('are not needed for a module that has the name of a source', async () => {
    const shader = { fileName: 'a.frag', bytes: SAMPLE };
    expect(await compileIfSource(shader, parseCompileOptions({}), machine())).toBe(shader);
  });
});

it.each([
  [{ defines: ['-o/tmp/x'] }, 'is not a define'],
  [{ defines: [''] }, 'is not a define'],
  [{ defines: ['A=1\n#error'] }, 'is not a define'],
  [{ entryPoint: '-Fo' }, 'is not the name of an entry point'],
  [{ stage: 'pixel' }, '"pixel" is not a stage: they are vert,'],
])('refuses %j', (options, message) => expect(() => parseCompileOptions(options)).toThrow(message));
