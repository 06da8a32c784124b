// Checks a project of 1,000 permutations twice, and exits 1 unless the second time takes a tenth of the first at most.
// No two permutations give the same module, so the first run compiles, optimizes and analyses each.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { printTable, scratch, seconds, spirscope, tool } from './harness.js';

const SHADERS = 10;
const VALUES = Array.from({ length: 10 }, (_, index) => index + 1);

const folder = join(scratch, 'shaders');
mkdirSync(join(folder, 'common'), { recursive: true });
writeFileSync(join(folder, 'common', 'scale.glsl'), 'vec4 scaled(vec4 v) { return v * float(SCALE) + float(BIAS); }\n');
for (let index = 0; index < SHADERS; index++) {
  const text = `#version 310 es
#include "scale.glsl"
layout(location = 0) in vec4 position;
void main() { gl_Position = scaled(position) + ${index}.5; }
`;
  writeFileSync(join(folder, `${index}.vert`), text);
}
const project = {
  includeFolders: ['common'],
  optimize: ['-O'],
  budgets: { pressure: 64 },
  shaders: [{ files: '*.vert', permutations: { SCALE: VALUES, BIAS: VALUES } }],
};
writeFileSync(join(folder, 'spirscope.json'), JSON.stringify(project));

const env = {
  ...process.env,
  ...Object.fromEntries(['HOME', 'XDG_CACHE_HOME', 'XDG_DATA_HOME', 'LOCALAPPDATA'].map((name) => [name, scratch])),
  PATH: dirname(tool('glslangValidator')) + delimiter + process.env.PATH,
};
const report = join(scratch, 'report.json');
function check() {
  const time = seconds([...spirscope, 'analyze', folder, '--fail-on', 'error', '--no-save', '-o', report], { env });
  const rows = JSON.parse(readFileSync(report, 'utf8'));
  return { time, modules: new Set(rows.map(({ hash }) => hash)).size };
}

const [first, again] = [check(), check()];
printTable([
  {
    'Distinct modules': again.modules,
    First: `${first.time.toFixed(1)} s`,
    Again: `${again.time.toFixed(1)} s`,
    Ratio: (again.time / first.time).toFixed(3),
  },
]);
if (again.time > first.time / 10 || again.modules !== SHADERS * VALUES.length ** 2) process.exitCode = 1;
