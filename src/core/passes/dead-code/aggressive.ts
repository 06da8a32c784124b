import { CallGraph } from '../../analysis/call-graph';
import { cfgOf, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { isCounterBufferNote, Liveness } from '../../analysis/liveness';
import { isPinned, type PreserveOptions } from '../../analysis/pinned-globals';
import { hasMarkers, idleMarkers } from '../../ir/debug-locations';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Block, type Func, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { dropFromInterfaces } from '../../ir/mentions';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { Effect, effectOf } from '../../semantics/effects';
import { rootOf, writeTargetOf } from '../../semantics/pointers';
import { Op } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import { removeBlocks, restoreBlockOrder } from '../utils/blocks';
import { forgetAssignmentsIn, retireWrite } from '../utils/debug-values';
import type { Pass } from '../utils/pass';
import { removeUnreachableBlocks } from '../utils/unreachable';
import { removeFunctions } from './dead-functions';

const DEAD_VALUE: Rule = { name: 'dead-value', reason: 'No result depends on {0}.' };
const DEAD_WRITE: Rule = { name: 'dead-write', reason: '{0} writes to {1}, which nothing that matters reads.' };
const DEAD_VARIABLE: Rule = { name: 'dead-variable', reason: 'Nothing that matters reads {0}.' };
const DEAD_CONSTRUCT: Rule = {
  name: 'dead-construct',
  reason: 'No result depends on anything between {0} and {1}, or on the way that control takes there.',
};
const DEAD_DECLARATION: Rule = { name: 'dead-declaration', reason: 'Nothing that stays uses {0}.' };
const UNLIST: Rule = {
  name: 'unlist-dead-variables',
  reason: 'The entry points need not list variables that are about to go, such as {0} ({#1} in all).',
};
const IDLE_MARKER: Rule = { name: 'idle-marker', reason: 'The code that {0} described is gone.' };

export const eliminateDeadCodeAggressive: Pass = {
  name: 'eliminate-dead-code-aggressive',
  description:
    'Removes all that cannot affect a result: values, stores, variables, selections, loops and declarations.',
  run({ ir, editor, options }) {
    for (const func of ir.definedFunctions()) removeUnreachableBlocks(editor, func);
    const liveness = new Liveness(ir);
    for (const root of rootsOf(ir, options)) liveness.keep(root);
    for (const func of ir.definedFunctions()) if (liveness.isLive(ir.def(func))) sweepFunction(editor, liveness, func);
    removeFunctions(editor, (func) => !liveness.isLive(ir.def(func)));
    sweepGlobals(editor, liveness);
  },
};

/** What is live whether or not anything needs it. */
export function rootsOf(ir: Module, options: PreserveOptions): Inst[] {
  const isGraphCode = (inst: Inst): boolean => !ir.functionOf(inst) && effectOf(ir, inst) !== Effect.Debug;
  return [
    ...new CallGraph(ir).roots.map((func) => ir.def(func)),
    ...[Section.Capabilities, Section.Extensions].flatMap((section) => ir.section(section)),
    ...ir.section(Section.EntryPoints).filter((inst) => ir.op(inst) !== Op.EntryPoint),
    ...ir.section(Section.ExecutionModes),
    ...ir.section(Section.Globals).filter((inst) => isPinned(ir, inst, options)),
    ...ir.betweenFunctions().filter(isGraphCode),
  ];
}

/** Works from the end, so that users go before what they use. */
function sweepFunction(editor: Editor, liveness: Liveness, func: Func): void {
  const { ir } = editor;
  const cfg = cfgOf(ir, func);
  const { skipped, interiors } = deadConstructsOf(ir, cfg, liveness);
  for (let node = cfg.size - 1; node >= 0; node--) {
    if (skipped[node]) continue;
    const block = cfg.blocks[node];
    const interior = interiors.get(node);
    if (interior) removeConstruct(editor, block, interior);
    const label = ir.def(block);
    for (let last = ir.blockExit(block), inst = ir.previous(last); inst !== label; inst = ir.previous(last)) {
      const op = ir.op(inst);
      if (liveness.isLive(inst) || op === Op.Line || op === Op.NoLine || ir.isDebugInfo(inst)) last = inst;
      else removeDeadInstruction(editor, inst);
      // A debug instruction goes when the value that it tracks does.
      while (!ir.isAttached(last)) last = ir.next(last);
    }
  }
  if (interiors.size > 0) restoreBlockOrder(editor, func);
  for (const marker of hasMarkers(ir) ? idleMarkers(ir, ir.functionInstructions(func)) : []) {
    editor.step(IDLE_MARKER, marker);
    editor.remove(marker);
  }
}

/** By header, the other blocks of each outermost dead construct; and a flag on each of those blocks. */
function deadConstructsOf(
  ir: Module,
  cfg: Cfg,
  liveness: Liveness,
): { skipped: Uint8Array; interiors: Map<Node, Block[]> } {
  const constructs = constructsOf(ir, cfg);
  const interiors = new Map<Node, Block[]>();
  const interiorOf = new Map<Construct | undefined, Block[]>();
  for (const construct of constructs.all) {
    if (liveness.isLive(ir.mergeInst(cfg.blocks[construct.header]))) continue;
    const outer = interiorOf.get(construct.parent);
    const interior = outer ?? [];
    interiorOf.set(construct, interior);
    if (!outer) interiors.set(construct.header, interior);
  }
  const skipped = new Uint8Array(cfg.size);
  for (let node = 0; interiors.size > 0 && node < cfg.size; node++) {
    if (interiorOf.get(constructs.enclosing(node))?.push(cfg.blocks[node])) skipped[node] = 1;
  }
  return { skipped, interiors };
}

function removeConstruct(editor: Editor, header: Block, interior: readonly Block[]): void {
  const { ir } = editor;
  const declaration = ir.mergeInst(header);
  const merge = ir.arg(declaration, 0);
  const isLoop = ir.op(declaration) === Op.LoopMerge;
  editor.step(DEAD_CONSTRUCT, declaration, ir.def(merge));
  editor.remove(declaration);
  // A loop's header runs once now, and its last values are not those of the last trip.
  forgetAssignmentsIn(editor, isLoop ? [header, ...interior] : interior, ir.terminator(header));
  editor.rewrite(ir.terminator(header), Op.Branch, [merge]);
  removeBlocks(editor, interior);
}

function removeDeadInstruction(editor: Editor, inst: Inst): void {
  const { ir } = editor;
  const target = writeTargetOf(ir, inst);
  if (target) editor.step(DEAD_WRITE, inst, ir.def(rootOf(ir, target)));
  else editor.step(isVariable(ir.op(inst)) ? DEAD_VARIABLE : DEAD_VALUE, inst);
  if (target) retireWrite(editor, inst);
  else editor.remove(inst);
}

function sweepGlobals(editor: Editor, liveness: Liveness): void {
  const { ir } = editor;
  const globals = [...ir.section(Section.Decorations), ...ir.section(Section.Globals)].filter(
    (inst) => (ir.id(inst) || ir.op(inst) === Op.TypeForwardPointer) && !ir.isDebugInfo(inst),
  );
  // Debug info keeps no code and no variable, but it does need the constants and types that it is written in.
  for (const inst of globals) {
    if (!ir.hasDebugUses(ir.id(inst)) || isVariable(ir.op(inst))) continue;
    // An undefined value that the sweep has just declared counts as live, and so would not pass that on.
    for (const needed of [inst, ir.def(ir.type(inst))]) liveness.keep(needed);
  }
  const isLive = (inst: Inst): boolean => liveness.isLive(ir.id(inst) ? inst : ir.def(ir.arg(inst, 0)));
  const dead = globals.filter((inst) => !isLive(inst)).reverse();
  const deadVariables = dead.filter((inst) => isVariable(ir.op(inst))).map((inst) => ir.id(inst));
  const listed = deadVariables.filter((id) => ir.hasUsers(id, (user) => ir.op(user) === Op.EntryPoint));
  editor.step(UNLIST, ir.def(listed.at(0) ?? NO_ID), listed.length);
  dropFromInterfaces(editor, listed);
  for (const inst of dead) {
    const isDeadVariable = isVariable(ir.op(inst));
    editor.step(isDeadVariable ? DEAD_VARIABLE : DEAD_DECLARATION, inst);
    for (const user of isDeadVariable ? ir.users(ir.id(inst)) : [])
      if (isCounterBufferNote(ir, user)) editor.remove(user);
    editor.remove(inst);
  }
}
