// Follows one scalar back through a trace. Any scalar is followed through whatever only moves it. One that is NaN,
// infinite or undefined is also followed through arithmetic, for as long as an operand was so too.
// What is undefined because an operand was NaN or infinite leads on to that operand.
import { Cause, type DataType, type Undefined } from '../../exec';
import { worksByLane } from '../../exec/interpreter/instructions/evaluate';
import { partOf } from '../../exec/shader/types';
import { NO_POSITION, type TraceReader, type Value } from '../../exec/traces/reader';
import { flawAt, leafCountOf, scalarAt, type Flaw, type Scalars, type ShownScalar } from '../../exec/traces/scalars';
import { IS_WRITE, UNWRITTEN, type FollowedScalar, type ScalarRef } from '../../exec/traces/trace';
import type { Id } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';

export type Ending =
  /** The last link's instruction made it. */
  | { readonly kind: 'computed' }
  | { readonly kind: 'constant'; readonly id: Id }
  /** It was read from where nothing had been written. */
  | { readonly kind: 'input' | 'unwritten'; readonly name: string }
  /** The trail goes on in other invocations. */
  | { readonly kind: 'written' | 'peers'; readonly next: readonly FollowedScalar[] };

export interface Link extends ShownScalar {
  readonly position: number;
}

export interface Origin {
  /** From the scalar that was asked about back to where it began. The middle of a long trail is left out. */
  readonly links: readonly Link[];
  readonly omitted: number;
  readonly ending: Ending;
  /** Why it is undefined. */
  readonly cause?: string;
}

/** At each end of the trail. */
export const KEPT_LINKS = 40;

const COMPUTED: Ending = { kind: 'computed' };

/** Undefined if the trace has no such scalar. */
export function scalarOf(reader: TraceReader, ref: ScalarRef): ShownScalar | undefined {
  const { position, part, index } = ref;
  if (position >= reader.length) return undefined;
  if (part === 'access')
    return index < reader.accessCountAt(position) ? reader.accessedScalar(position, index) : undefined;
  const value = valueOf(reader, ref);
  return value && index < value.count ? reader.scalarOf(value, index) : undefined;
}

function valueOf(reader: TraceReader, { position, part, operand }: ScalarRef): Value | undefined {
  return part === 'result' ? reader.resultAt(position) : reader.operandAt(position, operand ?? 0);
}

/** `start` is a scalar that the trace has. */
export function originOf(reader: TraceReader, start: ScalarRef): Origin {
  const [first, last]: ScalarRef[][] = [[], []];
  let [count, latest] = [0, start];
  let next: ScalarRef | Ending = start;
  for (; !('kind' in next); next = sourceOf(reader, next)) {
    if (count > 0 && next.position === latest.position) continue;
    latest = next;
    (count++ < KEPT_LINKS ? first : last).push(next);
    if (last.length > KEPT_LINKS) last.shift();
  }
  const links = [...first, ...last].map((ref): Link => {
    const { text, flaw } = scalarOf(reader, ref) ?? scalarOf(reader, start)!;
    return { position: ref.position, text, flaw };
  });
  return { links, omitted: count - links.length, ending: next, cause: undefinedAt(reader, latest)?.cause };
}

/** Where the trace keeps a scalar, unless it is a constant's. */
function entryOf(reader: TraceReader, ref: ScalarRef): [Scalars, number] | undefined {
  const { accesses, accessStarts, values, valueStarts } = reader.trace;
  if (ref.part === 'access') return [accesses.scalars, accessStarts[ref.position] + ref.index];
  const position = valueOf(reader, ref)?.position ?? NO_POSITION;
  return position === NO_POSITION ? undefined : [values, valueStarts[position] + ref.index];
}

/** It makes no text, since a trail can pass a million instructions. */
function flawOf(reader: TraceReader, ref: ScalarRef): Flaw | undefined {
  const entry = entryOf(reader, ref);
  return entry ? flawAt(...entry) : scalarOf(reader, ref)?.flaw;
}

