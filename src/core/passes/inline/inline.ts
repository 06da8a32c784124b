import { CallGraph } from '../../analysis/call-graph';
import { MAX_NESTING_DEPTH } from '../../base/limits';
import type { Editor } from '../../ir/editor';
import { NO_INST, type Func } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { lostByInlining } from '../../semantics/obligations';
import { FunctionControl, Op } from '../../spirv/generated/enums';
import type { Pass, Refusal } from '../utils/pass';
import { mendPointerTypes } from '../utils/pointer-types';
import { removeUnreachableCode } from '../utils/unreachable';
import { prepareBody, type Body, type CallSite } from './body';
import { oversizedCallees } from './growth';
import { inlineCall } from './inline-call';

const INLINE: Rule = { name: 'inline-call', reason: '{0} is replaced by a copy of {1}.' };
const IMPORTED: Rule = { name: 'imported-callee', reason: '{0} stays a call: {1} has no body in this module.' };
const DONT_INLINE: Rule = { name: 'dont-inline', reason: '{0} stays a call: {1} is marked DontInline.' };
const RECURSIVE: Rule = { name: 'recursive-callee', reason: '{0} stays a call: {1} is recursive.' };
const EARLY_RETURN: Rule = {
  name: 'early-return',
  reason: '{0} stays a call: {1} returns early. Run --merge-return first.',
};
const DEAD_END: Rule = {
  name: 'dead-end-in-continue',
  reason: '{0} stays a call: it is in a continue construct, where {1} may not stand.',
};
const COPIED_PARAMETER: Rule = {
  name: 'by-value-parameter',
  reason: '{0} stays a call: {1} stands for a copy of its argument.',
};
const DECORATED: Rule = {
  name: 'decoration-would-be-lost',
  reason: '{0} stays a call: {1} has a decoration, such as Volatile, that a copy of the body would lose.',
};
const IN_LOOP_HEADER: Rule = {
  name: 'call-in-loop-header',
  reason: '{0} stays a call: its block cannot be split, since {1} also structures the branch after it.',
};
const TOO_DEEP: Rule = {
  name: 'nesting-limit',
  reason: '{0} stays a call: a copy of {1} would nest deeper than SPIR-V allows.',
};
const TOO_LARGE: Rule = {
  name: 'growth-limit',
  reason: '{0} stays a call: copies of {1} and of all that it calls would pass the limit on growth.',
};

export const inlineEntryPointsExhaustive: Pass = {
  name: 'inline-entry-points-exhaustive',
  description: 'Replaces each call that an entry point or an export can reach by a copy of the function.',
  run({ editor }) {
    new Inliner(editor).run();
  },
};

/** Works from the roots down, so that its cost follows the size of the result and not that of every function on the way. */
class Inliner {
  private readonly ir: Module;
  private readonly bodies = new Map<Func, Body>();
  /** At least one function of every cycle of calls. */
  private readonly recursive: ReadonlySet<Func>;
  /** The functions that will remain. */
  private readonly callers: Set<Func>;
  private readonly oversized: ReadonlySet<Func>;

  constructor(private readonly editor: Editor) {
    this.ir = editor.ir;
    const graph = new CallGraph(this.ir);
    this.callers = new Set(graph.roots);
    this.recursive = new Set([...graph.recursions().values()].flat());
    this.oversized = oversizedCallees(this.ir, graph);
    for (const func of this.callers) if (graph.callees(func).size === 0) this.callers.delete(func);
  }

  run(): void {
    for (const func of this.callers) if (this.ir.entryBlock(func)) this.inlineInto(func);
  }

  private bodyOf(func: Func): Body {
    let body = this.bodies.get(func);
    if (!body) this.bodies.set(func, (body = prepareBody(this.editor, func)));
    return body;
  }

  private inlineInto(caller: Func): void {
    const { ir, editor } = this;
    // The last call goes first, so that no instruction changes blocks twice.
    const sites = [...this.bodyOf(caller).calls.values()];
    const revision = ir.revision(caller);
    let leavesUnreachableCode = false;
    let changesTypes = false;
    for (let site = sites.pop(); site; site = sites.pop()) {
      const callee = ir.arg(site.call, 0);
      const refusal = this.refusalOf(site, callee);
      if (refusal) {
        editor.remark(refusal.rule, site.call, refusal.cause);
        this.callers.add(callee);
        continue;
      }
      const body = this.bodyOf(callee);
      changesTypes ||= body.parameters.some((id, i) => ir.typeOf(id) !== ir.typeOf(ir.arg(site.call, i + 1)));
      editor.step(INLINE, site.call, ir.def(callee));
      for (const nested of inlineCall(editor, site, body)) sites.push(nested);
      leavesUnreachableCode ||= !body.exit || (site.isInContinue && body.hasUnreachableBlocks);
    }
    if (ir.revision(caller) === revision) return;
    this.bodies.delete(caller);
    if (leavesUnreachableCode) removeUnreachableCode(editor, caller);
    if (changesTypes) mendPointerTypes(editor, caller);
  }

  private refusalOf(site: CallSite, callee: Func): Refusal | undefined {
    const { ir } = this;
    const func = ir.def(callee);
    if (!ir.entryBlock(callee)) return { rule: IMPORTED, cause: func };
    if (ir.literal(func, 0) & FunctionControl.DontInline) return { rule: DONT_INLINE, cause: func };
    if (this.recursive.has(callee)) return { rule: RECURSIVE, cause: func };
    if (this.oversized.has(callee)) return { rule: TOO_LARGE, cause: func };
    const body = this.bodyOf(callee);
    const merge = body.leading.length > 0 ? ir.mergeInst(ir.blockOf(site.call)) : NO_INST;
    if (body.earlyReturn) return { rule: EARLY_RETURN, cause: body.earlyReturn };
    if (body.deadEnd && site.isInContinue) return { rule: DEAD_END, cause: body.deadEnd };
    if (body.copiedParameter) return { rule: COPIED_PARAMETER, cause: body.copiedParameter };
    const bearer = lostByInlining(ir, site.call, body.parameters);
    if (bearer) return { rule: DECORATED, cause: bearer };
    if (ir.op(merge) === Op.LoopMerge) return { rule: IN_LOOP_HEADER, cause: merge };
    return site.depth + body.depth > MAX_NESTING_DEPTH ? { rule: TOO_DEEP, cause: func } : undefined;
  }
}
