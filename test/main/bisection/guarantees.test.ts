import { expect, it } from 'vitest';
import { Decoration, Op } from '../../../src/core/spirv/generated/enums';
import { joinTokens } from '../../../src/core/spirv/text/printer';
import { bisect } from '../../../src/main/bisection/bisect';
import { bisectionText } from '../../../src/main/bisection/text';
import { harmless, recordPlanted, SUMS, type Plant } from './planted';

function removing(op: Op, parameter?: number): Plant {
  return (editor, find) => {
    const { ir } = editor;
    editor.step({ name: 'remove', reason: 'A test says so of {0}.' }, find('x'));
    editor.remove(
      ir.instructions().find((inst) => ir.op(inst) === op && [undefined, ir.literal(inst, 1)].includes(parameter))!,
    );
  };
}

const FENCED = SUMS.replace('OpStore %second', 'OpMemoryBarrier %c1 %buffers  $&')
  .replace('%words = ', '%buffers = OpConstant %uint 72  $&')
  .replace('OpDecorate %dst Binding 1', '$&  OpDecorate %dst Coherent');

it('follows a lost barrier to its step, and stops both runs where it was', async () => {
  const bisection = await bisect(
    recordPlanted(['--ccp', [...harmless(2), removing(Op.MemoryBarrier), ...harmless(2)]], FENCED),
  );
  const { culprit } = bisection;
  expect(culprit).toMatchObject({ passNumber: 2, rewrite: { step: 3 }, difference: { kind: 'synchronization' } });
  const { before, after } = culprit!.firstValue!;
  expect([before, after].map(({ instruction }) => joinTokens(instruction).split(' ')[0])).toEqual([
    'OpMemoryBarrier',
    'OpStore',
  ]);
  expect(bisectionText(bisection)).toContain('the order between the write of dst._0[0] and the write of dst._0[1]');
});

it('follows a lost decoration to its step', async () => {
  const { culprit } = await bisect(
    recordPlanted([[...harmless(1), removing(Op.Decorate, Decoration.Coherent)]], FENCED),
  );
  expect(culprit).toMatchObject({
    rewrite: { step: 2 },
    difference: { kind: 'interface', b: { value: 'no Coherent' } },
  });
});
