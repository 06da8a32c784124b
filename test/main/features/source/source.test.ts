import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import type { SourceFile } from '../../../../src/core/analysis/source/source-files';
import { samplePath, SAMPLES } from '../../../../src/main/features/record/samples';
import type { SourceCosts, SourceLink, SourceOutline } from '../../../../src/main/features/source/models';
import type { FileVersion } from '../../../../src/main/store/history/compilation';
import type { Session } from '../../../../src/main/store/history/session';
import { INCLUDED, MAIN, writeShaders } from '../../toolchains/compilers/shaders';
import { scratchFolder } from '../../store/fixtures';
import { hasTool, toolPath } from '../../../support/tools';
import { openWorkbench, sample, upload, type RunSource } from '../../../support/api';

const { request, json, run } = openWorkbench();

async function open(source: RunSource, flags = ['-O']) {
  const last = (await run(source, flags)).at(-1);
  if (last?.type !== 'saved') throw new Error(JSON.stringify(last));
  const ask = <Body>(path: string) => json<Body>(`/sessions/${last.sessionId}${path}`);
  const session = await ask<Session>('');
  return {
    session,
    outline: () => ask<SourceOutline>('/source'),
    text: async (file: number) => (await ask<SourceFile>(`/source/text?file=${file}`)).lines?.join('\n'),
    costs: (file: number, pass = session.passCount) => ask<SourceCosts>(`/passes/${pass}/source-costs?file=${file}`),
    link: (uid: number, pass = session.passCount) => ask<SourceLink | null>(`/passes/${pass}/source-link?uid=${uid}`),
    changed: async () => (await ask<FileVersion[]>('/changed-files')).map(({ path }) => path),
  };
}

it.each(SAMPLES)('$fileName holds the source that lies beside it', async ({ fileName }) => {
  const { text, costs } = await open(sample(fileName), []);
  const beside = readFileSync(samplePath(fileName.replace(/\.spv$/, '')), 'utf8');
  expect(await text(0)).toBe(beside.replaceAll('\r', '').trimEnd());
  expect((await costs(0)).lines.length).toBeGreaterThan(5);
});

it('gives all of a long source, of which the views keep only the start', async () => {
  const [first, rest] = ['a', 'b'].map((letter) => `// ${letter}\n`.repeat(5000));
  const { text, costs } = await open(
    upload(`OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %file = OpString "long.comp"  OpSource GLSL 450 %file "${first}"  OpSourceContinued "${rest}void main() {}"
      %void = OpTypeVoid  %fn = OpTypeFunction %void
      %main = OpFunction %void None %fn  %entry = OpLabel  OpLine %file 10001 0  OpReturn  OpFunctionEnd`),
  );
  expect(await text(0)).toBe(`${first}${rest}void main() {}`);
  expect((await costs(0)).lines).toMatchObject([{ line: 10001, now: 1 }]);
});

it('does not take stripped lines for code that was optimized away', async () => {
  const { costs, text } = await open(sample('skinning.vert.spv'), ['--strip-debug']);
  expect([(await costs(0, 0)).hasLines, (await costs(0, 1)).hasLines]).toEqual([true, false]);
  expect(await text(0)).toContain('void main()');
});

it('sees a module change on disk, but not a save that changed nothing', async () => {
  const path = join(scratchFolder(), 'a.spv');
  const save = (name: string) => writeFileSync(path, readFileSync(samplePath(name)));
  save('skinning.vert.spv');
  const { changed } = await open({ kind: 'path', path }, []);
  save('skinning.vert.spv');
  expect(await changed()).toEqual([]);
  save('raymarch.frag.spv');
  expect(await changed()).toEqual([path]);
});

