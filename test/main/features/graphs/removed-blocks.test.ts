import { expect, it } from 'vitest';
import { parseModule } from '../../../../src/core/ir/parse';
import { snapshotOf } from '../../../../src/core/ir/snapshot';
import { Comparison } from '../../../../src/core/session/comparison';
import type {
  BlockText,
  DominatorView,
  FlowGraph,
  InstructionDetails,
  Line,
} from '../../../../src/core/session/models';
import { Stage } from '../../../../src/core/session/stage';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { removedBlocksOf } from '../../../../src/main/features/graphs/removed-blocks';
import type { StepView } from '../../../../src/main/features/replay/models';
import { openWorkbench, textOf, upload } from '../../../support/api';
import { DEAD_ARM } from '../../../support/shaders';

const passes = await openWorkbench().record(upload(DEAD_ARM), ['--eliminate-dead-branches', '--merge-blocks']);
// The first step folds the branch, and the second removes the arm.
const [input, removal, wholePass] = [passes(0), passes(1.2), passes(1)];
const main = (await input.overview()).functions[0].uid;
const uidOf = async (start: string) => (await input.find(start)).uid;
const cfgOf = (at: typeof input, request = {}) => at.ask<FlowGraph>('cfg', { function: main, ...request });
const removedOf = ({ blocks }: FlowGraph) =>
  blocks.filter(({ change }) => change === 'removed').map(({ name }) => name);

it('a step draws the block that it removed, with its code and its branch', async () => {
  const graph = await cfgOf(removal);
  expect(removedOf(graph)).toEqual(['%dead']);
  const lost = graph.edges.filter(({ kind }) => kind === 'removed');
  expect(lost.map(({ from, to }) => [from, to].map((index) => graph.blocks[index].name))).toEqual([['%dead', '%join']]);
  const [{ lines }] = await removal.ask<BlockText[]>('block-texts', { blocks: [await uidOf('%dead')] });
  expect((lines as Line[]).map((line) => `${line.change} ${textOf(line)}`)).toEqual([
    'removed %lost IAdd %x %one',
    'removed Store %out %lost',
    'removed Branch %join',
  ]);
  const { nodes } = await removal.ask<DominatorView>(`dominators?function=${main}&post=false`);
  expect(nodes.filter(({ change }) => change === 'removed')).toMatchObject([{ name: '%dead' }]);
});

it('a pass counts the blocks that it removed, and a merged block is not drawn twice', async () => {
  for (const at of [wholePass, passes(2.1)]) {
    expect(removedOf(await cfgOf(at))).toEqual([]);
    expect((await at.overview()).functions[0].removedBlockCount).toBe(1);
  }
  expect((await input.overview()).functions[0].removedBlockCount).toBe(0);
});

it('a block is drawn that lost only its label, as in the steps of an external optimizer', () => {
  const { words, uids } = snapshotOf(parseModule(assemble(DEAD_ARM).words));
  const before = new Stage({ words, uids });
  const label = before.ir.instructions().findLast((inst) => before.ir.op(inst) === Op.Label)!;
  // The last label is followed by two instructions of one word each.
  const cut = (all: Uint32Array, count: number) => Uint32Array.from([...all].toSpliced(-2 - count, count));
  const after = new Stage({ words: cut(words, 2), uids: cut(uids, 1) });
  const removed = removedBlocksOf(new Comparison(before, after), before.uidOf(before.ir.functionOf(label)));
  expect(removed).toMatchObject([{ summary: { name: '%done' } }]);
});

it('a fold counts what a step removed from it, and opens for that', async () => {
  const { blocks } = await cfgOf(removal, { depth: 0 });
  expect(blocks.filter(({ fold }) => fold)).toMatchObject([{ change: 'changed', fold: { removed: 1 } }]);
  const { focus } = await removal.ask<StepView>('step?reach=0');
  for (const uid of [focus!.keptBlockEnd, await uidOf('%lost')])
    expect(removedOf(await cfgOf(removal, { depth: 0, choices: [{ uid, action: 'reveal' }] }))).toEqual(['%dead']);
});

it('after a pass, a fold opens for an instruction that is gone with its block', async () => {
  const uid = await uidOf('%lost');
  const { keptBlockUid } = await wholePass.ask<InstructionDetails>(`instruction?uid=${uid}`);
  expect(keptBlockUid).toBe(await uidOf('%live'));
  const isShown = async (...choices: object[]) =>
    (await cfgOf(wholePass, { depth: 0, choices })).blocks.some((block) => block.uid === keptBlockUid);
  expect([await isShown(), await isShown({ uid, action: 'reveal' })]).toEqual([false, true]);
});
