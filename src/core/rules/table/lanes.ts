import { partOf } from '../../semantics/values/values';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { shuffledFrom } from '../../ir/shuffles';
import { elementCountOf, scalarTypeOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import type { Constant } from '../../semantics/constants/folder';
import type { Matcher } from '../matcher';

/** A scalar, or with an index one component of a vector. */
export interface Place {
  readonly source: Id;
  readonly index?: number;
}

/** Where one component of a vector comes from. With none of these, it is undefined. */
export interface Lane {
  /** A value that is this component. */
  readonly scalar?: Id | Constant;
  /** A vector that holds this component. */
  readonly held?: Required<Place>;
}

export const VECTOR_MOVES: readonly Op[] = [Op.CompositeConstruct, Op.CompositeInsert, Op.VectorShuffle];

export const SPLATS: readonly Op[] = [Op.CompositeConstruct, Op.CompositeConstructReplicateEXT];

/** Keeps the work for each vector constant, however long the chain of moves behind it. */
const MAX_STEPS = 12;

export function componentCount(ir: Module, id: Id): number {
  return elementCountOf(ir, ir.typeOf(id)) ?? 1;
}

export function isVector(ir: Module, id: Id): boolean {
  return ir.opOf(ir.typeOf(id)) === Op.TypeVector;
}

export function constituentAt(ir: Module, vectorConstruct: Inst, index: number): Place | undefined {
  for (const source of ir.args(vectorConstruct)) {
    const count = componentCount(ir, source);
    if (index < count) return isVector(ir, source) ? { source, index } : { source };
    index -= count;
  }
  return undefined;
}

/** The scalar from which a vector was built by repeating it, or NO_ID. */
export function splatOf(m: Matcher, id: Id): Id {
  const { ir } = m;
  if (!SPLATS.includes(ir.opOf(id)) || !isVector(ir, id)) return NO_ID;
  const [first, ...others] = ir.args(ir.def(id));
  return !isVector(ir, first) && others.every((other) => other === first) && m.isTransparent(ir.def(id))
    ? first
    : NO_ID;
}

function isMove(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op === Op.CompositeExtract) return ir.argCount(inst) === 2 && isVector(ir, ir.arg(inst, 0));
  if (op === Op.VectorShuffle) return isVector(ir, ir.arg(inst, 0)) && isVector(ir, ir.arg(inst, 1));
  return op === Op.CompositeConstruct || op === Op.CompositeInsert;
}

/** Where a move takes a component of its result from. */
function stepBack(ir: Module, move: Inst, index: number): Place | undefined {
  switch (ir.op(move)) {
    case Op.CompositeExtract:
      return { source: ir.arg(move, 0), index: ir.literal(move, 1) };
    case Op.VectorShuffle:
      return shuffledFrom(ir, move, index);
    case Op.CompositeInsert:
      return ir.literal(move, 2) === index ? { source: ir.arg(move, 0) } : { source: ir.arg(move, 1), index };
    default:
      return constituentAt(ir, move, index);
  }
}

function laneAt(m: Matcher, { source, index }: Place): Lane {
  const { ir } = m;
  if (ir.opOf(source) === Op.Undef) return {};
  const constant = m.constant(source);
  if (index !== undefined) {
    if (!constant) return { held: { source, index } };
    return {
      scalar: { type: scalarTypeOf(ir, constant.type), value: partOf(m.typeOf(source)!, constant.value, index)! },
    };
  }
  const def = ir.def(source);
  const isComponent = ir.op(def) === Op.CompositeExtract && isMove(ir, def) && m.isTransparent(def);
  return {
    scalar: constant ?? source,
    held: isComponent ? { source: ir.arg(def, 0), index: ir.literal(def, 1) } : undefined,
  };
}

interface Trace {
  readonly lanes: readonly Lane[];
  /** The moves that the lanes were followed through, apart from the first. */
  readonly moves: ReadonlySet<Inst>;
}

/** Follows each component of a move's result back through the moves that `follows` accepts from their user. */
export function traceLanes(m: Matcher, root: Inst, follows: (id: Id, user: Inst) => boolean): Trace | undefined {
  const { ir } = m;
  if (!isVector(ir, ir.id(root)) || !isMove(ir, root)) return undefined;
  const moves = new Set<Inst>();
  const lanes: Lane[] = [];
  for (let index = 0, count = componentCount(ir, ir.id(root)); index < count; index++) {
    let user = root;
    let place = stepBack(ir, root, index);
    for (let steps = 0; place; steps++) {
      const def = ir.def(place.source);
      if (!isMove(ir, def) || !m.isTransparent(def) || !follows(place.source, user)) break;
      if (steps === MAX_STEPS) return undefined;
      moves.add((user = def));
      place = stepBack(ir, def, place.index ?? 0);
    }
    lanes.push(place ? laneAt(m, place) : {});
  }
  return { lanes, moves };
}
