import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { embeddedFiles } from '../../../../src/core/analysis/source/embedded';
import { parseModule } from '../../../../src/core/ir/parse';
import { readBinary } from '../../../../src/core/spirv/binary';
import { SettingsStore } from '../../../../src/main/store/settings';
import { compileIfSource, parseCompileOptions } from '../../../../src/main/toolchains/compilers/compile';
import { hasTool, toolPath } from '../../../support/tools';
import { scratchFolder } from '../../store/fixtures';
import { INCLUDED, MAIN } from './shaders';

describe.runIf(hasTool('glslangValidator') && process.platform !== 'win32')('a glslang without -P', () => {
  function compile(text: string | Buffer) {
    const folder = scratchFolder();
    const [glslang, filePath] = [join(folder, 'glslang'), join(folder, 'glow.frag')];
    const refusal = 'case " $*" in *" -P"*|" --help") echo Usage; exit 1;; esac';
    writeFileSync(glslang, `#!/bin/sh\n${refusal}\nexec '${toolPath('glslangValidator')}' "$@"`, { mode: 0o755 });
    writeFileSync(filePath, text);
    writeFileSync(join(folder, 'shade.glsl'), INCLUDED);
    const settings = new SettingsStore(join(folder, 'history.db'));
    settings.write({ ...settings.read(), compilers: { glslang, glslc: '', dxc: '', slangc: '' } });
    const shader = { fileName: 'glow.frag', filePath, bytes: Buffer.from(text) };
    return compileIfSource(shader, parseCompileOptions({ defines: ['GAIN=2.0'] }), { settings });
  }

  it('includes a file, and the module holds the source as it was written', async () => {
    const { bytes, compilation } = await compile(MAIN);
    const files = [...embeddedFiles(parseModule(readBinary(bytes))).values()];
    expect(files).toMatchObject([{ name: './glow.frag', text: MAIN }, { text: INCLUDED }]);
    expect(compilation?.files.map(({ path }) => path.split('/').at(-1))).toEqual(['glow.frag', 'shade.glsl']);
  });

  it('compiles a file in UTF-16, which it cannot read itself', async () => {
    const { bytes } = await compile(Buffer.from('\uFEFF#version 450\r\nvoid main() {} // größer', 'utf16le'));
    expect([...embeddedFiles(parseModule(readBinary(bytes))).values()][0].text).toContain('größer');
  });

  it.each([
    ['#version 450\n', 4],
    ['\uFEFF// #version 100\r\n/*\r\n#version 110\r\n*/ # version 450 core /* and\r\nmore */\r\n', 8],
    ['#version 150\n', 4],
  ])('counts the lines after %j as an editor does', async (start, line) => {
    await expect(compile(`${start}#include "shade.glsl"\n\nvoid main() { oops; }\n`)).rejects.toThrow(
      `./glow.frag:${line}: error: 'oops'`,
    );
  });
});
