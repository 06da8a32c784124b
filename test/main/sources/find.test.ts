import { expect, it } from 'vitest';
import { findVariants, type Search } from '../../../src/main/sources/find';
import { nameOf } from '../../../src/main/sources/variant';
import { wordArray } from '../../support/c-arrays';
import { workspace } from '../../support/spirscope';
import { SAMPLE } from '../store/fixtures';

const GLSL = '#version 450\nvoid main() {}\n';
const HLSL = 'float4 VS() : SV_Position { return 0; }\nfloat4 PS() : SV_Target { return 0; }';

async function find(files: Record<string, string | Uint8Array | object>, search: Partial<Search> = {}) {
  const contents = Object.entries(files).map(([name, content]) => [
    `d/${name}`,
    typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
  ]);
  const { path } = workspace(Object.fromEntries(contents) as Record<string, string>);
  const { variants, leftOut } = await findVariants({
    options: {},
    ...search,
    folder: path(`d/${search.folder ?? ''}`),
  });
  const slashed = (name: string) => name.replaceAll('\\', '/');
  const byName = Object.fromEntries(variants.map((variant) => [slashed(nameOf(variant)), variant]));
  const left = Object.fromEntries(leftOut.map(({ reason, paths }) => [reason, paths.map(slashed)]));
  return { path, byName, names: Object.keys(byName).sort(), left };
}

it('compiles the shaders of a folder without modules, and accounts for the other source', async () => {
  const { names, left } = await find({
    'a.frag': '#version 450\n#include "body.frag"\n',
    'body.frag': 'void main() {}',
    'common.glsl': '// void main() is elsewhere\nfloat f() { return 1.0; }',
    'typo.vert': '#version 450\nvoid mian() {}',
    'pragma.glsl': `${GLSL}#pragma shader_stage(tesscontrol)`,
    'which.glsl': GLSL,
    'blit.hlsl': HLSL,
    'own.shader': GLSL,
  });
  expect(names).toEqual(['a.frag', 'pragma.glsl', 'typo.vert']);
  expect(left).toEqual({
    include: ['body.frag', 'common.glsl'],
    'no-stage': ['which.glsl'],
    'no-entry': ['blit.hlsl'],
    text: ['own.shader'],
  });
});

it('takes the modules of a folder that has some, or when asked its source, and nothing twice', async () => {
  const files = {
    'a.frag': GLSL,
    'a.frag.spv': SAMPLE,
    'b.frag': GLSL,
    'c.frag': GLSL,
    'bin/c.frag.spv': SAMPLE,
    'z.spv': SAMPLE,
  };
  expect(await find(files)).toMatchObject({
    names: ['a.frag.spv', 'bin/c.frag.spv', 'z.spv'],
    left: { uncompiled: ['b.frag'], text: ['a.frag', 'c.frag'] },
  });
  for (const options of [{ sources: true }, { define: ['A'] }])
    expect(await find(files, { options })).toMatchObject({
      names: ['a.frag', 'b.frag', 'c.frag', 'z.spv'],
      left: { product: ['a.frag.spv', 'bin/c.frag.spv'] },
    });
});

it('takes other extensions with a language, and each array of a header', async () => {
  const files = { 'a_fs.shader': GLSL, 'main_vs.cpp': 'int main() {}', 'two.h': wordArray(SAMPLE).repeat(2) };
  const { names } = await find(files, { options: { language: 'glsl' } });
  expect(names).toEqual(['a_fs.shader', 'two.h#shader.1', 'two.h#shader.2']);
});

const PROJECT = {
  'spirscope.json': {
    includeFolders: ['inc'],
    defines: ['A=1', 'FOG=7'],
    budgets: { pressure: 9, longestPath: 5 },
    exclude: 'theirs/**',
    shaders: [
      { files: '**/*.frag', permutations: [{ FOG: [null, true] }, { FOG: [1, 2] }] },
      { files: ['post/*.frag', '*.spv'], budgets: { pressure: 3 }, spec: { N: [8, 48] }, optimize: ['-O'] },
      { files: 'blit.fx', entryPoints: { VS: 'vert', PS: 'frag' }, compiler: 'dxc', compilerFlags: ['-HV', '2021'] },
    ],
  },
  'post/a.frag': GLSL,
  'blit.fx': HLSL,
  'z.spv': SAMPLE,
  'b.vert': GLSL,
  'theirs/c.frag': GLSL,
  'theirs/spirscope.json': 'not read',
};

it("gives each shader its project's settings, and each permutation once", async () => {
  const { names, left, byName, path } = await find(PROJECT);
  expect(names).toEqual([
    'blit.fx#PS',
    'blit.fx#VS',
    'post/a.frag#FOG=1',
    'post/a.frag#FOG=2',
    'post/a.frag#default',
    'z.spv',
  ]);
  expect(left).toEqual({
    unlisted: ['b.vert'],
    excluded: ['theirs/c.frag', 'theirs/spirscope.json'],
    text: ['spirscope.json'],
  });
  expect(byName['post/a.frag#default']).toMatchObject({
    compile: { defines: ['A=1'], includeFolders: [path('d/inc')] },
    budgets: { pressure: 3, longestPath: 5 },
    optimize: ['-O'],
  });
  expect(byName['blit.fx#VS'].compile).toMatchObject({
    stage: 'vert',
    entryPoint: 'VS',
    compilerFlags: ['-HV', '2021'],
  });
});

it('gives a file below the project its settings, under those of the command line', async () => {
  const search = { folder: 'post', only: 'a.frag', options: { define: ['FOG=5', 'A=2'] }, isSpecialized: true };
  const { names, byName } = await find(PROJECT, search);
  expect(names).toEqual(['a.frag#N=48', 'a.frag#N=8']);
  expect(byName['a.frag#N=48']).toMatchObject({ spec: { N: '48' }, compile: { defines: ['A=2', 'FOG=5'] } });
});

it('refuses a glob that matches nothing, and too many permutations', async () => {
  const project = (shader: object) => find({ 'a.frag': GLSL, 'spirscope.json': { shaders: [shader] } });
  await expect(project({ files: ['*.frag', '*.vret'] })).rejects.toThrow(
    /spirscope.json: shaders\[0\].files: .*\*\.vret/,
  );
  const permutations = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`M${index}`, [0, 1]]));
  await expect(project({ files: '*.frag', permutations })).rejects.toThrow(
    /spirscope.json: a.frag: .* 65536 permutations/,
  );
});
