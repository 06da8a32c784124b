import { describe, expect, test } from 'vitest';
import { compileGlsl, COVERING_VERTEX_SHADER } from '../../../support/draw';
import { workspace } from '../../../support/spirscope';
import { hasTool } from '../../../support/tools';

const FRAGMENT = `#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(push_constant) uniform Settings { float shift; };
void main() {
  while (shift > 1);
  colour = vec4(uv, sqrt(uv.x + shift), 1);
}`;

describe.runIf(hasTool('glslangValidator'))('render', () => {
  test('draws a module or a scene, tells of NaN and of failures, and guards its inputs', () => {
    const { run, succeed, refuse, read, has } = workspace({
      'a/f.spv': new Uint8Array(compileGlsl('frag', FRAGMENT).buffer),
      'a/v.spv': new Uint8Array(compileGlsl('vert', COVERING_VERTEX_SHADER).buffer),
      'a/scene.json': JSON.stringify({
        shader: 'f.spv',
        vertex: { shader: 'v.spv' },
        size: [2, 1],
        set: { shift: -0.5 },
      }),
    });
    const { text, stderr } = succeed('render a/scene.json -o out.raw --json');
    expect([...new Float32Array(new Uint8Array(read('out.raw')).buffer)]).toEqual([
      0.25,
      0.5,
      NaN,
      1,
      0.75,
      0.5,
      0.5,
      1,
    ]);
    expect(JSON.parse(text)).toMatchObject({ width: 2, height: 1, pixels: { shaded: 2, nan: 1 }, fault: null });
    expect(stderr).toContain('warning: a/scene.json: 1 pixel is NaN');

    const endless = run('render a/f.spv --size 2x2 --set shift=2 --max-steps 99 -o endless.png');
    expect(endless).toMatchObject({ status: 1, stderr: expect.stringContaining('4 pixels failed') as string });
    expect(has('endless.png')).toBe(true);

    expect(refuse(2, 'render a/scene.json --format raw -o a/scene.json')).toContain('is an input');
    expect(refuse(1, 'render a/f.spv --size 16384x16384 -o out.png')).toContain('more than the limit');
  });
});
