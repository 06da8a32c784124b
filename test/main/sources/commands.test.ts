import { describe, expect, it } from 'vitest';
import { optimize } from '../../../src/core';
import { arraysIn } from '../../../src/core/spirv/loading/load';
import { byteArray, wordArray } from '../../support/c-arrays';
import { workspace } from '../../support/spirscope';
import { hasTool } from '../../support/tools';
import { SAMPLE } from '../store/fixtures';

const GLSL = `#version 310 es
#include "gain.glsl"
layout(location = 0) out highp vec4 colour;
void main() { colour = vec4(gain()); }`;
const HLSL = `struct Material { Texture2D albedo; SamplerState linearly; };
Texture2D albedo; SamplerState linearly;
float4 PS(float2 uv : TEXCOORD) : SV_Target { Material m = { albedo, linearly }; return m.albedo.Sample(m.linearly, uv); }`;

describe.runIf(hasTool('glslangValidator'))('source', () => {
  it('is taken by each command that takes a module', () => {
    const { run, succeed } = workspace({
      'a.shader': GLSL,
      'inc/gain.glsl': 'highp float gain() { return GAIN; }',
      'scene.json': '{ "shader": "a.shader" }',
    });
    const options = '-I inc -DGAIN=0.625 --stage frag';
    const text = (command: string) => succeed(`${command} ${options}`).text;
    text('opt -O a.shader -o a.spv');
    expect(succeed('dis a.spv').text).not.toMatch(/OpString|OpFunctionCall/);
    for (const command of ['dis', 'decompile', 'run']) expect(text(`${command} a.shader`)).toContain('0.625');
    expect(JSON.parse(text('record -O a.shader --json'))).toHaveProperty('compilation.options.defines', ['GAIN=0.625']);
    expect(succeed(`render scene.json --size 1x1 --format raw -o - ${options}`).stdout.readFloatLE()).toBe(0.625);
    text('verify a.shader a.spv');
    expect(run(`diff a.shader a.spv ${options}`).text).toMatch(/^-.*OpFunctionCall/m);
    expect(run('val a.shader --stage frag -I inc')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('gain.glsl:1: error') as string,
    });
  });

  it('may be HLSL in a .frag, which is legalized, and whose entry point must exist', () => {
    const { succeed, refuse } = workspace({ 'a.frag': HLSL });
    const command = ['val', 'a.frag', '--language', 'hlsl', '--compiler', 'glslang', '--target-env', 'vulkan1.1'];
    succeed([...command, '--entry-point', 'PS', '--compiler-flags', '--amb --shift-sampler-binding 4']);
    expect(refuse(1, command)).toContain('a.frag: it has no function main');
  });

  it.runIf(hasTool('glslc'))('gets a module for each permutation, with the passes of its project', () => {
    const project = { compiler: 'glslc', optimize: ['-O'], permutations: { GAIN: ['0.5', '2.0'], IDLE: [0, 1] } };
    const { succeed, read } = workspace({
      'd/a.frag': GLSL,
      'd/gain.glsl': 'highp float gain() { return GAIN; }',
      'd/spirscope.json': JSON.stringify(project),
    });
    expect(succeed('opt d --out-dir out').stderr).toMatch(/compiled 2 shaders; 2 more .*\noptimized 4 modules\n$/);
    expect(read('out/a.frag#GAIN=2.0,IDLE=0.spv')).toEqual(read('out/a.frag#GAIN=2.0,IDLE=1.spv'));
    expect(succeed('decompile out/a.frag#GAIN=0.5,IDLE=1.spv').text).toContain('vec4(0.5)');
  });
});

it('takes a header with several modules as a folder, and rewrites each array in place', () => {
  const { succeed, refuse, read } = workspace({ 'two.h': `struct S;\n${wordArray(SAMPLE)}${byteArray(SAMPLE)}` });
  const reports = JSON.parse(succeed('analyze two.h --json --no-save').text) as { file: string }[];
  expect(reports.map(({ file }) => file)).toEqual(['two.h#a_spv', 'two.h#shader']);
  expect(refuse(2, 'dis two.h')).toContain('name one: two.h#shader, two.h#a_spv');
  succeed('opt --strip-debug two.h -o two.h');
  const { binary } = optimize(SAMPLE, ['--strip-debug']);
  expect(arraysIn(read('two.h')).map((array) => array.read())).toEqual([binary, binary]);
  expect(read('two.h').toString()).toMatch(
    new RegExp(`^struct S;[^]*shader\\[${binary.length / 4}][^]*_len = ${binary.length};`),
  );
});
