import { cfgOf, NO_NODE, type Cfg, type Node } from '../../../analysis/cfg';
import { booleanValue } from '../../../ir/constants';
import { NO_ID, NO_INST, type Block, type Func, type Id, type Inst } from '../../../ir/handles';
import { incomingValue, phisOf } from '../../../ir/phis';
import { Op } from '../../../spirv/generated/enums';
import { isBranch } from '../../../spirv/opcodes';
import { isAssigned } from '../expressions/assignments';
import { Behaviour } from '../module/behaviour';
import type { Context } from '../module/context';
import { callFedBy, isPrecise } from './idioms';
import type { Claim, Item } from './item';
import type { RunText } from './values';

/** Blocks that the text has as straight code: a chain of them, and selections that are only a `&&`, `||` or `?:`. */
export class Run {
  index = 0;
  /** NO_NODE for what lies in no block. */
  head = NO_NODE;
  tail = NO_NODE;
  items: Item[] = [];
  /** Its terminator, unless it lacks one. */
  exit = NO_INST;
  /** Its items have yet to be decided, or decided again. */
  isStale = true;
  /** What its text names may have another code now. */
  isInDoubt = false;
  claims: Claim[] = [];
  /** By the first block of the run that they lead to. */
  copies: Map<Block, Copy[]> | undefined = undefined;
  text: RunText | undefined = undefined;

  constructor(
    readonly blocks: readonly Block[],
    /** Through branches or merges. */
    readonly isReached: boolean,
  ) {}
}

/** What a phi is given on one edge. */
export interface Copy {
  readonly phi: Item;
  readonly value: Id;
}

/** A phi that is written as an expression. All operands but the first are evaluated only as that decides. */
export interface Choice {
  readonly operator: '&&' | '||' | '?';
  readonly operands: readonly Id[];
  readonly negatesFirst: boolean;
  /** A negation that only served the branch. */
  readonly absorbed: Inst;
  readonly branch: Inst;
  /** Whether its arms have instructions. */
  readonly computes: boolean;
}

type Spelling = Omit<Choice, 'branch' | 'computes'>;

/** A selection that is an expression. */
interface Collapse {
  readonly phi: Inst;
  readonly choice: Choice;
}

/** The runs before some edits, and the blocks that those reach. */
interface Earlier {
  readonly runs: Runs;
  readonly edited: ReadonlySet<Block>;
}

/** With more instructions than this in an arm, an `if` reads better. */
const MAX_ARM_SIZE = 20;
/** From the header to the merge block, over two arms. */
const MAX_COLLAPSE_PLACES = 2 * (MAX_ARM_SIZE + 1) + 1;

/** A function's runs in one order, in which a definition comes before its uses. */
export class Runs {
  readonly cfg: Cfg;
  readonly all: Run[] = [];
  readonly choices = new Map<Inst, Choice>();
  /** By node. */
  readonly runOf: Run[];
  readonly isInArm: Uint8Array;
  /** Whether the runs that were taken over stand in another order than they did. */
  isReordered = false;
  private lastTakenOver = -1;
  private readonly order: readonly Node[];
  /** By place in `order`, the place of the last block of the run that goes on from there. */
  private readonly lastOf: Int32Array;
  /** By node. */
  private readonly placeOf: Int32Array;
  /** By header, for each selection that has been looked at. */
  private readonly collapses: Map<Block, Collapse | null>;
  /** By node, how many merge instructions name it. */
  private readonly declarations: Int32Array;

  /** It takes over the runs of `earlier` that have the same blocks and the same ways in. */
  constructor(
    private readonly cx: Context,
    func: Func,
    hasStrays: boolean,
    { runs: earlier, edited }: Partial<Earlier> = {},
  ) {
    const cfg = (this.cfg = cfgOf(cx.ir, func));
    const order = (this.order = cfg.structuredOrder);
    this.runOf = new Array<Run>(cfg.size);
    this.isInArm = new Uint8Array(cfg.size);
    this.lastOf = new Int32Array(order.length);
    this.declarations = new Int32Array(cfg.size);
    for (const named of [cfg.merge, cfg.continueTarget])
      for (const node of named) if (node !== NO_NODE) this.declarations[node]++;
    this.collapses = earlier?.collapses ?? new Map<Block, Collapse | null>();
    this.placeOf = new Int32Array(cfg.size);
    for (let place = 0; place < order.length; place++) this.placeOf[order[place]] = place;
    for (const block of edited ?? []) this.forgetCollapsesAround(block);
    for (let place = order.length - 1; place >= 0; place--) this.lastOf[place] = this.extend(place);
    for (let place = 0; place < order.length; place = this.lastOf[place] + 1)
      this.add(order.slice(place, this.lastOf[place] + 1), true, earlier);
    for (let node = 0; node < cfg.size; node++) if (!(node in this.runOf)) this.add([node], false, earlier);
    if (hasStrays) this.add([], false, undefined);
  }

