import { cfgOf, NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import { constructsOf } from '../../analysis/constructs';
import type { Editor } from '../../ir/editor';
import { entryPointsOf } from '../../ir/entry-points';
import type { Func, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { afterPhis } from '../../ir/phis';
import { Op } from '../../spirv/generated/enums';
import { endsInvocation, isReturn } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';

const ONE_SECTION: Rule = {
  name: 'one-critical-section',
  reason: '{0} must begin and end its interlock exactly once, so one section now holds all {#1} markers.',
};
const IN_CALLEE: Rule = {
  name: 'interlock-in-callee',
  reason: '{0} stays, because {1} is no entry point. Inline it first.',
};

export const dedupeInterlockInvocation: Pass = {
  name: 'dedupe-interlock-invocation',
  description: 'Joins the interlocked sections of an entry point into one that each invocation enters once.',
  changesBehaviour: true,
  run({ ir, editor }) {
    const entries = new Set(entryPointsOf(ir).map(({ func }) => func));
    for (const func of ir.definedFunctions()) {
      const markers = ir.functionInstructions(func).filter((inst) => isInterlock(ir, inst));
      if (markers.length === 0) continue;
      if (entries.has(func)) joinSections(editor, func, markers);
      else editor.remark(IN_CALLEE, markers[0], ir.def(func));
    }
  },
};

export function isInterlock(ir: Module, inst: Inst): boolean {
  return ir.op(inst) === Op.BeginInvocationInterlockEXT || ir.op(inst) === Op.EndInvocationInterlockEXT;
}

/** The nearest block that dominates all of some reachable ones. */
function commonDominator({ dominators }: Cfg, nodes: readonly Node[]): Node {
  let common = nodes.at(0) ?? 0;
  for (const node of nodes) while (!dominators.dominates(common, node)) common = dominators.parent[common];
  return common;
}

/** The blocks that run exactly once in each invocation that returns, in that order. */
function spineOf(ir: Module, cfg: Cfg, returns: readonly Node[]): Node[] {
  const constructs = constructsOf(ir, cfg);
  const spine: Node[] = [];
  for (let node = commonDominator(cfg, returns); node !== NO_NODE; node = cfg.dominators.parent[node])
    if (!constructs.innermost(node)?.loop) spine.push(node);
  return spine.reverse();
}

function joinSections(editor: Editor, func: Func, all: readonly Inst[]): void {
  const { ir } = editor;
  const cfg = cfgOf(ir, func);
  const { dominators } = cfg;
  const nodeOf = (inst: Inst): Node => cfg.node(ir.blockOf(inst));
  const markers = all.filter((marker) => cfg.isReachable(nodeOf(marker)));
  if (markers.length === 0) return;
  const exits = cfg.blocks.filter((_, node) => cfg.isReachable(node)).map((block) => ir.terminator(block));
  const returns = exits.filter((exit) => isReturn(ir.op(exit)));
  const spine = spineOf(ir, cfg, returns.map(nodeOf));
  const [begin, end] = [Op.BeginInvocationInterlockEXT, Op.EndInvocationInterlockEXT];
  const isOnePair = markers.length === 2 && ir.op(markers[0]) === begin && ir.op(markers[1]) === end;
  if (isOnePair && markers.every((marker) => spine.includes(nodeOf(marker)))) return;

  const top = commonDominator(cfg, markers.map(nodeOf));
  const first = spine.findLast((node) => dominators.dominates(node, top)) ?? 0;
  const last = spine.at(lastSpinePlace(cfg, spine, markers.map(nodeOf)));
  editor.step(ONE_SECTION, ir.def(func), markers.length);
  const start = markers.find((marker) => nodeOf(marker) === first) ?? ir.blockExit(cfg.blocks[first]);
  editor.emitEffect(start, begin, [], markers[0]);
  if (last !== undefined) {
    const marker = markers.findLast((each) => nodeOf(each) === last);
    editor.emitEffect(marker ?? afterPhis(ir, cfg.blocks[last]), end, [], markers.at(-1));
  }
  for (const exit of exits) {
    const isInside =
      dominators.dominates(first, nodeOf(exit)) && !(last !== undefined && dominators.dominates(last, nodeOf(exit)));
    if (isInside && (isReturn(ir.op(exit)) || endsInvocation(ir.op(exit))))
      editor.emitEffect(exit, end, [], markers.at(-1));
  }
  for (const marker of markers) editor.remove(marker);
}

/** The first place in the spine after whose block no marked block can run. It may lie past the end. */
function lastSpinePlace({ dominators }: Cfg, spine: readonly Node[], marked: readonly Node[]): number {
  let place = 0;
  for (const node of marked)
    while (place < spine.length && spine[place] !== node && dominators.dominates(spine[place], node)) place++;
  return place;
}
