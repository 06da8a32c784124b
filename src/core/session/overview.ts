import { entryPointsOf } from '../ir/entry-points';
import type { Func } from '../ir/handles';
import { Op } from '../spirv/generated/enums';
import type { Comparison } from './comparison';
import type { Change, FunctionSummary, Overview } from './models';
import type { Stage } from './stage';

const RULER_RESOLUTION = 300;

export function overviewOf(comparison: Comparison): Overview {
  const rows = comparison.touchedRows();
  const counts = { same: comparison.rowCount - rows.length, added: 0, removed: 0, changed: 0, moved: 0 };
  for (const row of rows) {
    const change = comparison.changeAt(row);
    // The place that a moved instruction left is no second change.
    if (change === 'removed' || comparison.stageAt(row) === comparison.after) counts[change]++;
  }
  return {
    rowCount: comparison.rowCount,
    counts,
    hunkCount: comparison.hunks.length,
    marks: marksOf(comparison, rows),
    functions: functionsOf(comparison),
  };
}

function marksOf(comparison: Comparison, touchedRows: readonly number[]): Overview['marks'] {
  const { rowCount } = comparison;
  const rowsPerMark = Math.ceil(rowCount / RULER_RESOLUTION);
  const marks: { from: number; to: number; change: Change }[] = [];
  for (let start = 0, next = 0; start < rowCount; start += rowsPerMark) {
    const end = Math.min(rowCount, start + rowsPerMark);
    let change: Change = 'same';
    for (; next < touchedRows.length && touchedRows[next] < end; next++) {
      const ofRow = comparison.changeAt(touchedRows[next]);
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
    row: comparison.rowOfInst(ir.def(func)),
    isEntryPoint: entryNames.has(func),
    blockCount: ir.blocks(func).length,
    instructionCount: ir.functionEnd(func) - ir.def(func) + 1,
    isChanged: comparison.isTouched(ir.def(func), ir.functionEnd(func)),
  }));
}

/** glslang appends a mangled signature, as in `shade(vf3;i1;`. */
function sourceName(stage: Stage, func: Func): string {
  const { ir } = stage;
  const name = ir.annotations(func).find((inst) => ir.op(inst) === Op.Name);
  return (name && ir.string(name, 1).replace(/\([^)]*$/, '')) || stage.name(func);
}
