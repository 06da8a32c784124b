/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import type { Comparison } from '../views/comparison';
import type { Comparisons, Moment } from '../views/comparisons';
import { adjacentHunk, correspondingRow, detailsOf, linesOf } from '../views/listing';
import { listingText } from '../views/listing-text';
import { overviewOf } from '../views/overview';
import { search } from '../views/search';
import { moment, natural, passOrStep, query } from './validation';

const MAX_LINES = 1000;

const lineCount = natural.pipe(z.number().max(MAX_LINES));

/** What is on screen, of one session after one pass or step. */
export function viewRoutes(comparisons: Comparisons) {
  const at = (when: Moment): Comparison => comparisons.at(when);
  return new Hono()
    .basePath('/:id/passes/:pass')
    .get('/overview', moment, (c) => c.json(overviewOf(at(c.req.valid('param')))))
    .get('/lines', moment, query({ from: natural, count: lineCount }), (c) => {
      const { from, count } = c.req.valid('query');
      return c.json(linesOf(at(c.req.valid('param')), from, count));
    })
    .get('/instruction', moment, query({ uid: natural }), (c) =>
      c.json(detailsOf(at(c.req.valid('param')), c.req.valid('query').uid)),
    )
    .get('/hunk', moment, query({ row: natural, direction: z.enum(['next', 'previous']) }), (c) => {
      const { row, direction } = c.req.valid('query');
      return c.json({ uid: adjacentHunk(at(c.req.valid('param')), row, direction) });
    })
    .get('/corresponding-row', moment, query({ pass: passOrStep, row: natural, reach: lineCount }), (c) => {
      const target = c.req.valid('param');
      const { pass, row: sourceRow, reach } = c.req.valid('query');
      const row = correspondingRow(at({ id: target.id, ...pass }), sourceRow, at(target));
      // Asked for separately, the lines around it would wait behind the layout of a large graph.
      const from = Math.max(0, row - reach);
      return c.json({ row, from, lines: linesOf(at(target), from, 2 * reach) });
    })
    .get('/search', moment, query({ text: z.string(), function: natural }), (c) => {
      const when = c.req.valid('param');
      const { text, function: functionUid } = c.req.valid('query');
      const input = comparisons.of(when.id, 0).after;
      return c.json(search(at(when), input, { text, functionUid }));
    })
    .get('/listing', moment, (c) => c.json({ text: listingText(at(c.req.valid('param')).after) }));
}
