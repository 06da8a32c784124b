import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '../../src/main/platform/paths';
import { workspace } from '../support/spirscope';
import { hasTool } from '../support/tools';

const page = readFileSync(join(packageRoot, 'docs', 'ci.md'), 'utf8');
const blockOf = (language: string) => new RegExp(`^\`\`\`${language}\\r?\\n([^\`]*)`, 'm').exec(page)![1].trim();

const SHADER = `#version 310 es
precision highp float;
#include "light.glsl"
layout(constant_id = 0) const int LIGHTS = 1;
layout(location = 0) in vec4 normal;
layout(location = 0) out vec4 colour;
void main() {
  vec4 sum = normal;
  for (int i = 0; i < LIGHTS; i++) sum = light(sum);
  colour = sum;
}`;
const light = (shadowed: string) => `vec4 light(vec4 v) {\n#if SHADOWS\n${shadowed}\n#endif\nreturn v * v.x;\n}\n`;

it.runIf(hasTool('glslangValidator'))("the CI page's example passes, and fails once an include costs too much", () => {
  const { run, succeed, path } = workspace({
    'shaders/spirscope.json': blockOf('json'),
    'shaders/lit.frag': SHADER,
    'shaders/common/light.glsl': light('v.x += 1.0;'),
  });
  const gate = () => run(blockOf('sh').split(' ').slice(1));
  succeed(/`spirscope (.*?)`/.exec(page)![1]);
  const passing = gate();
  expect(passing.status, passing.stderr).toBe(0);
  expect(passing.stderr).toContain('compiled 0 shaders');

  writeFileSync(path('shaders/common/light.glsl'), light('v = sin(v) * cos(v) + tan(v);'));
  const { status, stderr } = gate();
  expect(status).toBe(1);
  expect(stderr.match(/^error: .*/gm)).toEqual([
    expect.stringMatching(/lit.frag#SHADOWS=1,LIGHTS=48: main: longestPath .* budget of 500/),
  ]);
});
