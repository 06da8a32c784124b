import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import type { ValueRow } from '../../../../src/core/tools/debugger/outcome';
import { frameIn } from '../../../../src/core/tools/picture/frame';
import { Coverage } from '../../../../src/core/tools/picture/picture';
import type { Page, TraceEvent } from '../../../../src/main/features/debugger/models';
import type { ChangesEvent, DrawEvent, PictureSet } from '../../../../src/main/features/picture/models';
import { eventsOf, openWorkbench, upload } from '../../../support/api';

const { folder, request, json, record } = openWorkbench();

/** Right of `edge` it discards. Otherwise its colour is (gain × u, du/dx, v, 1). */
const SHADER = `
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %uv %colour
OpExecutionMode %main OriginUpperLeft
OpName %scaled "scaled"
OpName %edge "edge"
OpDecorate %uv Location 0
OpDecorate %colour Location 0
OpDecorate %gain SpecId 0
OpDecorate %edge SpecId 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%float = OpTypeFloat 32
%v2 = OpTypeVector %float 2
%v4 = OpTypeVector %float 4
%in = OpTypePointer Input %v2
%out = OpTypePointer Output %v4
%local = OpTypePointer Function %float
%uv = OpVariable %in Input
%colour = OpVariable %out Output
%one = OpConstant %float 1
%gain = OpSpecConstant %float 1
%edge = OpSpecConstant %float 0.75
%main = OpFunction %void None %fn
%start = OpLabel
%scaled = OpVariable %local Function
%at = OpLoad %v2 %uv
%u = OpCompositeExtract %float %at 0
%v = OpCompositeExtract %float %at 1
%slope = OpDPdx %float %u
%isOut = OpFOrdGreaterThan %bool %u %edge
OpSelectionMerge %kept None
OpBranchConditional %isOut %kill %kept
%kill = OpLabel
OpKill
%kept = OpLabel
%product = OpFMul %float %u %gain
OpStore %scaled %product
%red = OpLoad %float %scaled
%all = OpCompositeConstruct %v4 %red %slope %v %one
OpStore %colour %all
OpReturn
OpFunctionEnd`;

function sceneWith(more: object) {
  writeFileSync(join(folder, 'shader.spvasm'), SHADER);
  writeFileSync(join(folder, 'scene.json'), JSON.stringify({ shader: 'shader.spvasm', size: [8, 4], ...more }));
  return { kind: 'path', path: join(folder, 'scene.json') };
}

async function stream<Event>(path: string, body: object = {}) {
  const init = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  const events: Event[] = [];
  for await (const event of eventsOf<Event>(await request(path, init))) events.push(event);
  return events;
}

const setAt = (place: string, wish: object = {}) =>
  json<PictureSet>(`/picture/sets/${place}`, { kind: 'output', ...wish });

async function frameOf({ key }: { key: string }) {
  expect((await stream<DrawEvent>(`/picture/drawings/${key}`)).at(-1)).toMatchObject({ type: 'drawn' });
  return frameIn(await (await request(`/picture/drawings/${key}/rows?top=0&bottom=4`)).arrayBuffer(), 8);
}

async function changesOf(id: number) {
  const events = await stream<ChangesEvent>(`/picture/changes/${id}`);
  return events.flatMap((event) => (event.type === 'progress' ? [[event.pass, event.change]] : []));
}

let passes: Awaited<ReturnType<typeof record>>;
beforeAll(async () => {
  passes = await record(sceneWith({}), ['--ssa-rewrite', '--merge-return', '--set-spec-const-default-value=0:3']);
  await record(sceneWith({ set: { edge: -1 } }), ['--ssa-rewrite']);
});

