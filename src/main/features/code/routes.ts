/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { adjacentHunk, correspondingRow, detailsOf, linesOf } from '../../../core/session/listing';
import { overviewOf } from '../../../core/session/overview';
import { Pair } from '../../../core/session/pair';
import { natural, query } from '../../platform/api/validation';
import type { Viewpoints } from '../../sessions/pairs';
import { passOrStep, viewpoint } from '../../sessions/route-params';
import { listingText } from './listing-text';
import { search } from './search';

const MAX_LINES = 1000;

const lineCount = natural.pipe(z.number().max(MAX_LINES));

/** What is on screen, of one session after one pass or step, or of two beside each other. */
export function viewRoutes(at: Viewpoints) {
  return new Hono()
    .basePath('/:id/passes/:pass')
    .get('/overview', viewpoint, (c) => {
      const comparison = at(c.req.valid('param'));
      return c.json(comparison instanceof Pair ? comparison.overview() : overviewOf(comparison));
    })
    .get('/lines', viewpoint, query({ from: natural, count: lineCount }), (c) => {
      const { from, count } = c.req.valid('query');
      return c.json(linesOf(at(c.req.valid('param')), from, count));
    })
    .get('/instruction', viewpoint, query({ uid: natural }), (c) =>
      c.json(detailsOf(at(c.req.valid('param')), c.req.valid('query').uid)),
    )
    .get('/hunk', viewpoint, query({ row: natural, direction: z.enum(['next', 'previous']) }), (c) => {
      const { row, direction } = c.req.valid('query');
      return c.json({ uid: adjacentHunk(at(c.req.valid('param')), row, direction) });
    })
    .get('/corresponding-row', viewpoint, query({ pass: passOrStep, row: natural, reach: lineCount }), (c) => {
      const target = c.req.valid('param');
      const { pass, row: sourceRow, reach } = c.req.valid('query');
      const row = correspondingRow(
        () => at({ ...target, ...pass }),
        sourceRow,
        () => at(target),
      );
      // Asked for separately, the lines around it would wait behind the layout of a large graph.
      const from = Math.max(0, row - reach);
      return c.json({ row, from, lines: linesOf(at(target), from, 2 * reach) });
    })
    .get('/search', viewpoint, query({ text: z.string(), function: natural }), (c) => {
      const when = c.req.valid('param');
      const { text, function: functionUid } = c.req.valid('query');
      const input = when.against === undefined ? at({ id: when.id, pass: 0 }).after : at(when).before;
      return c.json(search(at(when), input, { text, functionUid }));
    })
    .get('/listing', viewpoint, (c) => c.json({ text: listingText(at(c.req.valid('param')).after) }));
}
