import { describe, expect, it } from 'vitest';
import { writeBinary } from '../../../src/core/spirv/binary';
import { Op } from '../../../src/core/spirv/generated/enums';
import { assemble } from '../../../src/core/spirv/text/assembler';
import type {
  BlockText,
  DominatorView,
  FlowGraph,
  InstructionDetails,
  Neighbourhood,
} from '../../../src/core/session/models';
import { ADDS_ZERO, fanOut, INVALID, NO_FUNCTIONS, shader } from '../../support/shaders';
import { openWorkbench, sample, textOf, upload } from '../../support/api';

const { record } = openWorkbench();
type Pass = ReturnType<Awaited<ReturnType<typeof record>>>;

const mainOf = async (pass: Pass) => (await pass.overview()).functions[0].uid;
const cfgOf = async (pass: Pass) => pass.ask<FlowGraph>('cfg', { function: await mainOf(pass) });
const around = (pass: Pass, centre: number, expansions: object[] = [], func = 0) =>
  pass.ask<Neighbourhood>('def-use', { centre, function: func, expansions });

const simplified = await record(upload(ADDS_ZERO), [
  '--simplify-instructions',
  '--eliminate-dead-code-aggressive',
  '--cfg-cleanup',
]);

it('a block of a graph leaves out debug info, unless the pass changed it', async () => {
  const debug = (id: string) => `%${id} = OpExtInst %void %debug DebugNoLine`;
  const stores = Array.from({ length: 20 }, (_, index) => `${debug(`d${index}`)}\nOpStore %out %x`).join('\n');
  const text = shader(`${stores}\nOpReturn\n%dead = OpLabel\n${debug('gone')}\nOpReturn`).replace(
    'OpMemoryModel',
    'OpExtension "SPV_KHR_non_semantic_info"\n%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"\nOpMemoryModel',
  );
  const passes = await record(upload(text), ['--strip-nonsemantic']);
  const entryOf = async (pass: Pass) => {
    const [{ lines }] = await pass.ask<BlockText[]>('block-texts', { blocks: [(await cfgOf(pass)).blocks[0].uid] });
    return lines.map((line) => ('tokens' in line ? textOf(line) : 'gap'));
  };
  expect(await entryOf(passes(0))).toEqual(['%x Load %in', ...Array<string>(20).fill('Store %out %x'), 'Return']);
  expect((await entryOf(passes(1)))[1]).toContain('DebugNoLine');
});

describe('the listing', () => {
  it('leaves a removed instruction in place, and shows what an operand was', async () => {
    const lines = (await simplified(1).lines()).slice(-6, -2);
    expect(lines.map((line) => [line.change, textOf(line)])).toEqual([
      ['same', '%x OpLoad %int %in'],
      ['removed', '%sum OpIAdd %int %x %zero'],
      ['same', '%square OpIMul %int %x %x'],
      ['changed', 'OpStore %out [-%sum-] {+%x+}'],
    ]);
    const first = lines[0].number;
    expect(lines.map(({ number }) => number)).toEqual([first, 0, first + 1, first + 2]);
    expect(lines[3].tokens.slice(2).map(({ uid }) => uid)).toEqual([lines[1].uid, lines[0].uid]);
  });

  it('marks nothing in the input, or after a pass that changed nothing', async () => {
    for (const pass of [0, 3]) expect(await simplified(pass).overview()).toMatchObject({ hunkCount: 0, marks: [] });
    expect(await simplified(1).overview()).toMatchObject({
      hunkCount: 3,
      counts: { removed: 2, changed: 1, added: 0 },
    });
  });

  it('leads from change to change, round the ends', async () => {
    const lines = await simplified(1).lines();
    const go = async (row: number, direction: string) => {
      const { uid } = await simplified(1).ask<{ uid: number }>(`hunk?row=${row}&direction=${direction}`);
      return textOf(lines.find((line) => line.uid === uid)!);
    };
    expect(await go(lines.length - 5, 'next')).toMatch(/^OpStore/);
    expect(await go(lines.length - 3, 'previous')).toMatch(/^%sum/);
    expect(await go(lines.length - 3, 'next')).toBe('OpName %sum "sum"');
    expect(await go(0, 'previous')).toMatch(/^OpStore/);
  });

  it('follows an instruction until the pass after the one that removed it', async () => {
    const { uid } = await simplified(0).find('%sum');
    const [before, during, after] = await Promise.all(
      [0, 1, 2].map((pass) => simplified(pass).ask<InstructionDetails | null>(`instruction?uid=${uid}`)),
    );
    expect(before).toMatchObject({ line: { change: 'same' }, blockName: '%entry', userCount: 1 });
    expect(during).toMatchObject({ line: { change: 'removed' }, blockName: '%entry' });
    expect(after).toBeNull();
  });

  it('finds a row again in another pass', async () => {
    const rowOf = async (pass: number) =>
      (await simplified(pass).lines()).findIndex((line) => textOf(line).startsWith('OpStore'));
    expect(await rowOf(3)).toBeLessThan(await rowOf(0));
    const [row, lines] = [await rowOf(3), await simplified(3).lines()];
    const found = await simplified(3).ask(`corresponding-row?pass=0&row=${await rowOf(0)}&reach=2`);
    expect(found).toEqual({ row, from: row - 2, lines: lines.slice(row - 2, row + 2) });
  });

  it('keeps the name of a value when its namesake goes', async () => {
    const passes = await record(upload(ADDS_ZERO.replace('"sum"', '"twin"').replace('"square"', '"twin"')), [
      '--simplify-instructions',
    ]);
    expect(await passes(1).find('%twin_0 OpIMul')).toMatchObject({ change: 'same' });
  });

  it('keeps markup as text, and a string on one line', async () => {
    const text = ADDS_ZERO.replace('"main" %in', '"<b>main</b>" %in').replace('"sum"', '"<script>\nalert(1)</script>"');
    const input = (await record(upload(text), []))(0);
    expect((await input.overview()).functions[0].name).toBe('<b>main</b>');
    expect((await input.lines()).flatMap(({ tokens }) => tokens.map((token) => token.text))).toContain(
      '"<script>↵alert(1)</script>"',
    );
  });
});

