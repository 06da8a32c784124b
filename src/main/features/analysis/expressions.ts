import type { Inst } from '../../../core/ir/handles';
import type { FileReport, Finding } from '../../../core/tools/report/model/types';
import { readModule } from '../../../core/verifier/read-module';
import { shortExpression } from '../../sessions/decompiled/expressions';
import type { FileOptions } from './analyze-file';

/** Gives each finding its instruction in GLSL. `bytes` are what the report was made from. */
export function withExpressions(report: FileReport, bytes: Uint8Array, options: FileOptions): FileReport {
  if (report.error !== undefined) return report;
  const { ir } = readModule(bytes, options);
  const spelled = (finding: Finding): Finding => ({
    ...finding,
    expression: shortExpression(ir, finding.place.uid as Inst),
  });
  const entryPoints = report.entryPoints.map((entry) => ({ ...entry, findings: entry.findings.map(spelled) }));
  return { ...report, entryPoints };
}
