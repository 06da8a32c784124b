import { NO_INST, type Id, type Inst } from '../ir/handles';
import { bitWidthOf } from '../ir/types';
import { INTEGER_COMPARISONS } from '../semantics/codes';
import type { Constant } from '../semantics/constants/constant-pool';
import { asBoolean, asInteger, type ConstantFolder } from '../semantics/constants/folder';
import { Op } from '../spirv/generated/enums';

/** The values of one loop as a caller sees them: a pass by their ids, a report also through variables. */
export interface LoopValues<Value> {
  of(operand: Id): Value;
  constantOf(value: Value): Constant | undefined;
  /** For a phi of the header: what it is in the first trip, and what it takes for the next. */
  counterOf(value: Value): { readonly first: Constant | undefined; readonly next: Value } | undefined;
  /** The instruction of the loop that computes it, and a number that is higher than those of its operands. */
  definitionOf(value: Value): { readonly inst: Inst; readonly order: number } | undefined;
}

/** Runs just the instructions that a loop's test depends on. That suits any induction, of any type, wrapping or not. */
export class Induction<Value> {
  /** What the condition depends on, nearest first. */
  private readonly slice: Set<Value>;
  private readonly counters: { phi: Value; first: Constant | undefined; next: Value }[] = [];
  private readonly computed: { value: Value; inst: Inst; order: number }[] = [];
  private readonly current = new Map<Value, Constant | undefined>();

  /** What lies beyond the first `maxSlice` values counts as unknown. */
  constructor(
    private readonly folder: ConstantFolder,
    private readonly values: LoopValues<Value>,
    private readonly condition: Value,
    private readonly staysIf: boolean,
    maxSlice = Infinity,
  ) {
    this.slice = new Set([condition]);
    for (const value of this.slice) {
      if (this.slice.size > maxSlice || values.constantOf(value)) continue;
      const counter = values.counterOf(value);
      const definition = counter ? undefined : values.definitionOf(value);
      if (counter) this.counters.push({ phi: value, ...counter });
      if (definition) this.computed.push({ value, ...definition });
      for (const operand of definition ? this.operandsOf(definition.inst) : counter ? [counter.next] : [])
        this.slice.add(operand);
    }
    this.computed.sort((a, b) => a.order - b.order);
  }

  /** How often the test says to stay. Infinity if `maxSimulated` trips do not tell; undefined if a value is unknown. */
  repeats(maxSimulated: number): number | undefined {
    const solved = this.solve();
    if (solved !== undefined) return solved;
    let counts = this.counters.map(({ first }) => first);
    for (let repeats = 0; repeats <= (counts.length > 0 ? maxSimulated : 0); repeats++) {
      const stays = this.stays(counts);
      if (stays !== true) return stays === false ? repeats : undefined;
      counts = this.counters.map(({ next }) => this.known(next));
    }
    return Infinity;
  }

  /** Where `repeats` gave no count: the farthest value that it could not tell. */
  get unknown(): Value | undefined {
    return [...this.slice].findLast((value) => !this.known(value));
  }

  private operandsOf(inst: Inst): Value[] {
    const { ir } = this.folder;
    return ir.idArgs(inst).flatMap((id) => (ir.typeOf(id) ? [this.values.of(id)] : []));
  }

  private known(value: Value): Constant | undefined {
    return this.current.get(value) ?? this.values.constantOf(value);
  }

  private stays(counts: readonly (Constant | undefined)[]): boolean | undefined {
    const lookup = (id: Id): Constant | undefined => this.known(this.values.of(id));
    this.counters.forEach(({ phi }, i) => this.current.set(phi, counts[i]));
    for (const { value, inst } of this.computed) this.current.set(value, this.folder.evaluate(inst, lookup));
    const result = this.known(this.condition);
    return result && asBoolean(result) === this.staysIf;
  }

  /** For a counter that moves in equal steps towards a constant, which may be too far off to simulate. */
  private solve(): number | undefined {
    const { ir } = this.folder;
    if (this.counters.length !== 1 || this.computed.length !== 2) return undefined;
    const [{ phi, first, next }] = this.counters;
    const [move, test] = [next, this.condition].map((value) => this.values.definitionOf(value)?.inst ?? NO_INST);
    const isSubtraction = ir.op(move) === Op.ISub && this.operandsOf(move)[0] === phi;
    const isAddition = ir.op(move) === Op.IAdd && this.operandsOf(move).includes(phi);
    if (!first || !(isAddition || isSubtraction) || !INTEGER_COMPARISONS.includes(ir.op(test))) return undefined;
    const [stride, limit] = [move, test].map((inst) =>
      this.operandsOf(inst)
        .flatMap((operand) => this.values.constantOf(operand) ?? [])
        .at(0),
    );
    if (!stride || !limit) return undefined;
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
