import { beforeAll, expect, it } from 'vitest';
import type { ValueRow } from '../../../../src/core/tools/debugger/outcome';
import type { DecompiledRow, Page } from '../../../../src/main/features/debugger/models';
import type { FrameRequest, SourceFrame, SourceRow } from '../../../../src/main/features/decompile/view/models';
import type { LinkedLine } from '../../../../src/main/sessions/decompiled/models';
import type { Session } from '../../../../src/main/store/history/session';
import { sample, upload } from '../../../support/api';
import { hasTool } from '../../../support/tools';
import { byName, openDebugger } from '../debugger/support';

const { json, record, trace } = openDebugger();

const SHADER = `OpCapability Shader  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main "main" %a %out  OpExecutionMode %main OriginUpperLeft
  OpName %a "a"  OpName %out "result"
  OpDecorate %a Flat  OpDecorate %a Location 0  OpDecorate %out Location 0
  %void = OpTypeVoid  %fn = OpTypeFunction %void  %int = OpTypeInt 32 1  %bool = OpTypeBool
  %in = OpTypePointer Input %int  %to = OpTypePointer Output %int
  %a = OpVariable %in Input  %out = OpVariable %to Output
  %0 = OpConstant %int 0  %c3 = OpConstant %int 3  %c7 = OpConstant %int 7
  %main = OpFunction %void None %fn  %entry = OpLabel
  OpStore %out %c7
  %x = OpLoad %int %a  %large = OpSGreaterThan %bool %x %c3
  OpSelectionMerge %end None  OpBranchConditional %large %then %end
  %then = OpLabel  %y = OpLoad %int %a  %same = OpIAdd %int %y %0  %xor = OpBitwiseXor %int %same %c7
  OpStore %out %xor  OpBranch %end
  %end = OpLabel  OpReturn  OpFunctionEnd`.replaceAll('%0', '%c0');

const plain = (line: LinkedLine | undefined) => line?.tokens.map(({ text }) => text).join('');
const marked = (line: LinkedLine | undefined) =>
  line?.tokens.map(({ text, isEdited }) => (isEdited ? `[${text}]` : text)).join('');
const frame = (id: number | string, pass: number | string, request: Partial<FrameRequest> = {}) =>
  json<SourceFrame>(`/sessions/${id}/passes/${pass}/decompiled/frame`, { folds: [], reach: 500, ...request });
const changed = (rows: readonly SourceRow[]) => rows.filter(({ change }) => change !== 'same');

let id: number;
beforeAll(async () => {
  id = await record(upload(SHADER), ['--simplify-instructions']);
});

it('shows a step to the token, below a row for its reason, and as an expression', async () => {
  const { rows, target } = await frame(id, '1.1', { target: { isStep: true } });
  const [before, after] = changed(rows);
  expect(changed(rows)).toHaveLength(2);
  expect(marked(before.before)?.replaceAll('[ ]', ' ')).toBe('result = [(]a [+] [0][)] ^ 7;');
  expect(plain(after.after)).toBe('result = a ^ 7;');
  expect(target?.place).toBe(before.place - 1);
  expect(await json(`/sessions/${id}/passes/1.1/decompiled/change`)).toEqual({ before: 'a + 0', after: 'a' });
});

it('gives the expression of an instruction, as a finding shows it', async () => {
  const { rows } = await frame(id, 0);
  const { uid } = rows.flatMap(({ after }) => after?.tokens ?? []).find(({ text }) => text === '^')!;
  expect(await json(`/sessions/${id}/passes/0/decompiled/expression?uid=${uid}`)).toEqual({ text: '(a + 0) ^ 7' });
  expect(await json(`/sessions/${id}/passes/0/decompiled/expression?uid=1`)).toEqual({});
});

it('gives the constant that an expression is folded to', async () => {
  const folded = await record(upload(SHADER.replace('%y %c0', '%c3 %c7')), ['--simplify-instructions']);
  expect(await json(`/sessions/${folded}/passes/1.1/decompiled/change`)).toEqual({ before: '3 + 7', after: '10' });
});

