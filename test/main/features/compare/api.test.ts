import { describe, expect, it } from 'vitest';
import type { CompareEvent } from '../../../../src/main/features/compare/routes';
import type { BlockText, FlowGraph, Line, Overview } from '../../../../src/core/session/models';
import type { Measurement } from '../../../../src/main/features/compare/measurement';
import type { FunctionRow } from '../../../../src/main/features/compare/work';
import { rowsOf } from '../../../../src/renderer/features/compare/rows';
import { ADDS_ZERO, INVALID, NO_FUNCTIONS, shader } from '../../../support/shaders';
import { eventsOf, openWorkbench, sample, textOf, upload, type RunSource } from '../../../support/api';
import { randomProgram } from '../../../support/random-program';

const { json, request, run } = openWorkbench();
const UNFOLDED = 1000;

async function session(source: RunSource, flags: string) {
  const last = (await run(source, flags.split(' '))).at(-1);
  if (last?.type !== 'saved') throw new Error(JSON.stringify(last));
  return last.sessionId;
}

async function compare(a: number, b: number) {
  const events: CompareEvent[] = [];
  for await (const event of eventsOf<CompareEvent>(await request(`/compare/${a}/${b}`, { method: 'POST' }))) {
    events.push(event);
  }
  const last = events.at(-1);
  if (last?.type !== 'compared') throw new Error(JSON.stringify(last));
  return { events, rows: rowsOf(last.comparison) };
}

function views(id: string | number, pass: number) {
  const ask = <Body>(path: string, body?: object) => json<Body>(`/sessions/${id}/passes/${pass}/${path}`, body);
  return {
    ask,
    own: <Body>(path: string) => json<Body>(`/compare/${id}/passes/${pass}/${path}`),
    lines: () => ask<Line[]>('lines?from=0&count=1000'),
    overview: () => ask<Overview>('overview'),
    cfg: (uid: number, folds: object = { depth: UNFOLDED }) => ask<FlowGraph>('cfg', { function: uid, ...folds }),
  };
}

/** Two texts as sessions, at their inputs. */
async function inputs(a: string, b: string) {
  const flags = '--skip-validation --compact-ids';
  return views(`${await session(upload(a), flags)}-${await session(upload(b), flags)}`, 0);
}

const sides = (line: Line) => [
  line.inA && textOf({ ...line, ...line.inA }),
  line.number ? textOf({ ...line, tokens: line.tokens.filter(({ edit }) => edit !== 'old') }) : undefined,
];

it('the rows mark where two runs part and meet again, and how their pipelines differ', async () => {
  const source = sample('raymarch.frag.spv');
  const a = await session(source, '--scalar-replacement=100 --strip-debug --merge-return --strip-debug --ssa-rewrite');
  const b = await session(source, '--scalar-replacement=0 --merge-return --strip-debug');
  const { events, rows } = await compare(a, b);
  expect(rows.map((row) => [row.title, row.turn, row.arguments, row.a.after, row.b.after])).toEqual([
    ['Input', undefined, undefined, 0, 0],
    ['scalar-replacement', undefined, 'A: 100, B: 0', 1, 1],
    ['strip-debug', 'first', undefined, 2, 1],
    ['merge-return', undefined, undefined, 3, 2],
    ['strip-debug', 'agree', undefined, 4, 3],
    ['ssa-rewrite', 'again', undefined, 5, 3],
  ]);
  expect(events.filter(({ type }) => type === 'progress')).toHaveLength(5);
  for (const [index, { identical }] of rows.entries()) {
    expect((await views(`${a}-${b}`, index).overview()).hunkCount === 0).toBe(identical);
  }
});

describe('the listing of two sessions', () => {
  it('shows one changed instruction as one, whatever the ids and the order of globals', async () => {
    const [two, three] = ['%two = OpConstant %int 2', '%three = OpConstant %int 3'];
    const code = (op: string, globals: string) =>
      shader(`%sum = ${op} %int %x %two  %square = OpIMul %int %sum %three  OpStore %out %square  OpReturn`, {
        globals,
      });
    const pair = await inputs(code('OpIAdd', `${two} ${three}`), code('OpISub', `${three} ${two}`));
    expect((await pair.lines()).filter(({ change }) => change !== 'same').map(sides)).toEqual([
      ['%sum [-OpIAdd-] %int %x %two', '%sum {+OpISub+} %int %x %two'],
    ]);
    expect((await pair.own<{ text: string }>('patch')).text).toContain('\n+%sum = OpISub %int %x %two\n');
  });

  it('has a moved instruction at its own place on each side, and counts it once', async () => {
    const [first, rest] = ['%p = OpIAdd %int %x %one', '%q = OpIMul %int %x %x  %r = OpISub %int %q %x'];
    const pair = await inputs(shader(`${first} ${rest} OpReturn`), shader(`${rest} ${first} OpReturn`));
    const moved = (await pair.lines()).filter(({ change }) => change === 'moved');
    expect(moved.map(sides)).toEqual([
      ['%p OpIAdd %int %x %one', undefined],
      [undefined, '%p OpIAdd %int %x %one'],
    ]);
    expect(await pair.overview()).toMatchObject({ hunkCount: 2, counts: { moved: 1 } });
    const [left, taken] = await Promise.all(moved.map(({ uid }) => pair.own(`session-uids?uid=${uid}`)));
    expect(left).toEqual(taken);
  });

  it.each([
    ['an invalid module', INVALID],
    ['a module without functions', NO_FUNCTIONS],
  ])('holds all of %s, on either side', async (_, text) => {
    const valid = shader('OpReturn');
    for (const pair of [await inputs(text, valid), await inputs(valid, text)]) {
      const lines = await pair.lines();
      for (const numbers of [lines.map(({ inA }) => inA?.number), lines.map(({ number }) => number)]) {
        const present = numbers.filter(Boolean).toSorted((x, y) => x! - y!);
        expect(present).toEqual(present.map((_, index) => index + 1));
      }
      for (const { uid } of (await pair.overview()).functions) expect((await pair.cfg(uid)).blocks).not.toEqual([]);
    }
  });
});

