/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import type { Host } from '../../platform/api/host';
import { form, natural, query, timeLimitOf } from '../../platform/api/validation';
import { BUILT_IN } from '../../store/history/session';
import { writeSessionFile } from '../../store/session-file/write';
import { parseCompileOptions } from '../../toolchains/compilers/compile';
import { knownChoice } from '../../toolchains/optimizers/known';
import type { Services } from '../services';
import { keepIfSeveral, offerFor } from '../../sources/tasks';
import { startRun } from './runs';
import { SAMPLES } from './samples';
import { setupOf } from './setup';

const texts = z.array(z.string()).default([]);
const flags = {
  'flags[]': texts,
  optimizer: z.string().default(BUILT_IN),
  timeLimit: z.string().default(''),
  rerunOf: natural.optional(),
  // The rest are for the compiler, if the file is source.
  'defines[]': texts,
  'includeFolders[]': texts,
  'compilerFlags[]': z.array(z.string()).optional(),
  language: z.string().optional(),
  compiler: z.string().optional(),
  stage: z.string().optional(),
  entryPoint: z.string().optional(),
  vulkan: z.string().optional(),
};
const runForm = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('path'), path: z.string().min(1), ...flags }),
  z.object({ kind: z.literal('sample'), fileName: z.enum(SAMPLES.map(({ fileName }) => fileName)), ...flags }),
  z.object({ kind: z.literal('session'), id: natural, ...flags }),
  z.object({ kind: z.literal('branch'), id: natural, pass: natural, ...flags }),
  z.object({
    kind: z.literal('upload'),
    file: z.instanceof(File),
    'others[]': z.array(z.instanceof(File)).optional(),
    ...flags,
  }),
]);

export function runRoutes(services: Services) {
  const { settings, activities } = services;
  return new Hono()
    .post('/', form(runForm), (c) => {
      const given = c.req.valid('form');
      const options = {
        ...given,
        defines: given['defines[]'],
        includeFolders: given['includeFolders[]'],
        compilerFlags: given['compilerFlags[]'],
      };
      const optimizer = knownChoice(settings, given.optimizer, timeLimitOf(given.timeLimit));
      return startRun(services, {
        source: given,
        flags: given['flags[]'],
        optimizer,
        rerunOf: given.kind === 'session' ? given.id : given.rerunOf,
        compile: parseCompileOptions(options),
      });
    })
    .get('/offer', query({ path: z.string() }), async (c) =>
      c.json(await services.jobs.run(offerFor, c.req.valid('query').path)),
    )
    .post('/header', form(z.object({ file: z.instanceof(File) })), async (c) => {
      const { file } = c.req.valid('form');
      const bytes = new Uint8Array(await file.arrayBuffer());
      return c.json(await services.jobs.run(keepIfSeveral, { name: file.name, bytes }));
    })
    .post('/:runId/cancel', (c) => {
      activities.cancel(c.req.param('runId'));
      return c.json({});
    });
}

export function unsavedRunRoutes({ unsavedRuns }: Services) {
  return new Hono()
    .get('/', (c) => c.json(unsavedRuns.list()))
    .get('/file', query({ key: natural }), (c) => {
      const file = writeSessionFile(unsavedRuns.recording(c.req.valid('query').key));
      return c.body(new Uint8Array(file), 200, { 'Content-Type': 'application/octet-stream' });
    })
    .delete('/', query({ key: natural }), (c) => {
      unsavedRuns.forget(c.req.valid('query').key);
      return c.json({});
    });
}

export const setupRoutes = (host: Host) => new Hono().get('/', (c) => c.json(setupOf(host)));
