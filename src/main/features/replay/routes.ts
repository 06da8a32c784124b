/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';
import { facetsOf, stepsMatching, summaryOf } from '../../../core/session/steps';
import { natural, naturals, query, refuseInvalid } from '../../platform/api/validation';
import type { ViewServices } from '../../sessions/view-server';
import { moment } from '../../sessions/route-params';
import { adjacentTouch, lifeViewOf } from './life';
import { keepersViewOf, problemOf, problemsOf } from './questions';
import { remarkedUids, remarksAbout, remarksOfPass } from './remarks';
import { stepViewOf } from './step-view';

const MAX_REACH = 500;

const session = zValidator('param', z.object({ id: natural }), refuseInvalid);
const instruction = query({ uid: natural });

/** The steps and remarks of a session, and what they tell of one instruction. */
export function replayRoutes({ sessions, jobs }: ViewServices) {
  return new Hono()
    .get('/:id/remarked', session, (c) => c.json(remarkedUids(sessions.open(c.req.valid('param').id))))
    .basePath('/:id/passes/:pass')
    .get('/step-facets', moment, (c) => {
      const { id, pass } = c.req.valid('param');
      const replay = sessions.open(id);
      return c.json(facetsOf(replay.steps(pass), (func) => replay.nameIn(pass, func)));
    })
    .get('/step-numbers', moment, query({ rule: z.string().optional(), function: natural.optional() }), (c) => {
      const { id, pass } = c.req.valid('param');
      return c.json(stepsMatching(sessions.open(id).steps(pass), c.req.valid('query')));
    })
    .get('/steps', moment, query({ numbers: naturals }), (c) => {
      const { id, pass } = c.req.valid('param');
      const replay = sessions.open(id);
      const steps = replay.steps(pass);
      const known = c.req.valid('query').numbers.filter((step) => step >= 1 && step <= steps.count);
      return c.json(known.map((step) => summaryOf(steps, step, replay.passNaming(pass))));
    })
    .get('/step', moment, query({ reach: natural.pipe(z.number().max(MAX_REACH)) }), (c) => {
      const { id, pass, step } = c.req.valid('param');
      if (step === undefined) throw new UsageError('a step is written after its pass, as in 8.120');
      return c.json(stepViewOf(sessions.open(id), { pass, step }, c.req.valid('query').reach));
    })
    .get('/touch', moment, query({ uid: natural, direction: z.enum(['next', 'previous']) }), (c) => {
      const { id, pass, step } = c.req.valid('param');
      const { uid, direction } = c.req.valid('query');
      // From a whole pass, its own steps come first in either direction.
      const from = { pass, step: step ?? (direction === 'next' ? 0 : Infinity) };
      return c.json(adjacentTouch(sessions.open(id), uid, from, direction));
    })
    .get('/problem', moment, async (c) => {
      const param = c.req.valid('param');
      return c.json(await problemOf(jobs, () => sessions.at(param).after, sessions.open(param.id).session.flags));
    })
    .get('/problems', moment, async (c) => {
      const param = c.req.valid('param');
      const { flags } = sessions.open(param.id).session;
      return c.json(await problemsOf(jobs, () => sessions.at(param).after, flags));
    })
    .get('/keepers', moment, instruction, async (c) => {
      const param = c.req.valid('param');
      const { flags } = sessions.open(param.id).session;
      return c.json(await keepersViewOf(jobs, () => sessions.at(param).after, flags, c.req.valid('query').uid));
    })
    .get('/life', moment, instruction, (c) => {
      const { id, pass } = c.req.valid('param');
      const replay = sessions.open(id);
      return c.json(lifeViewOf(replay, c.req.valid('query').uid, replay.stageAfter(pass)));
    })
    .get('/remarks', moment, (c) => {
      const { id, pass } = c.req.valid('param');
      return c.json(remarksOfPass(sessions.open(id), pass));
    })
    .get('/remarks-about', moment, instruction, (c) => {
      const { id, pass } = c.req.valid('param');
      return c.json(remarksAbout(sessions.open(id), c.req.valid('query').uid, pass));
    });
}
