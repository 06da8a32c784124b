import { createRequire } from 'node:module';
import Ajv from 'ajv';
import { describe, expect, it } from 'vitest';
import { analyze } from '../../../../src/core';
import type { FileReport } from '../../../../src/core/tools/report/model/types';
import { asCsv } from '../../../../src/main/features/analysis/formats/csv';
import { asHtml } from '../../../../src/main/features/analysis/formats/html';
import { sarifOf } from '../../../../src/main/features/analysis/formats/sarif';
import { asText } from '../../../../src/main/features/analysis/formats/text';
import { INVALID_TEXT, workspace } from '../../../support/spirscope';
import { SAMPLE } from '../../store/fixtures';
import { suspectShader } from '../../../core/tools/report/suspect-shader';

const FILES = { 'dir/a.spvasm': suspectShader(), 'dir/sub/b.spv': SAMPLE, 'dir/broken.spvasm': INVALID_TEXT };

describe('analyze', () => {
  it('gives a broken file its own row, goes on, and exits 1', () => {
    const { status, text, stderr } = workspace(FILES).run('analyze dir --json --disable unused-input');
    expect(JSON.parse(text)).toMatchObject([
      { file: 'a.spvasm', entryPoints: [{ findings: [{ id: 'divergent-derivative' }] }] },
      { file: 'broken.spvasm', error: expect.stringMatching(/^line 10: /) as string, entryPoints: [] },
      { file: expect.stringMatching(/^sub.b\.spv$/) as string, entryPoints: [{ stage: 'Fragment' }] },
    ]);
    expect(stderr).toMatch(/^error: broken.spvasm: line 10: /m);
    expect(status).toBe(1);
  });

  it('gates on severity and on budgets, and takes the format from the name of the output', () => {
    const { run, succeed, read } = workspace(FILES);
    expect(succeed('analyze - --fail-on error --budget texture=1', suspectShader()).text).toMatch(
      /warning: main:4: .*\n {4}texture\(main_6, main_\)\n/,
    );
    const { status, stderr } = run('analyze dir/a.spvasm --fail-on warning --budget texture=0,pressure=99 -o out.csv');
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr:
        'error: dir/a.spvasm: main: texture is 1, over its budget of 0\nerror: 1 finding of severity warning or graver\n',
    });
    expect(read('out.csv').toString()).toMatch(/^file,entryPoint,.*\ndir\/a.spvasm,main,Fragment,.*,texture,,0\n$/);
  });

  it('refuses wrong usage and bad input in one line', () => {
    const { refuse } = workspace(FILES);
    expect(refuse(2, 'analyze in.spv --budget cycles=3')).toContain('The metrics are instructions, ');
    expect(refuse(2, 'analyze in.spv --disable nonsense')).toContain('The findings are divergent-derivative, ');
    expect(refuse(1, 'analyze dir/broken.spvasm')).toContain('dir/broken.spvasm: line 10');
    expect(refuse(1, 'analyze --pipeline in.spv dir/a.spvasm')).toContain(
      'a pipeline has one Fragment stage, but 2 are given',
    );
  });
});

describe('the formats', () => {
  const resultsOf = (name: string) => ({
    reports: [
      { file: name, ...analyze(suspectShader(name)) },
      { file: 'bad [1].spv', error: 'empty', entryPoints: [] },
    ] as FileReport[],
    budgets: { texture: 0 },
    folder: '',
  });

  it('keeps names from being formulas in CSV, and from steering a terminal', () => {
    expect(asCsv(resultsOf('=SUM(A1,"x")')).split('\n')[1]).toMatch(/^("'=SUM\(A1,""x""\)",){2}Fragment,/);
    const { reports, ...rest } = resultsOf('a\x1b[2Jb');
    for (const shown of [reports, reports.slice(0, 1)]) {
      expect(asText({ reports: shown, ...rest })).toContain('a\\x1b[2Jb');
      expect(asText({ reports: shown, ...rest })).not.toContain('\x1b');
    }
  });

  it('marks the figures that count one trip for a loop of unknown length', async () => {
    const endless = suspectShader()
      .replace('OpSelectionMerge %end None', 'OpBranch %head %head = OpLabel OpLoopMerge %end %then None')
      .replace('%texel  OpBranch %end', '%texel  OpBranch %head');
    const reports = Object.entries({ endless, plain: suspectShader() }).map(([file, text]) => ({
      file,
      ...analyze(text),
    }));
    const results = { reports, budgets: {}, folder: '' };
    expect(reports.map(({ metrics }) => metrics.unknownLoops)).toEqual([1, 0]);
    expect(asText(results)).toMatch(
      /^ +\d+\+ +\d+ +1\+ +0 .* endless\n +\d+ +\d+ +1 +0 .* plain\n +\+ marks .* unknown length/m,
    );
    expect(asText({ ...results, reports: reports.slice(1) })).toMatch(
      /^== main \(Fragment\), \d+ reachable instructions$/m,
    );
    expect(asCsv(results)).toMatch(/,error,unknownLoops\nendless,.*,1\nplain,.*,0\n$/);
    expect(await asHtml(results)).toMatch(/<td class="number">1\+<[^]*\+ marks/);
    expect(await asHtml({ ...results, reports: reports.slice(1) })).not.toMatch(/\d\+<|\+ marks/);
    // The loop holds no atomic, so that figure has a bound.
    expect(workspace().run('analyze - --budget texture=1,pressure=99,atomic=0', endless)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: stdin: main: texture is unbounded .* count to a constant .*\n$/) as string,
    });
  });

  it('writes SARIF that its schema accepts', () => {
    const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json') as object;
    const validate = new Ajv({ format: 'full', schemaId: 'auto', validateSchema: false, meta: false }).compile(schema);
    const log = sarifOf(resultsOf('c:my [file](x) #1.frag'));
    const isValid = (value: unknown) => validate(JSON.parse(JSON.stringify(value)));
    expect(isValid(log), JSON.stringify(validate.errors)).toBe(true);
    expect(isValid({ ...log, runs: [{ results: log.runs[0].results }] })).toBe(false);
    const results = log.runs[0].results!;
    expect(results.map(({ ruleId }) => ruleId)).toEqual([
      'divergent-derivative',
      'unused-input',
      'over-budget',
      'broken-module',
    ]);
    expect(results[0].locations![0].physicalLocation).toEqual({
      artifactLocation: { uri: 'c%3Amy%20%5Bfile%5D(x)%20%231.frag', uriBaseId: '%SRCROOT%' },
      region: { startLine: 24 },
    });
    expect(results[0].message.text).toContain('\\[file\\](x)');
  });
});
