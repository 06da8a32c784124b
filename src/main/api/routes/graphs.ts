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
import { DominatorViews } from '../views/dominator-view';
import { FlowGraphs } from '../views/flow-graph';
import { neighbourhoodOf } from '../views/neighbourhood';
import { moment, natural, query, refuseInvalid } from './validation';

const MAX_BLOCK_TEXTS = 5000;

const body = <Shape extends z.ZodRawShape>(shape: Shape) => zValidator('json', z.object(shape), refuseInvalid);

const uid = z.int().nonnegative();
const count = z.int().nonnegative().optional();
const base = z.string().optional();
const choices = z.array(z.object({ uid, action: z.enum(['fold', 'unfold', 'reveal']) })).default([]);
const expansions = z.array(z.object({ uid: z.int(), side: z.enum(['operands', 'users']), count }));
const grouping = z.enum(['opcode', 'block']).default('opcode');

/** The three graphs, of one session after one pass or step. */
export function graphRoutes(comparisons: Comparisons) {
  const flowGraphs = new FlowGraphs();
  const dominatorViews = new DominatorViews();
  return new Hono()
    .basePath('/:id/passes/:pass')
    .post('/cfg', moment, body({ function: uid, depth: count, choices, base }), (c) => {
      const comparison = comparisons.at(c.req.valid('param'));
      const { function: functionUid, base, ...folds } = c.req.valid('json');
      return c.json(flowGraphs.of(comparison, functionWithBody(comparison, functionUid), folds, base));
    })
    .post('/block-texts', moment, body({ blocks: z.array(uid).max(MAX_BLOCK_TEXTS) }), (c) => {
      const comparison = comparisons.at(c.req.valid('param'));
      const { after } = comparison;
      const labels = c.req.valid('json').blocks.map((block) => after.inst(block));
      return c.json(
        labels.filter((inst) => after.ir.op(inst) === Op.Label).map((label) => textOf(comparison, after.ir.id(label))),
      );
    })
    .get('/dominators', moment, query({ function: natural, post: z.stringbool(), base }), (c) => {
      const comparison = comparisons.at(c.req.valid('param'));
      const { function: functionUid, post, base } = c.req.valid('query');
      return c.json(dominatorViews.of(comparison, functionWithBody(comparison, functionUid), post, base));
    })
    .post('/def-use', moment, body({ centre: uid, function: uid, expansions, grouping }), (c) => {
      const comparison = comparisons.at(c.req.valid('param'));
      const { function: functionUid, ...request } = c.req.valid('json');
      const func = functionUid ? functionWithBody(comparison, functionUid) : NO_ID;
      return c.json(neighbourhoodOf(comparison, { ...request, func }));
    });
}

function functionWithBody({ after }: Comparison, functionUid: number): Func {
  const { ir } = after;
  const inst = after.inst(functionUid);
  if (ir.op(inst) === Op.Function && ir.entryBlock(ir.id(inst))) return ir.id(inst);
  throw new NotFoundError(`instruction ${functionUid} is not a function with a body after this pass`);
}
