import { cases, type Case } from './case';
import { BOOL, float, FLOATS, int, INTEGERS, matrix, struct, vector, type Type } from './types';

function moves(type: Type): Case[] {
  const [two, three] = [vector(type, 2), vector(type, 3)];
  const record = struct([type, two]);
  const index = { ...int(type.width), values: [0, 1, 2, 3, -1] };
  const isUndefined = (numbers: number[]) => numbers.at(-1)! > 2;
  return [
    ...cases('OpCopyObject', type, [type]),
    ...cases('OpExpectKHR', type, [type, type], { instead: (_, [value]) => value }),
    ...cases('OpCopyLogical', struct([type, two], 'other'), [record]),
    ...cases('OpCompositeExtract', type, [record], { literals: [1, 1] }),
    ...cases('OpCompositeInsert', record, [type, record], { literals: [1, 0] }),
    ...cases('OpCompositeConstruct', three, [two, type]),
    ...cases('OpCompositeConstructReplicateEXT', two, [type], {
      instead: (kernel, [part]) => kernel.op('CompositeConstruct', two, part, part),
    }),
    ...cases('OpVectorExtractDynamic', type, [three, index], { isUndefined }),
    ...cases('OpVectorInsertDynamic', three, [three, type, index], { isUndefined }),
    ...cases('OpVectorShuffle', three, [two, two], { literals: [3, 0, 2] }),
    ...cases('OpSelect', two, [BOOL, two, two]),
    ...cases('OpSelect', two, [vector(BOOL, 2), two, two]),
  ];
}

export const COMPOSITE_CASES = [
  ...[...INTEGERS, ...FLOATS].flatMap(moves),
  ...FLOATS.flatMap((type) => [
    ...cases('OpTranspose', matrix(type, 3, 2), [matrix(type, 2, 3)]),
    ...cases('OpBitcast', int(type.width), [type]),
    ...cases('OpBitcast', type, [int(type.width)]),
    ...cases('OpBitcast', vector(int(type.width / 2), 2), [type]),
    ...cases('OpBitcast', type, [vector(int(type.width / 2), 2)]),
  ]),
  ...cases('OpBitcast', vector(int(16), 4), [vector(float(32), 2)]),
  ...cases('OpAny OpAll', BOOL, [vector(BOOL, 3)]),
  ...cases('OpLogicalNot', BOOL, [BOOL]),
  ...cases('OpLogicalOr OpLogicalAnd OpLogicalEqual OpLogicalNotEqual', BOOL, [BOOL, BOOL]),
];
