// Where two runs first go apart. The earliest instruction whose values differ would often be the wrong answer, since
// a pass may change a lane that nobody reads, or regroup a sum. So this starts at the wrong output and goes back along
// what it was made from, in both runs at once, for as long as the same execution of an instruction gave two values.
import { branchTargets } from '../../analysis/cfg';
import { formatScalar, Undefined, type Input } from '../../exec';
import { floatOf, isNumeric } from '../../exec/interpreter/state/values';
import { widthOf } from '../../exec/shader/types';
import type { StoredScalar } from '../../exec/traces/scalars';
import { NO_ID, type Block, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Op } from '../../spirv/generated/enums';
import type { Difference } from '../equivalence/verdict/verdict';
import { DependenceTrace, type TraceEvent } from './dependence-trace';

/** One run, just as an instruction has been executed. */
export interface Halt {
  /** How many instructions ran before it in its invocation. */
  readonly position: number;
  readonly inst: Inst;
  readonly invocation: number;
  readonly value: string;
  /** If the runs part at this branch: where this one goes. */
  readonly target?: Block;
}

type Both<Value> = readonly [Value, Value];

/** Floats that are nearer than this share are taken to differ by rounding, unless the wrong output is as near. */
const ROUNDING = 1e-4;

/** How many instructions of one run alone may lie between two that both runs have. */
const MAX_DETOUR = 10_000;

function leavesAt({ reader, position }: TraceEvent): StoredScalar[] {
  return reader.scalarsAt(position);
}

/** 0 for the same, a share for floats, and NaN where only the second is undefined. */
function gapBetween({ type, value: a }: StoredScalar, { value: b }: StoredScalar): number {
  if (!isNumeric(a) || a === b) return 0;
  if (!isNumeric(b)) return b instanceof Undefined ? NaN : 0;
  if (!type?.startsWith('f')) return Infinity;
  const [x, y] = [floatOf(a, widthOf(type)), floatOf(b, widthOf(type))];
  if (Number.isNaN(x) && Number.isNaN(y)) return 0;
  return Math.abs(x - y) / Math.max(Math.abs(x), Math.abs(y)) || (x === y ? Number.MIN_VALUE : Infinity);
}

function gapsOf([a, b]: Both<TraceEvent>): number[] {
  const [ofA, ofB] = [leavesAt(a), leavesAt(b)];
  return ofA.length === ofB.length ? ofA.map((leaf, index) => gapBetween(leaf, ofB[index])) : [];
}

/** Says which twins differ in a way that could explain the wrong output. */
function testOfDifference(wrong: readonly number[]): (pair: Both<TraceEvent>) => boolean {
  const least = Math.min(ROUNDING, Math.max(0, ...wrong.filter((gap) => gap > 0)) / 2 || ROUNDING);
  // A pass may leave undefined what nobody reads.
  const isUndefinedWrong = wrong.includes(NaN);
  return (pair) => gapsOf(pair).some((gap) => gap > least || (isUndefinedWrong && Number.isNaN(gap)));
}

/** The nearest values behind an event that the other run has too. */
function sharedSourcesOf(event: TraceEvent, own: DependenceTrace, other: DependenceTrace): Set<TraceEvent> {
  const [seen, shared] = [new Set(own.sourcesOf(event)), new Set<TraceEvent>()];
  for (const source of seen) {
    const isNumber = leavesAt(source).some(({ value }) => isNumeric(value) || value instanceof Undefined);
    if (isNumber && other.twinOf(source)) shared.add(source);
    else if (seen.size < MAX_DETOUR) for (const further of own.sourcesOf(source)) seen.add(further);
  }
  return shared;
}

function walkBack(
  [a, b]: Both<DependenceTrace>,
  start: Both<TraceEvent>,
  differs: (pair: Both<TraceEvent>) => boolean,
): Both<TraceEvent> {
  for (let pair = start; ;) {
    const ofA = sharedSourcesOf(pair[0], a, b);
    const earliest = [...sharedSourcesOf(pair[1], b, a)]
      .sort((x, y) => x.position - y.position)
      .map((source): Both<TraceEvent> => [a.twinOf(source)!, source])
      .find((twins) => ofA.has(twins[0]) && differs(twins));
    if (!earliest) return pair;
    pair = earliest;
  }
}

/** Where a branch went. NO_ID if the run stopped at it. */
function targetOf({ reader, position }: TraceEvent): Block {
  return position + 1 < reader.length ? reader.ir.id(reader.instAt(position + 1)) : NO_ID;
}