const branchesOf = ({ blocks, edges }: FlowGraph, uidOf: (uid: number) => number, without: string) =>
  edges
    .filter(({ kind }) => !['merge', 'continue', without].includes(kind))
    .map(({ from, to }) => `${uidOf(blocks[from].uid)}>${uidOf(blocks[to].uid)}`)
    .sort();

it.each([1, 2, 3, 4])('the overlaid CFG of program %i holds the graphs of both sessions', async (seed) => {
  const source = upload(randomProgram(seed));
  const runs = [
    '--ssa-rewrite',
    '--merge-return --inline-entry-points-exhaustive --eliminate-dead-functions --ssa-rewrite --ccp --eliminate-dead-branches --merge-blocks',
  ];
  if (seed % 2) runs.reverse();
  const ids = { a: await session(source, runs[0]), b: await session(source, runs[1]) };
  const { rows } = await compare(ids.a, ids.b);
  const pair = views(`${ids.a}-${ids.b}`, rows.length - 1);
  const sessionUids = (uid: number) => pair.own<typeof ids>(`session-uids?uid=${uid}`);
  const { functions } = await pair.overview();
  expect((await pair.own<FunctionRow[]>('functions')).map(({ uid }) => uid).sort()).toEqual(
    functions.map(({ uid }) => uid).sort(),
  );

  for (const func of functions) {
    const graph = await pair.cfg(func.uid);
    const uids = graph.blocks.map(({ uid }) => uid);
    const own = new Map<number, typeof ids>();
    for (const uid of [func.uid, ...uids]) own.set(uid, await sessionUids(uid));
    for (const [side, without] of [
      ['a', 'added'],
      ['b', 'removed'],
    ] as const) {
      const uid = own.get(func.uid)![side];
      const alone = uid
        ? await views(ids[side], rows.at(-1)![side].after).cfg(uid)
        : { ...graph, blocks: [], edges: [] };
      expect(branchesOf(graph, (block) => own.get(block)![side], without)).toEqual(branchesOf(alone, Number, ''));
      expect(graph.blocks.filter(({ change }) => change !== without)).toHaveLength(alone.blocks.length);
    }
    expect((await pair.ask<BlockText[]>('block-texts', { blocks: uids })).map(({ uid }) => uid)).toEqual(uids);

    // Folded, it loses no block, and one that only A has can be brought into sight.
    const folded = await pair.cfg(func.uid, { depth: 0 });
    expect(folded.blocks.flatMap(({ uid, fold }) => [uid, ...(fold?.hidden ?? [])]).sort()).toEqual(uids.toSorted());
    for (const { uid } of graph.blocks.filter(({ change }) => change === 'removed').slice(-2)) {
      const revealed = await pair.cfg(func.uid, { depth: 0, choices: [{ uid, action: 'reveal' }] });
      expect(revealed.blocks.map((block) => block.uid)).toContain(uid);
    }
  }
});

it('each module of a session is measured, and an invalid one says why it is not', async () => {
  const measured = (id: number, pass: number) => json<Measurement>(`/compare/measurements/${id}/${pass}`);
  const valid = await session(upload(ADDS_ZERO), '--simplify-instructions --eliminate-dead-code-aggressive');
  const [before, after] = [await measured(valid, 0), await measured(valid, 2)];
  expect([before.metrics?.arithmetic, after.metrics?.arithmetic]).toEqual([2, 0]);
  const invalid = await measured(await session(upload(INVALID), '--skip-validation --compact-ids'), 0);
  expect(invalid.metrics).toBeNull();
  expect(invalid.reason).toMatch(/^the module is invalid: word \d+/);
});

it('a session or a row that does not exist is named', async () => {
  const id = await session(upload(NO_FUNCTIONS), '--compact-ids');
  await expect(views(`${id}-999`, 0).overview()).rejects.toThrow(/404.*there is no session 999/);
  await expect(views(`${id}-${id}`, 2).overview()).rejects.toThrow(/404.*have no row 2/);
  expect((await request(`/compare/999/${id}`, { method: 'POST' })).status).toBe(404);
});
