import { NO_NODE } from '../../../analysis/cfg';
import { NO_INST, type Func, type Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { isTerminator } from '../../../spirv/opcodes';
import type { Context } from '../module/context';
import type { Reach } from '../module/edit-log';
import { Folding } from './folding';
import { Items, type Claim, type Item } from './item';
import { Locals } from './locals';
import { Runs, type Run } from './runs';
import { Sharing } from './sharing';
import { Uses } from './uses';

/** All that is known of a function's instructions. After edits, only the runs within their reach are looked at again. */
export class Body {
  readonly items: Items;
  readonly locals: Locals;
  readonly sharing = new Sharing(this);
  runs!: Runs;
  /** How many times it has followed edits. */
  round = 0;

  constructor(
    public cx: Context,
    readonly func: Func,
    table: (Item | undefined)[],
    /** Whether it may have to follow edits. */
    readonly isKept: boolean,
  ) {
    this.items = new Items(table);
    this.locals = new Locals(cx);
  }

  /** `strays` lie in no block. */
  read(strays: readonly Inst[]): void {
    this.runs = new Runs(this.cx, this.func, strays.length > 0);
    for (const run of this.runs.all) {
      if (run.head !== NO_NODE) this.fill(run);
      else for (const inst of strays) this.items.append(inst, run);
    }
    this.analyse();
  }

  /** False if it must be read afresh. */
  follow(cx: Context, { blocks, insts }: Reach): boolean {
    const { ir } = cx;
    const { items, sharing, runs: earlier } = this;
    this.cx = this.locals.cx = cx;
    this.round++;
    const runs = (this.runs = new Runs(cx, this.func, false, { runs: earlier, edited: blocks }));
    if (runs.isReordered) return false;
    const added = runs.all.filter((run) => run.isStale);
    const dropped = earlier.all.filter((run) => runs.all[run.index] !== run);
    for (const block of blocks) if (runs.cfg.node(block) !== NO_NODE) runs.runOf[runs.cfg.node(block)].isStale = true;

    const edited = runs.all.filter((run) => run.isStale);
    const gone = [...dropped, ...edited].flatMap((run) =>
      run.items
        .filter(({ inst }) => !ir.isAttached(inst) || runs.cfg.node(ir.blockOf(inst)) === NO_NODE)
        .map((item) => ({ item, run })),
    );
    for (const run of [...dropped, ...edited]) sharing.forgetAround(run);
    sharing.forgetThrough(dropped);
    for (const { item, run } of gone) items.remove(item, run);
    for (const run of edited) this.fill(run);
    for (const run of dropped) for (const claim of run.claims) count(claim, -1);
    for (const inst of insts) items.find(inst)?.forgetCode();
    // Whether a phi is written as an expression matters to its users.
    for (const { inst } of added.flatMap((run) => run.items)) {
      for (const user of ir.op(inst) === Op.Phi ? ir.users(ir.id(inst)) : [])
        if (items.find(user)) items.find(user)!.run.isStale = true;
    }
    this.analyse();
    return true;
  }

  /** Takes its instructions out of the shared table. */
  release(): void {
    for (const run of this.runs.all) for (const item of run.items) this.items.remove(item, run);
  }

  private fill(run: Run): void {
    const { ir } = this.cx;
    const { cfg, isInArm } = this.runs;
    run.items = [];
    for (const block of run.blocks) {
      // A broken module may have two blocks with one label.
      if (this.round === 0 && this.items.find(ir.def(block))) continue;
      const isArm = run.blocks.length > 1 && isInArm[cfg.node(block)] === 1;
      for (let inst = ir.def(block); inst && ir.blockOf(inst) === block; inst = ir.next(inst))
        this.items.append(inst, run).isInArm = isArm;
    }
    const last = run.items.at(-1)?.inst ?? NO_INST;
    run.exit = isTerminator(ir.op(last)) ? last : NO_INST;
  }

  /** Users go before what they use, so one sweep does for a valid function. */
  private analyse(): void {
    const { all } = this.runs;
    const [uses, folding] = [new Uses(this), new Folding(this)];
    while (all.some((run) => run.isStale)) {
      for (let index = all.length - 1; index >= 0; index--) {
        const run = all[index];
        if (!run.isStale) continue;
        const earlier = run.claims;
        this.sharing.forgetAround(run);
        run.isStale = false;
        run.text = undefined;
        run.claims = [];
        folding.decideAll(run, uses.listAll(run));
        for (const claim of run.claims) count(claim, 1);
        for (const claim of earlier) count(claim, -1);
        this.sharing.forgetAround(run);
      }
    }
  }
}

/** Only the first claim of a kind makes a difference to the run that it is made on. */
function count(claim: Claim, change: 1 | -1): void {
  const { item, kind } = claim;
  item[kind] += change;
  if (item[kind] === Math.max(change, 0)) item.run.isStale = true;
  claim.isWithdrawn = change < 0;
  if (kind !== 'reads') return;
  if (change > 0) (item.readers ??= []).push(claim);
  else if (item.readers!.length > 2 * item.reads) item.readers = item.readers!.filter((each) => !each.isWithdrawn);
}