/** The first branch at which the runs go different ways, for as long as they meet the same branches in one order. */
function partingOf(traces: Both<DependenceTrace>, invocation: number): Both<TraceEvent> | undefined {
  const versions = traces.map(({ ir }) => ir);
  const decides = (inst: Inst): boolean =>
    versions.every((ir) => [Op.BranchConditional, Op.Switch].includes(ir.op(inst)));
  const [ofA, ofB] = traces.map((trace) => trace.eventsOf(invocation).filter(({ inst }) => decides(inst)));
  const uidOf = (side: number, block: Block): number => versions[side].def(block);
  for (let index = 0; index < Math.min(ofA.length, ofB.length) && ofA[index].inst === ofB[index].inst; index++) {
    const pair = [ofA[index], ofB[index]] as const;
    if (!pair.every(targetOf)) return undefined;
    const taken = pair.map((branch, side) => uidOf(side, targetOf(branch)));
    // A pass may have given a way another first block.
    const couldFollow = ({ inst }: TraceEvent, side: number): boolean =>
      branchTargets(versions[side], inst).some((block) => uidOf(side, block) === taken[1 - side]);
    if (taken[0] !== taken[1] && pair.some(couldFollow)) return pair;
  }
  return undefined;
}

/** The event that did what differs. Undefined if this run did nothing there. */
function deedOf(trace: DependenceTrace, difference: Difference, { inst }: Difference['a']): TraceEvent | undefined {
  const { kind, at, offset, invocation, effect } = difference;
  if (!inst) return undefined;
  if (kind === 'stop') return trace.eventsOf(invocation ?? 0).at(-1);
  if (kind !== 'output' && kind !== 'effect')
    return trace.eventsOf(invocation ?? 0).find((event) => event.inst === inst);
  const { effects, machine, writers } = trace.recorder;
  if (effect !== undefined) return trace.eventAt(effects.filter((spot) => spot.invocation === invocation).at(effect));
  const output = machine.memory
    .outputs()
    .find((output) => output.at === at && output.offset === offset && output.invocation === invocation);
  return trace.eventAt(output?.cell && writers.ofOutput(output.cell));
}

/** Where a run stands when another does something that it does not do. */
function counterpartOf(event: TraceEvent, own: DependenceTrace, other: DependenceTrace): TraceEvent | undefined {
  const shared = own.eventsOf(event.invocation).filter((candidate) => other.twinOf(candidate));
  const nearest = shared.find(({ position }) => position >= event.position) ?? shared.at(-1);
  return nearest ? other.twinOf(nearest) : other.eventsOf(event.invocation).at(-1);
}

function haltAt({ position, inst, invocation }: TraceEvent, value: string, target?: Block): Halt {
  return { position, inst, invocation, value, target };
}

function valueAt(event: TraceEvent): string {
  const result = event.reader.resultAt(event.position);
  if (result) return event.reader.textOf(result);
  return leavesAt(event)
    .map(({ value, type }) => formatScalar(value, type))
    .join(', ');
}

/**
 * Follows a difference that `compareBehaviour` found between two modules of one session back to where it began.
 * Undefined if it is in the interface, or the runs are too long to keep.
 */
export function findFirstDifference(
  versions: Both<Module>,
  input: Input,
  difference: Difference,
): Both<Halt> | undefined {
  if (difference.kind === 'interface') return undefined;
  const traces = [new DependenceTrace(versions[0], input), new DependenceTrace(versions[1], input)] as const;
  if (!traces.every(({ recorder }) => recorder.machine.status)) return undefined;
  const deeds = [deedOf(traces[0], difference, difference.a), deedOf(traces[1], difference, difference.b)];
  const a = deeds[0] ?? (deeds[1] && counterpartOf(deeds[1], traces[1], traces[0]));
  const b = deeds[1] ?? (deeds[0] && counterpartOf(deeds[0], traces[0], traces[1]));
  if (!a || !b) return undefined;

  // Such a difference lies in the instructions that it names, and in no value before them.
  if (!['output', 'effect', 'stop'].includes(difference.kind))
    return [haltAt(a, difference.a.value), haltAt(b, difference.b.value)];

  const isShared = deeds.every(Boolean);
  const differs = testOfDifference(isShared ? gapsOf([a, b]) : []);
  let first = walkBack(traces, [a, b], differs);
  // Once the ways have parted, what differs may only follow from that.
  const parting = partingOf(traces, first[1].invocation);
  const isEarlier = (event: TraceEvent, side: number): boolean => event.position < first[side].position;
  if (parting && (parting.every(isEarlier) || (!isShared && first[0] === a)))
    first = walkBack(traces, parting, differs);

  const haltOf = (side: number, atEnd: string): Halt => {
    const event = first[side];
    if (first === parting) return haltAt(event, '', targetOf(event));
    return haltAt(event, first[0] === a && first[1] === b ? atEnd : valueAt(event));
  };
  return [haltOf(0, difference.a.value), haltOf(1, difference.b.value)];
}
