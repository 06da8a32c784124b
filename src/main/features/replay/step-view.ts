import { proofOfRule } from '../../../core/tools/prove/rules/lookup';
import { cfgOf } from '../../../core/analysis/cfg';
import { constructsOf } from '../../../core/analysis/constructs';
import type { Func } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { NO_ROW, type Comparison } from '../../../core/session/comparison';
import { detailsOf, lineAt, linesOf } from '../../../core/session/listing';
import type { InstructionDetails } from '../../../core/session/models';
import { overviewOf } from '../../../core/session/overview';
import type { StepPlace, StepView } from './models';
import type { OpenSession } from '../../sessions/open-session';
import { summaryOf } from '../../../core/session/steps';

const MAX_CHANGES = 60;

/** `reach` is how many rows to send on each side of the focus. */
export function stepViewOf(replay: OpenSession, { pass, step }: StepPlace, reach: number): StepView {
  const comparison = replay.comparison(pass, step);
  const { after } = comparison;
  const steps = replay.steps(pass);
  const rows = comparison.touchedRows;
  const focus = focusOf(comparison, rows, steps.args(step)[0]);
  const block = after.ir.id(after.inst(focus?.keptBlockUid ?? 0));
  if (block) prepareGraphs(after.ir, after.ir.functionOf(after.ir.def(block)));
  const from = Math.max(0, (focus?.row ?? 0) - reach);
  return {
    ...summaryOf(steps, step, replay.passNaming(pass)),
    ruleLine: steps.rule(step).line ?? null,
    ruleProof: proofOfRule(steps.rule(step).line ?? '') ?? null,
    overview: overviewOf(comparison),
    changes: rows.slice(0, MAX_CHANGES).map((row) => lineAt(comparison, row)),
    focus,
    nearby: { from, lines: linesOf(comparison, from, 2 * reach) },
  };
}

/** The page asks for a step ahead of the key, and for its graphs only after it. Both analyses are cached. */
function prepareGraphs(ir: Module, func: Func): void {
  const cfg = func ? cfgOf(ir, func) : undefined;
  if (cfg?.isReachable(0)) constructsOf(ir, cfg);
}

function focusOf(comparison: Comparison, rows: readonly number[], subject: number): InstructionDetails | null {
  const subjectRow = comparison.rowOf(subject);
  let row = rows.at(0) ?? subjectRow;
  for (const other of rows) if (Math.abs(other - subjectRow) < Math.abs(row - subjectRow)) row = other;
  return row === NO_ROW ? null : detailsOf(comparison, comparison.uidAt(row));
}
