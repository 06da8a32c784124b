/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { Catalog, describePlace, inputToJson, stageOf, type PlainInput } from '../../../core/exec';
import { MOVES } from '../../../core/tools/debugger/moves';
import type { ValueRow } from '../../../core/tools/debugger/outcome';
import { variablesAt } from '../../../core/tools/debugger/variables';
import { json, natural, query, sessionId } from '../../platform/api/validation';
import type { ViewServices } from '../../sessions/view-server';
import { moment } from '../../sessions/route-params';
import { pathsIn } from '../../scenes/relocate';
import { isPlainInput, parseScene } from '../../scenes/schema';
import { inputSchema } from '../../store/input-file';
import { decompiledPlace, decompiledRows, tokenValues } from './decompiled';
import { lineCountsOf, listingOf, marginOf, progressOf } from './listing';
import type { EntryChoice, Page } from './models';
import { breakpoints, count, line, pixel, setup } from './schemas';
import { Setups } from './setups';
import { originViewOf, requirePosition, stopAt } from './stops';
import { Traces } from './traces';

const run = z.object({ sessionId: count, pass: count, step: count.optional(), input: inputSchema });
const traced = run.extend({ pixel: pixel.optional(), invocation: count.optional(), isStrict: z.boolean().optional() });
const destination = z.discriminatedUnion('to', [
  z.object({ to: z.literal('position'), position: count }),
  z.object({ to: z.literal('end') }),
  z.object({
    to: z.literal('landmark'),
    uid: count,
    occurrence: count.min(1),
    line: line.extend({ occurrence: count.min(1) }).optional(),
  }),
  z.object({
    to: z.literal('step'),
    from: count,
    move: z.enum(MOVES),
    byLine: z.boolean(),
    isDecompiled: z.boolean().optional(),
  }),
  z.object({
    to: z.literal('breakpoint'),
    from: z.int().min(-1),
    direction: z.literal([1, -1]),
    breakpoints,
  }),
]);
const scalar = z.object({
  invocation: count,
  position: count,
  part: z.enum(['result', 'access', 'operand']),
  index: count,
  operand: count.optional(),
});
const range = { from: natural, count: natural.pipe(z.number().max(1000)) };
const paging = { ...range, filter: z.string().default('') };

/** The rows whose text holds every word of the filter. */
function pageOf<Row>(
  rows: readonly Row[],
  { from, count, filter }: z.infer<z.ZodObject<typeof paging>>,
  textOf: (row: Row) => string,
): Page<Row> {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matching =
    words.length > 0 ? rows.filter((row) => words.every((word) => textOf(row).toLowerCase().includes(word))) : rows;
  return { rows: matching.slice(from, from + count), count: matching.length };
}

function textOfRow({ name, note = '', scalars }: ValueRow): string {
  return `${name} ${note} ${scalars.map(({ text }) => text).join(' ')}`;
}

