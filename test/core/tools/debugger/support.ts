import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolPath } from '../../../support/tools';

/** `ratio` gives NaN for 0 / 0. The lines are named in the tests. */
export const AVERAGE = `#version 450
layout(location = 0) in vec4 weights;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Settings { int count; } settings;
float ratio(float a, float b) {
  return a / b;
}
void main() {
  float sum = 0.0;
  for (int i = 0; i < settings.count; i++) {
    float part = ratio(weights[i], weights[i] + weights.w);
    sum += part;
  }
  color = vec4(weights.x, sum * 2.0, 7.0, weights.y + 1.0);
}
`;

export function averageInput(weights: number[], count: number) {
  return {
    values: [
      ...weights.map((value, i) => ({ at: `location 0 component ${i}`, type: 'f32' as const, value })),
      { at: 'push constants', offset: 0, type: 'i32' as const, value: count },
    ],
  };
}

export function compile(folder: string, name: string, source: string, flag: '-g' | '-gVS' = '-g') {
  writeFileSync(join(folder, name), source);
  const args = ['--target-env', 'vulkan1.1', flag, name, '-o', `${name}.spv`];
  execFileSync(toolPath('glslangValidator'), args, { cwd: folder, stdio: 'pipe' });
  return new Uint8Array(readFileSync(join(folder, `${name}.spv`)));
}