describe.skipIf(!hasTool('glslangValidator'))('with glslang', () => {
  const OPTIONS = { 'defines[]': 'GAIN=2.0 + 1.0', 'includeFolders[]': 'common files' };

  beforeAll(async () => {
    const body = JSON.stringify({ compilers: { glslang: toolPath('glslangValidator') } });
    await request('/settings', { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body });
  });

  it.each(['1.0', '1.3'])('links lines and instructions across files for Vulkan %s', async (vulkan) => {
    const { main } = writeShaders(scratchFolder(), '-o $(x) é.frag');
    const { outline, text, costs, link } = await open({ kind: 'path', path: main, ...OPTIONS, vulkan });
    expect(await outline()).toMatchObject({ syntax: 'glsl', mainFile: 0, files: [{ name: './-o $(x) é.frag' }, {}] });
    expect([await text(0), await text(1)]).toEqual([MAIN.trimEnd(), INCLUDED.trimEnd()]);

    const unused = (await costs(0)).lines.find(({ line }) => line === 5)!;
    expect(unused).toMatchObject({ input: 5, now: 0 });
    expect(await link(unused.uid)).toEqual({ file: 0, line: 5, isExact: true, instructions: [], blocks: [] });

    // Inlined into main, the square root, the product and the sum are still charged to the included file.
    const inlined = (await costs(1)).lines.find(({ line }) => line === 3)!;
    const { file, line, instructions, blocks } = (await link(inlined.uid))!;
    expect([file, line, inlined.now, instructions.length, blocks.length]).toEqual([1, 3, 3, 3, 1]);
  });

  it('keeps the module and how it was compiled, and needs the file no longer', async () => {
    const { main, included } = writeShaders(scratchFolder());
    const { session } = await open({ kind: 'path', path: main, ...OPTIONS, entryPoint: 'glow' });
    const { options, version, files } = session.compilation!;
    expect(options).toMatchObject({ stage: 'frag', entryPoint: 'glow', defines: ['GAIN=2.0 + 1.0'] });
    expect(version).toMatch(/glslang/i);
    expect(files.map(({ path }) => path)).toEqual([main, included]);
    for (const path of [main, included]) rmSync(path);
    const again = await open({ kind: 'session', id: String(session.id) }, ['-Os']);
    expect(again.session.compilation).toEqual(session.compilation);
    expect([await again.text(1), await again.changed()]).toEqual([INCLUDED.trimEnd(), []]);
  });

  it('sees an included file saved by rename', async () => {
    const { main, included } = writeShaders(scratchFolder());
    const { changed } = await open({ kind: 'path', path: main, ...OPTIONS }, []);
    expect(await changed()).toEqual([]);
    writeFileSync(`${included}~`, INCLUDED.replace('sqrt', 'exp2'));
    renameSync(`${included}~`, included);
    expect(await changed()).toEqual([included]);
  });

  it('places an error in the included file', async () => {
    const { main, included } = writeShaders(scratchFolder());
    const last = (await run({ kind: 'path', path: main, 'includeFolders[]': 'common files' }, ['-O'])).at(-1);
    const report = last?.type === 'failed' ? last.report : undefined;
    expect(report?.messages[0]).toEqual({
      severity: 'error',
      text: "'GAIN' : undeclared identifier",
      place: { file: 1, line: 3 },
    });
    expect(report?.files[1]).toEqual({ name: included, lines: INCLUDED.trimEnd().split('\n') });
  });

  it('places an error behind #line', async () => {
    const last = (await run(upload('#version 450\n#line 20 3\nvoid main() { q; }', 'a.vert'), [])).at(-1);
    expect(last).toMatchObject({ report: { messages: [{ place: { file: 0, line: 3 } }] } });
  });

  it('compiles an upload, keeps its warnings and watches nothing', async () => {
    const source = upload('#version 450\n#extension GL_X : warn\nvoid main() {}', 'a.glsl');
    expect((await run(source, [])).at(-1)).toMatchObject({ message: 'a.glsl: its name tells no stage, so give one' });
    const { session } = await open({ ...source, stage: 'comp' });
    expect(session.compilation).toMatchObject({ files: [], warnings: [expect.stringContaining('a.glsl:2: warning')] });
  });
});
