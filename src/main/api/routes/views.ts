/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import { NO_ID, type Func } from '../../../core/ir/handles';
import { Op } from '../../../core/spirv/generated/enums';
import { NotFoundError } from '../../history/history';
import { textOf } from '../views/blocks';
import type { Comparison } from '../views/comparison';
import type { Comparisons } from '../views/comparisons';
import { dominatorViewOf } from '../views/dominator-view';
import { flowGraphOf } from '../views/flow-graph';
import { adjacentHunk, correspondingRow, detailsOf, linesOf } from '../views/listing';
import { neighbourhoodOf } from '../views/neighbourhood';
import { overviewOf } from '../views/overview';
import { natural, refuseInvalid } from './validation';

const MAX_LINES = 1000;
const MAX_BLOCK_TEXTS = 5000;

const moment = zValidator('param', z.object({ id: natural, pass: natural }), refuseInvalid);
const query = <Shape extends z.ZodRawShape>(shape: Shape) => zValidator('query', z.object(shape), refuseInvalid);
const body = <Shape extends z.ZodRawShape>(shape: Shape) => zValidator('json', z.object(shape), refuseInvalid);

const lineCount = natural.pipe(z.number().max(MAX_LINES));
const uid = z.int().nonnegative();
const expansion = z.object({ uid, side: z.enum(['operands', 'users']), count: z.int().nonnegative().optional() });

/** What is on screen, of one session after one pass. */
export function viewRoutes(comparisons: Comparisons) {
  const at = ({ id, pass }: { id: number; pass: number }): Comparison => comparisons.of(id, pass);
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
    .get('/corresponding-row', moment, query({ pass: natural, row: natural, reach: lineCount }), (c) => {
      const target = c.req.valid('param');
      const { pass, row: sourceRow, reach } = c.req.valid('query');
      const row = correspondingRow(at({ ...target, pass }), sourceRow, at(target));
      // Asked for separately, the lines around it would wait behind the layout of a large graph.
      const from = Math.max(0, row - reach);
      return c.json({ row, from, lines: linesOf(at(target), from, 2 * reach) });
    })
    .get('/cfg', moment, query({ function: natural }), (c) => {
      const comparison = at(c.req.valid('param'));
      return c.json(flowGraphOf(comparison, functionWithBody(comparison, c.req.valid('query').function)));
    })
    .post('/block-texts', moment, body({ blocks: z.array(uid).max(MAX_BLOCK_TEXTS) }), (c) => {
      const comparison = at(c.req.valid('param'));
      const { after } = comparison;
      const labels = c.req.valid('json').blocks.map((block) => after.inst(block));
      return c.json(
        labels.filter((inst) => after.ir.op(inst) === Op.Label).map((label) => textOf(comparison, after.ir.id(label))),
      );
    })
    .get('/dominators', moment, query({ function: natural, post: z.stringbool() }), (c) => {
      const comparison = at(c.req.valid('param'));
      const { function: functionUid, post } = c.req.valid('query');
      return c.json(dominatorViewOf(comparison, functionWithBody(comparison, functionUid), post));
    })
    .post('/def-use', moment, body({ centre: uid, function: uid, expansions: z.array(expansion) }), (c) => {
      const comparison = at(c.req.valid('param'));
      const { centre, function: functionUid, expansions } = c.req.valid('json');
      const func = functionUid ? functionWithBody(comparison, functionUid) : NO_ID;
      return c.json(neighbourhoodOf(comparison, { centre, func, expansions }));
    });
}

function functionWithBody({ after }: Comparison, functionUid: number): Func {
  const { ir } = after;
  const inst = after.inst(functionUid);
  if (ir.op(inst) === Op.Function && ir.entryBlock(ir.id(inst))) return ir.id(inst);
  throw new NotFoundError(`instruction ${functionUid} is not a function with a body after this pass`);
}
