import type { Inst } from '../../ir/handles';
import { pointeeOf } from '../../ir/types';
import { Version } from '../../spirv/binary';
import { GroupOperation, Kind, Op } from '../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../spirv/grammar';
import { range } from '../../spirv/opcodes';
import {
  ANY,
  BOOL,
  expectConstant,
  expectOperand,
  expectValueType,
  INT,
  POINTER,
  RESULT_TYPE,
  signature,
  withWidth,
} from '../utils/expectations';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

const INT32 = withWidth(INT, 32);
export const ATOMICS = [...range(Op.AtomicLoad, Op.AtomicXor), Op.AtomicFMinEXT, Op.AtomicFMaxEXT, Op.AtomicFAddEXT];
export const SYNCHRONIZING_OPS = [Op.ControlBarrier, Op.MemoryBarrier, ...ATOMICS];
export const SCOPED_OPS = [...SYNCHRONIZING_OPS, ...range(Op.GroupNonUniformElect, Op.GroupNonUniformQuadSwap)];
const REDUCTIONS = range(Op.GroupNonUniformIAdd, Op.GroupNonUniformLogicalXor);

function checkScopesAndSemantics(check: Verification, inst: Inst): void {
  INSTRUCTIONS.get(check.ir.op(inst))?.operands.forEach(({ kind }, index) => {
    if (kind !== Kind.IdScope && kind !== Kind.IdMemorySemantics) return;
    if (expectOperand(check, inst, index, INT32) && check.isShader) {
      expectConstant(check, inst, index, kind === Kind.IdScope ? 'scope' : 'memory semantics');
    }
  });
}

/** The result and every value have the type that the pointer points to. */
function checkAtomic(check: Verification, inst: Inst): void {
  const { ir } = check;
  if (!expectOperand(check, inst, 0, POINTER)) return;
  const target = pointeeOf(ir, ir.typeOf(ir.arg(inst, 0)));
  if (!target) return;
  if (ir.id(inst)) expectValueType(check, inst, ir.id(inst), target, "the pointer's target");
  INSTRUCTIONS.get(ir.op(inst))?.operands.forEach(({ kind }, index) => {
    if (index > 0 && kind === Kind.IdRef)
      expectValueType(check, inst, ir.arg(inst, index), target, "the pointer's target");
  });
}

function checkBroadcastLane(check: Verification, inst: Inst): void {
  if (check.ir.version < (Version.V1_5 as number)) expectConstant(check, inst, 2, 'lane, before SPIR-V 1.5,');
}

function checkClusterSize(check: Verification, inst: Inst): void {
  const isClustered = check.ir.literal(inst, 1) === (GroupOperation.ClusteredReduce as number);
  if (isClustered && check.ir.argCount(inst) > 3) expectConstant(check, inst, 3, 'cluster size');
}

/** Barriers, atomics and subgroup operations. */
export const SYNCHRONIZATION_RULES: RuleTable = [
  [SCOPED_OPS, checkScopesAndSemantics],
  [ATOMICS, checkAtomic],
  [[Op.GroupNonUniformElect, Op.GroupNonUniformAll, Op.GroupNonUniformAny], signature(BOOL, [BOOL], 1)],
  [
    [
      Op.GroupNonUniformBroadcast,
      Op.GroupNonUniformBroadcastFirst,
      ...range(Op.GroupNonUniformShuffle, Op.GroupNonUniformShuffleDown),
      Op.GroupNonUniformQuadBroadcast,
      Op.GroupNonUniformQuadSwap,
    ],
    signature(ANY, [RESULT_TYPE, INT], 1),
  ],
  [REDUCTIONS, signature(ANY, [RESULT_TYPE], 2)],
  [REDUCTIONS, checkClusterSize],
  [[Op.GroupNonUniformBroadcast, Op.GroupNonUniformQuadBroadcast], checkBroadcastLane],
];
