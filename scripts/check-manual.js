// Runs each `spirscope` command in the README and the docs, on the sample shaders: `node scripts/check-manual.js`.
// It needs a POSIX shell, and the tools that `npm test` installs.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findOlderOptimizer, findTool } from './find-tool.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'spirscope-manual-'));
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));
const env = { ...process.env, HOME: cwd, XDG_DATA_HOME: cwd, PATH: join(cwd, 'bin') + delimiter + process.env.PATH };

const COMMAND = /(?:^(?:\$ )?|\| `)(?:spirscope|node bin\/spirscope\.js) ([^`\n]+)/gm;
/** Syntax, not an example; or a server, which `check-install.js` tries. */
const NOT_RUN = /\b(ID|IN|COMMAND)\b|^serve/;
/** These end with 1 when they find what they look for. */
const GATE = /^(diff|compare)|--(fail-on|budget|threshold)/;
const GATE_MESSAGE = /^(regression: |error: \d+ findings? of severity|error: .* budget|\d+ of \d+ modules|$)/;

function writeScript(name, command) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), `#!/bin/sh\nexec ${command}\n`, { mode: 0o755 });
}

/** The files that the examples name. */
function furnish() {
  const samples = join(root, 'resources', 'samples');
  cpSync(samples, join(cwd, 'shaders'), { recursive: true });
  for (const name of ['shader.spv', 'scene.frag.spv']) cpSync(join(samples, 'lighting.frag.spv'), join(cwd, name));
  execFileSync(findTool('glslangValidator'), ['-V', '--stdin', '-S', 'vert', '-o', 'scene.vert.spv'], {
    cwd,
    input: '#version 450\nvoid main() { gl_Position = vec4(0); }',
  });
  mkdirSync(join(cwd, 'build'));
  writeScript('bin/spirscope', `"${process.execPath}" "${join(root, 'bin', 'spirscope.js')}" "$@"`);
  for (const folder of ['bin', 'new-sdk/bin']) writeScript(`${folder}/spirv-opt`, `"${findTool('spirv-opt')}" "$@"`);
  writeScript('old-sdk/bin/spirv-opt', `"${findOlderOptimizer()}" "$@"`);
  for (const name of ['render-and-compare.sh', 'renderer']) writeScript(name, 'true');
}

furnish();
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)];
let count = 0;
for (const page of pages.filter((name) => name.endsWith('.md'))) {
  for (const [, args] of readFileSync(join(root, page), 'utf8').matchAll(COMMAND)) {
    if (NOT_RUN.test(args)) continue;
    const { status, stderr } = spawnSync(`spirscope ${args}`, { cwd, env, shell: true, encoding: 'utf8' });
    const hasFound = status === 1 && GATE.test(args) && stderr.split('\n').every((line) => GATE_MESSAGE.test(line));
    count++;
    if (status === 0 || hasFound) continue;
    console.error(`${page}: spirscope ${args}\nended with ${status}: ${stderr}`);
    process.exitCode = 1;
  }
}
console.log(`ran ${count} commands`);
