import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { faultOfImport } from '../../scripts/folder-order.js';
import { packageRoot } from '../../src/main/platform/paths';

const source = join(packageRoot, 'src');

test('no folder of the source lies on an import cycle, even by types alone', () => {
  const imports = new Map<string, Set<string>>();
  for (const name of readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.tsx?$/.test(name),
  )) {
    const folder = dirname(join(source, name));
    const targets = imports.get(folder) ?? new Set();
    for (const [, specifier] of readFileSync(join(source, name), 'utf8').matchAll(/(?:from |import\()'(\.[^']*)'/g)) {
      const target = join(folder, specifier);
      const isFolder = !existsSync(`${target}.ts`) && existsSync(join(target, 'index.ts'));
      targets.add(isFolder ? target : dirname(target));
    }
    targets.delete(folder);
    imports.set(folder, targets);
  }
  const isOnCycle = (folder: string) => {
    const reached = new Set(imports.get(folder));
    for (const each of reached) for (const next of imports.get(each) ?? []) reached.add(next);
    return reached.has(folder);
  };
  expect(imports.size).toBeGreaterThan(50);
  expect([...imports.keys()].filter(isOnCycle).map((folder) => relative(source, folder))).toEqual([]);
});

test.for([
  ['core/passes/flow/a.ts', '../../analysis/cfg', undefined],
  ['core/analysis/a.ts', '../passes/utils/pass', 'analysis may not import from passes.'],
  ['core/tools/bisect/a.ts', '../equivalence', undefined],
  ['main/features/survey/a.ts', '../feature', undefined],
  ['main/features/survey/a.ts', '../bisect/tasks', 'features/survey may not import from features/bisect.'],
  ['renderer/widgets/a.tsx', '../features/cfg', 'widgets may not import from features/cfg.'],
  ['core/novel/a.ts', '../base/errors', 'This folder has no place in scripts/folder-order.js.'],
])('the order of folders: %s importing %s', ([file, specifier, fault]) => {
  expect(faultOfImport(join(source, file!), specifier!)).toBe(fault);
});
