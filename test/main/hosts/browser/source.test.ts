import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeShaders } from '../../toolchains/compilers/shaders';
import { scratchFolder } from '../../store/fixtures';
import { hasTool, toolPath } from '../../../support/tools';
import { launch, sessionsAt } from './launch';

function serve(flags: string[], env: NodeJS.ProcessEnv) {
  const folder = scratchFolder();
  const { main, included } = writeShaders(folder);
  const db = join(folder, 'history.db');
  return launch(['--db', db, 'serve', main, '--port', '0', '-I', dirname(included), ...flags], env);
}

it('says what to install for source', async () => {
  const { status, stderr } = await serve([], {}).ended;
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: GLSL needs glslang.*Install the Vulkan SDK/)]);
});

describe.skipIf(!hasTool('glslangValidator'))('serve with glslang', () => {
  const env = () => ({ PATH: dirname(toolPath('glslangValidator')) });

  it('compiles source', async () => {
    const url = await serve(['-DGAIN=2.0', '--vulkan', '1.1'], env()).url();
    const options = { stage: 'frag', defines: ['GAIN=2.0'], vulkan: '1.1' };
    expect(await sessionsAt(url)).toMatchObject([{ fileName: 'glow.frag', compilation: { options } }]);
  });

  it("prints the compiler's errors with their places", async () => {
    const { status, stderr } = await serve([], env()).ended;
    expect([status, stderr]).toEqual([1, expect.stringContaining("shade.glsl:3: error: 'GAIN' : undeclared")]);
  });
});