  private forgetCollapsesAround(block: Block): void {
    const { cfg, order, placeOf } = this;
    const place = cfg.node(block) === NO_NODE ? 0 : placeOf[cfg.node(block)];
    this.collapses.delete(block);
    for (const node of order.slice(Math.max(0, place - MAX_COLLAPSE_PLACES), place))
      this.collapses.delete(cfg.blocks[node]);
  }

  private add(nodes: readonly Node[], isReached: boolean, earlier: Runs | undefined): void {
    const known = earlier && this.sameIn(earlier, nodes, isReached);
    const run =
      known ??
      new Run(
        nodes.map((node) => this.cfg.blocks[node]),
        isReached,
      );
    if (known) {
      this.isReordered ||= known.index < this.lastTakenOver;
      this.lastTakenOver = known.index;
    }
    run.index = this.all.push(run) - 1;
    run.head = nodes.at(0) ?? NO_NODE;
    run.tail = nodes.at(-1) ?? NO_NODE;
    for (const node of nodes) this.runOf[node] = run;
  }

  private sameIn(earlier: Runs, nodes: readonly Node[], isReached: boolean): Run | undefined {
    const { cfg } = this;
    const head = earlier.cfg === cfg ? nodes[0] : earlier.cfg.node(cfg.blocks[nodes[0]]);
    const run = head === NO_NODE ? undefined : earlier.runOf[head];
    if (run?.isReached !== isReached || run.blocks.length !== nodes.length) return undefined;
    for (let i = 0; i < nodes.length; i++) if (run.blocks[i] !== cfg.blocks[nodes[i]]) return undefined;
    if (earlier.cfg === cfg) return run;
    const [was, is] = [earlier.cfg.predecessors[head], cfg.predecessors[nodes[0]]];
    const isSame = was.length === is.length && was.every((node, i) => earlier.cfg.blocks[node] === cfg.blocks[is[i]]);
    return isSame ? run : undefined;
  }

  private extend(place: number): number {
    const { cfg, order } = this;
    const { ir } = this.cx;
    const node = order[place];
    const op = ir.op(ir.terminator(cfg.blocks[node]));
    if (cfg.continueTarget[node] !== NO_NODE) return place;
    if (op === Op.BranchConditional && cfg.merge[node] !== NO_NODE) return this.collapse(place) ?? place;
    const isChained = op === Op.Branch && cfg.merge[node] === NO_NODE && cfg.successors[node][0] === order[place + 1];
    return isChained && this.isPlainStart(order[place + 1]) ? this.lastOf[place + 1] : place;
  }

  private isPlainStart(node: Node | undefined): boolean {
    const { cfg } = this;
    if (node === undefined || cfg.predecessors[node].length !== 1 || this.declarations[node] > 0) return false;
    return cfg.continueTarget[node] === NO_NODE && phisOf(this.cx.ir, cfg.blocks[node]).length === 0;
  }

  /** If the selection is an expression, the place at which its run ends. */
  private collapse(place: number): number | undefined {
    const { cfg, order, collapses } = this;
    const [header, end] = [cfg.blocks[order[place]], this.placeOf[cfg.merge[order[place]]]];
    if (end <= place || end - place > MAX_COLLAPSE_PLACES) {
      collapses.delete(header);
      return undefined;
    }
    let found = collapses.get(header);
    if (found === undefined) collapses.set(header, (found = this.asExpression(place) ?? null));
    if (!found) return undefined;
    for (let inner = place + 1; inner < end; inner++) this.isInArm[order[inner]] = 1;
    this.choices.set(found.phi, found.choice);
    return this.lastOf[end];
  }

