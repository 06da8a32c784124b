// Runs each `spirscope` command in the README and the docs, on the sample shaders: `node scripts/check-manual.js`.
// It needs a POSIX shell, and the build and the tools that `npm test` makes. test/docs checks links and length.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findOlderOptimizer, findTool } from './find-tool.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const program = join(root, 'bin', 'spirscope.js');
const cwd = mkdtempSync(join(tmpdir(), 'spirscope-manual-'));
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));

/** A command on a line of its own or in backquotes. Lines that follow it and end in `...` are the start of its output. */
const COMMAND = /(?:^(?:\$ )?|`)(?:spirscope|node bin\/spirscope\.js) ([^`\n]+)(?:\n([^`]*?)^\.\.\.$)?/gm;
/** Syntax, not an example. Only on Linux does the lack of a display keep `open` from starting the desktop app. */
const NOT_RUN = process.platform === 'linux' ? /\bCOMMAND\b/ : /\bCOMMAND\b|^open/;
/** These end with 1 when they find what they look for. */
const GATE = /^(diff|compare|bisect .*--gpu)|--(fail-on|budget|(total-)?threshold)/;
const GATE_MESSAGE =
  /^(regression: |error: \d+ findings? of severity|error: .* budget|\d+ of \d+ modules|left out |compiled \d+ shaders?|kept in |warning: .* budget|$)/;
const TIME_LIMIT_MS = 120_000;

function writeScript(name, command) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), `#!/bin/sh\nexec ${command}\n`, { mode: 0o755 });
}

/** The files that the examples name. */
function furnish() {
  const samples = join(root, 'resources', 'samples');
  cpSync(samples, join(cwd, 'shaders'), { recursive: true });
  for (const name of ['shader.spv', 'scene.frag.spv']) cpSync(join(samples, 'lighting.frag.spv'), join(cwd, name));
  cpSync(join(samples, 'lighting.frag'), join(cwd, 'water.frag'));
  execFileSync(findTool('glslangValidator'), ['-V', '--stdin', '-S', 'vert', '-o', 'scene.vert.spv'], {
    cwd,
    input: '#version 450\nvoid main() { gl_Position = vec4(0); }',
  });
  for (const folder of ['build', 'common']) mkdirSync(join(cwd, folder));
  writeScript('bin/spirscope', `"${process.execPath}" "${program}" "$@"`);
  for (const tool of ['spirv-opt', 'glslangValidator']) writeScript(`bin/${tool}`, `"${findTool(tool)}" "$@"`);
  writeScript('new-sdk/bin/spirv-opt', `"${findTool('spirv-opt')}" "$@"`);
  writeScript('old-sdk/bin/spirv-opt', `"${findOlderOptimizer()}" "$@"`);
  for (const name of ['render-and-compare.sh', 'renderer']) writeScript(name, 'true');
}

/** The history is kept under `home`. A server is stopped once it prints its address. */
async function run(args, home) {
  const PATH = join(cwd, 'bin') + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, HOME: home, XDG_DATA_HOME: home, DISPLAY: '', WAYLAND_DISPLAY: '' };
  const child = spawn(`exec spirscope ${args}`, { cwd, env, shell: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const timer = setTimeout(() => child.kill('SIGKILL'), TIME_LIMIT_MS);
  const output = { stdout: '', stderr: '' };
  child.stderr.on('data', (data) => (output.stderr += data));
  child.stdout.on('data', (data) => {
    output.stdout += data;
    if (output.stdout.startsWith('http://')) child.kill();
  });
  const [status, signal] = await once(child, 'close');
  clearTimeout(timer);
  return { status: status ?? signal, ...output };
}

function problemOf(args, shown, { status, stdout, stderr }) {
  const hasFound = status === 1 && GATE.test(args) && stderr.split('\n').every((line) => GATE_MESSAGE.test(line));
  if (status !== 0 && !hasFound) return `ended with ${status}: ${stderr}`;
  return stdout.startsWith(shown) ? undefined : `printed something else:\n${stdout}`;
}

furnish();
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)];
let count = 0;
for (const page of pages.filter((name) => name.endsWith('.md'))) {
  for (const [match, args, shown = ''] of readFileSync(join(root, page), 'utf8').matchAll(COMMAND)) {
    if (NOT_RUN.test(args)) continue;
    // A page's examples count their sessions from 1, and a server's are not among them.
    const home = join(cwd, 'homes', /^(open|serve)\b/.test(args) ? 'servers' : page);
    const problem = problemOf(args, shown, await run(args, home));
    count++;
    if (!problem) continue;
    console.error(`${page}: ${match}\n${problem}`);
    process.exitCode = 1;
  }
}
console.log(`ran ${count} commands`);
