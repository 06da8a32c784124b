import { getOrAdd } from '../../../base/maps';
import { nameOf } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { baseOfInsert } from '../expressions/assignments';
import type { Body } from './body';
import { isPinned } from './folding';
import { isPrecise } from './idioms';
import { inOrder, type Item } from './item';
import type { Run } from './runs';

/** A value that lives through more runs than this keeps its own variable, which bounds the work for each. */
const MAX_LIVE_RUNS = 600;
/** Later than any time in a run. */
const END = 2 ** 29;

/** By run, the first and last times of each span in which a value is needed. */
type Spans = Map<Run, number[]>;

/** Values in one variable. An instruction at place p reads at time 2p, and writes at 2p + 1. */
interface Group {
  readonly members: Item[];
  first: Item;
  readonly spans: Spans;
}

/** The values that phis and insertions connect. Which of them share a variable depends on no other value. */
export interface Web {
  readonly members: Item[];
  /** Null for a value that shares with none. */
  readonly groups: Map<Item, Group | null>;
  /** All runs that were looked at for it. */
  readonly lives: Set<Spans>;
}

/** Lets a phi share its variable with its operands, and an insertion with its base, where they are never both needed. */
export class Sharing {
  private readonly webs = new Set<Web>();
  /** For the runs as they are, once it is known. */
  private readonly startsCase = new Map<Run, boolean>();

  constructor(private readonly body: Body) {}

  /** All values in the same variable. */
  membersWith(item: Item): readonly Item[] {
    return this.webOf(item)?.groups.get(item)?.members ?? [item];
  }

  /** Whether no earlier value is in the same variable. */
  isFirst(item: Item): boolean {
    return (this.webOf(item)?.groups.get(item)?.first ?? item) === item;
  }

  /** Forgets the variables of the values that a run defines, reads or sets. */
  forgetAround(run: Run): void {
    if (!this.body.locals.hasDeclared) return;
    this.startsCase.clear();
    for (const item of run.items) {
      this.forget(item.web);
      if (this.body.cx.ir.op(item.inst) !== Op.Variable) item.forgetCode();
    }
    for (const { item } of run.claims) this.forget(item.web);
    run.copies?.forEach((copies) => copies.forEach(({ phi }) => this.forget(phi.web)));
  }

  /** Forgets those that may be needed in runs that are no more. No span tells of a run that was not reached. */
  forgetThrough(runs: readonly Run[]): void {
    const isAll = runs.length > MAX_LIVE_RUNS || runs.some((run) => !run.isReached);
    for (const web of runs.length > 0 ? this.webs : []) {
      for (const spans of web.lives) if (isAll || runs.some((run) => spans.has(run))) this.forget(web);
    }
  }

  private forget(web: Web | undefined): void {
    for (const member of web && this.webs.delete(web) ? web.members : []) {
      member.web = undefined;
      member.forgetCode();
    }
  }

  private webOf(start: Item): Web | undefined {
    const { cx, items } = this.body;
    const { ir } = cx;
    const joins = (inst: Inst): boolean => ir.op(inst) === Op.Phi || baseOfInsert(ir, inst) !== 0;
    if (start.web || !this.isValue(start) || !(joins(start.inst) || ir.hasUsers(ir.id(start.inst), joins)))
      return start.web;
    const web: Web = (start.web = { members: [start], groups: new Map(), lives: new Set() });
    const add = (item: Item | undefined): void => {
      if (!item || item.web === web || !this.isValue(item)) return;
      item.web = web;
      web.members.push(item);
    };
    for (const { inst } of web.members) {
      for (const source of this.sourcesOf(inst)) add(source);
      for (const user of ir.users(ir.id(inst)))
        if (ir.op(user) === Op.Phi || baseOfInsert(ir, user) === ir.id(inst)) add(items.find(user));
    }
    this.webs.add(web);
    this.share(web);
    return web;
  }

  private isValue({ inst }: Item): boolean {
    const op = this.body.cx.ir.op(inst);
    return op !== Op.Variable && op !== Op.Undef && op !== Op.Label;
  }

  /** The base of an insertion, or the operands of a phi from the last on. */
  private sourcesOf(inst: Inst): (Item | undefined)[] {
    const { cx, items } = this.body;
    const { ir } = cx;
    if (ir.op(inst) !== Op.Phi) return baseOfInsert(ir, inst) ? [items.find(ir.def(baseOfInsert(ir, inst)))] : [];
    const sources = [];
    for (let i = ir.argCount(inst) - 2; i >= 0; i -= 2) sources.push(items.find(ir.def(ir.arg(inst, i))));
    return sources;
  }

