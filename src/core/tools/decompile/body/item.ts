import type { Inst } from '../../../ir/handles';
import { Behaviour } from '../module/behaviour';
import type { Code } from '../text/code';
import type { LaneStore } from './idioms';
import type { Run } from './runs';
import type { Web } from './sharing';

/** What a run asks of an instruction in another. Nothing else of the one bears on how the other is folded. */
export interface Claim {
  readonly item: Item;
  readonly by: Run;
  /** It reads the value, has it in an expression that is written again elsewhere, or writes it as a part of its own. */
  readonly kind: 'reads' | 'pins' | 'absorbs';
  /** The place of the statement that reads it. */
  readonly place: number;
  isWithdrawn: boolean;
}

/** An instruction of a function's body, and what has been decided about it. It lasts from one step to the next. */
export class Item {
  place = 0;
  isInArm = false;
  /** How many claims of each kind there are on it. */
  reads = 0;
  pins = 0;
  absorbs = 0;
  /** The claims that read it. Some may have been withdrawn. */
  readers: Claim[] | undefined = undefined;

  // Set by `Uses`.
  behaviour = Behaviour.Silent;
  /** It is written as a part of another instruction. */
  isAbsorbed = false;
  /** A store that is written as the argument of a call. */
  isArgument = false;
  laneStore: LaneStore | undefined = undefined;
  /** How often the text names it. */
  count = 0;
  /** Its range in `Uses.operands`. Those from `firstConditional` on are evaluated only under a condition. */
  firstOperand = 0;
  firstConditional = 0;
  endOperand = 0;

  // Set by `Folding`.
  flags = 0;
  weight = 0;
  isLiteral = false;
  isFolded = false;
  /** The place of the statement in which it is evaluated last. */
  root = 0;
  /** Where its operands must be known: at its statement, or at an effect that it is folded into. */
  deadline = 0;
  /** The place of the last statement of its own run that reads it, or -1. */
  lastRead = -1;

  web: Web | undefined = undefined;
  expression: Code | undefined = undefined;
  variable: Code | undefined = undefined;
  /** The runs whose text holds its variable, or its expression from outside. */
  private namers: Run[] | undefined = undefined;

  constructor(
    readonly inst: Inst,
    public run: Run,
    readonly owner: Items,
  ) {}

  noteNamedIn(run: Run): void {
    if (!this.namers) this.namers = [run];
    else if (this.namers[this.namers.length - 1] !== run) this.namers.push(run);
  }

  /** It may get another variable or expression. */
  forgetCode(): void {
    for (const run of this.namers ?? []) run.isInDoubt = true;
    this.namers = this.variable = undefined;
  }

  get isShown(): boolean {
    return this.behaviour !== Behaviour.Silent && !this.isAbsorbed;
  }
}

export function inOrder(a: Item, b: Item): number {
  return a.run.index - b.run.index || a.place - b.place;
}

/** Those of one function. */
export class Items {
  /** All functions share the one table. */
  constructor(private readonly table: (Item | undefined)[]) {}

  find(inst: Inst): Item | undefined {
    const item = this.table[inst];
    return item?.owner === this ? item : undefined;
  }

  append(inst: Inst, run: Run): Item {
    const item = this.find(inst) ?? (this.table[inst] = new Item(inst, run, this));
    item.run = run;
    item.place = run.items.push(item) - 1;
    return item;
  }

  /** Unless it has moved on to another run. */
  remove({ inst }: Item, run: Run): void {
    if (this.find(inst)?.run === run) this.table[inst] = undefined;
  }
}
