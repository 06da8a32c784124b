/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { sourceOf } from '../../../core/tools/gpu/driver-metrics';
import { splitFlagText } from '../../../core/base/flag-text';
import { defaultSurveyMetric, SURVEY_METRIC_NAMES } from '../../../core/tools/survey/metrics';
import { json, query, sessionId as runId, timeLimitOf } from '../../platform/api/validation';
import { jsonText } from '../../platform/terminal';
import { resolveTarget } from '../../toolchains/drivers';
import { knownChoice } from '../../toolchains/optimizers/known';
import { externalFlags } from '../../toolchains/spirv-opt/plan';
import type { Services } from '../services';
import { typedSearch } from '../../folders/typed-search';
import { csvOf } from './csv';
import type { Side } from './models';
import { RowSessions } from './row-sessions';
import { reportOf, surveyWork, type SurveyRun } from './survey';

/** `id` is `builtin` or the path of a known optimizer. The rest is as typed. */
const side = z.object({ id: z.string(), flags: z.string() });
const surveyForm = z.object({
  folder: z.string().trim().min(1),
  optimizer: side,
  against: side,
  timeLimit: z.string().default(''),
  gpu: z.string().default(''),
});
const metric = z.enum(SURVEY_METRIC_NAMES).optional();

export function surveyRoutes(services: Services) {
  const { folders, history, settings } = services;
  const rowSessions = new RowSessions(services);
  const runOf = (id: number): SurveyRun => folders.whole(id, 'survey');
  return new Hono()
    .post('/', json(surveyForm), async (c) => {
      const { folder, optimizer, against, timeLimit, gpu: name } = c.req.valid('json');
      const sideOf = ({ id, flags }: z.infer<typeof side>): Side => ({
        choice: knownChoice(settings, id, timeLimitOf(timeLimit)),
        flags: externalFlags(splitFlagText(flags)),
      });
      const sides = { optimizer: sideOf(optimizer), against: sideOf(against) };
      const gpu = name ? sourceOf(await resolveTarget(name)) : undefined;
      const request = {
        search: typedSearch(folder, history.path),
        metric: defaultSurveyMetric(Boolean(gpu)),
        gpu,
        ...sides,
      };
      return c.json(folders.start(surveyWork(request)));
    })
    .get('/:id', runId, query({ metric }), (c) =>
      c.json(reportOf(runOf(c.req.valid('param').id), c.req.valid('query').metric)),
    )
    .get('/:id/file', runId, query({ metric, format: z.enum(['csv', 'json']) }), (c) => {
      const { metric, format } = c.req.valid('query');
      const report = reportOf(runOf(c.req.valid('param').id), metric);
      return c.text(format === 'csv' ? csvOf(report) : jsonText(report));
    })
    .post('/:id/sessions', runId, query({ file: z.string() }), (c) =>
      rowSessions.record(runOf(c.req.valid('param').id), c.req.valid('query').file),
    );
}
