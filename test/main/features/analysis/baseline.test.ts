import { describe, expect, it } from 'vitest';
import { analyze, optimize } from '../../../../src/core';
import { againstBaseline } from '../../../../src/main/features/analysis/baseline/compare';
import { pairModules } from '../../../../src/main/features/analysis/baseline/pair-modules';
import { parseBaseline } from '../../../../src/main/features/analysis/baseline/read';
import { asCsv } from '../../../../src/main/features/analysis/formats/csv';
import { asHtml } from '../../../../src/main/features/analysis/formats/html';
import { asJson } from '../../../../src/main/features/analysis/formats/json';
import { allFindings, counts, type Results } from '../../../../src/main/features/analysis/formats/results';
import { sarifOf } from '../../../../src/main/features/analysis/formats/sarif';
import { asText } from '../../../../src/main/features/analysis/formats/text';
import { complaintsAbout } from '../../../../src/main/features/analysis/gate';
import { compile, hasGlslang } from '../../../core/tools/report/shaders';

const shader = (before: string, sampled = 'albedo') =>
  compile(
    'frag',
    `#version 450
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2D detail;
layout(binding = 2) uniform sampler2D spare;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
  colour = texture(albedo, uv) + texture(detail, uv);
  ${before}
  if (uv.x > 0.5) colour += texture(${sampled}, uv);
}`,
  );

const resultsOf = (module: Uint8Array, budgets = {}, file = 'a.spv'): Results => ({
  reports: [{ file, ...analyze(module) }],
  budgets,
  folder: '',
});
const baselineOf = (json: string) => parseBaseline('base.json', Buffer.from(json));
const newIn = ({ reports }: Results) =>
  allFindings(reports)
    .filter(counts)
    .map(({ id, place }) => `${id} ${place.source?.line}`);

describe.runIf(hasGlslang)('a baseline', () => {
  const [original, edited, doubled, swapped]: Uint8Array[] = hasGlslang
    ? [
        shader(''),
        shader('float more = sin(uv.y);\n\ncolour *= more;'),
        shader('if (uv.y > 0.2) colour += texture(albedo, uv * 2.0);'),
        shader('', 'detail'),
      ]
    : [];
  const json = hasGlslang ? asJson(resultsOf(original)) : '';
  const judged = (module: Uint8Array, budgets = {}, text = json) =>
    againstBaseline(resultsOf(module, budgets), baselineOf(text));
  const stripped = (module: Uint8Array) => optimize(module, ['--strip-debug', '--compact-ids']).binary;

  it('knows its findings after an edit elsewhere, with or without debug info and fingerprints', () => {
    const bare = asJson(resultsOf(stripped(original)));
    const ofFirstRelease = JSON.stringify(JSON.parse(json), (key, value: unknown) =>
      ['fingerprint', 'resource'].includes(key) ? undefined : value,
    );
    for (const text of [json, bare, ofFirstRelease]) {
      for (const module of [edited, stripped(edited)]) {
        expect(allFindings(judged(module, {}, text).reports).map(({ baselineState }) => baselineState)).toEqual([
          'unchanged',
          'unchanged',
        ]);
      }
      expect(newIn(judged(doubled, {}, text))).toHaveLength(1);
    }
  });

  it('tells which of two like findings is new, in every format', async () => {
    const results = judged(doubled);
    expect(newIn(results)).toEqual(['divergent-derivative 9']);
    expect(complaintsAbout(results, 'note')).toEqual(['1 new finding of severity note or graver']);
    expect(asText(results)).toMatch(/^new warning: .*:9: [^]*^known warning: .*:10: [^]*1 new, 2 known, 0 fixed/m);
    expect(asCsv(results)).toMatch(/,newFindings,newOverBudget\n.*,divergent-derivative,\n$/);
    expect(await asHtml(results)).toMatch(/New since the baseline[^]*known warning/);
    const [now, before] = [results, resultsOf(original)].map((each) => sarifOf(each).runs[0].results!);
    expect(now.map(({ baselineState }) => baselineState)).toEqual(['new', 'unchanged', 'unchanged']);
    expect(now.slice(1).map((each) => each.partialFingerprints)).toEqual(
      before.map((each) => each.partialFingerprints),
    );
    expect(now[0].partialFingerprints).not.toEqual(now[1].partialFingerprints);
  });

  it('does not trade a fixed finding for one on another texture', () => {
    expect(newIn(judged(swapped))).toEqual(['divergent-derivative 10']);
  });

  it('fails a figure over its budget only if it got worse', () => {
    expect(complaintsAbout(judged(edited, { texture: 2 }), undefined)).toEqual([]);
    expect(complaintsAbout(judged(doubled, { texture: 2 }), undefined)).toEqual([
      'a.spv: main: texture is 4, over its budget of 2 (new; it was 3)',
    ]);
    expect(complaintsAbout(judged(doubled, { texture: 4 }), undefined)).toEqual([]);
  });

  it('reads UTF-16, and fails if it has none of the modules', () => {
    const two = JSON.stringify([json, json.replace('a.spv', 'b.spv')].flatMap((text) => JSON.parse(text) as []));
    const baseline = parseBaseline('base.json', Buffer.from(`\ufeff${two}`, 'utf16le'));
    expect(complaintsAbout(againstBaseline(resultsOf(edited), baseline), 'note')).toEqual([]);
    expect(complaintsAbout(againstBaseline(resultsOf(edited, {}, 'c.spv'), baseline), undefined)).toEqual([
      expect.stringContaining('has none of these modules'),
    ]);
  });
});

it.each([
  ['', 'empty'],
  ['{"runs": []}', 'not a report of `analyze --json`'],
  ['[{"file": "a", "entryPoints": [{}]}]', 'at [0].entryPoints[0].name'],
])('refuses %j as a baseline', (text, message) => expect(() => baselineOf(text)).toThrow(message));

it.each([
  ['another system', ['D:\\ci\\fx\\a.spv', 'D:\\ci\\fx\\sub\\a.spv'], ['/me/fx/sub/a.spv', '/me/fx/a.spv'], [1, 0]],
  ['a part of the tree', ['a.spv', 'sub/a.spv'], ['/me/fx/sub/a.spv'], [1]],
  ['a namesake that is new', ['x/a.spv', 'y/b.spv'], ['/me/x/a.spv', '/me/z/a.spv'], [0, -1]],
  ['a namesake alone', ['x/a.spv', 'y/b.spv'], ['/me/z/a.spv'], [-1]],
  ['values in another order', ['a.spv#A=1,B=2', 'a.spv#A=2,B=1'], ['/me/a.spv#B=1,A=2'], [1]],
])('pairs modules from %s', (_, before, now, expected) => {
  const [known, modules] = [before, now].map((files) =>
    files.map((file) => ({ file, signature: [], entries: [], traces: [] })),
  );
  expect(pairModules(modules, known).map((partner) => known.findIndex((each) => each === partner))).toEqual(expected);
});
