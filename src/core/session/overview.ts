import { entryPointsOf } from '../ir/entry-points';
import type { Func } from '../ir/handles';
import type { Module } from '../ir/module';
import { perModule } from '../ir/module-cache';
import { Op } from '../spirv/generated/enums';
import type { Comparison } from './comparison';
import type { Change, FunctionSummary, Overview } from './models';
import type { Stage } from './stage';

const RULER_RESOLUTION = 300;

export function overviewOf(comparison: Comparison): Overview {
  const { rows, uids, changes } = comparison.alignment;
  const counts = { same: comparison.rowCount - rows.length, added: 0, removed: 0, changed: 0, moved: 0 };
  for (const [index, change] of changes.entries()) {
    // The place that a moved instruction left is no second change.
    if (change === 'removed' || comparison.after.inst(uids[index])) counts[change]++;
  }
  return {
    rowCount: comparison.rowCount,
    counts,
    hunkCount: comparison.hunks.length,
    marks: marksOf(comparison),
    functions: functionsOf(comparison),
  };
}

function marksOf({ rowCount, touchedRows, alignment }: Comparison): Overview['marks'] {
  const rowsPerMark = Math.ceil(rowCount / RULER_RESOLUTION);
  const marks: { from: number; to: number; change: Change }[] = [];
  for (let start = 0, next = 0; start < rowCount; start += rowsPerMark) {
    const end = Math.min(rowCount, start + rowsPerMark);
    let change: Change = 'same';
    for (; next < touchedRows.length && touchedRows[next] < end; next++) {
      const ofRow = alignment.changes[next];
      change = change === 'same' || change === ofRow ? ofRow : 'changed';
    }
    const last = marks.at(-1);
    if (last?.change === change) last.to = end / rowCount;
    else marks.push({ from: start / rowCount, to: end / rowCount, change });
  }
  return marks.filter(({ change }) => change !== 'same');
}

export function functionsOf(comparison: Comparison): FunctionSummary[] {
  const { after } = comparison;
  const { ir } = after;
  const entryNames = new Map(entryPointsOf(ir).map(({ func, name }) => [func, name]));
  return ir.definedFunctions().map((func) => ({
    uid: after.uidOf(func),
    name: entryNames.get(func) || sourceName(after, func),
    row: comparison.rowOf(ir.def(func)),
    isEntryPoint: entryNames.has(func),
    blockCount: blockCountOf(ir, func),
    removedBlockCount: comparison.lostLabels.get(after.uidOf(func))?.length ?? 0,
    instructionCount: after.distance(ir.def(func), ir.functionEnd(func)) + 1,
    isChanged: comparison.isTouched(ir.def(func), ir.functionEnd(func)),
  }));
}

const blockCounts = perModule(() => new Map<Func, { revision: number; count: number }>());

function blockCountOf(ir: Module, func: Func): number {
  const revision = ir.flowRevision(func);
  let known = blockCounts(ir).get(func);
  if (known?.revision !== revision) blockCounts(ir).set(func, (known = { revision, count: ir.blocks(func).length }));
  return known.count;
}

/** glslang appends a mangled signature, as in `shade(vf3;i1;`. */
function sourceName(stage: Stage, func: Func): string {
  const { ir } = stage;
  const name = stage.inFileOrder(ir.annotations(func)).find((inst) => ir.op(inst) === Op.Name);
  return (name && ir.string(name, 1).replace(/\([^)]*$/, '')) || stage.name(func);
}
