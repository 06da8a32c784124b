/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { join } from 'node:path';
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import type { FileReport } from '../../../core/tools/report/model/types';
import { natural, query, refuseInvalid } from '../../platform/api/validation';
import { typedPath } from '../../platform/folder-listing';
import type { ViewServices } from '../../sessions/view-server';
import type { Moment } from '../../sessions/open-sessions';
import { moment } from '../../sessions/route-params';
import type { Services } from '../services';
import { analyzeFolder } from './folder';
import type { FolderEvent, FolderRow } from './models';
import * as tasks from './tasks';

const folderForm = zValidator('json', z.object({ folder: z.string().trim().min(1) }), refuseInvalid);

function rowOf(folder: string, report: FileReport): FolderRow {
  const findings = report.entryPoints.flatMap((entry) => entry.findings);
  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  return {
    file: report.file,
    path: join(folder, report.file),
    error: report.error,
    stages: [...new Set(report.entryPoints.map(({ stage }) => stage))],
    metrics: report.error === undefined ? report.metrics : undefined,
    findings: { error: count('error'), warning: count('warning'), note: count('note') },
    findingIds: [...new Set(findings.map(({ id }) => id))],
  };
}

export function folderRoutes({ jobs, activities }: Services) {
  return new Hono().post('/folder', folderForm, (c) => {
    const folder = typedPath(c.req.valid('json').folder);
    return activities.start<FolderEvent>(async (options) => {
      const reports = await analyzeFolder(jobs, folder, options);
      return { type: 'analysed', rows: reports.map((report) => rowOf(folder, report)) };
    });
  });
}

export function analysisRoutes({ history, jobs }: ViewServices) {
  const taskAt = ({ id, pass, step }: Moment, entryIndex: number) => ({
    snapshot: history.snapshot(id, pass, step),
    entryIndex,
  });
  return new Hono()
    .get('/:id/passes/:pass', moment, query({ entry: natural }), async (c) =>
      c.json(await jobs.run(tasks.analysisView, taskAt(c.req.valid('param'), c.req.valid('query').entry))),
    )
    .get('/:id/passes/:pass/divergence', moment, query({ entry: natural, uid: natural }), async (c) => {
      const { entry, uid } = c.req.valid('query');
      return c.json(await jobs.run(tasks.divergence, { ...taskAt(c.req.valid('param'), entry), uid }));
    });
}