function undefinedAt(reader: TraceReader, ref: ScalarRef): Undefined | undefined {
  const entry = entryOf(reader, ref);
  return entry && flawAt(...entry) === 'undefined' ? (scalarAt(...entry, []) as Undefined) : undefined;
}

/** Each answer is earlier in the trace, or nearer to the operands of the same instruction. */
function sourceOf(reader: TraceReader, ref: ScalarRef): ScalarRef | Ending {
  const { position, part, index } = ref;
  if (part === 'operand') {
    const value = valueOf(reader, ref);
    if (value?.position === NO_POSITION) return { kind: 'constant', id: value.id };
    return value && index < value.count
      ? { invocation: ref.invocation, position: value.position, part: 'result', index }
      : COMPUTED;
  }
  if (part === 'access' && !reader.isWrite(position, index)) return writerOf(reader, ref);
  return (part === 'access' ? storedFrom(reader, ref) : copiedFrom(reader, ref)) ?? flawedSource(reader, ref);
}

function writerOf(reader: TraceReader, read: ScalarRef): ScalarRef | Ending {
  const { writers, writerPositions, writerIndices } = reader.trace.accesses;
  const access = reader.trace.accessStarts[read.position] + read.index;
  const scalar = reader.accessedScalar(read.position, read.index);
  const invocation = writers[access];
  if (invocation === UNWRITTEN) {
    const name = reader.accessedName(read.position, read.index);
    return { kind: scalar.flaw === 'undefined' ? 'unwritten' : 'input', name };
  }
  const from: ScalarRef = {
    invocation,
    position: writerPositions[access],
    part: 'access',
    index: writerIndices[access],
  };
  return invocation === read.invocation ? from : { kind: 'written', next: [{ ...scalar, from }] };
}

function operandRef(ref: ScalarRef, operand: number, index = ref.index): ScalarRef {
  return { invocation: ref.invocation, position: ref.position, part: 'operand', index, operand };
}

function storedFrom(reader: TraceReader, ref: ScalarRef): ScalarRef | undefined {
  const { position, index } = ref;
  switch (reader.opAt(position)) {
    case Op.Store:
    case Op.Variable:
      return operandRef(ref, 1);
    case Op.AtomicStore:
    case Op.AtomicExchange:
      return operandRef(ref, 3, 0);
    case Op.AtomicCompareExchange:
      return operandRef(ref, 4, 0);
    case Op.CopyMemory: {
      const read = index - reader.accessCountAt(position) / 2;
      return Number.isInteger(read) && read >= 0 && !reader.isWrite(position, read)
        ? { ...ref, index: read }
        : undefined;
    }
    default:
      return undefined;
  }
}

