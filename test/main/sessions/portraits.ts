import { cfgOf } from '../../../src/core/analysis/cfg';
import type { Id, Inst } from '../../../src/core/ir/handles';
import type { Module } from '../../../src/core/ir/module';
import { SECTION_COUNT } from '../../../src/core/ir/sections';
import { textOf } from '../../../src/core/session/blocks';
import type { Comparison } from '../../../src/core/session/comparison';
import { detailsOf, linesOf } from '../../../src/core/session/listing';
import { overviewOf } from '../../../src/core/session/overview';
import { Op } from '../../../src/core/spirv/generated/enums';
import { DominatorViews } from '../../../src/main/features/graphs/dominator-view';
import { FlowGraphs } from '../../../src/main/features/graphs/flow-graph';
import { neighbourhoodOf } from '../../../src/main/features/graphs/neighbourhood';

/** All that a module tells of itself. Instructions go by their places, so it does not matter what the handles are. */
export function portraitOfModule(ir: Module) {
  const insts = ir.instructions();
  const places = new Map(insts.map((inst, index) => [inst, index + 1]));
  const place = (inst: Inst) => places.get(inst) ?? -1 * inst;
  const sorted = (some: Inst[]) => some.map(place).sort((a, b) => a - b);
  const ids = Array.from({ length: ir.bound - 1 }, (_, index) => (index + 1) as Id);
  const holders = ids.filter((id) => ir.opOf(id) === Op.Label || ir.opOf(id) === Op.Function);
  return {
    words: ir.toWords().join(),
    holders: insts.map((inst) => [ir.blockOf(inst), ir.functionOf(inst), ir.isDebugInfo(inst)]).join(';'),
    ends: holders.map((id) => place(ir.terminator(id))).join(),
    uses: ids
      .map((id) => [place(ir.def(id)), ...[ir.users(id), ir.annotations(id), ir.debugUsers(id)].map(sorted)].join('/'))
      .join(';'),
    sections: Array.from({ length: SECTION_COUNT }, (_, section) => ir.section(section).length).join(),
    flow: JSON.stringify(
      ir.definedFunctions().map((func) => {
        const { blocks, successors, merge, continueTarget } = cfgOf(ir, func);
        return [blocks, successors, merge.join(), continueTarget.join()];
      }),
    ),
  };
}

/** What the views show, as strings, which compare quickly. */
export function portraitOfViews(comparison: Comparison) {
  const { ir } = comparison.after;
  const touched = comparison.touchedRows.slice(0, 5).map((row) => comparison.uidAt(row));
  const functions = ir.definedFunctions();
  const views = {
    lines: linesOf(comparison, 0, Infinity),
    rows: Array.from({ length: comparison.rowCount }, (_, row) => comparison.rowOf(comparison.uidAt(row)) - row),
    overview: overviewOf(comparison),
    details: touched.map((uid) => detailsOf(comparison, uid)),
    // With one way of folding at a time, as in the page, so that the live graph draws on its last.
    graphs: functions.map((func) => new FlowGraphs().of(comparison, func, { depth: func % 3, choices: [] })),
    texts: functions.flatMap((func) => ir.blocks(func).map((block) => textOf(comparison, block))),
    dominators: functions.map((func) => new DominatorViews().of(comparison, func, false)),
    defUse: touched.map((centre) =>
      neighbourhoodOf(comparison, { centre, func: 0 as Id, expansions: [], grouping: 'opcode' }),
    ),
  };
  const textOfView = (view: unknown) => JSON.stringify(view).replace(/"revision":"[^"]*"/g, '');
  return Object.fromEntries(Object.entries(views).map(([name, view]) => [name, textOfView(view)]));
}
