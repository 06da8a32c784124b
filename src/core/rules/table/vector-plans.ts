import type { Constant } from '../../semantics/constants/folder';
import { nullOf, type Value } from '../../semantics/values/values';
import type { Id } from '../../ir/handles';
import { scalarTypeOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { expression, type Term } from '../simplification';
import { undefOf } from './extracts';
import { componentCount, type Lane } from './lanes';

/** A way to build a vector, and the number of instructions that it takes. */
export interface Plan {
  readonly term: Term;
  readonly cost: number;
}

function isUndefined({ scalar, held }: Lane): boolean {
  return !scalar && !held;
}

function constantOf({ scalar }: Lane): Constant | undefined {
  return typeof scalar === 'object' ? scalar : undefined;
}

/** The constant lanes in their places, with zeros between them. */
function constantVector(m: Matcher, type: Id, lanes: readonly Lane[]): Constant {
  const zero = nullOf(m.folder.types.of(type)!.parts[0]);
  return { type, value: lanes.map((lane): Value => constantOf(lane)?.value ?? zero) };
}

/** One construct, with an extract for each component that is neither a scalar yet nor part of a whole vector. */
function planConstruct({ ir }: Matcher, type: Id, lanes: readonly Lane[]): Plan {
  const scalarType = scalarTypeOf(ir, type);
  const args: Term[] = [];
  let cost = 1;
  for (let at = 0; at < lanes.length; at++) {
    const { scalar, held } = lanes[at];
    const count = held ? componentCount(ir, held.source) : 0;
    const run = lanes.slice(at, at + count);
    const isWhole =
      run.length === count &&
      count < lanes.length &&
      run.every((lane, i) => lane.held?.source === held?.source && lane.held?.index === i);
    if (held && isWhole) {
      args.push(held.source);
      at += count - 1;
    } else if (held && !scalar) {
      args.push(expression(Op.CompositeExtract, scalarType, held.source, held.index));
      cost++;
    } else {
      args.push(scalar ?? undefOf(scalarType));
    }
  }
  return { term: { op: Op.CompositeConstruct, type, args }, cost };
}

/** Shuffles that merge the source vectors one by one, and then an insert for each lane that is only a scalar. */
function planShuffles(m: Matcher, type: Id, lanes: readonly Lane[]): Plan | undefined {
  const { ir } = m;
  const sources: (Id | Constant)[] = [...new Set(lanes.flatMap(({ held }) => held?.source ?? []))];
  if (sources.length === 0) return undefined;
  const first = sources[0] as Id;
  const isInPlace =
    sources.length === 1 && ir.typeOf(first) === type && lanes.every(({ held }, at) => !held || held.index === at);
  const constantCount = lanes.filter(constantOf).length;
  const constants = constantCount > (isInPlace ? 1 : 0) ? constantVector(m, type, lanes) : undefined;
  if (constants) sources.push(constants);
  const indexIn = (source: Id | Constant, at: number): number | undefined => {
    if (source === constants) return constantOf(lanes[at]) && at;
    return lanes[at].held?.source === source ? lanes[at].held.index : undefined;
  };

  let term: Term = first;
  let cost = 0;
  let count = componentCount(ir, first);
  let picks = lanes.map((_, at) => indexIn(first, at) ?? (at < count ? at : 0));
  for (const source of sources.length === 1 && !isInPlace ? sources : sources.slice(1)) {
    const merged = picks.map((pick, at) => {
      const index = source === first ? undefined : indexIn(source, at);
      return index === undefined ? pick : count + index;
    });
    term = expression(Op.VectorShuffle, type, term, source, ...merged);
    picks = lanes.map((_, at) => at);
    count = lanes.length;
    cost++;
  }
  for (const [at, lane] of lanes.entries()) {
    if (!lane.scalar || lane.held || (constants && constantOf(lane))) continue;
    term = expression(Op.CompositeInsert, type, lane.scalar, term, at);
    cost++;
  }
  return { term, cost };
}

/** A quick test that every vector passes whose plan takes no instruction. */
export function mayBeFree(lanes: readonly Lane[]): boolean {
  return lanes.every(({ scalar, held }, at) => (held ? held.index === at : typeof scalar !== 'number'));
}

export function cheapestPlan(m: Matcher, type: Id, lanes: readonly Lane[]): Plan {
  if (lanes.every(isUndefined)) return { term: undefOf(type), cost: 0 };
  if (lanes.every((lane) => isUndefined(lane) || constantOf(lane)))
    return { term: constantVector(m, type, lanes), cost: 0 };
  const construct = planConstruct(m, type, lanes);
  const shuffles = planShuffles(m, type, lanes);
  return shuffles && shuffles.cost < construct.cost ? shuffles : construct;
}
