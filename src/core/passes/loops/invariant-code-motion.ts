import { cfgOf, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, isInside, type Construct, type Constructs } from '../../analysis/constructs';
import { moveWithLocation } from '../../ir/debug-locations';
import type { Editor } from '../../ir/editor';
import type { Block, Func, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Effect, effectOf } from '../../semantics/effects';
import { dropClaims } from '../../semantics/inheritance';
import { mayMove, mayRunOnSpeculation } from '../../semantics/obligations';
import { Op } from '../../spirv/generated/enums';
import { isMerge } from '../../spirv/opcodes';
import type { Rule } from '../../ir/journal';
import { insertPreheader } from '../utils/blocks';
import type { Pass } from '../utils/pass';

const HOIST: Rule = { name: 'hoist-invariant', reason: '{0} gives the same value on every trip of the loop of {1}.' };
const GUARDED: Rule = {
  name: 'guarded-invariant',
  reason: '{0} stays in the loop of {1}: it could fault, and the loop may end without running it.',
};

export const loopInvariantCodeMotion: Pass = {
  name: 'loop-invariant-code-motion',
  description: 'Moves what gives the same value on every trip of a loop in front of the loop.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) new Hoister(editor, func).run();
  },
};

class Hoister {
  private readonly ir: Module;
  private readonly cfg: Cfg;
  private readonly constructs: Constructs;
  private readonly preheaders = new Map<Construct, Block>();
  /** The loop around each block that this pass made. */
  private readonly loopsOfNewBlocks = new Map<Block, Construct | undefined>();

  constructor(
    private readonly editor: Editor,
    func: Func,
  ) {
    this.ir = editor.ir;
    this.cfg = cfgOf(this.ir, func);
    this.constructs = constructsOf(this.ir, this.cfg);
  }

  run(): void {
    const { ir, cfg } = this;
    // By block: whether entering its loop is sure to lead to its end.
    const isSureToFinish = new Uint8Array(cfg.size);
    for (const node of cfg.dominators.preorder) {
      const loop = this.constructs.innermost(node)?.loop;
      if (!loop) continue;
      const above = cfg.dominators.parent[node];
      let isSure =
        node === loop.header ||
        (isSureToFinish[above] === 1 && cfg.successors[above].length === 1 && this.loopOf(cfg.blocks[above]) === loop);
      const exit = ir.blockExit(cfg.blocks[node]);
      for (const inst of ir.body(cfg.blocks[node])) {
        if (inst === exit) break;
        const effect = effectOf(ir, inst);
        if (ir.id(inst) && mayMove(ir, inst)) this.hoist(inst, loop, isSure);
        else if (effect === Effect.Observable && ir.op(inst) !== Op.Store) isSure = false;
      }
      isSureToFinish[node] = Number(isSure);
    }
  }

  private hoist(inst: Inst, loop: Construct, isSureToRun: boolean): void {
    const { ir, editor, cfg } = this;
    if (!this.isInvariant(inst, loop)) return;
    const declarationOf = ({ header }: Construct): Inst => ir.mergeInst(cfg.blocks[header]);
    const isFree = mayRunOnSpeculation(ir, inst);
    if (!isFree && !isSureToRun) return editor.remark(GUARDED, inst, declarationOf(loop));
    let left = loop;
    while (isFree && left.parent?.loop && this.isInvariant(inst, left.parent.loop)) left = left.parent.loop;
    editor.step(HOIST, inst, declarationOf(left));
    dropClaims(editor, inst);
    moveWithLocation(editor, inst, ir.blockExit(this.preheaderOf(left)));
  }

  private isInvariant(inst: Inst, loop: Construct): boolean {
    const { ir } = this;
    return ir.idArgs(inst).every((operand) => {
      const home = this.loopOf(ir.blockOf(ir.def(operand)));
      return !home || !isInside(this.cfg, loop, home.header);
    });
  }

  private loopOf(block: Block): Construct | undefined {
    return this.loopsOfNewBlocks.get(block) ?? this.constructs.innermost(this.cfg.node(block))?.loop;
  }

  private preheaderOf(loop: Construct): Block {
    const { ir, cfg } = this;
    let preheader = this.preheaders.get(loop);
    if (preheader) return preheader;
    const header = cfg.blocks[loop.header];
    const isOutside = (node: Node): boolean => !cfg.structuralDominators.dominates(loop.header, node);
    const [entry, ...others] = cfg.predecessors[loop.header].filter(isOutside);
    const endsConstruct = ir.hasUsers(header, (user) => isMerge(ir.op(user)) && ir.blockOf(user) !== header);
    if (others.length === 0 && cfg.successors[entry].length === 1 && !endsConstruct) {
      preheader = cfg.blocks[entry];
    } else {
      preheader = insertPreheader(this.editor, header, (block) => isOutside(cfg.node(block)));
      this.loopsOfNewBlocks.set(preheader, loop.parent?.loop);
    }
    this.preheaders.set(loop, preheader);
    return preheader;
  }
}
