import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const MAIN = `#version 450
#include "shade.glsl"
layout(location = 0) out float colour;
void main() {
  float unused = sin(gl_FragCoord.y); // <b>stays text</b>
  colour = shade(gl_FragCoord.x);
}
`;

export const INCLUDED = `// GAIN comes from the command line.
float shade(float x) {
  return sqrt(x) * GAIN;
}
`;

/** A shader with CRLF line ends that compiles only with the include folder `common files` and the define GAIN. */
export function writeShaders(folder: string, name = 'glow.frag') {
  const paths = { main: join(folder, name), included: join(folder, 'common files', 'shade.glsl') };
  mkdirSync(join(folder, 'common files'), { recursive: true });
  writeFileSync(paths.main, MAIN.replaceAll('\n', '\r\n'));
  writeFileSync(paths.included, INCLUDED);
  return paths;
}
