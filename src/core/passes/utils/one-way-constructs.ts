import { branchTargets, cfgOf, NO_NODE, predecessorsOf, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, type Construct, type Constructs } from '../../analysis/constructs';
import type { Editor } from '../../ir/editor';
import type { Block, Func } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Op, SelectionControl } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { setTerminator } from './blocks';
import { knownTargetOf } from './known-target';

const DISSOLVE: Rule = {
  name: 'dissolve-construct',
  reason: 'The construct that {0} declares neither chooses nor repeats, and nothing leaves it early.',
};
const MOVE_MERGE: Rule = {
  name: 'move-merge',
  reason:
    'The construct that {0} declares neither chooses nor repeats. Its first early exit, {1}, becomes a selection.',
};
const BREAK_TO_ELSE: Rule = {
  name: 'break-to-else',
  reason:
    '{0} only exists so that the selection at {1} can break out of it. What follows that selection becomes one of its arms.',
};

/** Takes apart the selections and switches that have one target, and the loops that run once. */
export function dissolveOneWayConstructs(editor: Editor, func: Func): void {
  const { ir } = editor;
  const cfg = cfgOf(ir, func);
  if (cfg.merge.some((merge, header) => merge !== NO_NODE && mayBeOneWay(ir, cfg, header))) {
    new Dissolver(editor, cfg, constructsOf(ir, cfg)).run();
  }
}

/** What can be told without knowing how constructs nest. A loop repeats unless its back edge is never taken. */
function mayBeOneWay(ir: Module, cfg: Cfg, header: Node): boolean {
  if (cfg.continueTarget[header] === NO_NODE) return cfg.successors[header].length === 1;
  const merge = cfg.blocks[cfg.merge[header]];
  const leaves = (node: Node): boolean => knownTargetOf(ir, ir.terminator(cfg.blocks[node])) === merge;
  return !cfg.isReachable(cfg.continueTarget[header]) || cfg.predecessors[header].some(leaves);
}

class Dissolver {
  private readonly ir: Module;
  /** The constructs that are gone, so that their blocks now count as their parent's. */
  private readonly dissolved = new Set<Construct>();
  /** Those that now begin at another block or end at another, which the analysis does not know. */
  private readonly reshaped = new Set<Construct>();
  /** Each block's place in the structured order, which dissolving does not change. */
  private readonly rank: Int32Array;

  constructor(
    private readonly editor: Editor,
    private readonly cfg: Cfg,
    private readonly constructs: Constructs,
  ) {
    this.ir = editor.ir;
    this.rank = new Int32Array(cfg.size);
    cfg.structuredOrder.forEach((node, place) => (this.rank[node] = place));
  }

  run(): void {
    for (const construct of this.constructs.all.toReversed()) {
      if (this.cfg.isReachable(construct.header) && this.isOneWay(construct)) this.dissolve(construct);
    }
  }

  private isOneWay(construct: Construct): boolean {
    const { ir, cfg } = this;
    const { header, merge, continueTarget } = construct;
    if (construct.kind !== 'loop') return cfg.successors[header].length === 1;
    const goesOneWayOrOut = (node: Node): boolean =>
      cfg.successors[node].length === 1 || cfg.successors[node].includes(merge);
    if (!goesOneWayOrOut(header)) return false;
    if (!cfg.isReachable(continueTarget)) return true;
    const latch = this.latchOf(construct);
    if (latch === NO_NODE || knownTargetOf(ir, ir.terminator(cfg.blocks[latch])) !== cfg.blocks[merge]) return false;
    if (continueTarget === header) return true;
    const [source, ...others] = cfg.predecessors[continueTarget];
    return others.length === 0 && this.ownerOf(source) === construct && goesOneWayOrOut(source);
  }

  private latchOf({ header }: Construct): Node {
    const { cfg } = this;
    return cfg.predecessors[header].find((node) => cfg.structuralDominators.dominates(header, node)) ?? NO_NODE;
  }

  private ownerOf(node: Node): Construct | undefined {
    return this.surviving(this.constructs.innermost(node));
  }

  private surviving(start: Construct | undefined): Construct | undefined {
    let construct = start;
    while (construct && this.dissolved.has(construct)) construct = construct.parent;
    return construct;
  }

  private dissolve(construct: Construct): void {
    const { ir, cfg, editor } = this;
    const dominators = cfg.structuralDominators;
    const declaration = ir.mergeInst(cfg.blocks[construct.header]);
    const merge = cfg.blocks[construct.merge];
    const latch = construct.kind === 'loop' ? this.latchOf(construct) : NO_NODE;
    const exits = cfg.predecessors[construct.merge].filter(
      (node) => cfg.isReachable(node) && !dominators.dominates(construct.merge, node),
    );
    const nested = exits.filter((node) => this.ownerOf(node) !== construct);
    const [firstChoice] = exits
      .filter((node) => this.ownerOf(node) === construct && node !== latch && cfg.successors[node].length > 1)
      .sort((a, b) => this.rank[a] - this.rank[b]) as (Node | undefined)[];

    if (nested.length > 0) {
      const selection = this.soleBreaker(construct, nested, firstChoice);
      if (!selection) return;
      const heir = ir.mergeInst(cfg.blocks[selection.header]);
      editor.step(BREAK_TO_ELSE, declaration, heir);
      editor.setArg(heir, 0, merge);
      this.reshaped.add(construct).add(selection);
    } else if (firstChoice === undefined) {
      editor.step(DISSOLVE, declaration);
      this.dissolved.add(construct);
    } else {
      const exit = ir.terminator(cfg.blocks[firstChoice]);
      editor.step(MOVE_MERGE, declaration, exit);
      editor.emitEffect(exit, Op.SelectionMerge, [merge, SelectionControl.None]);
      this.reshaped.add(construct);
    }
    editor.remove(declaration);
    this.straighten(cfg.blocks[construct.header]);
    if (latch !== NO_NODE && cfg.isReachable(latch)) setTerminator(editor, cfg.blocks[latch], Op.Branch, [merge]);
  }

  private straighten(header: Block): void {
    const terminator = this.ir.terminator(header);
    if (this.ir.op(terminator) !== Op.Switch) return;
    setTerminator(this.editor, header, Op.Branch, [branchTargets(this.ir, terminator)[0]]);
  }

  /** The one selection from which all breaks come, if the code after it can become part of one of its arms. */
  private soleBreaker(
    construct: Construct,
    breaks: readonly Node[],
    firstChoice: Node | undefined,
  ): Construct | undefined {
    const { ir, cfg } = this;
    const selection = this.ownerOf(breaks[0]);
    if (selection?.kind !== 'selection' || this.reshaped.has(selection)) return undefined;
    if (this.surviving(selection.parent) !== construct || breaks.some((node) => this.ownerOf(node) !== selection))
      return undefined;
    if (firstChoice !== undefined && this.rank[firstChoice] < this.rank[selection.merge]) return undefined;
    const arrivals = predecessorsOf(ir, cfg.blocks[selection.merge]);
    const isPlainArrival = (from: Block): boolean =>
      from === cfg.blocks[selection.header] || ir.op(ir.terminator(from)) === Op.Branch;
    return arrivals.length <= 1 && arrivals.every(isPlainArrival) ? selection : undefined;
  }
}
