import { cfgOf, NO_NODE, type Cfg } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { decorationValue } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_INST, type Block, type Func, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { afterPhis } from '../../ir/phis';
import { Decoration, Op } from '../../spirv/generated/enums';
import { endsInvocation, isReturn } from '../../spirv/opcodes';
import type { Rule } from '../../ir/journal';
import { splitBlock } from '../utils/blocks';
import { removeUnreachableBlocks } from '../utils/unreachable';

const OWN_CONTINUE: Rule = {
  name: 'own-continue-target',
  reason: 'The loop at {0} gets a continue target of its own, so that inlined code stays in its body.',
};
const CLEAR_HEADER: Rule = {
  name: 'clear-loop-header',
  reason: '{0} must stay in its header, so the code there moves to a new block where {1} can be inlined.',
};

/** FunctionParameterAttribute: the callee gets a copy of what the pointer points to. */
const BY_VALUE = 2;

export interface CallSite {
  readonly call: Inst;
  readonly isInContinue: boolean;
  /** How many constructs are around it. */
  readonly depth: number;
}

/** What inlining needs to know about a function, as caller and as callee. */
export interface Body {
  readonly parameters: readonly Id[];
  /** From the entry block's first instruction on, without the exit block. */
  readonly leading: readonly Inst[];
  /** The block that returns, without its label and its return. */
  readonly trailing: readonly Inst[];
  readonly entry: Block;
  /** NO_INST if the function never returns. */
  readonly exit: Inst;
  readonly calls: ReadonlyMap<Inst, CallSite>;
  readonly depth: number;
  /** Each of these is NO_INST if there is none. */
  readonly earlyReturn: Inst;
  readonly deadEnd: Inst;
  readonly copiedParameter: Inst;
  readonly hasUnreachableBlocks: boolean;
}

/** Makes a function ready to be inlined, and inlined into, and describes it. */
export function prepareBody(editor: Editor, func: Func): Body {
  const { ir } = editor;
  removeUnreachableBlocks(editor, func);
  const before = cfgOf(ir, func);
  for (const construct of constructsOf(ir, before).all)
    if (construct.kind === 'loop') makeRoomInLoop(editor, before, construct);

  const cfg = cfgOf(ir, func);
  const constructs = constructsOf(ir, cfg);
  const terminators = cfg.blocks.map((block) => ir.terminator(block));
  const returns = terminators.filter((inst) => isReturn(ir.op(inst)));
  const exit = returns.at(-1) ?? NO_INST;
  const calls = new Map<Inst, CallSite>();
  const leading: Inst[] = [];
  let trailing: Inst[] = [];
  cfg.blocks.forEach((block, node) => {
    const body = ir.body(block);
    for (const call of body) {
      if (ir.op(call) !== Op.FunctionCall) continue;
      const isInContinue = constructs.continueConstructOf(node) !== undefined;
      calls.set(call, { call, isInContinue, depth: constructs.enclosing(node)?.depth ?? 0 });
    }
    if (terminators[node] === exit) trailing = body.slice(0, -1);
    else for (const inst of node === 0 ? body : [ir.def(block), ...body]) leading.push(inst);
  });
  const parameters = ir.parameters(func);
  const isCopied = (id: Id): boolean => decorationValue(ir, id, Decoration.FuncParamAttr) === BY_VALUE;
  const isDeadEnd = (inst: Inst, node: number): boolean =>
    endsInvocation(ir.op(inst)) || (ir.op(inst) === Op.Unreachable && cfg.isReachable(node));
  return {
    parameters,
    leading,
    trailing,
    entry: cfg.blocks[0],
    exit,
    calls,
    depth: constructs.all.reduce((deepest, { depth }) => Math.max(deepest, depth), 0),
    earlyReturn: returns.find((inst) => inst !== exit || constructs.enclosing(cfg.node(ir.blockOf(inst)))) ?? NO_INST,
    deadEnd: terminators.find(isDeadEnd) ?? NO_INST,
    copiedParameter: parameters.filter(isCopied).map((id) => ir.def(id))[0] ?? NO_INST,
    hasUnreachableBlocks: cfg.hasUnreachableBlocks,
  };
}

function makeRoomInLoop(editor: Editor, cfg: Cfg, { header, merge, continueTarget }: Construct): void {
  const { ir } = editor;
  const block = cfg.blocks[header];
  const loopMerge = ir.mergeInst(block);
  const call = ir.body(block).find((inst) => ir.op(inst) === Op.FunctionCall);
  const latch = cfg.predecessors[header].find((node) => cfg.structuralDominators.dominates(header, node)) ?? NO_NODE;
  const backEdge = ir.terminator(cfg.block(latch));
  // Without the merge instruction before it, a choice is only structured if one side leaves the loop's body.
  const successors = cfg.successors[header];
  if (call && (successors.length === 1 || successors.includes(merge) || successors.includes(continueTarget))) {
    editor.step(CLEAR_HEADER, loopMerge, call);
    splitBlock(editor, afterPhis(ir, block));
    editor.move(loopMerge, ir.terminator(block));
  }
  if (continueTarget === header && backEdge && ir.blockOf(backEdge) !== block && hasCalls(ir, cfg.func)) {
    editor.step(OWN_CONTINUE, loopMerge);
    editor.setArg(loopMerge, 1, splitBlock(editor, backEdge));
  }
}

function hasCalls(ir: Module, func: Func): boolean {
  return ir.functions().some((callee) => ir.hasUsers(callee, (user) => ir.functionOf(user) === func));
}
