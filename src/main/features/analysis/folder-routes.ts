/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { join } from 'node:path';
import { Hono } from 'hono';
import { z } from 'zod';
import { sourceOf } from '../../../core/tools/gpu/driver-metrics';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import { typedPath } from '../../platform/folder-listing';
import { factsOf } from '../../folders/facts';
import { json, query, sessionId as runId } from '../../platform/api/validation';
import { resolveTarget } from '../../toolchains/drivers';
import type { Services } from '../services';
import { typedSearch } from '../../folders/typed-search';
import { againstBaseline } from './baseline/compare';
import { analysisWork, resultsOf, type AnalysisRun } from './folder';
import { FORMATS } from './formats/formats';
import {
  allFindings,
  budgetsOf,
  counts,
  describeBaseline,
  describeOverrun,
  overrunsOf,
  withoutValues,
  type MeasuredReport,
} from './formats/results';
import { describePlace } from './formats/tables';
import type { FolderRow } from './models';
import * as tasks from './tasks';

function rowOf({ folder, setup }: AnalysisRun, report: MeasuredReport): FolderRow {
  const overruns = report.entryPoints.flatMap((entry) => overrunsOf(entry, setup.budgets));
  const findings = allFindings([report]);
  // No command takes the part of a name that `--spec` has added.
  const given = Object.keys(report.specialization ?? {}).filter((key) => setup.spec?.[key]);
  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  return {
    file: report.file,
    path: join(folder, withoutValues(report, given.length)),
    label: report.label,
    hash: report.hash,
    project: report.project,
    error: report.error,
    budgets: report.entryPoints.length > 0 ? budgetsOf(report.entryPoints[0], setup.budgets) : {},
    overruns: overruns.map((overrun) => ({
      metric: overrun.metric,
      text: describeOverrun(overrun),
      isKnown: !counts(overrun),
    })),
    newFindings:
      setup.baseline &&
      findings.filter(counts).map(({ id, place, reason }) => `${id}, ${describePlace(place)}: ${reason}`),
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
    .post(
      '/',
      json(
        z.object({
          folder: z.string().trim().min(1),
          gpu: z.string().default(''),
          baseline: z.string().trim().default(''),
        }),
      ),
      async (c) => {
        const { folder, gpu: name, baseline: typed } = c.req.valid('json');
        const file = typed && typedPath(typed);
        const baseline = file ? await jobs.run(tasks.readBaseline, file) : undefined;
        const gpu = name ? sourceOf(await resolveTarget(name)) : undefined;
        return c.json(
          folders.start(analysisWork(typedSearch(folder, history.path), { options: {}, budgets: {}, gpu, baseline })),
        );
      },
    )
    .get('/:id', runId, (c) => {
      const run = runOf(c.req.valid('param').id);
      const results = againstBaseline(resultsOf(run), run.setup.baseline);
      const baseline = results.baseline && { text: describeBaseline(results)!, matched: results.baseline.matched };
      return c.json({
        ...factsOf(run),
        gpu: run.setup.gpu,
        baseline,
        rows: results.reports.map((report) => rowOf(run, report)),
      });
    })
    .get('/:id/file', runId, query({ format: z.enum(FORMATS) }), async (c) => {
      const run = runOf(c.req.valid('param').id);
      const results = againstBaseline(resultsOf(run), run.setup.baseline);
      const order = { ...c.req.valid('query'), results, workingFolder: results.folder };
      return c.text(await jobs.run(tasks.formatResults, order));
    });
}
