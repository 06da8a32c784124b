import { expect, it } from 'vitest';
import { assemble } from '../../../../src/core';
import { readRunnable } from '../../../../src/core/exec';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { findFirstDifference } from '../../../../src/core/tools/bisect/first-difference';
import { compareBehaviour } from '../../../../src/core/tools/equivalence';
import { given, kernel } from '../../exec/support';

it('follows a wrong output through a call and shared memory to the invocation that made it', () => {
  const [a, b] = ['OpIMul', 'OpISub'].map((op) => {
    const source = kernel({
      size: '2 1 1',
      globals: `%Tile = OpTypeArray %uint %u2  %p_Tile = OpTypePointer Workgroup %Tile
        %tile = OpVariable %p_Tile Workgroup  %unary = OpTypeFunction %uint %uint`,
      main: `%made = ${op} %uint %m %u3  %flipped = OpFunctionCall %uint %flip %made
        %own = OpAccessChain %shared_uint %tile %id  OpStore %own %flipped  OpControlBarrier %u2 %u2 %fence
        %across = OpBitwiseXor %uint %id %u1  %other = OpAccessChain %shared_uint %tile %across
        %seen = OpLoad %uint %other  OpStore %out %seen  OpReturn`,
      functions: `%flip = OpFunction %uint None %unary  %p = OpFunctionParameter %uint  %start = OpLabel
        %not = OpNot %uint %p  OpReturnValue %not  OpFunctionEnd`,
    });
    return readRunnable(assemble(source)).ir;
  });
  const verdict = compareBehaviour(a, b, { input: given(0, 0, 5) });
  if (verdict.verdict !== 'differs') throw new Error(verdict.verdict);
  const halts = findFirstDifference([a, b], verdict.input, verdict.difference)!;
  expect([a.op(halts[0].inst), b.op(halts[1].inst)]).toEqual([Op.IMul, Op.ISub]);
  expect(halts).toMatchObject([
    { invocation: 1, value: '15' },
    { invocation: 1, value: '2' },
  ]);
});
