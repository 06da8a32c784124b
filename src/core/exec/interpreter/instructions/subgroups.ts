import { encodeFloat } from '../../../semantics/values/floats';
import { allOnes, Domain } from '../../../semantics/values/values';
import { Glsl, GroupOperation, Op, Scope } from '../../../spirv/generated/enums';
import { BOOL, componentOf, type DataType } from '../../shader/types';
import type { Invocation } from '../state/invocation';
import { QUAD_SIZE, SUBGROUP_SIZE } from '../state/launch';
import { filled } from '../state/program';
import type { Collective, Compile, CompileTable, Site } from '../state/site';
import { Cause, firstUndefined, leavesOf, Undefined, type Datum, type Plain } from '../state/values';
import { byGlsl, byOp, type Combiner } from './atomics';
import { coreComputationOf, evaluate } from './evaluate';

function laneOf({ machine, index }: Invocation): number {
  return (machine.launch.first + index) % SUBGROUP_SIZE;
}

/** Where the operands start: the instructions of the KHR extensions name no scope. */
function firstOperandOf({ name }: Site): number {
  return /^OpSubgroup|Quad(All|Any)/.test(name) ? 0 : 1;
}

function collective(site: Site, resolve: Collective['resolve']): Collective {
  const isWide = firstOperandOf(site) > 0 && site.program.types.numberOf(site.id(0))! <= Scope.Workgroup;
  return { scope: isWide ? 'workgroup' : 'subgroup', resolve };
}

/** Each invocation takes the value of one lane. */
function exchange(source: (lane: number, operand: number, first: number) => number): Compile {
  return (site) => {
    const start = firstOperandOf(site);
    const [value, operand] = [site.slot(start), site.count > start + 1 && site.slot(start + 1)];
    const cluster = site.count > start + 2 ? site.program.types.numberOf(site.id(start + 2))! : SUBGROUP_SIZE;
    return collective(site, (group) => {
      const values = new Map(group.map((at) => [laneOf(at), at.registers[value]]));
      return group.map((at) => {
        const bits = operand ? at.settle(at.registers[operand]) : 0n;
        if (bits instanceof Undefined) return filled(site.type, () => bits);
        const base = laneOf(at) - (laneOf(at) % cluster);
        const lane = source(laneOf(at), Number(bits), laneOf(group[0]));
        const found = values.get(site.op === Op.GroupNonUniformRotateKHR ? base + (lane % cluster) : lane);
        return found ?? filled(site.type, () => at.undefinedBy(Cause.Inactive));
      });
    });
  };
}

/** The active invocations in runs of those whose lanes lie in the same cluster. */
function clustersOf(group: readonly Invocation[], size: number): Invocation[][] {
  const clusters: Invocation[][] = [];
  group.forEach((at, i) => {
    if (i === 0 || Math.floor(laneOf(at) / size) !== Math.floor(laneOf(group[i - 1]) / size)) clusters.push([]);
    clusters.at(-1)!.push(at);
  });
  return clusters;
}

function vote(op: Op, clusterSize = SUBGROUP_SIZE): Compile {
  return (site) => {
    const [slot, combine] = [site.slot(firstOperandOf(site)), byOp(op)(site, BOOL)];
    return collective(site, (group) =>
      clustersOf(group, clusterSize).flatMap((cluster) => {
        const result = cluster.map((at) => at.registers[slot]).reduce((a, b) => combine(a, b, group[0].estimator));
        return cluster.map(() => result);
      }),
    );
  };
}

const allEqual: Compile = (site) => {
  const [slot, type] = [site.slot(firstOperandOf(site)), componentOf(site.typeAt(firstOperandOf(site)))];
  const op = type.domain === Domain.Float ? Op.FOrdEqual : type.domain === Domain.Boolean ? Op.LogicalEqual : Op.IEqual;
  const [equality, both] = [coreComputationOf(site, op, BOOL, [type, type]), byOp(Op.LogicalAnd)(site, BOOL)];
  return collective(site, (group) => {
    const [{ estimator, registers }] = group;
    const first = leavesOf(registers[slot]);
    const result = group
      .flatMap((at) => leavesOf(at.registers[slot]).map((leaf, i) => evaluate(equality, [leaf, first[i]], estimator)))
      .reduce((a, b) => both(a, b, estimator));
    return group.map(() => result);
  });
};

