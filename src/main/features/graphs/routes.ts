/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import { NO_ID, type Func } from '../../../core/ir/handles';
import { lostTextOf, textOf } from '../../../core/session/blocks';
import type { Comparison } from '../../../core/session/comparison';
import type { BlockText } from '../../../core/session/models';
import { Pair } from '../../../core/session/pair';
import { Op } from '../../../core/spirv/generated/enums';
import { natural, query, refuseInvalid } from '../../platform/api/validation';
import type { Viewpoint, Viewpoints } from '../../sessions/pairs';
import { viewpoint } from '../../sessions/route-params';
import { NotFoundError } from '../../store/history/history';
import { DominatorViews } from './dominator-view';
import { FlowGraphs } from './flow-graph';
import { neighbourhoodOf } from './neighbourhood';
import { overlaidGraph } from './overlaid-graph';
import { removedBlocksOf, type RemovedBlock } from './removed-blocks';

const MAX_BLOCK_TEXTS = 5000;

const body = <Shape extends z.ZodRawShape>(shape: Shape) => zValidator('json', z.object(shape), refuseInvalid);

const uid = z.int().nonnegative();
const blocks = z.array(uid).max(MAX_BLOCK_TEXTS);
const count = z.int().nonnegative().optional();
const base = z.string().optional();
const choices = z.array(z.object({ uid, action: z.enum(['fold', 'unfold', 'reveal']) })).default([]);
const expansions = z.array(z.object({ uid: z.int(), side: z.enum(['operands', 'users']), count }));
const grouping = z.enum(['opcode', 'block']).default('opcode');

/** The three graphs, of one session after one pass or step. */
export function graphRoutes(at: Viewpoints) {
  const flowGraphs = new FlowGraphs();
  const dominatorViews = new DominatorViews();
  return new Hono()
    .basePath('/:id/passes/:pass')
    .post('/cfg', viewpoint, body({ function: uid, depth: count, choices, base, texts: blocks.default([]) }), (c) => {
      const comparison = at(c.req.valid('param'));
      const { function: functionUid, base, texts: asked, ...folds } = c.req.valid('json');
      const texts = textsOf(comparison, asked);
      if (comparison instanceof Pair) return c.json({ ...overlaidGraph(comparison, functionUid, folds), texts });
      const removed = removedAt(c.req.valid('param'), comparison, functionUid);
      const func = functionWithBody(comparison, functionUid);
      return c.json({ ...flowGraphs.of(comparison, func, folds, base, removed), texts });
    })
    .post('/block-texts', viewpoint, body({ blocks }), (c) =>
      c.json(textsOf(at(c.req.valid('param')), c.req.valid('json').blocks)),
    )
    .get('/dominators', viewpoint, query({ function: natural, post: z.stringbool(), base }), (c) => {
      const comparison = at(c.req.valid('param'));
      const { function: functionUid, post, base } = c.req.valid('query');
      const removed = removedAt(c.req.valid('param'), comparison, functionUid);
      return c.json(dominatorViews.of(comparison, functionWithBody(comparison, functionUid), post, base, removed));
    })
    .post('/def-use', viewpoint, body({ centre: uid, function: uid, expansions, grouping }), (c) => {
      const comparison = at(c.req.valid('param'));
      const { function: functionUid, ...request } = c.req.valid('json');
      const func = functionUid ? functionWithBody(comparison, functionUid) : NO_ID;
      return c.json(neighbourhoodOf(comparison, { ...request, func }));
    });
}

/** After a whole pass a graph is that of its result, and the removed blocks are only counted. */
function removedAt({ step }: Viewpoint, comparison: Comparison, functionUid: number): RemovedBlock[] {
  return step === undefined ? [] : removedBlocksOf(comparison, functionUid);
}

function textsOf(comparison: Comparison, uids: readonly number[]): BlockText[] {
  const { after } = comparison;
  return uids.flatMap((block) => {
    const label = after.inst(block);
    const isThere = after.ir.op(label) === Op.Label;
    return (isThere ? textOf(comparison, after.ir.id(label)) : lostTextOf(comparison, block)) ?? [];
  });
}

function functionWithBody({ after }: Comparison, functionUid: number): Func {
  const func = after.definedFunction(functionUid);
  if (func) return func;
  throw new NotFoundError(`instruction ${functionUid} is not a function with a body after this pass`);
}
