// The order of the folders under src, as an ESLint rule. docs/architecture.md says what each holds.
import { existsSync } from 'node:fs';
import { dirname, extname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A folder imports only from those before it. The folders that `*` stands for do not import each other. */
const ORDER = {
  core: [
    ...['base', 'spirv', 'ir', 'semantics', 'analysis', 'verifier', 'rules', 'passes', 'pipeline', 'exec', 'diff'],
    ...['session', 'layout', 'tools/specialize', 'tools/report', 'tools/gpu', 'tools/survey'],
    ...['tools/decompile', 'tools/equivalence', 'tools/prove'],
    ...['tools/debugger', 'tools/picture', 'tools/bisect', 'tools/reduce'],
  ],
  main: [
    'platform',
    'images',
    'store',
    'toolchains',
    'sources',
    'scenes',
    'sessions',
    'pictures',
    'folders',
    'bisection',
    'features',
    'features/*',
    'hosts',
  ],
  renderer: ['ui', 'platform', 'session', 'widgets', 'features/*', 'app'],
};

const source = fileURLToPath(new URL('../src', import.meta.url));

/** A file that lies directly in a layer is its entry, and comes last. */
function placeOf(path) {
  const [layer, folder, inner, ...rest] = relative(source, path).split(sep);
  const order = ORDER[layer] ?? [];
  const isNested = rest.length > 0 || (inner !== undefined && order.includes(`${folder}/${inner}`));
  const names = isNested ? [`${folder}/${inner}`, `${folder}/*`, folder] : [folder];
  const rank =
    inner === undefined && !order.includes(folder)
      ? order.length
      : names.map((name) => order.indexOf(name)).find((at) => at >= 0);
  return { layer, rank, name: order[rank]?.replace('*', inner) ?? layer };
}

/** What is wrong with a relative import, if anything. */
export function faultOfImport(file, specifier) {
  const target = resolve(dirname(file), specifier);
  const [from, to] = [
    placeOf(file),
    placeOf(existsSync(target) && !extname(target) ? resolve(target, 'index') : target),
  ];
  if (from.rank === undefined) return 'This folder has no place in scripts/folder-order.js.';
  if (from.layer !== to.layer || from.name === to.name || to.rank < from.rank) return undefined;
  return `${from.name} may not import from ${to.name}.`;
}

export const folderOrder = {
  create(context) {
    const check = (node) => {
      const specifier = node.source?.value;
      const fault = specifier?.startsWith?.('.') && faultOfImport(context.filename, specifier);
      if (fault) context.report({ node, message: fault });
    };
    return Object.fromEntries(
      ['ImportDeclaration', 'ImportExpression', 'ExportNamedDeclaration', 'ExportAllDeclaration'].map((type) => [
        type,
        check,
      ]),
    );
  },
};
