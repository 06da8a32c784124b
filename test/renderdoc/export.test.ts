import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findCpuDrivers, hasRenderDoc } from '../../scripts/find-tool.js';
import { decodeTexture } from '../../src/main/images/decode';
import { packageRoot } from '../../src/main/platform/paths';
import { compileGlsl } from '../support/draw';
import { workspace } from '../support/spirscope';

const DEBIAN_PYTHON = '/usr/bin/python3';
const isRequired = process.env.CI === 'true' && process.platform === 'linux';

function run(folder: string, program: string, ...args: string[]) {
  // RenderDoc keeps its settings in the home folder.
  const env = { ...process.env, HOME: folder, VK_ICD_FILENAMES: findCpuDrivers().join(delimiter) };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8', timeout: 100_000 });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

const COMPUTE = `#version 450
layout(constant_id = 4) const float SCALE = 1;
layout(constant_id = 2) const int SHIFT = 0;
layout(push_constant) uniform Pushed { float pushed; };
layout(set = 1, binding = 0) uniform Uniforms { float given; };
layout(set = 1, binding = 1) buffer Storage { float stored[]; };
layout(set = 1, binding = 2) uniform sampler2D images[4];
layout(set = 1, binding = 5, rgba32f) uniform writeonly image2D result;
void main() {
  vec4 texel = textureLod(images[3], vec2(0.5), 0);
  imageStore(result, ivec2(0), vec4(given * SCALE + SHIFT, stored[0] + stored.length(), pushed, texel.r + texel.g));
}`;

describe.skipIf(!hasRenderDoc() && !isRequired)('the RenderDoc exporter', () => {
  it("gives a scene of vkcube's draw that matches the replay", async () => {
    const { path, read, succeed } = workspace();
    const script = join(import.meta.dirname, 'capture_vkcube.py');
    const [, event] = /^event (\d+)$/m.exec(run(path('.'), 'xvfb-run', '-a', DEBIAN_PYTHON, script, path('.')))!;
    run(path('.'), 'python3', join(packageRoot, 'resources/renderdoc/export_scene.py'), 'cube.rdc', event, 'cube');
    succeed('render cube/scene.json -o ours.png');

    const [ours, replay] = [(await decodeTexture(read('ours.png'))).levels[0], read('replay.bgra')];
    let [onCube, wrong] = [0, 0];
    for (let at = 0; at < replay.length; at += 4) {
      onCube += Number(replay[at + 3] !== replay[3]);
      wrong += Number(![2, 1, 0, 3].every((own, channel) => Math.abs(ours[at + own] - replay[at + channel]) <= 3));
    }
    expect(onCube).toBeGreaterThan(30_000);
    expect(wrong / onCube).toBeLessThan(0.03);
  });

  it("follows the current API's descriptors, and says what it cannot export", () => {
    const { path, read, succeed } = workspace({ 'in.spv': new Uint8Array(compileGlsl('comp', COMPUTE).buffer) });
    const messages = run(path('.'), DEBIAN_PYTHON, join(import.meta.dirname, 'mock_export.py'), 'in.spv', 'mock');
    expect(JSON.parse(messages)).toEqual([
      'set 1 binding 5 is left to the seed: RenderDoc reports no use of it',
      'the scene leaves out anisotropic filtering',
      'the draw has a tessellation stage, and a scene has only vertex and fragment stages',
      'event 3 is no single draw of vertices or compute dispatch; try 7, 9',
      'the capture is of D3D12, and only Vulkan can be exported',
    ]);
    expect(readdirSync(path('mock')).join()).not.toContain('escaped');
    expect(JSON.parse(read('mock/scene.json').toString())).toMatchObject({
      bind: { 'set 1 binding 2[3]': { sampler: { magFilter: 'nearest', address: ['mirror', 'border', 'repeat'] } } },
    });
    succeed('render mock/scene.json -o ours.raw');
    expect([0, 4, 8, 12].map((at) => read('ours.raw').readFloatLE(at))).toEqual([4 * 0.5 - 3, 8 + 2, 64, 2]);
  });
});
