import { asBoolean, asInteger, type Constant } from '../../semantics/constants/folder';
import type { Id } from '../../ir/handles';
import { bitWidthOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import type { Node } from '../cfg';
import { isInLoop, type FlowGraph, type Loop } from './flow-graph';
import type { ModuleFlow } from './module-flow';
import { Role, type Value } from './values';

export interface TripCount {
  /** The block whose branch ends the loop. */
  readonly test: Node;
  /** How often that branch says to stay. */
  readonly repeats: number;
  /** Whether the count is only one of the conditions of that branch. */
  readonly isUpperBound: boolean;
}

const MAX_SLICE = 32;
const MAX_SIMULATED_TRIPS = 4096;

/** The count of the exit that ends a loop first. Unlike the unroller, it allows other exits and counters in variables. */
export function tripCountOf(module: ModuleFlow, graph: FlowGraph, loop: Loop): TripCount | undefined {
  const { ir } = module;
  let best: TripCount | undefined;
  for (const { from: test, to } of loop.exits) {
    const branch = ir.terminator(graph.blocks[test]);
    if (ir.op(branch) !== Op.BranchConditional || graph.loopOf[test] !== loop || !graph.runsEachTrip(loop, test))
      continue;
    const staysIf = ir.arg(branch, 1) !== graph.blocks[to];
    const condition = module.values[branch]!.firstInput!.from.origin;
    const isOneOf =
      condition.role === Role.Instruction && ir.op(condition.inst) === (staysIf ? Op.LogicalAnd : Op.LogicalOr);
    for (const part of isOneOf ? condition.inputs().map(({ from }) => from.origin) : [condition]) {
      const repeats = new Induction(module, loop, part, staysIf).repeats();
      if (repeats !== undefined && repeats < (best?.repeats ?? Infinity))
        best = { test, repeats, isUpperBound: isOneOf };
    }
  }
  return best;
}

interface Counter {
  readonly phi: Value;
  readonly first: Constant;
  readonly next: Value;
}

/** Runs just the instructions that a condition depends on. */
class Induction {
  private readonly counters: Counter[] = [];
  private readonly computed: Value[] = [];
  private readonly current = new Map<Value, Constant | undefined>();

  constructor(
    private readonly module: ModuleFlow,
    private readonly loop: Loop,
    private readonly condition: Value,
    private readonly staysIf: boolean,
  ) {}

  repeats(): number | undefined {
    if (!this.slice()) return undefined;
    return this.solve() ?? this.simulate();
  }

  private slice(): boolean {
    const { loop } = this;
    const slice = new Set([this.condition]);
    for (const value of slice) {
      if (value.constant) continue;
      if (slice.size > MAX_SLICE || !isInLoop(loop, value.block)) return false;
      const inputs = value.inputs();
      if (value.role === Role.Instruction) {
        this.computed.push(value);
        for (const { from } of inputs) slice.add(from.origin);
        continue;
      }
      const first = inputs.find(({ via }) => !isInLoop(loop, via))?.from.constant;
      const next = inputs.find(({ via }) => isInLoop(loop, via))?.from.origin;
      if (value.role !== Role.Phi || value.block !== loop.header || inputs.length !== 2 || !first || !next)
        return false;
      this.counters.push({ phi: value, first, next });
      slice.add(next);
    }
    this.computed.sort((a, b) => a.index - b.index);
    return true;
  }

  private readonly lookup = (id: Id): Constant | undefined => {
    const value = this.module.values[this.module.ir.def(id)];
    return (value && this.current.get(value.origin)) ?? this.module.constantOf(id);
  };

  private stays(counts: readonly (Constant | undefined)[]): boolean | undefined {
    this.counters.forEach(({ phi }, i) => this.current.set(phi, counts[i]));
    for (const value of this.computed) this.current.set(value, this.module.folder.evaluate(value.inst, this.lookup));
    const result = this.current.get(this.condition) ?? this.condition.constant;
    return result && asBoolean(result) === this.staysIf;
  }

  private simulate(): number | undefined {
    let counts: (Constant | undefined)[] = this.counters.map(({ first }) => first);
    for (let repeats = 0; repeats <= (counts.length > 0 ? MAX_SIMULATED_TRIPS : 0); repeats++) {
      const stays = this.stays(counts);
      if (stays !== true) return stays === false ? repeats : undefined;
      counts = this.counters.map(({ next }) => this.current.get(next) ?? next.constant);
    }
    return undefined;
  }

  /** For a counter that moves in equal steps towards a constant, which may be too far off to simulate. */
  private solve(): number | undefined {
    const { ir } = this.module;
    if (this.counters.length !== 1 || this.computed.length !== 2) return undefined;
    const [{ phi, first, next }] = this.counters;
    const constantIn = (value: Value): Constant | undefined =>
      value.inputs().find(({ from }) => from.constant)?.from.constant;
    const [stride, limit] = [constantIn(next), constantIn(this.condition)];
    const isSubtraction = ir.op(next.inst) === Op.ISub && next.inputs()[0].from.origin === phi;
    const isComparison = ir.op(this.condition.inst) >= Op.IEqual && ir.op(this.condition.inst) <= Op.SLessThanEqual;
    if (!stride || !limit || !isComparison || (ir.op(next.inst) !== Op.IAdd && !isSubtraction)) return undefined;
    const width = bitWidthOf(ir, first.type);
    const [start, step, end] = [first, stride, limit].map((constant) =>
      BigInt.asIntN(width, asInteger(constant) ?? 0n),
    );
    const delta = isSubtraction ? -step : step;
    // Where nothing is negative, signed and unsigned comparisons agree, and the condition changes only near the limit.
    if (delta === 0n || start < 0n || end < 0n) return undefined;
    const staysAt = (trip: bigint): boolean | undefined =>
      this.stays([{ type: first.type, value: BigInt.asUintN(width, start + trip * delta) }]);
    const near = (end - start) / delta;
    if (near < 3n || !staysAt(0n)) return undefined;
    const last = [near - 1n, near, near + 1n].find((trip) => staysAt(trip) === false);
    return last === undefined ? undefined : Number(last);
  }
}
