// Bundles what runs in plain Node: the program, its launcher and the library. esbuild inlines the enums.
import './check-node.js';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = join(root, 'out', 'node');
const IMAGE_LIBRARIES = ['pngjs', 'jpeg-js', 'three', 'ktx-parse', 'zstddec'];

/** Tells two builds of one version apart. Line ends do not count, since Git may change them. */
function coreHash() {
  const core = join(root, 'src', 'core');
  const names = readdirSync(core, { recursive: true }).map((name) => name.replaceAll('\\', '/'));
  const hash = createHash('sha256');
  for (const name of names.filter((name) => name.endsWith('.ts')).sort()) {
    hash.update(`${name}\0${readFileSync(join(core, name), 'utf8').replaceAll('\r\n', '\n')}\0`);
  }
  return hash.digest('hex');
}

async function bundle(entry, options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    write: false,
    logLevel: 'warning',
    ...options,
  }).catch(() => process.exit(1));
  return outputFiles[0].text;
}

/** The program as one function expression, for `vm.Script`. A module in it is still set up only when imported. */
function bundleProgram() {
  return bundle('src/main/hosts/launch/program.ts', {
    format: 'iife',
    globalName: 'program',
    // Piscina and koffi load files of their own. The others are large, and `opt` would read them for nothing.
    external: ['piscina', 'koffi', 'fflate', 'zod', 'hono', '@hono/*', '@gltf-transform/core', ...IMAGE_LIBRARIES],
    // Names stay, so that a stack trace can be read.
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'process.env.SPIRSCOPE_CORE_HASH': JSON.stringify(coreHash()), 'import.meta.url': '__filename' },
    banner: { js: '(function (require, __filename) { "use strict";' },
    footer: { js: 'return program; })' },
  });
}

/** Runs the commands in which start-up counts most, and keeps the bytecode that V8 made for them. */
function saveCodeCache(folder) {
  const [result, text] = ['result.spv', 'result.spvasm'].map((name) => join(folder, name));
  const samples = join(root, 'resources', 'samples');
  const commands = readdirSync(samples)
    .filter((name) => name.endsWith('.spv'))
    .flatMap((name) => [
      ['opt', '-O', '-Os', join(samples, name), '-o', result],
      ['diff', join(samples, name), result],
      ['dis', result, '-o', text],
    ]);
  const script = `require('./launcher.cjs').saveCodeCache(${JSON.stringify(commands)}).then(() => process.exit(0))`;
  execFileSync(process.execPath, ['--input-type=commonjs', '-e', script], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  for (const path of [result, text]) rmSync(path);
}

// The launcher reads it as Latin-1, which needs no decoding. esbuild leaves regular expressions unescaped.
const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
const program = (await bundleProgram()).replace(/[\u0080-\uffff]/g, escape);
const programName = `program-${createHash('sha256').update(program).digest('hex').slice(0, 12)}.js`;
const files = {
  [programName]: program,
  'launcher.cjs': await bundle('src/main/hosts/launch/launcher.ts', {
    format: 'cjs',
    define: { 'process.env.SPIRSCOPE_BUNDLE': JSON.stringify(programName) },
  }),
  // The bytecode serves this version alone.
  'node-version': process.version,
  'worker.cjs': "module.exports = require('./launcher.cjs').loadProgram().work;\n",
  'driver.cjs': "void require('./launcher.cjs').loadProgram().serveDriver();\n",
  'library.js': await bundle('src/core/index.ts', { format: 'esm', packages: 'external' }),
};

// Built aside, so that a failure leaves the last build whole.
mkdirSync(join(root, 'out'), { recursive: true });
const folder = mkdtempSync(`${outdir}-`);
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const staged = join(folder, 'node');
mkdirSync(staged);
for (const [name, text] of Object.entries(files)) writeFileSync(join(staged, name), text);
saveCodeCache(staged);
rmSync(outdir, { recursive: true, force: true });
renameSync(staged, outdir);
