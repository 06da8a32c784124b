/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import type { Runs } from '../runs';
import { SAMPLES } from '../samples';
import { natural, refuseInvalid } from './validation';

const flags = { 'flags[]': z.array(z.string()).default([]) };
const runForm = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('path'), path: z.string().min(1), ...flags }),
  z.object({ kind: z.literal('sample'), fileName: z.enum(SAMPLES.map(({ fileName }) => fileName)), ...flags }),
  z.object({ kind: z.literal('session'), id: natural, ...flags }),
  z.object({ kind: z.literal('upload'), file: z.instanceof(File), ...flags }),
]);

export function runRoutes(runs: Runs) {
  return new Hono()
    .post('/', zValidator('form', runForm, refuseInvalid), (c) => {
      const form = c.req.valid('form');
      return runs.start(form, form['flags[]']);
    })
    .post('/:runId/cancel', (c) => {
      runs.cancel(c.req.param('runId'));
      return c.json({});
    });
}