  /** Insertions first, and then the phis from the last on, so that a loop's back edge goes before its entry. */
  private share(web: Web): void {
    const { cx, runs } = this.body;
    const { ir } = cx;
    const members = web.members.sort(inOrder);
    const insertions = members.filter(({ inst }) => baseOfInsert(ir, inst));
    const phis = members.filter(({ inst }) => ir.op(inst) === Op.Phi && !runs.choices.has(inst));
    for (const a of insertions.concat(phis.reverse())) {
      for (const b of this.mayShare(a) ? this.sourcesOf(a.inst) : [])
        if (b && a !== b && this.mayShare(b) && this.areAlike(a.inst, b.inst)) this.unite(web, a, b);
    }
  }

  private mayShare(item: Item): boolean {
    const { ir } = this.body.cx;
    const { cfg } = this.body.runs;
    const { inst, run } = item;
    if (item.isFolded || isPinned(item) || !this.isValue(item) || !run.isReached) return false;
    if (ir.op(inst) !== Op.Phi) return true;
    // The phis of a case that another falls into are set before the switch.
    const isCaseOf = (node: number): boolean =>
      ir.op(ir.terminator(cfg.blocks[node])) === Op.Switch && cfg.merge[node] !== run.head;
    return !getOrAdd(this.startsCase, run, () => cfg.predecessors[run.head].some(isCaseOf));
  }

  private areAlike(a: Inst, b: Inst): boolean {
    const { cx } = this.body;
    const { ir } = cx;
    const [x, y] = [ir.id(a), ir.id(b)];
    if (ir.type(a) !== ir.type(b)) return false;
    if (!ir.isAnnotated(x) && !ir.isAnnotated(y)) return true;
    const [first, second] = [nameOf(ir, x), nameOf(ir, y)];
    return (
      cx.isRelaxed(x) === cx.isRelaxed(y) &&
      isPrecise(ir, x) === isPrecise(ir, y) &&
      (!first || !second || first === second)
    );
  }

  private unite(web: Web, a: Item, b: Item): void {
    let [large, small] = [this.groupOf(web, a), this.groupOf(web, b)];
    if (!large || !small || large === small) return;
    if (large.spans.size + large.members.length < small.spans.size + small.members.length)
      [large, small] = [small, large];
    for (const [run, spans] of small.spans) if (overlap(spans, large.spans.get(run))) return;
    for (const [run, spans] of small.spans) {
      const own = large.spans.get(run);
      if (own) for (let i = 0; i < spans.length; i += 2) addSpan(own, spans[i], spans[i + 1]);
      else large.spans.set(run, spans);
    }
    web.lives.delete(small.spans);
    if (inOrder(small.first, large.first) < 0) large.first = small.first;
    for (const member of small.members) {
      large.members.push(member);
      web.groups.set(member, large);
    }
  }

  private groupOf(web: Web, item: Item): Group | null {
    let group = web.groups.get(item);
    if (group === undefined) web.groups.set(item, (group = this.lifeOf(web, item)));
    return group;
  }

  private lifeOf(web: Web, item: Item): Group | null {
    const { cx, runs } = this.body;
    const birth = cx.ir.op(item.inst) === Op.Phi && !runs.choices.has(item.inst) ? 0 : 2 * item.place + 1;
    const spans: Spans = new Map([[item.run, [birth, Math.max(birth, 2 * item.lastRead)]]]);
    web.lives.add(spans);
    const entered: Run[] = [];
    const needUntil = (run: Run, time: number): void => {
      const span = spans.get(run);
      if (span) span[1] = Math.max(span[1], time);
      else if (run.isReached) {
        spans.set(run, [0, time]);
        entered.push(run);
      }
    };
    for (const { by, place, isWithdrawn } of item.readers ?? []) if (!isWithdrawn) needUntil(by, 2 * place);
    for (let work = 0; entered.length > 0;) {
      for (const node of runs.cfg.predecessors[entered.pop()!.head]) {
        if (++work > 2 * MAX_LIVE_RUNS) return null;
        needUntil(runs.runOf[node], END);
      }
    }
    return { members: [item], first: item, spans };
  }
}

function overlap(a: readonly number[], b: readonly number[] = []): boolean {
  for (let i = 0; i < a.length; i += 2)
    for (let k = 0; k < b.length; k += 2) if (a[i] <= b[k + 1] && b[k] <= a[i + 1]) return true;
  return false;
}

/** A span that starts where the last one ends lengthens that, so a chain of insertions stays one span. */
function addSpan(spans: number[], first: number, last: number): void {
  if (spans.at(-1) === first - 1) spans[spans.length - 1] = last;
  else spans.push(first, last);
}
