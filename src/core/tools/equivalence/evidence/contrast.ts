// Two modules that differ in a few instructions may agree only because the inputs hid what those do. This runs both
// again, and compares what corresponding instructions were given.
import { decodeFloat } from '../../../semantics/values/floats';
import { Domain } from '../../../semantics/values/values';
import type { Id, Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import { append } from '../../../exec/shader/catalog';
import { isComparison, MOVES } from '../../../exec/search/dependence';
import { MAX_INVOCATIONS } from '../../../exec/interpreter/state/launch';
import { Machine } from '../../../exec/interpreter/machine';
import type { Shader } from '../../../exec/shader/shader';
import {
  typedLeavesOf,
  leavesOf,
  Undefined,
  type Datum,
  type TypedScalar,
} from '../../../exec/interpreter/state/values';
import type { Changes } from './changes';

interface Execution {
  readonly inst: Inst;
  readonly key: number;
  readonly operands: readonly Datum[];
}

enum Likeness {
  Equal,
  /** Rounding, or what may be assumed of infinities and NaNs, may explain it. */
  Near,
  Apart,
}

const MAX_EXECUTIONS = 100_000;
const [NEAR, HUGE] = [1e-3, 1e6];

const CARRIERS: ReadonlySet<Op> = new Set([...MOVES, Op.Store, Op.ImageWrite, Op.FunctionCall, Op.ReturnValue]);

function likenessOfScalars({ type, value: a }: TypedScalar, b: Datum | undefined): Likeness {
  if (a === b || typeof a === 'object') return Likeness.Equal;
  if (b instanceof Undefined || type.domain !== Domain.Float || typeof b !== 'bigint') return Likeness.Apart;
  const [x, y] = [decodeFloat(a as bigint, type.width), decodeFloat(b, type.width)];
  const size = Math.max(Math.abs(x), Math.abs(y));
  return size < HUGE && Math.abs(x - y) > NEAR * Math.max(size, 0.1) ? Likeness.Apart : Likeness.Near;
}

function greatest(all: readonly Likeness[]): Likeness {
  return all.reduce((most, one) => (one > most ? one : most), Likeness.Equal);
}

export class Contrast {
  /** Instructions of the first module that were given other values than their counterparts, without effect. */
  readonly masking = new Set<Inst>();
  /** Comparisons of the first module that differ from their counterparts only on a tie, and have met none. */
  readonly untied = new Set<Inst>();
  /** Whether some instruction does another operation on the same operands, which is seldom right. */
  readonly swapsOperation: boolean = false;
  private readonly hasSameBlocks: boolean;
  private readonly watched = [new Map<Inst, Inst>(), new Map<Inst, Inst>()];

  constructor(
    private readonly shaders: readonly [Shader, Shader],
    private readonly changes: Changes,
  ) {
    const [a, b] = shaders.map(({ ir }) => ir);
    const [first, second] = changes.sides;
    this.hasSameBlocks = changes.sides.every(({ isRestructured }) => !isRestructured);
    const withoutTie = (op: Op): string => opName(op).replace('ThanEqual', 'Than');
    for (const inst of shaders[0].blocks.flatMap((block) => a.body(block))) {
      const other = changes.counterparts.get(inst)!;
      if (!first.live.has(inst) || !second.live.has(other)) continue;
      const [op, otherOp] = [a.op(inst), b.op(other)];
      const hasSameOperands = (): boolean =>
        a.idArgs(inst).every((id, i) => changes.counterparts.get(a.def(id)) === b.def(b.arg(other, i)));
      const isSwapped = op !== otherOp && a.argCount(inst) === 2 && b.argCount(other) === 2 && hasSameOperands();
      this.swapsOperation ||= isSwapped;
      if (isSwapped && isComparison(op) && withoutTie(op) === withoutTie(otherOp)) this.untied.add(inst);
      else if (op !== otherOp || this.operandsOf(0, inst).length !== this.operandsOf(1, other).length || op === Op.Phi)
        continue;
      this.watched[0].set(inst, inst);
      this.watched[1].set(other, inst);
    }
  }

  /** Takes two runs that showed no difference that counts, and gives the steps that it spent. */
  learn(runs: readonly [Machine, Machine], isEvidence: boolean): number {
    const [ofA, ofB] = runs.map((run, side) => this.executionsOf(run, side));
    const [listsA, listsB] = [ofA, ofB].map((executions) => {
      const lists = new Map<number, Execution[]>();
      for (const execution of executions) append(lists, execution.key, execution);
      return lists;
    });
    const twins = new Map<Execution, Execution | undefined>();
    for (const [key, list] of listsA) {
      const others = listsB.get(key) ?? [];
      // Where the branches have changed, only equal counts suggest that the executions correspond.
      if (this.hasSameBlocks || others.length === list.length) list.forEach((one, i) => twins.set(one, others[i]));
    }
    for (const { inst, operands } of ofA) {
      if (!isEvidence || !this.untied.has(inst)) continue;
      const [left, right] = operands.map((operand) => leavesOf(operand));
      if (left.some((leaf, i) => typeof leaf === 'bigint' && leaf === right[i])) this.untied.delete(inst);
    }
    // Whatever follows the first difference follows from it.
    for (const execution of ofA) {
      const twin = twins.get(execution);
      const likeness = twin ? this.likenessOf(runs[0], execution, twin) : Likeness.Equal;
      if (likeness === Likeness.Apart) this.masking.add(execution.inst);
      if (likeness !== Likeness.Equal) break;
    }
    return 2 * (runs[0].steps + runs[1].steps);
  }

  private likenessOf({ program, shader: { ir } }: Machine, a: Execution, b: Execution): Likeness {
    const ids = this.operandsOf(0, a.inst);
    const likeness = greatest(
      a.operands.map((value, i) => {
        if (value === b.operands[i]) return Likeness.Equal;
        const [leaves, others] = [typedLeavesOf(program.types.of(ir.typeOf(ids[i])), value), leavesOf(b.operands[i])];
        const all = leaves.map((leaf, at) => likenessOfScalars(leaf, others[at]));
        // A part of a composite that is only carried along may be of no use to anything.
        return CARRIERS.has(ir.op(a.inst)) && all.includes(Likeness.Equal) ? Likeness.Equal : greatest(all);
      }),
    );
    // A changed instruction may make up for what it is given.
    const [first, second] = this.changes.sides;
    const isChanged = first.changed.has(a.inst) || second.changed.has(b.inst);
    return isChanged && likeness === Likeness.Apart ? Likeness.Equal : likeness;
  }

  private operandsOf(side: number, inst: Inst): Id[] {
    const { ir, slots } = this.shaders[side];
    return ir.idArgs(inst).filter((id) => slots[id]);
  }

  private executionsOf({ shader, inputs, steps }: Machine, side: number): Execution[] {
    const executions: Execution[] = [];
    const operandLists = new Map<Inst, Id[]>();
    const machine: Machine = new Machine(shader, inputs, {
      maxSteps: steps,
      observer: ({ inst, invocation }) => {
        const inA = this.watched[side].get(inst);
        if (!inA || executions.length >= MAX_EXECUTIONS) return;
        let ids = operandLists.get(inst);
        if (!ids) operandLists.set(inst, (ids = this.operandsOf(side, inst)));
        const { registers } = machine.invocations[invocation];
        const operands = ids.map((id) => registers[shader.slots[id]]);
        executions.push({ inst, key: inA * MAX_INVOCATIONS + invocation, operands });
      },
    });
    machine.advance();
    return executions;
  }
}
