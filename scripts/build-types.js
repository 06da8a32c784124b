// Writes the library's declarations to out/types.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const rootDir = fileURLToPath(new URL('../src/core', import.meta.url));
const outDir = fileURLToPath(new URL('../out/types', import.meta.url));

const { options } = ts.getParsedCommandLineOfConfigFile(
  join(rootDir, 'tsconfig.json'),
  { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, rootDir, outDir },
  ts.sys,
);
const program = ts.createProgram([join(rootDir, 'index.ts'), join(rootDir, 'globals.d.ts')], options);

rmSync(outDir, { recursive: true, force: true });
const { diagnostics } = program.emit(undefined, (path, text) => {
  // The sources leave out extensions, which a project that resolves modules as Node does would not accept.
  const folder = join(rootDir, relative(outDir, dirname(path)));
  const withExtension = (specifier) =>
    existsSync(join(folder, `${specifier}.ts`)) ? `${specifier}.js` : `${specifier}/index.js`;
  ts.sys.writeFile(path, text.replace(/(?<=(?:from |import\()['"])\.[^'"]*/g, withExtension));
});
if (diagnostics.length > 0) {
  console.error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  process.exit(1);
}
