/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { splitFlagText } from '../../../core/base/flag-text';
import { DEFAULT_SURVEY_METRIC, SURVEY_METRIC_NAMES } from '../../../core/tools/report/survey-metrics';
import { json, query, timeLimitOf } from '../../platform/api/validation';
import { typedPath } from '../../platform/folder-listing';
import { knownChoice } from '../../toolchains/optimizers/known';
import { externalFlags } from '../../toolchains/spirv-opt/plan';
import type { Services } from '../services';
import { csvOf } from './csv';
import type { Side } from './models';
import { judge } from './report';
import { Surveys } from './surveys';

/** `id` is `builtin` or the path of a known optimizer. The rest is as typed. */
const side = z.object({ id: z.string(), flags: z.string() });
const surveyForm = z.object({
  folder: z.string().trim().min(1),
  optimizer: side,
  against: side,
  timeLimit: z.string().default(''),
});
const metric = query({ metric: z.enum(SURVEY_METRIC_NAMES).default(DEFAULT_SURVEY_METRIC) });

export function surveyRoutes(services: Services) {
  const surveys = new Surveys(services);
  return new Hono()
    .post('/', json(surveyForm), (c) => {
      const { folder, optimizer, against, timeLimit } = c.req.valid('json');
      const sideOf = ({ id, flags }: z.infer<typeof side>): Side => ({
        choice: knownChoice(services.settings, id, timeLimitOf(timeLimit)),
        flags: externalFlags(splitFlagText(flags)),
      });
      return surveys.start({ folder: typedPath(folder), optimizer: sideOf(optimizer), against: sideOf(against) });
    })
    .get('/:id', metric, (c) => {
      const survey = surveys.find(c.req.param('id'));
      return c.json(survey ? judge(survey, c.req.valid('query').metric) : null);
    })
    .get('/:id/csv', metric, (c) =>
      c.json({ text: csvOf(judge(surveys.get(c.req.param('id')).survey, c.req.valid('query').metric)) }),
    )
    .post('/:id/sessions', query({ file: z.string() }), (c) =>
      surveys.recordRow(c.req.param('id'), c.req.valid('query').file),
    );
}
