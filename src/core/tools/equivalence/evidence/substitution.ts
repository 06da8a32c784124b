import { Cause, typedLeavesOf, Undefined, type DataType, type Datum, type Machine } from '../../../exec';
import type { Id, Inst } from '../../../ir/handles';
import { isOrdinary, Likeness, likenessesOf, likenessOf } from './likeness';

export interface Execution {
  readonly inst: Inst;
  readonly key: number;
  readonly operands: readonly Datum[];
  readonly result: Datum | undefined;
}

/** An operand in whose place the second module has another. That they agreed on one value, such as 0, shows little. */
export class Substitution {
  hasVaried = false;
  dependsOnInput = false;
  private hasRun = false;
  /** Of each scalar, the first value that was ordinary. */
  private firsts: (Datum | undefined)[] = [];

  constructor(
    /** In each module, the id that must vary unless no input reaches it. */
    public witnesses: readonly Id[],
    /** Among the operands. Undefined if no variety would do. */
    private readonly position?: number,
    private readonly results: readonly Id[] = [],
  ) {}

  get isThin(): boolean {
    return this.hasRun && this.dependsOnInput && !this.hasVaried;
  }

  learn({ program, shader: { ir } }: Machine, a: Execution, b: Execution): void {
    const { position, results } = this;
    this.hasRun = true;
    if (position === undefined) return;
    const type = (): DataType => program.types.of(ir.typeOf(this.witnesses[0]));
    // If the instruction makes up for operands that differ, its result has to show that.
    if (a.result !== undefined && this.witnesses !== results)
      if (likenessesOf(type(), a.operands[position], b.operands[position]).includes(Likeness.Apart))
        [this.witnesses, this.firsts, this.hasVaried] = [results, [], false];
    const value = this.witnesses === results ? a.result! : a.operands[position];
    for (const [i, leaf] of typedLeavesOf(type(), value).entries()) {
      // Handles are not compared, and anything may stand for an OpUndef.
      if (typeof leaf.value === 'object')
        this.hasVaried ||= !(leaf.value instanceof Undefined) || leaf.value.cause === Cause.Declared;
      if (isOrdinary(leaf)) this.hasVaried ||= likenessOf(leaf, (this.firsts[i] ??= leaf.value)) === Likeness.Apart;
    }
  }
}