it('draws the module of each pass, and equal modules once', async () => {
  const [idle, last] = [await setAt('1/2', { reference: 'previous' }), await setAt('1/3', { reference: 'input' })];
  expect(idle.shown.key).toBe(idle.other!.key);
  const [after, before] = [await frameOf(last.shown), await frameOf(last.other!)];
  expect([...before.pixels.subarray(4, 8)]).toEqual([3 / 16, 1 / 8, 1 / 8, 1]);
  expect(after.pixels[4]).toBe(9 / 16);
  expect([...after.coverage.subarray(0, 8)]).toEqual([1, 1, 1, 1, 1, 1, 2, 2]);
  expect(after.exact).not.toContain(0);
  expect(await stream(`/picture/drawings/${last.shown.key}`)).toHaveLength(3);
  const file = await request(`/picture/drawings/${last.shown.key}/file?format=raw`);
  expect(new Float32Array(await file.arrayBuffer())).toEqual(after.pixels);
  expect((await request(`/picture/drawings/${last.shown.key}/rows?top=0&bottom=5`)).status).toBe(400);
});

it('shows the value that a selection stands for, or says why it has none', async () => {
  const select = async (start: string, place = '1/0', more = {}) =>
    setAt(place, { kind: 'value', uid: (await passes(0).find(start)).uid, ...more });
  const variable = await select('%scaled Op');
  expect(variable.value).toMatchObject({ name: '%scaled', type: 'f32', components: 1 });
  expect((await frameOf(variable.shown)).pixels[4]).toBe(3 / 16);
  expect((await frameOf(variable.shown)).coverage[7]).toBe(Coverage.Discarded);
  const condition = await select('OpBranchConditional');
  const { pixels, coverage } = await frameOf(condition.shown);
  expect([condition.value!.type, pixels[7 * 4], coverage[7]]).toEqual(['bool', 1, Coverage.Shaded]);
  expect(await select('OpKill')).toMatchObject({
    subject: { kind: 'output' },
    whyNoValue: 'the selection computes no value',
  });
  expect((await select('%edge Op')).whyNoValue).toBe('%edge is a constant');
  const gone = await select('OpStore %scaled', '1/1');
  expect(gone.whyNoValue).toContain('not in the module');
  const stepped = await select('OpBranchConditional', '1/1.1', { reference: 'previous' });
  expect([stepped.shown.title, stepped.other!.title]).toEqual(['step 1', 'the input']);
});

it('draws two sessions in one scene, and says so', async () => {
  const pair = await setAt('2-1/1', { reference: 'a' });
  expect(pair.other).toMatchObject({ key: pair.shown.key, isInOwnScene: false, moment: { id: 2, pass: 1 } });
  expect(pair.notes).toEqual([expect.stringContaining('that of session 1')]);
});

it('finds the pass that changed the picture, and clears none by a picture without pixels', async () => {
  expect(await changesOf(1)).toEqual([
    [1, { verdict: 'same', differing: 0, since: 0 }],
    [3, { verdict: 'changed', differing: 24, since: 1 }],
  ]);
  expect(await changesOf(2)).toEqual([[1, { verdict: 'unknown', reason: 'no pixel is shaded' }]]);
});

it('debugs the invocation behind a pixel, with its derivatives', async () => {
  const target = { sessionId: 1, pass: 3, input: {}, pixel: { x: 3, y: 1 } };
  const last = (await stream<TraceEvent>('/debugger/traces', target)).at(-1)!;
  if (last.type !== 'traced') throw new Error(JSON.stringify(last));
  const { rows } = await json<Page<ValueRow>>(`/debugger/traces/${last.summary.traceId}/outputs?from=0&count=1`);
  const { pixels } = await frameOf((await setAt('1/3')).shown);
  expect(last.summary.invocation).toBe(3);
  expect(rows[0].scalars.map(({ text }) => Number(text))).toEqual([...pixels.subarray(44, 48)]);
});

it('says that a stage has no picture', async () => {
  await record(
    upload(`OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %main = OpFunction %void None %fn
      %start = OpLabel
      OpReturn
      OpFunctionEnd`),
    [],
  );
  await expect(setAt('3/0')).rejects.toThrow(/400.*writes no image/);
});