  private asExpression(place: number): Collapse | undefined {
    const { cfg, order, lastOf } = this;
    const { ir } = this.cx;
    const header = order[place];
    const merge = cfg.merge[header];
    const branch = ir.terminator(cfg.blocks[header]);
    const isPlain =
      this.declarations[merge] === 1 && cfg.continueTarget[merge] === NO_NODE && cfg.predecessors[merge].length === 2;
    if (!isPlain || cfg.successors[header].length !== 2 || ir.literal(ir.previous(branch), 1) !== 0) return undefined;
    const phis = phisOf(ir, cfg.blocks[merge]);
    if (phis.length !== 1 || !this.cx.type(ir.type(phis[0])).scalar) return undefined;

    const targets = [1, 2].map((index) => cfg.node(ir.arg(branch, index)));
    const values = targets.map((target) => (target === merge ? incomingValue(ir, phis[0], cfg.blocks[header]) : NO_ID));
    let [at, size] = [place + 1, 0];
    for (; at < order.length && order[at] !== merge; at = lastOf[at] + 1) {
      const [arm, tail] = [targets.indexOf(order[at]), order[lastOf[at]]];
      const leaves = ir.op(ir.terminator(cfg.blocks[tail])) === Op.Branch && cfg.successors[tail][0] === merge;
      if (arm < 0 || !leaves || cfg.merge[tail] !== NO_NODE || !this.isPlainStart(order[at])) return undefined;
      const armSize = this.sizeAsExpression(at);
      if (armSize > MAX_ARM_SIZE) return undefined;
      size += armSize;
      values[arm] = incomingValue(ir, phis[0], cfg.blocks[tail]);
    }
    if (at === order.length || values.includes(NO_ID)) return undefined;
    return {
      phi: phis[0],
      choice: { ...this.spell(ir.arg(branch, 0), values[0], values[1]), branch, computes: size > 0 },
    };
  }

  /** Of the run from a place on. Infinite if it needs a statement. */
  private sizeAsExpression(from: number): number {
    const { cx, cfg } = this;
    const { ir } = cx;
    let [size, observes, skips] = [0, false, false];
    if (this.lastOf[from] - from > MAX_ARM_SIZE) return Infinity;
    for (let place = from; place <= this.lastOf[from]; place++) {
      const block = cfg.blocks[this.order[place]];
      for (let inst = ir.def(block); inst && ir.blockOf(inst) === block; inst = ir.next(inst)) {
        const [op, id, behaviour] = [ir.op(inst), ir.id(inst), cx.behaviourOf(inst)];
        if (behaviour === Behaviour.Silent || isBranch(op) || (op === Op.Store && callFedBy(cx, inst))) continue;
        const isOperand =
          id !== NO_ID && ir.isUsed(id) && this.hasOneUser(id) && !isPrecise(ir, id) && !isAssigned(cx, inst);
        if (!isOperand || behaviour === Behaviour.Acts || op === Op.Variable || ++size > MAX_ARM_SIZE) return Infinity;
        observes ||= behaviour === Behaviour.Observes;
        skips ||= op === Op.Select || op === Op.LogicalAnd || op === Op.LogicalOr;
      }
    }
    // A derivative must not end up where only some invocations evaluate it.
    return observes && skips ? Infinity : size;
  }

  private hasOneUser(id: Id): boolean {
    const { ir } = this.cx;
    if (ir.hasOneUse(id)) return true;
    const users = ir.users(id);
    const inner = users.find((user) => this.choices.has(user));
    if (inner)
      return (
        users.length === 2 &&
        this.choices.get(inner)!.operands.indexOf(id, 1) < 0 &&
        this.choices.get(inner)!.operands[0] === id
      );
    return users.length === 2 && users[0] === users[1] && ir.op(users[0]) === Op.VectorShuffle;
  }

  private spell(condition: Id, ifTrue: Id, ifFalse: Id): Spelling {
    const { ir } = this.cx;
    const def = ir.def(condition);
    const negated = ir.op(def) === Op.LogicalNot && ir.hasOneUse(condition) ? ir.arg(def, 0) : NO_ID;
    const logical = (operator: '&&' | '||', operands: Id[], negatesFirst = false, absorbed = NO_INST): Spelling => ({
      operator,
      operands,
      negatesFirst,
      absorbed,
    });
    if (ifFalse === condition || booleanValue(ir, ifFalse) === false) return logical('&&', [condition, ifTrue]);
    if (ifTrue === condition || booleanValue(ir, ifTrue) === true) return logical('||', [condition, ifFalse]);
    if (ifFalse === negated) return logical('||', [negated, ifTrue], false, def);
    if (ifTrue === negated) return logical('&&', [negated, ifFalse], false, def);
    if (booleanValue(ir, ifFalse) === true) return logical('||', [condition, ifTrue], true);
    if (booleanValue(ir, ifTrue) === false) return logical('&&', [condition, ifFalse], true);
    return { operator: '?', operands: [condition, ifTrue, ifFalse], negatesFirst: false, absorbed: NO_INST };
  }
}
