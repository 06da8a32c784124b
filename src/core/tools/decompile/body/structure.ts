import { NO_NODE, type Cfg, type Node } from '../../../analysis/cfg';
import type { Block, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { LoopControl, Op, SelectionControl } from '../../../spirv/generated/enums';
import { isBranch } from '../../../spirv/opcodes';
import { valueOf } from '../expressions/operation';
import { Behaviour } from '../module/behaviour';
import { comment, join, token, type Code } from '../text/code';
import { not } from '../text/syntax';
import { casesOf } from './cases';
import type { Item } from './item';
import { polishIf, polishLoop, polishSwitch } from './polish';
import type { Run, Runs } from './runs';
import { OpenSelection } from './selections';
import { assign, BREAK, type If, type Loop, type Statement, type Switch } from './statement';
import type { Values } from './values';

interface OpenLoop {
  readonly header: Node;
  readonly merge: Node;
  readonly continueTarget: Node;
  hasContinue: boolean;
  /** Set by a switch that leaves the loop, since `break` only leaves the switch. */
  flag?: Code;
}

interface OpenSwitch {
  readonly merge: Node;
  readonly outer: OpenSwitch | undefined;
  leavesLoop: boolean;
  hasContinue: boolean;
}

/** Where statements are being added, and what the jumps mean there. */
interface Site {
  readonly list: Statement[];
  /** The block that comes next if nothing jumps. */
  readonly follow: Node;
  readonly loop?: OpenLoop;
  readonly isContinuing?: boolean;
  /** The innermost switch within the innermost loop. */
  readonly inSwitch?: OpenSwitch;
  readonly selection?: OpenSelection;
}

const CONTINUE = join(['continue']);

/** Nests the runs as the merge instructions say. An edge that fits no construct is a `goto`, so any graph is shown truly. */
export class Structure {
  readonly statements: Statement[] = [];
  /** The blocks that a `goto` leads to. */
  readonly targets = new Set<Node>();
  private readonly ir: Module;
  private readonly runs: Runs;
  private readonly cfg: Cfg;
  /** Written already, or kept for the construct that names it. */
  private readonly isTaken: Uint8Array;
  private readonly pending: [Node, Site][] = [];
  /** Outer constructs first. Each needs the inner ones finished. */
  private readonly finishes: (() => void)[] = [];
  private isInDeadCode = false;

  /** `labelled` are the `targets` of an earlier attempt. */
  constructor(
    private readonly values: Values,
    private readonly labelled: ReadonlySet<Node>,
  ) {
    this.ir = values.cx.ir;
    const runs = (this.runs = values.runs);
    this.cfg = runs.cfg;
    this.isTaken = new Uint8Array(runs.cfg.size);
    const dead: Statement[] = [];
    for (const run of runs.all) {
      this.isInDeadCode = !run.isReached;
      if (run.head === NO_NODE) for (const statement of run.text!.statements) dead.push(statement);
      else if (this.isTaken[run.head] || (this.isInDeadCode && this.isEmpty(run))) continue;
      else this.pending.push([run.head, { list: this.isInDeadCode ? dead : this.statements, follow: NO_NODE }]);
      for (let next = this.pending.pop(); next; next = this.pending.pop()) this.walk(...next);
    }
    for (const finish of this.finishes.reverse()) finish();
    if (dead.length > 0) this.statements.push({ kind: 'disabled', statements: dead });
  }

  private isEmpty({ items, exit }: Run): boolean {
    const op = this.ir.op(exit);
    const isSilent = ({ inst, behaviour }: Item): boolean => inst === exit || behaviour === Behaviour.Silent;
    return (op === Op.Branch || op === Op.Unreachable) && items.every(isSilent);
  }

  private walk(first: Node, start: Site): void {
    const { cfg } = this;
    for (let [node, site] = [first, start]; node !== NO_NODE;) {
      const run = this.runs.runOf[node];
      this.isTaken[node] = 1;
      site.selection?.noteWritten(run);
      if (this.labelled.has(node) || (this.isInDeadCode && node === first && site.follow === NO_NODE && !site.inSwitch))
        site.list.push({
          kind: 'note',
          inst: this.ir.def(cfg.blocks[node]),
          code: join([this.label(cfg.blocks[node]), ':']),
        });
      if (cfg.continueTarget[node] !== NO_NODE) site = this.openLoop(node, site);
      for (const statement of run.text!.statements) site.list.push(statement);
      node = this.leave(run, site);
    }
  }

  private label(block: Block): Code {
    return token('label', `label_${block}`, this.ir.def(block));
  }

  private attribute(merge: Inst, site: Site): string {
    const isLoop = this.ir.op(merge) === Op.LoopMerge;
    const control = merge ? this.ir.literal(merge, isLoop ? 2 : 1) : 0;
    const [flat, kept] = isLoop
      ? [LoopControl.Unroll, LoopControl.DontUnroll]
      : [SelectionControl.Flatten, SelectionControl.DontFlatten];
    if (!(control & (flat | kept))) return '';
    site.selection?.noteOutsideEffect();
    this.values.cx.require('EXT_control_flow_attributes');
    return control & flat ? (isLoop ? '[[unroll]] ' : '[[flatten]] ') : isLoop ? '[[dont_unroll]] ' : '[[branch]] ';
  }

  /** Keeps a block for a construct, unless another has it. */
  private reserve(node: Node): boolean {
    if (node === NO_NODE || this.isTaken[node] || this.runs.runOf[node].head !== node) return false;
    this.isTaken[node] = 1;
    return true;
  }

  /** Returns the site of its body. */
  private openLoop(header: Node, outer: Site): Site {
    const { cfg, ir } = this;
    const [merge, continueTarget] = [cfg.merge[header], cfg.continueTarget[header]];
    const isFree = continueTarget === header || (!this.isTaken[continueTarget] && continueTarget !== merge);
    if (!isFree || !this.reserve(merge)) {
      outer.selection?.noteOutsideEffect();
      return outer;
    }
    const inst = ir.mergeInst(cfg.blocks[header]);
    const loop: OpenLoop = { header, merge, continueTarget, hasContinue: false };
    const statement: Loop = {
      kind: 'loop',
      inst,
      attribute: this.attribute(inst, outer),
      body: [],
      isTestedLast: false,
      steps: [],
    };
    const { selection } = outer;
    const continuing: Statement[] = [];
    const index = outer.list.push(statement) - 1;
    this.pending.push([merge, outer]);
    if (this.reserve(continueTarget))
      this.pending.push([continueTarget, { list: continuing, follow: header, loop, isContinuing: true, selection }]);
    const flag = (): Code => this.values.locals.invent(`again_${cfg.blocks[header]}`, cfg.blocks[header], 'bool');
    this.finishes.push(() => polishLoop(outer.list, index, continuing, loop.hasContinue, flag));
    return { list: statement.body, follow: continueTarget, loop, selection };
  }

  /** Writes a run's branch. Returns the block to go on with at the same site, if any. */
  private leave(run: Run, site: Site): Node {
    const { cfg, ir } = this;
    const { exit, tail } = run;
    const op = ir.op(exit);
    if (!exit || (op === Op.Unreachable && cfg.isReachable(tail)))
      site.list.push({
        kind: 'note',
        inst: exit,
        code: comment(exit ? '// unreachable' : '// the block has no terminator'),
      });
    if (!isBranch(op)) return NO_NODE;
    const isSelection = cfg.continueTarget[tail] === NO_NODE && this.reserve(cfg.merge[tail]);
    const merge = isSelection ? cfg.merge[tail] : NO_NODE;
    if (cfg.merge[tail] !== merge && cfg.continueTarget[tail] === NO_NODE) site.selection?.noteOutsideEffect();
    if (op === Op.Switch) this.addSwitch(run, site, merge);
    else if (op === Op.BranchConditional && !isSelection) return this.addExit(run, site);
    else if (op === Op.BranchConditional) this.addSelection(run, site, merge);
    else if (isSelection) this.enter(run, ir.arg(exit, 0), this.after(site, merge));
    else return this.edge(run, ir.arg(exit, 0), site);
    return merge;
  }

  private newIf(run: Run, site: Site, condition: Code, attribute = ''): If {
    const statement: If = {
      kind: 'if',
      inst: run.exit,
      attribute,
      condition,
      then: [],
      otherwise: [],
      written: undefined,
    };
    const index = site.list.push(statement) - 1;
    this.finishes.push(() => polishIf(site.list, index));
    return statement;
  }

  private addSelection(run: Run, site: Site, merge: Node): void {
    const { cfg, runs } = this;
    const { list } = site;
    const size = runs.runOf[merge].index - run.index - 1;
    // What has a label, or two ways out that are one, is not a single statement.
    if (size < 0 || this.isInDeadCode || this.labelled.size > 0 || cfg.successors[run.tail].length < 2) {
      site.selection?.noteOutsideEffect();
      return this.addIf(run, site, merge);
    }
    const breakTarget = cfg.block((site.inSwitch ?? site.loop)?.merge ?? NO_NODE);
    const selection = new OpenSelection(run, { size, merge: cfg.blocks[merge], breakTarget }, site.selection);
    const kept = selection.reuse(runs, this.isTaken);
    if (kept) return void list.push(kept);
    const index = list.length;
    this.finishes.push(() => selection.finish(list[index], this.values.round));
    this.addIf(run, { ...site, selection }, merge);
  }

  private addIf(run: Run, site: Site, follow: Node): void {
    const { ir } = this;
    const [condition, ifTrue, ifFalse] = ir.args(run.exit);
    const merge = ir.mergeInst(this.cfg.blocks[run.tail]);
    const statement = this.newIf(
      run,
      site,
      valueOf(this.values, condition),
      ir.op(merge) === Op.SelectionMerge ? this.attribute(merge, site) : '',
    );
    if (ifTrue === ifFalse) return this.enter(run, ifTrue, this.after(site, follow));
    this.enter(run, ifFalse, { ...site, list: statement.otherwise, follow });
    this.enter(run, ifTrue, { ...site, list: statement.then, follow });
  }

  /** A list of its own at the end of the site's, for code that is written later and must come before what follows. */
  private after(site: Site, follow: Node): Site {
    const list: Statement[] = [];
    site.list.push({ kind: 'sequence', statements: list });
    return { ...site, list, follow };
  }

  /** A conditional branch without a merge. Most leave a construct on one side, and go on in it on the other. */
  private addExit(run: Run, site: Site): Node {
    const [condition, ...targets] = this.ir.args(run.exit).slice(0, 3);
    const nodes = targets.map((target) => this.cfg.node(target));
    const jumps = nodes.map((node) => node !== site.follow && !this.isFree(node));
    if (!jumps.includes(true) || targets[0] === targets[1]) {
      this.addIf(run, site, site.follow);
      return NO_NODE;
    }
    const side = jumps[0] && !(jumps[1] && nodes[1] === site.loop?.merge) ? 0 : 1;
    const test = valueOf(this.values, condition);
    const { then } = this.newIf(run, site, side === 0 ? test : not(test));
    this.edge(run, targets[side], { ...site, list: then, follow: NO_NODE });
    return this.edge(run, targets[1 - side], site);
  }

  private addSwitch(run: Run, site: Site, merge: Node): void {
    const { values } = this;
    const { selector, cases } = casesOf(values, run, merge);
    const open: OpenSwitch = { merge, outer: site.inSwitch, leavesLoop: false, hasContinue: false };
    const statement: Switch = { kind: 'switch', inst: run.exit, selector, cases: [] };
    const isEntered = cases.map(({ node, isFallenInto }) => isFallenInto && this.reserve(node));
    for (const [index, { node }] of cases.entries())
      if (isEntered[index]) for (const copy of values.copiesOn(run, this.runs.runOf[node])) site.list.push(copy);
    const at = site.list.push(statement) - 1;
    this.finishes.push(
      () =>
        (site.list[at] = polishSwitch(
          statement,
          open.hasContinue,
          open.leavesLoop ? site.loop?.flag : undefined,
          !open.outer,
        )),
    );
    const sites = cases.map(({ labels }, index): Site => {
      const list: Statement[] = [];
      statement.cases.push({ labels, body: list });
      return { ...site, list, follow: isEntered[index + 1] ? cases[index + 1].node : NO_NODE, inSwitch: open };
    });
    for (let index = cases.length - 1; index >= 0; index--) {
      if (isEntered[index]) this.pending.push([cases[index].node, sites[index]]);
      else this.enter(run, cases[index].block, sites[index]);
    }
  }

  private enter(from: Run, target: Block, site: Site): void {
    const node = this.edge(from, target, site);
    if (node !== NO_NODE) this.pending.push([node, site]);
  }

  /** Whether a block can be written where the edge to it is. */
  private isFree(node: Node): boolean {
    const { cfg, runs } = this;
    if (node === NO_NODE || this.isTaken[node] || runs.runOf[node].head !== node) return false;
    const sources = cfg.predecessors[node];
    if (sources.length === 1 || cfg.continueTarget[node] !== NO_NODE) return true;
    return (
      sources.length < 8 && sources.filter((source) => runs.runOf[source].isReached).length === 1 && !this.isInDeadCode
    );
  }

  /** Writes the copies on an edge, and a jump if it needs one. Returns the block if it is to be written there. */
  private edge(from: Run, target: Block, { list, follow, loop, isContinuing, inSwitch, selection }: Site): Node {
    const node = this.cfg.node(target);
    const jump = (code: Code): Node => {
      list.push({ kind: 'jump', inst: from.exit, code });
      return NO_NODE;
    };
    if (node === NO_NODE) return jump(join(['goto ', this.label(target)]));
    for (const copy of this.values.copiesOn(from, this.runs.runOf[node])) list.push(copy);
    if (node === follow) return NO_NODE;
    if (node === (inSwitch ?? loop)?.merge) return jump(BREAK);
    if (node === loop?.continueTarget || node === loop?.merge) selection?.noteOutsideEffect();
    if (node === loop?.continueTarget && !isContinuing) {
      loop.hasContinue = true;
      for (let open = inSwitch; open && !open.hasContinue; open = open.outer) open.hasContinue = true;
      return jump(CONTINUE);
    }
    if (node === loop?.merge) {
      const header = this.cfg.blocks[loop.header];
      loop.flag ??= this.values.locals.invent(`leave_${header}`, header, 'bool');
      for (let open = inSwitch; open && !open.leavesLoop; open = open.outer) open.leavesLoop = true;
      list.push(assign(from.exit, loop.flag, join(['true'])));
      return jump(BREAK);
    }
    if (this.isFree(node) && this.reserve(node)) return node;
    selection?.noteOutsideEffect();
    if (!this.isInDeadCode) this.targets.add(node);
    return jump(join(['goto ', this.label(target)]));
  }
}