describe('the graphs of a function', async () => {
  const input = (
    await record(
      upload(
        shader(`
          OpBranch %head
          %head = OpLabel
          %more = OpSLessThan %bool %x %one
          OpLoopMerge %done %next None
          OpBranchConditional %more %body %done
          %body = OpLabel
          OpSelectionMerge %join None
          OpSwitch %x %join 1 %case -2 %case
          %case = OpLabel
          OpBranch %join
          %join = OpLabel
          OpBranch %next
          %next = OpLabel
          OpBranch %head
          %done = OpLabel
          OpReturn
          %lost = OpLabel
          OpUnreachable`),
      ),
      [],
    )
  )(0);

  it('name each kind of edge, and the role of each block', async () => {
    const { blocks, edges, loops } = await cfgOf(input);
    expect(
      edges
        .map(({ from, to, kind, label = '' }) => `${blocks[from].name} ${blocks[to].name} ${kind} ${label}`.trim())
        .sort(),
    ).toEqual([
      '%body %case branch 1,-2',
      '%body %join branch default',
      '%body %join merge',
      '%case %join branch',
      '%entry %head branch',
      '%head %body true T',
      '%head %done false F',
      '%head %done merge',
      '%head %next continue',
      '%join %next branch',
      '%next %head back',
    ]);
    expect(blocks.map(({ roles }) => roles.join())).toEqual([
      'entry',
      'loop',
      'switch',
      '',
      'merge',
      'continue',
      'merge,return',
      'unreachable',
    ]);
    expect(loops.map(({ header }) => blocks[header].name)).toEqual(['%head']);
  });

  it.each([
    [
      false,
      1,
      { '%head': '%entry', '%body': '%head', '%case': '%body', '%join': '%body', '%next': '%join', '%done': '%head' },
    ],
    [
      true,
      0,
      {
        '%entry': '%head',
        '%head': '%done',
        '%body': '%join',
        '%case': '%join',
        '%join': '%next',
        '%next': '%head',
        '%done': 'exit',
        '%lost': 'exit',
      },
    ],
  ])('give each block its parent when post is %s', async (post, omitted, parents) => {
    const { nodes, omittedCount } = await input.ask<DominatorView>(
      `dominators?function=${await mainOf(input)}&post=${String(post)}`,
    );
    expect(Object.fromEntries(nodes.slice(1).map(({ name, parent }) => [name, nodes[parent].name]))).toEqual(parents);
    expect(omittedCount).toBe(omitted);
  });

  it('mark the blocks that a pass made or changed, and drop the functions that it removed', async () => {
    const passes = await record(sample('raymarch.frag.spv'), [
      '--merge-return',
      '--inline-entry-points-exhaustive',
      '--eliminate-dead-functions',
    ]);
    const namesAt = async (pass: number) =>
      (await passes(pass).overview()).functions.map(({ name, isChanged }) => name + (isChanged ? '*' : ''));
    expect(await namesAt(1)).toEqual(['main', 'nearest*', 'march*', 'paint*']);
    expect(await namesAt(3)).toEqual(['main']);
    const [entry, ...others] = (await cfgOf(passes(2))).blocks;
    expect([entry.change, new Set(others.map(({ change }) => change))]).toEqual(['changed', new Set(['added'])]);
  });
});

