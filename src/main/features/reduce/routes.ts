/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';
import { isDriverMetric } from '../../../core/tools/gpu/driver-metrics';
import { SURVEY_METRIC_NAMES } from '../../../core/tools/survey/metrics';
import { json, sessionId as idParam } from '../../platform/api/validation';
import { inputSchema } from '../../store/input-file';
import type { Session } from '../../store/history/session';
import type { ExternalChoice } from '../../toolchains/optimizer';
import { knownChoice, knownOptimizers } from '../../toolchains/optimizers/known';
import { rerunOf } from '../../toolchains/optimizers/rerun';
import { externalFlags } from '../../toolchains/spirv-opt/plan';
import type { Services } from '../services';
import type { Baseline, Request } from './models';
import { ShrinkRuns } from './runs';

/** With `against` or a metric, the fault is a figure that is worse than that session's, or else than the input's. */
const subject = z.object({
  session: z.number().int(),
  against: z.number().int().optional(),
  metric: z.enum(SURVEY_METRIC_NAMES).optional(),
  gpu: z.string().optional(),
  suspect: z.object({ passNumber: z.number().int().positive(), input: inputSchema.optional() }).optional(),
});

export type ShrinkSubject = Omit<z.infer<typeof subject>, 'suspect'> & Pick<Request, 'suspect'>;

/** No program is started only because a session names it. */
async function optimizerOf(session: Session, { settings }: Services): Promise<ExternalChoice | undefined> {
  const { optimizer, note } = await rerunOf(session, settings.read());
  if (note) throw new UsageError(note);
  return knownChoice(settings, optimizer);
}

/** A run that was stopped hangs by its own limit. */
function timeLimitOf({ failure }: Session): number | undefined {
  return Number(/time limit of ([\d.]+) s/.exec(failure?.message ?? '')?.[1]) || undefined;
}

async function baselineOf(
  { against, metric, gpu }: ShrinkSubject,
  { flags }: Session,
  services: Services,
): Promise<Baseline | undefined> {
  if (isDriverMetric(metric) && gpu === undefined) throw new UsageError(`${metric} needs a GPU`);
  if (against === undefined) return metric && { flags: [], metric, gpu };
  const other = services.history.session(against);
  return {
    optimizer: await optimizerOf(other, services),
    flags: String(other.flags) === String(flags) ? undefined : externalFlags(other.flags),
    metric: metric ?? 'totalInstructions',
    gpu,
  };
}

export function reductionRoutes(services: Services) {
  const { history, settings } = services;
  const runs = new ShrinkRuns(services);
  return new Hono()
    .post('/', json(subject), async (c) => {
      const asked = c.req.valid('json');
      const session = history.session(asked.session);
      const request: Request = {
        words: history.snapshot(session.id, 0).words,
        // An imported session may hold any text as a flag.
        flags: externalFlags(session.flags),
        optimizer: await optimizerOf(session, services),
        against: await baselineOf(asked, session, services),
        scene: history.recording(session.id).scene,
        suspect: asked.suspect,
        timeLimitSeconds: timeLimitOf(session),
        releases: knownOptimizers(settings.read()),
      };
      return c.json({ id: runs.start(JSON.stringify(asked), session.id, request) });
    })
    .get('/sessions/:id', idParam, (c) => c.json(runs.keptWith(c.req.valid('param').id) ?? null))
    .get('/:id', idParam, (c) => c.json(runs.state(c.req.valid('param').id)))
    .post('/:id/stop', idParam, (c) => {
      const { id } = c.req.valid('param');
      runs.stop(id);
      return c.json(runs.state(id));
    });
}
