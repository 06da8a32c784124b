import { expect, it } from 'vitest';
import { z } from 'zod';
import { parseProject, projectSchema } from '../../../src/main/sources/project/schema';
import { parseCompileOptions } from '../../../src/main/toolchains/compilers/compile';
import { requireHarmless } from '../../../src/main/toolchains/compilers/harmless';

const parse = (shader: object) => () =>
  parseProject(Buffer.from(JSON.stringify({ shaders: [{ files: '*', ...shader }] })));

it('has a published schema that is current', async () => {
  const published = `${JSON.stringify(z.toJSONSchema(projectSchema, { io: 'input', target: 'draft-7' }), undefined, 2)}\n`;
  await expect(published).toMatchFileSnapshot('../../../resources/schemas/spirscope.schema.json');
});

it.each([
  [{ budgets: { presure: 1 } }, /^shaders\[0\]\.budgets.*presure/],
  [{ disable: ['nothing'] }, /^shaders\[0\]\.disable\[0\]: /],
  [{ permutations: { A: ['../x'] } }, /^shaders\[0\]\.permutations\.A\[0\]: must have only/],
  [{ permutations: { '-o': [1] } }, /^shaders\[0\]\.permutations\["-o"\]: must be a name/],
  [{ compiler: './evil' }, /^shaders\[0\]\.compiler: /],
  [{ output: 'x' }, /^shaders\[0\]: .*"output"/],
  [{ files: '../*' }, /^shaders\[0\]\.files: must be a glob below/],
  [{ compilerFlags: ['-O'] }, /compilerFlags: needs a "compiler"/],
  ...['-o x', '@list', 'A=%PATH%', 'A=!B!', 'A="&calc', 'A=$(id)', 'A=1\n#include <x>'].map(
    (define): [object, RegExp] => [{ defines: [define] }, /^shaders\[0\]\.defines\[0\]: must be NAME/],
  ),
  ...['/etc', '\\\\host\\share', 'C:/x', '%TEMP%'].map((folder): [object, RegExp] => [
    { includeFolders: [folder] },
    /includeFolders\[0\]: must be a relative path/,
  ]),
  ...[['-Oconfig=flags'], ['-o', 'out.spv'], ['--', '-O'], ['@flags'], ['other.spv'], ['--nothing']].map(
    (optimize): [object, RegExp] => [{ optimize }, /^shaders\[0\]\.optimize/],
  ),
])('refuses %j, and names the field', (shader, message) => {
  expect(parse(shader)).toThrow(message);
});

it.each([
  [
    'dxc',
    '-fvk-use-dx-layout -HV 2021 -fvk-b-shift 100 all -O3',
    [
      '-Fo x',
      '-Fc x',
      '-MF x',
      '@x',
      '-Xclang -load',
      '-Oconfig=x',
      '/Fo x',
      '-HV',
      '-HV @x',
      '-I x',
      '-fspv-extension=%X%',
    ],
  ],
  [
    'glslang',
    '--amb --shift-ubo-binding frag 4 1 -Od',
    ['-o x', '--depfile x', 'x.conf', '-Pa', '-c', '--sep -o', '--amb\n'],
  ],
  ['glslc', '-fauto-bind-uniforms -std=450core', ['-MD', '-MF x', '-flimit-file x', '-o x', '-']],
  [
    'slangc',
    '-fvk-use-scalar-layout -profile sm_6_5',
    ['-dxc-path x', '-pass-through gcc', '-Xdxc -Fo', '-load-repro x', '-reflection-json x', '-profile'],
  ],
])('lets %s take only flags that touch no file', (compiler, allowed, refused) => {
  const flags = allowed.split(' ');
  expect(parse({ compiler, compilerFlags: flags })).not.toThrow();
  expect(parse({ compiler, compilerFlags: [allowed] })).toThrow('compilerFlags[0]');
  for (const more of refused) {
    const options = { compiler, compilerFlags: [...flags, ...more.split(' ')] };
    expect(parse(options), more).toThrow(`shaders[0].compilerFlags[${flags.length}]`);
    expect(() => requireHarmless(parseCompileOptions(options)), more).toThrow('the session was imported');
  }
});

it("holds an imported session's defines to the same rule", () => {
  expect(() => requireHarmless(parseCompileOptions({ defines: ['A=(1+2)', 'B=%PATH%'] }))).toThrow(
    'its define B=%PATH%',
  );
});