it('folds a range with its changes, and opens it for a target inside', async () => {
  const { rows, rowCount } = await frame(id, 1);
  const header = rows.find(({ after }) => plain(after)?.startsWith('if'))!;
  const folds = [header.fold!.key];
  const folded = await frame(id, 1, { folds, target: { uid: changed(rows)[1].uid } });
  expect(changed(folded.rows)).toEqual([]);
  expect(folded.target?.row).toBe(header.place);
  expect(folded.rowCount + folded.rows[header.place].fold!.hiddenCount).toBe(rowCount);
  expect(folded.rows.at(-1)).toEqual(rows.at(-1));
  expect(await frame(id, 1, { folds, target: folded.target, unfolds: true })).toMatchObject({ folds: [], rowCount });
  expect(await json(`/sessions/${id}/passes/1/decompiled/matches?text=%5E%207`)).toHaveLength(2);
});

it.skipIf(!hasTool('spirv-cross'))('exports the source in each language', async () => {
  for (const [language, sign] of [
    ['glsl', 'flat in int a;'],
    ['hlsl', 'SV_Target0'],
    ['msl', 'metal_stdlib'],
  ]) {
    const { text } = await json<{ text: string }>(`/sessions/${id}/passes/1/decompiled/text?language=${language}`);
    expect(text).toContain(sign);
    expect(text).toContain('a ^ 7');
  }
});

it('shows two sessions side by side, under the names of the first', async () => {
  const other = await record(upload(SHADER.replace('%int 3', '%int 4').replace('OpName %out "result"', '')), [
    '--simplify-instructions',
  ]);
  const rows = changed((await frame(`${id}-${other}`, 1)).rows);
  expect(rows.map(({ before, after }) => [marked(before), marked(after)])).toEqual([
    ['if (a > [3]) {', 'if (a > [4]) {'],
  ]);
});

it('gives at each step what a fresh look at that module gives', async () => {
  const [walked, fresh] = [
    await record(sample('lighting.frag.spv'), ['-O']),
    await record(sample('lighting.frag.spv'), ['-O']),
  ];
  const { passes } = await json<Session>(`/sessions/${walked}`);
  const linesOf = ({ rows }: SourceFrame) => rows.flatMap(({ after }) => plain(after) ?? []);
  const short = passes.flatMap(({ steps }, index) => (steps > 1 && steps < 25 ? index + 1 : [])).slice(0, 3);
  expect(short).toHaveLength(3);
  for (const pass of short) {
    let last: SourceFrame | undefined;
    for (let step = 1; step <= passes[pass - 1].steps; step++) last = await frame(walked, `${pass}.${step}`);
    expect(linesOf(last!)).toEqual(linesOf(await frame(fresh, pass)));
  }
});

it('debugs by decompiled lines, with the value of each token', async () => {
  const { ask, stop } = await trace(id, { values: [{ at: 'location 0 component 0', type: 'i32', value: 5 }] });
  const rows = await ask<DecompiledRow[]>('decompiled?from=0&count=99');
  const visited: DecompiledRow[] = [];
  let at = await stop({ to: 'position', position: 0 });
  for (let count = 0; count < 3; count++) {
    at = await stop({ to: 'step', from: at.position, move: 'into', byLine: false, isDecompiled: true });
    visited.push(rows[(await ask<{ row: number }>(`decompiled-place?uid=${at.uid}`)).row]);
  }
  expect(visited.map(plain)).toEqual(['result = 7;', 'if (a > 3) {', expect.stringMatching(/\^ 7;$/)]);
  const breakpoints = { uids: [visited[2].stop], lines: [] };
  expect((await stop({ to: 'breakpoint', from: -1, direction: 1, breakpoints })).position).toBe(at.position);
  const valueOf = async (text: string) => {
    const { uid = 0, def = 0 } = visited[2].tokens.find((token) => token.text === text)!;
    const query = new URLSearchParams({ position: `${at.position}`, uid: `${uid}`, def: `${def}`, text });
    return Object.values(byName((await ask<Page<ValueRow>>(`token-value?${query}`)).rows));
  };
  expect([await valueOf('a'), await valueOf('+'), await valueOf('result')]).toEqual([['5'], ['5'], ['2']]);
});
