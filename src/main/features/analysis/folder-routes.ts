/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { join } from 'node:path';
import { Hono } from 'hono';
import { z } from 'zod';
import { sourceOf } from '../../../core/tools/gpu/driver-metrics';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import { factsOf } from '../../folders/facts';
import { json, query, sessionId as runId } from '../../platform/api/validation';
import { resolveTarget } from '../../toolchains/drivers';
import type { Services } from '../services';
import { typedSearch } from '../../folders/typed-search';
import { analysisWork, resultsOf, type AnalysisRun } from './folder';
import { FORMATS } from './formats/formats';
import { budgetsOf, describeOverrun, overrunsOf, type MeasuredReport } from './formats/results';
import type { FolderRow } from './models';
import * as tasks from './tasks';

function rowOf({ folder, setup }: AnalysisRun, report: MeasuredReport): FolderRow {
  const overruns = report.entryPoints.flatMap((entry) => overrunsOf(entry, setup.budgets));
  const findings = report.entryPoints.flatMap((entry) => entry.findings);
  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  return {
    file: report.file,
    path: join(folder, report.file),
    label: report.label,
    hash: report.hash,
    project: report.project,
    error: report.error,
    budgets: report.entryPoints.length > 0 ? budgetsOf(report.entryPoints[0], setup.budgets) : {},
    overruns: overruns.map((overrun) => ({ metric: overrun.metric, text: describeOverrun(overrun) })),
    stages: [...new Set(report.entryPoints.map(({ stage }) => stage))],
    metrics: report.error === undefined ? report.metrics : undefined,
    gpu: report.gpu,
    findings: { error: count('error'), warning: count('warning'), note: count('note') },
    findingIds: [...new Set(findings.map(({ id }) => id))],
  };
}

export function folderRoutes({ jobs, folders, history }: Services) {
  const runOf = (id: number): AnalysisRun => folders.whole(id, 'analysis');
  return new Hono()
    .post('/', json(z.object({ folder: z.string().trim().min(1), gpu: z.string().default('') })), async (c) => {
      const { folder, gpu: name } = c.req.valid('json');
      const gpu = name ? sourceOf(await resolveTarget(name)) : undefined;
      return c.json(folders.start(analysisWork(typedSearch(folder, history.path), { options: {}, budgets: {}, gpu })));
    })
    .get('/:id', runId, (c) => {
      const run = runOf(c.req.valid('param').id);
      return c.json({ ...factsOf(run), gpu: run.setup.gpu, rows: run.rows.map((report) => rowOf(run, report)) });
    })
    .get('/:id/file', runId, query({ format: z.enum(FORMATS) }), async (c) => {
      const results = resultsOf(runOf(c.req.valid('param').id));
      const order = { ...c.req.valid('query'), results, workingFolder: results.folder };
      return c.text(await jobs.run(tasks.formatResults, order));
    });
}
