// Where an invocation stands on some ways through the code, and how such ways are brought together.
import type { Id } from '../../../ir/handles';
import type { Expression } from '../model/graph';
import type { Lanes } from '../model/lanes';
import { Declined } from './declined';
import type { FoldingGraph } from './folding';

/** A Function or Private variable. Its contents are followed, so it does not matter which module keeps a value in one. */
export interface Local {
  readonly id: Id;
}

export interface Target {
  readonly local: Local;
  /** Among its scalars. */
  readonly offset: number;
  readonly when: Expression;
}

/** At most one target holds, and none does if an index is out of range. */
export interface LocalPointer {
  readonly targets: readonly Target[];
}

export type Value = Lanes | LocalPointer;

export interface State {
  /** Whether the invocation comes this way. */
  readonly path: Expression;
  history: Expression;
  readonly locals: Map<Local, Lanes>;
}

/** A way into a block with the values of its phis, or out of a function with its result. */
export interface Edge extends State {
  readonly values: readonly Value[];
}

export function isLocalPointer(value: Value): value is LocalPointer {
  return 'targets' in value;
}

export function lanesIn(value: Value): Lanes {
  if (isLocalPointer(value))
    throw new Declined('a pointer to a local variable is used other than to load, store or call');
  return value;
}

export function choose(graph: FoldingGraph, condition: Expression, a: Value, b: Value): Value {
  if (a === b) return a;
  if (!isLocalPointer(a) || !isLocalPointer(b))
    return lanesIn(a).map((lane, i) => graph.select(condition, lane, lanesIn(b)[i]));
  const under = ({ targets }: LocalPointer, holds: Expression): Target[] =>
    targets.map((target) => ({ ...target, when: graph.all([holds, target.when]) }));
  return { targets: [...under(a, condition), ...under(b, graph.not(condition))] };
}

/** The edges exclude each other. Undefined if there is none. */
export function merged(graph: FoldingGraph, edges: readonly Edge[]): Edge | undefined {
  if (edges.length === 0) return undefined;
  // In the order of their conditions, so that two modules agree whichever arm comes first in them.
  return edges
    .toSorted((a, b) => a.path.id - b.path.id)
    .reduceRight((b, a) => {
      const { either, isFirst } = graph.join(a.path, b.path);
      const locals = new Map<Local, Lanes>();
      for (const [local, lanes] of a.locals)
        if (b.locals.has(local)) locals.set(local, lanesIn(choose(graph, isFirst, lanes, b.locals.get(local)!)));
      const values = a.values.map((value, i) => choose(graph, isFirst, value, b.values[i]));
      return { path: either, history: graph.select(isFirst, a.history, b.history), locals, values };
    });
}
