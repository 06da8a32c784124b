import type { Func } from '../../ir/handles';
import type { Cached } from '../../ir/module-cache';
import type { Node } from '../cfg';
import type { FlowGraph } from './flow-graph';
import type { ModuleFlow } from './module-flow';
import type { Value } from './values';

export interface Call {
  /** Stands after the arguments and before the results. */
  readonly value: Value;
  readonly callee: FunctionFlow;
  /** One for each of the callee's `incoming`, and of its `outgoing`. */
  readonly args: readonly Value[];
  readonly results: readonly Value[];
}

/** A function's control flow and data flow, whoever calls it. */
export interface FunctionFlow extends Cached {
  readonly module: ModuleFlow;
  readonly func: Func;
  readonly graph: FlowGraph;
  /** By `Value.index`. */
  readonly values: readonly Value[];
  /** By block, in order of execution and with phis first. What exists before the function starts is in none. */
  readonly code: readonly (readonly Value[])[];
  /** Only those that something reads. The inst of each is its parameter or global. */
  readonly incoming: readonly Value[];
  readonly outgoing: readonly Value[];
  readonly calls: readonly Call[];
  /** The blocks that end the invocation. */
  readonly halts: ReadonlySet<Node>;
}
