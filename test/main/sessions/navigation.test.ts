import { describe, expect, it } from 'vitest';
import { assemble } from '../../../src/core/spirv/text/assembler';
import type { DominatorView, FlowBlock, FlowGraph, Neighbourhood, Patch } from '../../../src/core/session/models';
import type { SearchResults } from '../../../src/main/features/code/search';
import { ADDS_ZERO, shader } from '../../support/shaders';
import { openWorkbench, textOf, upload } from '../../support/api';

const { record } = openWorkbench();
type Pass = ReturnType<Awaited<ReturnType<typeof record>>>;

const mainOf = async (pass: Pass) => (await pass.overview()).functions[0].uid;
const cfgOf = async <Answer = FlowGraph>(pass: Pass, request = {}) =>
  pass.ask<Answer>('cfg', { function: await mainOf(pass), ...request });
const namesOf = ({ blocks }: FlowGraph) => blocks.map(({ name, fold }) => name + (fold ? '*' : '')).join(' ');

describe('folding', async () => {
  const body = `
    %more = OpSLessThan %bool %x %one
    OpBranch %head
    %head = OpLabel
    OpLoopMerge %done %next None
    OpBranch %body
    %body = OpLabel
    OpSelectionMerge %join None
    OpBranchConditional %more %leave %join
    %leave = OpLabel
    %sum = OpIAdd %int %x %zero
    OpStore %out %sum
    OpBranch %done
    %join = OpLabel
    OpBranch %next
    %next = OpLabel
    OpBranch %head
    %done = OpLabel
    OpReturn`;
  const passes = await record(upload(shader(body)), ['--simplify-instructions']);
  const input = passes(0);
  const uidOf = async (name: string) => (await input.find(name)).uid;

  it('leaves a small function open, and keeps the edges that leave a fold', async () => {
    expect(namesOf(await cfgOf(input))).toBe('%entry %head %body %leave %join %next %done');
    expect(namesOf(await cfgOf(input, { depth: 0 }))).toBe('%entry %head* %done');
    const { blocks, edges } = await cfgOf(input, { depth: 1 });
    const exits = edges.filter(({ from }) => blocks[from].fold).map(({ to }) => blocks[to].name);
    expect(exits).toEqual(['%join', '%done']);
  });

  it('says what a fold holds, and what the pass did to it', async () => {
    const { change, fold } = (await cfgOf(passes(1), { depth: 0 })).blocks[1];
    expect([change, fold?.hidden.length]).toEqual(['changed', 4]);
    expect(fold).toMatchObject({ loopCount: 1, added: 0, changed: 1 });
    expect((await cfgOf(input, { depth: 0 })).blocks[1]).toMatchObject({
      change: 'same',
      fold: { instructionCount: 9 },
    });
  });

  it('opens all that is around an instruction, until a later choice closes it', async () => {
    const reveal = { uid: await uidOf('%sum'), action: 'reveal' };
    const fold = { uid: await uidOf('%body'), action: 'fold' };
    const shown = async (...choices: object[]) => namesOf(await cfgOf(input, { depth: 0, choices }));
    expect(await shown(fold, reveal)).toContain('%leave');
    expect(await shown(reveal, fold)).toBe('%entry %head %body* %join %next %done');
    expect(await shown({ uid: fold.uid, action: 'reveal' })).toContain('%body*');
  });

  it('answers with only the nodes that differ, while the layout holds', async () => {
    const { revision: base } = await cfgOf(input, { depth: 0 });
    const { patch } = await cfgOf<Patch<FlowBlock>>(passes(1), { depth: 0, base });
    expect(patch).toEqual([[1, (await cfgOf(passes(1), { depth: 0 })).blocks[1]]]);
    expect(await cfgOf(passes(1), { depth: 1, base })).toHaveProperty('edges');
    expect(await cfgOf(passes(1), { depth: 0, base: 'forgotten' })).toHaveProperty('edges');

    const path = `dominators?function=${await mainOf(input)}&post=false`;
    const tree = await input.ask<DominatorView>(path);
    expect(await passes(1).ask(`${path}&base=${tree.revision}`)).toMatchObject({
      patch: [[expect.any(Number), { name: '%leave', change: 'changed' }]],
    });
  });

  it('starts a large function folded, but not down to one wrapper', async () => {
    const ifs = Array.from(
      { length: 200 },
      (_, i) => `OpSelectionMerge %m${i} None
        OpBranchConditional %more %t${i} %m${i}
        %t${i} = OpLabel
        OpBranch %m${i}
        %m${i} = OpLabel`,
    );
    const wrapped = `%more = OpSLessThan %bool %x %one
      OpSelectionMerge %done None
      OpSwitch %zero %all
      %all = OpLabel
      ${ifs.join('\n')}
      OpBranch %done
      %done = OpLabel
      OpReturn`;
    const { depth, maxDepth, blocks } = await cfgOf((await record(upload(shader(wrapped)), []))(0));
    expect([depth, maxDepth, blocks.length]).toEqual([1, 2, 203]);
  });
});