const ballot: Compile = (site) => {
  const slot = site.slot(firstOperandOf(site));
  return collective(site, (group) => {
    const votes = group.map((at) => at.settle(at.registers[slot]));
    const mask = group.reduce((bits, at, i) => (votes[i] ? bits | (1n << BigInt(laneOf(at))) : bits), 0n);
    return group.map(() => [firstUndefined(votes) ?? mask, 0n, 0n, 0n]);
  });
};

/** Reads a ballot, which needs no other invocation. `read` gets one boolean for each lane. */
function onBallot(
  position: number,
  read: (lanes: boolean[], at: Invocation, site: Site) => Datum | undefined,
): Compile {
  return (site) => {
    const slot = site.slot(position);
    return (at) => {
      const mask = at.settle((at.registers[slot] as readonly Datum[])[0]);
      if (mask instanceof Undefined) return mask;
      const lanes = Array.from({ length: SUBGROUP_SIZE }, (_, lane) => ((BigInt(mask) >> BigInt(lane)) & 1n) === 1n);
      return read(lanes, at, site) ?? at.undefinedBy(Cause.Operands);
    };
  };
}

const found = (lane: number): Datum | undefined => (lane < 0 ? undefined : BigInt(lane));

function countLanes(lanes: boolean[], at: Invocation, site: Site): Datum {
  const operation: GroupOperation = site.literal(1);
  const end =
    operation === GroupOperation.Reduce
      ? SUBGROUP_SIZE
      : laneOf(at) + Number(operation === GroupOperation.InclusiveScan);
  return BigInt(lanes.slice(0, end).filter(Boolean).length);
}

function extractLane(lanes: boolean[], at: Invocation, site: Site): Datum | undefined {
  const index = at.settle(at.registers[site.slot(2)]);
  return index instanceof Undefined ? index : lanes.at(Number(index));
}

function reduction(combiner: Combiner, identity: (type: DataType) => Plain): Compile {
  return (site) => {
    const operation: GroupOperation = site.literal(1);
    if (operation > GroupOperation.ClusteredReduce) return undefined;
    const [slot, combine, start] = [site.slot(2), combiner(site, site.type), filled(site.type, identity)];
    const size =
      operation === GroupOperation.ClusteredReduce ? site.program.types.numberOf(site.id(3))! : SUBGROUP_SIZE;
    return collective(site, (group) =>
      clustersOf(group, size).flatMap((cluster) => {
        const sums: Datum[] = [];
        for (const { registers, estimator } of cluster)
          sums.push(sums.length > 0 ? combine(sums.at(-1)!, registers[slot], estimator) : registers[slot]);
        if (operation === GroupOperation.InclusiveScan) return sums;
        return operation === GroupOperation.ExclusiveScan
          ? [start, ...sums.slice(0, -1)]
          : sums.map(() => sums.at(-1)!);
      }),
    );
  };
}

const float =
  (value: number) =>
  ({ width }: DataType): Plain =>
    encodeFloat(value, width);
const ones = ({ width }: DataType): bigint => allOnes(width);
const quadStart = (lane: number): number => lane - (lane % QUAD_SIZE);
const [fromLane, fromFirst] = [exchange((_, lane) => lane), exchange((_, __, first) => first)];

