import { append } from '../../../base/maps';
import { NO_NODE } from '../../../analysis/cfg';
import { nameOf } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { baseOfInsert } from '../expressions/assignments';
import type { Context } from '../module/context';
import type { Folding } from './folding';
import { isPrecise } from './idioms';
import { NOWHERE, type Uses } from './uses';

/** A value that lives through more runs than this keeps its own variable, which bounds the work for each. */
const MAX_LIVE_RUNS = 600;

/** Values in one variable. An instruction at position p reads at time 2p, and writes at 2p + 1. */
interface Group {
  readonly members: number[];
  first: number;
  /** By run, the first and last times of each span in which a member is needed. */
  readonly spans: Map<number, number[]>;
}

/** Lets a phi share its variable with its operands, and an insertion with its base, where they are never both needed. */
export class Sharing {
  /** Null for a value that shares with none. */
  private readonly groups = new Map<number, Group | null>();
  /** By the position of a value, the statements that read it. */
  private readonly readers = new Map<number, number[]>();
  /** By node, once it is known. */
  private readonly startsCase: (boolean | undefined)[] = [];

  constructor(
    private readonly cx: Context,
    private readonly uses: Uses,
    private readonly folding: Folding,
  ) {
    const pairs = this.findPairs();
    if (pairs.length === 0) return;
    const isPaired = new Uint8Array(uses.count.length);
    for (const at of pairs) isPaired[at] = 1;
    for (let at = 0; at < isPaired.length; at++) {
      for (let i = uses.firstOperand[at]; i < uses.endOperand[at]; i++) {
        const operand = uses.operands[i] < 0 ? ~uses.operands[i] : uses.operands[i];
        if (isPaired[operand]) append(this.readers, operand, folding.root[at]);
      }
    }
    for (let i = 0; i < pairs.length; i += 2) this.unite(pairs[i], pairs[i + 1]);
  }

  /** The positions of all values in the same variable. */
  membersWith(at: number): readonly number[] {
    return this.groups.get(at)?.members ?? [at];
  }

  /** Whether no earlier value is in the same variable. */
  isFirst(at: number): boolean {
    return (this.groups.get(at)?.first ?? at) === at;
  }

  /** Insertions first, and then the phis from the last on, so that a loop's back edge goes before its entry. */
  private findPairs(): number[] {
    const { ir } = this.cx;
    const { insts, choices } = this.uses.runs;
    const pairs: number[] = [];
    const consider = (inst: Inst, operand: Inst): void => {
      const [a, b] = [this.uses.positionOf(inst), this.uses.positionOf(operand)];
      if (b !== NOWHERE && a !== b && this.mayShare(a) && this.mayShare(b) && this.areAlike(inst, operand))
        pairs.push(a, b);
    };
    for (const inst of insts) if (baseOfInsert(ir, inst)) consider(inst, ir.def(baseOfInsert(ir, inst)));
    for (let at = insts.length - 1; at >= 0; at--) {
      const inst = insts[at];
      if (ir.op(inst) !== Op.Phi || choices.has(inst)) continue;
      for (let i = ir.argCount(inst) - 2; i >= 0; i -= 2) consider(inst, ir.def(ir.arg(inst, i)));
    }
    return pairs;
  }

  private mayShare(at: number): boolean {
    const { uses, folding } = this;
    const { ir } = this.cx;
    const { cfg, insts, all, reachedCount } = uses.runs;
    const op = ir.op(insts[at]);
    if (
      folding.isFolded[at] ||
      folding.isPinned(at) ||
      op === Op.Variable ||
      op === Op.Undef ||
      uses.runAt[at] >= reachedCount
    )
      return false;
    if (op !== Op.Phi) return true;
    // The phis of a case that another falls into are set before the switch.
    const { head } = all[uses.runAt[at]];
    const isCaseOf = (node: number): boolean =>
      ir.op(ir.terminator(cfg.blocks[node])) === Op.Switch && cfg.merge[node] !== head;
    return !(this.startsCase[head] ??= cfg.predecessors[head].some(isCaseOf));
  }

  private areAlike(a: Inst, b: Inst): boolean {
    const { cx } = this;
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

  private unite(a: number, b: number): void {
    let [large, small] = [this.groupOf(a), this.groupOf(b)];
    if (!large || !small || large === small) return;
    if (large.spans.size + large.members.length < small.spans.size + small.members.length)
      [large, small] = [small, large];
    for (const [run, spans] of small.spans) if (overlap(spans, large.spans.get(run))) return;
    for (const [run, spans] of small.spans) {
      const own = large.spans.get(run);
      if (own) for (let i = 0; i < spans.length; i += 2) addSpan(own, spans[i], spans[i + 1]);
      else large.spans.set(run, spans);
    }
    large.first = Math.min(large.first, small.first);
    for (const member of small.members) {
      large.members.push(member);
      this.groups.set(member, large);
    }
  }

  private groupOf(at: number): Group | null {
    let group = this.groups.get(at);
    if (group === undefined) this.groups.set(at, (group = this.lifeOf(at)));
    return group;
  }

  private lifeOf(at: number): Group | null {
    const { runAt, runs } = this.uses;
    const inst = runs.insts[at];
    const home = runs.all[runAt[at]];
    const birth = this.cx.ir.op(inst) === Op.Phi && !runs.choices.has(inst) ? 2 * home.start : 2 * at + 1;
    const spans = new Map([[home.index, [birth, birth]]]);
    const entered: number[] = [];
    const needUntil = (run: number, time: number): void => {
      const span = spans.get(run);
      if (span) span[1] = Math.max(span[1], time);
      else if (run < runs.reachedCount) {
        spans.set(run, [2 * runs.all[run].start, time]);
        entered.push(run);
      }
    };
    for (const reader of this.readers.get(at) ?? []) needUntil(runAt[reader], 2 * reader);
    for (let work = 0; entered.length > 0;) {
      const { head } = runs.all[entered.pop()!];
      for (const node of head === NO_NODE ? [] : runs.cfg.predecessors[head]) {
        if (++work > 2 * MAX_LIVE_RUNS) return null;
        needUntil(runs.runOf[node].index, 2 * runs.runOf[node].end - 1);
      }
    }
    return { members: [at], first: at, spans };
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