describe('a value with thousands of users', async () => {
  const input = (await record(upload(fanOut(3000)), []))(0);
  const { uid } = await input.find('%x');

  it('shows a few, and more when asked', async () => {
    const few = await around(input, uid);
    expect(few.nodes[0]).toMatchObject({ users: { total: 3000, shown: 8 }, operands: { total: 1, shown: 1 } });
    expect([few.nodes.length, few.edges.length]).toEqual([10, 9]);
    const more = await around(input, uid, [
      { uid, side: 'users', count: 35 },
      { uid, side: 'operands', count: 0 },
    ]);
    expect(more.nodes.slice(1).map(({ line }) => textOf(line))).toEqual(Array(35).fill('Store %out %x'));
  });

  it('is in a block that shows its two ends, and counts the rest', async () => {
    const [{ lines }] = await input.ask<BlockText[]>('block-texts', { blocks: [(await cfgOf(input)).blocks[0].uid] });
    const texts = lines.map((line) => ('tokens' in line ? textOf(line) : line.hiddenCount));
    expect([texts[0], texts.at(-1)]).toEqual(['%x Load %in', 'Return']);
    expect(texts.reduce<number>((sum, text) => sum + (typeof text === 'number' ? text : 1), 0)).toBe(3002);
  });
});

describe('def-use', () => {
  const textsOf = ({ nodes }: Neighbourhood) => nodes.map(({ line }) => textOf(line));

  it('starts from the last result when nothing is selected', async () => {
    const graph = await around(simplified(0), 0, [], await mainOf(simplified(0)));
    expect(textsOf(graph)).toEqual([
      'Store %out %sum',
      '%out Variable Output',
      '%sum IAdd %x %zero',
      '%x Load %in',
      '%zero Constant 0',
    ]);
  });

  it('shows a removed value as it was before the pass', async () => {
    const graph = await around(simplified(1), (await simplified(0).find('%sum')).uid);
    expect(textsOf(graph)).toEqual(['%sum IAdd %x %zero', '%x Load %in', '%zero Constant 0', 'Store %out %sum']);
    expect(graph.nodes.map(({ line }) => line.change)).toEqual(['removed', 'same', 'same', 'changed']);
  });
});

describe('an unusual module', () => {
  it('without functions has a listing and values', async () => {
    const input = (await record(upload(NO_FUNCTIONS), []))(0);
    expect(await input.overview()).toMatchObject({ rowCount: 5, functions: [] });
    expect((await around(input, 0)).nodes.map(({ line }) => textOf(line))).toEqual(['%int_1 Constant 1']);
  });

  it('that defines a label twice shows both blocks', async () => {
    const text = shader(
      'OpBranch %twice\n%twice = OpLabel\nOpBranch %last\n%other = OpLabel\nOpReturn\n%last = OpLabel\nOpReturn',
    );
    const { words, ids } = assemble(text);
    const other = words.findIndex((word, at) => word === ((2 << 16) | Op.Label) && words[at + 1] === ids.get('other'));
    words[other + 1] = ids.get('entry')!;
    const input = (await record(upload(new Uint8Array(writeBinary(words))), ['--skip-validation']))(0);
    expect((await cfgOf(input)).blocks.map(({ name }) => name)).toEqual(['%entry', '%twice', '%entry', '%last']);
  });

  it('that is invalid is answered by every view, about every instruction', async () => {
    const input = (await record(upload(INVALID), ['--skip-validation']))(0);
    const { blocks } = await cfgOf(input);
    expect(blocks.map(({ name }) => name)).toEqual(['%entry', '%open', '%spin']);
    expect(await input.ask('block-texts', { blocks: blocks.map(({ uid }) => uid) })).toHaveLength(3);
    for (const post of ['true', 'false']) {
      expect(
        (await input.ask<DominatorView>(`dominators?function=${await mainOf(input)}&post=${post}`)).omittedCount,
      ).toBe(1);
    }
    for (const { uid } of await input.lines()) {
      expect((await around(input, uid)).nodes[0].line.uid).toBe(uid);
      expect(await input.ask(`instruction?uid=${uid}`)).toMatchObject({ line: { uid } });
    }
  });
});