export function debuggerRoutes(services: ViewServices) {
  const traces = new Traces(services);
  const setups = new Setups(services);
  return new Hono()
    .post('/setups/:id/restore', sessionId, json(z.object({ unsaved: z.unknown().optional() })), async (c) =>
      c.json(await setups.restore(c.req.valid('param').id, c.req.valid('json').unsaved)),
    )
    .put('/setups/:id', sessionId, json(setup), (c) => {
      setups.save(c.req.valid('param').id, c.req.valid('json'));
      return c.json({});
    })
    .get('/entries/:id/:pass', moment, (c) => {
      const { id, pass, step } = c.req.valid('param');
      const catalog = new Catalog(services.sessions.open(id).lastingStage(pass, step).ir);
      return c.json(
        catalog.entries.map((entry): EntryChoice => ({ name: catalog.nameOf(entry), stage: stageOf(entry) })),
      );
    })
    .post('/inputs', json(z.object({ text: z.string() })), (c) => {
      const scene = parseScene(new TextEncoder().encode(c.req.valid('json').text));
      // More than an input belongs in the session's scene.
      return c.json(isPlainInput(scene) ? (scene as PlainInput) : null);
    })
    .post('/searches', json(run), (c) => traces.search(c.req.valid('json')))
    .post('/traces', json(traced), (c) => traces.start(c.req.valid('json')))
    .post('/traces/:traceId/stop', json(destination), (c) =>
      c.json(stopAt(traces.open(c.req.param('traceId')), c.req.valid('json'))),
    )
    .post('/traces/:traceId/origin', json(scalar), (c) =>
      c.json(originViewOf(traces.open(c.req.param('traceId')), c.req.valid('json'))),
    )
    .post('/traces/:traceId/progress', json(z.object({ position: count, uids: z.array(count) })), (c) => {
      const [open, { position, uids }] = [traces.open(c.req.param('traceId')), c.req.valid('json')];
      return c.json(progressOf(open, requirePosition(open, position), uids));
    })
    .get('/traces/:traceId/listing', query(range), (c) => {
      const { from, count } = c.req.valid('query');
      return c.json(listingOf(traces.open(c.req.param('traceId')), from, count));
    })
    .get('/traces/:traceId/decompiled', query(range), (c) => {
      const { from, count } = c.req.valid('query');
      return c.json(decompiledRows(traces.open(c.req.param('traceId')), from, count));
    })
    .get('/traces/:traceId/decompiled-place', query({ uid: natural }), (c) =>
      c.json(decompiledPlace(traces.open(c.req.param('traceId')), c.req.valid('query').uid)),
    )
    .get(
      '/traces/:traceId/token-value',
      query({ position: natural, uid: natural, def: natural, text: z.string() }),
      (c) => {
        const [open, asked] = [traces.open(c.req.param('traceId')), c.req.valid('query')];
        return c.json(tokenValues(open, requirePosition(open, asked.position), asked));
      },
    )
    .get('/traces/:traceId/lines', query({ position: natural, file: natural }), (c) => {
      const { position, file } = c.req.valid('query');
      return c.json(lineCountsOf(traces.open(c.req.param('traceId')), position, file));
    })
    .post('/traces/:traceId/margin', json(z.object({ file: count, uids: z.array(count).readonly() })), (c) => {
      const { file, uids } = c.req.valid('json');
      return c.json(marginOf(traces.open(c.req.param('traceId')), file, uids));
    })
    .get('/traces/:traceId/variables', query({ ...paging, position: natural, frame: natural }), (c) => {
      const [open, asked] = [traces.open(c.req.param('traceId')), c.req.valid('query')];
      const stack = open.reader.stackAt(requirePosition(open, asked.position));
      return c.json(
        pageOf(variablesAt(open.reader, asked.position, stack.at(asked.frame) ?? asked.position), asked, textOfRow),
      );
    })
    .get('/traces/:traceId/outputs', query(paging), (c) =>
      c.json(pageOf(traces.open(c.req.param('traceId')).outcome.outputs, c.req.valid('query'), textOfRow)),
    )
    .get('/traces/:traceId/effects', query(paging), (c) => {
      const { effects } = traces.open(c.req.param('traceId')).outcome;
      return c.json(
        pageOf(effects, c.req.valid('query'), ({ name, operands }) => `${name} ${operands.map(textOfRow).join(' ')}`),
      );
    })
    .get('/traces/:traceId/inputs', query(paging), (c) => {
      const { values } = traces.open(c.req.param('traceId')).outcome.input;
      return c.json(pageOf(values, c.req.valid('query'), (value) => `${value.name ?? ''} ${describePlace(value)}`));
    })
    .get('/traces/:traceId/input-file', async (c) => {
      const saved = await traces.savedInput(c.req.param('traceId'));
      return c.json({ text: inputToJson(saved), hasFiles: pathsIn({ bind: saved.bind }).size > 0 });
    });
}