// prettier-ignore
export const SUBGROUPS: CompileTable = [
  [Op.GroupNonUniformElect, (site) => collective(site, (group) => group.map((_, i) => i === 0))],
  [Op.GroupNonUniformAll, vote(Op.LogicalAnd)],
  [Op.GroupNonUniformAny, vote(Op.LogicalOr)],
  [Op.GroupNonUniformAllEqual, allEqual],
  [Op.GroupNonUniformQuadAllKHR, vote(Op.LogicalAnd, QUAD_SIZE)],
  [Op.GroupNonUniformQuadAnyKHR, vote(Op.LogicalOr, QUAD_SIZE)],
  [Op.SubgroupAllKHR, vote(Op.LogicalAnd)],
  [Op.SubgroupAnyKHR, vote(Op.LogicalOr)],
  [Op.SubgroupAllEqualKHR, allEqual],

  [Op.GroupNonUniformBallot, ballot],
  [Op.SubgroupBallotKHR, ballot],
  [Op.GroupNonUniformInverseBallot, onBallot(1, (lanes, at) => lanes[laneOf(at)])],
  [Op.GroupNonUniformBallotBitExtract, onBallot(1, extractLane)],
  [Op.GroupNonUniformBallotBitCount, onBallot(2, countLanes)],
  [Op.GroupNonUniformBallotFindLSB, onBallot(1, (lanes) => found(lanes.indexOf(true)))],
  [Op.GroupNonUniformBallotFindMSB, onBallot(1, (lanes) => found(lanes.lastIndexOf(true)))],

  [Op.GroupNonUniformBroadcast, fromLane],
  [Op.GroupNonUniformBroadcastFirst, fromFirst],
  [Op.SubgroupReadInvocationKHR, fromLane],
  [Op.SubgroupFirstInvocationKHR, fromFirst],
  [Op.GroupNonUniformShuffle, fromLane],
  [Op.GroupNonUniformShuffleXor, exchange((lane, mask) => lane ^ mask)],
  [Op.GroupNonUniformShuffleUp, exchange((lane, delta) => lane - delta)],
  [Op.GroupNonUniformShuffleDown, exchange((lane, delta) => lane + delta)],
  [Op.GroupNonUniformRotateKHR, exchange((lane, delta) => lane + delta)],
  [Op.GroupNonUniformQuadBroadcast, exchange((lane, index) => (index < QUAD_SIZE ? quadStart(lane) + index : -1))],
  [Op.GroupNonUniformQuadSwap, exchange((lane, direction) => lane ^ (direction + 1))],

  [Op.GroupNonUniformIAdd, reduction(byOp(Op.IAdd), () => 0n)],
  [Op.GroupNonUniformFAdd, reduction(byOp(Op.FAdd), float(0))],
  [Op.GroupNonUniformIMul, reduction(byOp(Op.IMul), () => 1n)],
  [Op.GroupNonUniformFMul, reduction(byOp(Op.FMul), float(1))],
  [Op.GroupNonUniformSMin, reduction(byGlsl(Glsl.SMin), (type) => ones(type) >> 1n)],
  [Op.GroupNonUniformUMin, reduction(byGlsl(Glsl.UMin), ones)],
  [Op.GroupNonUniformFMin, reduction(byGlsl(Glsl.NMin), float(Infinity))],
  [Op.GroupNonUniformSMax, reduction(byGlsl(Glsl.SMax), (type) => (ones(type) >> 1n) + 1n)],
  [Op.GroupNonUniformUMax, reduction(byGlsl(Glsl.UMax), () => 0n)],
  [Op.GroupNonUniformFMax, reduction(byGlsl(Glsl.NMax), float(-Infinity))],
  [Op.GroupNonUniformBitwiseAnd, reduction(byOp(Op.BitwiseAnd), ones)],
  [Op.GroupNonUniformBitwiseOr, reduction(byOp(Op.BitwiseOr), () => 0n)],
  [Op.GroupNonUniformBitwiseXor, reduction(byOp(Op.BitwiseXor), () => 0n)],
  [Op.GroupNonUniformLogicalAnd, reduction(byOp(Op.LogicalAnd), () => true)],
  [Op.GroupNonUniformLogicalOr, reduction(byOp(Op.LogicalOr), () => false)],
  [Op.GroupNonUniformLogicalXor, reduction(byOp(Op.LogicalNotEqual), () => false)],
];