function copiedFrom(reader: TraceReader, ref: ScalarRef): ScalarRef | undefined {
  const { ir, trace } = reader;
  const { position, index } = ref;
  const inst = reader.instAt(position);
  const op = ir.op(inst);
  const typeOf = (id: Id): DataType => trace.types.get(ir.typeOf(id))!;
  const numberIn = (operand: number, lane = 0): string | undefined => {
    const value = reader.operandAt(position, operand);
    return value?.count ? reader.scalarOf(value, Math.min(lane, value.count - 1)).text : undefined;
  };
  const ofJoined = (operands: readonly number[], joinedIndex: number): ScalarRef | undefined => {
    for (const operand of operands) {
      // Only a pointer to a global variable has a type that the trace does not know.
      const type = trace.types.get(ir.typeOf(ir.arg(inst, operand)));
      const scalars = type ? leafCountOf(type) : 1;
      if (joinedIndex < scalars) return operandRef(ref, operand, joinedIndex);
      joinedIndex -= scalars;
    }
    return undefined;
  };
  if (op === Op.Load || (op >= Op.AtomicLoad && op <= Op.AtomicXor))
    return index < reader.accessCountAt(position)
      ? { invocation: ref.invocation, position, part: 'access', index }
      : undefined;
  if (undefinedAt(reader, ref)?.inst === inst) return undefined;
  switch (op) {
    case Op.CopyObject:
    case Op.CopyLogical:
    case Op.ReturnValue:
      return operandRef(ref, 0);
    case Op.Phi:
      return reader.operandsAt(position).map(({ operand }) => operandRef(ref, operand))[0];
    case Op.FunctionParameter: {
      const argument = reader.argumentAt(position);
      return argument && operandRef({ ...ref, position: argument.position }, argument.operand);
    }
    case Op.Select: {
      const operand = ['true', 'false'].indexOf(numberIn(0, index) ?? '') + 1;
      return operand ? operandRef(ref, operand) : undefined;
    }
    case Op.CompositeConstruct:
      return ofJoined([...ir.args(inst).keys()], index);
    case Op.VectorShuffle:
      return ofJoined([0, 1], ir.literal(inst, 2 + index));
    case Op.CompositeExtract:
      return operandRef(ref, 0, firstScalarOf(typeOf(ir.arg(inst, 0)), ir.args(inst, 1)) + index);
    case Op.CompositeInsert: {
      const within = index - firstScalarOf(typeOf(ir.arg(inst, 1)), ir.args(inst, 2));
      return (within >= 0 ? ofJoined([0], within) : undefined) ?? operandRef(ref, 1);
    }
    case Op.VectorExtractDynamic:
      return Number(numberIn(1)) >= 0 ? ofJoined([0], Number(numberIn(1))) : undefined;
    case Op.VectorInsertDynamic:
      if (Number.isNaN(Number(numberIn(2)))) return undefined;
      return Number(numberIn(2)) === index ? operandRef(ref, 1, 0) : operandRef(ref, 0);
    default:
      return undefined;
  }
}

function firstScalarOf(type: DataType, path: readonly number[]): number {
  let first = 0;
  for (const index of path) {
    const before = type.parts.length > 1 ? type.parts.slice(0, index) : undefined;
    first += before?.reduce((sum, part) => sum + leafCountOf(part), 0) ?? index * leafCountOf(type.parts[0]);
    type = partOf(type, index);
  }
  return first;
}

/** An operand, or something read, that was as flawed as what came of it. */
function flawedSource(reader: TraceReader, ref: ScalarRef): ScalarRef | Ending {
  const { position, index } = ref;
  const flaw = flawOf(reader, ref);
  const missing = undefinedAt(reader, ref);
  const beganHere = missing?.inst === reader.instAt(position);
  if (!flaw || (beganHere && missing.cause !== Cause.Operands)) return COMPUTED;
  const peers = reader.trace.flawedPeers.get(position)?.filter((peer) => peer.flaw === flaw);
  if (peers?.length && !beganHere) return { kind: 'peers', next: peers };

  const isAlike = (source: ScalarRef): boolean =>
    beganHere
      ? flawOf(reader, source) !== undefined
      : flawOf(reader, source) === flaw && (undefinedAt(reader, source)?.inst ?? missing?.inst) === missing?.inst;
  const count = reader.resultAt(position)?.count;
  const isByLane = ref.part === 'result' && worksByLane(reader.ir, reader.instAt(position));
  const operands = reader.operandsAt(position).flatMap(({ operand, value }) => {
    const lanes = isByLane && value.count === count ? [index] : Array.from({ length: value.count }, (_, lane) => lane);
    return lanes.map((lane) => operandRef(ref, operand, lane));
  });
  const { accessStarts, accesses } = reader.trace;
  const reads = [...accesses.writers.subarray(accessStarts[position], accessStarts[position + 1])].flatMap(
    (writer, access): ScalarRef[] => (writer === IS_WRITE ? [] : [{ ...ref, part: 'access', index: access }]),
  );
  const sources = [...reads, ...operands];
  return sources.find((source) => source.index === index && isAlike(source)) ?? sources.find(isAlike) ?? COMPUTED;
}
