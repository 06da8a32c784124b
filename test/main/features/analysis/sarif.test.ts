import { realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { analyze } from '../../../../src/core';
import { sarifOf } from '../../../../src/main/features/analysis/formats/sarif';
import { suspectShader } from '../../../core/tools/report/suspect-shader';
import { workspace } from '../../../support/spirscope';

const TREE = [
  '.git/HEAD',
  'build/spv/m.spv',
  'build/spv/near.frag',
  'src/fx/bloom é.frag',
  'src/a/x.frag',
  'src/b/x.frag',
];
const MODULE = { uri: 'build/spv/m.spv', startLine: undefined };
const source = (uri: string) => ({ uri, startLine: 4 });

it.each([
  ['beside the module', 'near.frag', source('build/spv/near.frag')],
  ['from the root', 'src/a/x.frag', source('src/a/x.frag')],
  ['from the build folder', '../src/b/x.frag', source('src/b/x.frag')],
  ['from its own folder', 'bloom é.frag', source('src/fx/bloom%20%C3%A9.frag')],
  ['by its full path', 'ROOT/src/b/x.frag', source('src/b/x.frag')],
  ['on another machine', 'D:\\agent\\7\\src\\b\\x.frag', source('src/b/x.frag')],
  ['so that two files fit', 'x.frag', MODULE],
  ['but missing', 'gone.frag', MODULE],
])("a source that is named %s resolves from the repository's root", (_, name, expected) => {
  const { path } = workspace(Object.fromEntries(TREE.map((file) => [`repo/${file}`, ''])));
  const report = analyze(suspectShader(name.replace('ROOT', path('repo'))));
  // The text of the module is not what lies in the tree.
  const reports = JSON.parse(JSON.stringify([{ file: 'm.spv', ...report }]).replace(/\},"line":\d+/g, '}')) as [];
  const starts = { repo: 'build/spv', 'repo/build': 'spv', '.': path('repo/build/spv') };
  for (const [workingFolder, folder] of Object.entries(starts)) {
    const [{ results, originalUriBaseIds }] = sarifOf({ reports, budgets: {}, folder }, path(workingFolder)).runs;
    const { artifactLocation, region } = results![0].locations![0].physicalLocation!;
    expect({ uri: artifactLocation!.uri, startLine: region?.startLine }).toEqual(expected);
    expect(originalUriBaseIds![artifactLocation!.uriBaseId!].uri).toBe(
      `${pathToFileURL(realpathSync(path('repo'))).href}/`,
    );
    expect(results![0].analysisTarget!.uri).toBe(MODULE.uri);
  }
});
