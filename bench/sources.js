import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

/** The exports of some TypeScript files that the library keeps to itself. Paths are from the project's root. */
export async function importSources(name, ...paths) {
  // Inside the project, where the bundle finds its packages.
  const outfile = join(root, 'out', 'bench', `${name}.js`);
  const contents = paths.map((path) => `export * from './${path}';`).join('\n');
  const options = { bundle: true, platform: 'node', format: 'esm', packages: 'external' };
  await build({ stdin: { contents, resolveDir: root }, outfile, ...options });
  return import(pathToFileURL(outfile).href);
}