it('groups many users by opcode or by block', async () => {
  const adds = Array.from({ length: 5 }, (_, i) => `%a${i} = OpIAdd %int %x %one`).join('\n');
  const body = `${adds}\nOpBranch %last\n%last = OpLabel\n${'OpStore %out %x\n'.repeat(30)}OpReturn`;
  const input = (await record(upload(shader(body)), []))(0);
  const centre = (await input.find('%x')).uid;
  const around = (request = {}) =>
    input.ask<Neighbourhood>('def-use', { centre, function: 0, expansions: [], ...request });
  const groupsOf = ({ nodes }: Neighbourhood) =>
    nodes.filter(({ line }) => line.uid < 0).map(({ line, users }) => `${textOf(line)} ${users.total}`);
  const closed = await around();
  expect(groupsOf(closed)).toEqual(['Store 30', 'IAdd 5']);
  expect(groupsOf(await around({ grouping: 'block' }))).toEqual(['%last 30', '%entry 5']);

  const group = closed.nodes.at(-1)!.line.uid;
  const { nodes, edges } = await around({ expansions: [{ uid: group, side: 'users' }] });
  expect(nodes).toHaveLength(closed.nodes.length + 5);
  expect([group, centre].map((uid) => edges.filter(({ definition }) => definition === uid).length)).toEqual([5, 2]);
});

describe('search', async () => {
  const text = shader(`
    OpLine %file 7 0
    %sum = OpIAdd %int %x %one
    OpLine %file 8 0
    %checksum = OpIMul %int %sum %x
    %size = OpExtInst %int %glsl SAbs %checksum
    OpStore %out %size
    OpReturn`)
    .replace('OpMemoryModel', '%glsl = OpExtInstImport "GLSL.std.450"\nOpMemoryModel')
    .replace('OriginUpperLeft', 'OriginUpperLeft\n%file = OpString "lib/Light.glsl"')
    .replace('"size"', '"größe"');
  const input = (await record(upload(text), []))(0);
  const search = (pass: Pass, wanted: string) =>
    pass.ask<SearchResults>(`search?function=0&text=${encodeURIComponent(wanted)}`);

  it.each([
    ['SUM', ['OpIAdd', 'OpIMul']],
    [`%${assemble(text).ids.get('checksum')}`, ['OpIMul']],
    ['größe', ['OpExtInst']],
    ['OpStore', ['OpStore']],
    ['%store', []],
    ['sabs', ['OpExtInst']],
    [':7', ['OpIAdd']],
    ['light.glsl:8', ['OpIMul', 'OpExtInst', 'OpStore', 'OpReturn']],
    ['other.glsl:8', []],
    [' ', []],
    ['(.*', []],
  ])('for "%s"', async (wanted, opcodes) => {
    const { results } = await search(input, wanted);
    expect(results.map(({ line }) => line.tokens.find(({ kind }) => kind === 'opcode')!.text)).toEqual(opcodes);
  });

  it('finds what the pass removed, and says when there are no lines', async () => {
    const pass = (await record(upload(ADDS_ZERO), ['--eliminate-dead-code-aggressive']))(1);
    expect((await search(pass, 'square')).results).toMatchObject([{ line: { change: 'removed' } }]);
    expect((await search(pass, ':3')).hint).toMatch(/no line information/);
  });

  it('the listing as text assembles to the same instructions', async () => {
    const listing = await input.ask<{ text: string }>('listing');
    expect(listing.text).toContain('%checksum = OpIMul %int %sum %x\n');
    expect(assemble(listing.text).words.slice(5)).toEqual(assemble(text).words.slice(5));
  });
});
