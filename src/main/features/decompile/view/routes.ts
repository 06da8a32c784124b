/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { summaryOf } from '../../../../core/session/steps';
import { json, natural, query } from '../../../platform/api/validation';
import { expressionChange, expressionText } from '../../../sessions/decompiled/expressions';
import { sourceOfStage } from '../../../sessions/decompiled/stage-source';
import type { OpenSession } from '../../../sessions/open-session';
import type { Viewpoint } from '../../../sessions/pairs';
import { moment, viewpoint } from '../../../sessions/route-params';
import type { ViewServices } from '../../../sessions/view-server';
import { crossCompile } from '../../../toolchains/spirv-cross/spirv-cross';
import { Folding } from './folding';
import { frameOf, hunksOf, placesWith, rowsOf, type Drawing } from './frames';
import { Listings } from './listings';

const MAX_ROWS = 1000;

const count = z.int().nonnegative();
const folds = z.array(z.string()).readonly();
const frameRequest = z.object({
  folds,
  target: z
    .union([z.object({ uid: count }), z.object({ isStep: z.literal(true) }), z.object({ place: count })])
    .optional(),
  unfolds: z.boolean().optional(),
  anchors: z.array(count).max(MAX_ROWS).readonly().optional(),
  reach: count.max(MAX_ROWS / 2),
});

/** A pass of one step has nothing to tell apart. */
function causesIn(open: OpenSession, pass: number): Drawing['causeOf'] {
  if ((open.session.passes[pass - 1]?.steps ?? 0) < 2) return undefined;
  return (uids) => {
    const steps = open.steps(pass);
    const first = uids.reduce((least, uid) => Math.min(least, steps.stepsTouching(uid).at(0) ?? least), Infinity);
    return first < Infinity ? summaryOf(steps, first, open.passNaming(pass)) : undefined;
  };
}

/** A module as source: what is on screen, all of it for an export, and single expressions. */
export function decompiledRoutes(services: ViewServices) {
  const { sessions, at } = services;
  const listings = new Listings(services);
  const drawingOf = (when: Viewpoint): Drawing => {
    const isPair = when.against !== undefined;
    const causeOf = isPair || when.step ? undefined : causesIn(sessions.open(when.id), when.pass);
    return { listing: listings.at(when), isPair, causeOf };
  };
  return new Hono()
    .basePath('/:id/passes/:pass/decompiled')
    .post('/frame', viewpoint, json(frameRequest), (c) =>
      c.json(frameOf(drawingOf(c.req.valid('param')), c.req.valid('json'))),
    )
    .post('/rows', viewpoint, json(z.object({ folds, from: count, count: count.max(MAX_ROWS) })), (c) => {
      const [drawing, asked] = [drawingOf(c.req.valid('param')), c.req.valid('json')];
      return c.json(rowsOf(drawing, new Folding(drawing.listing, asked.folds), asked.from, asked.count));
    })
    .get('/hunks', viewpoint, (c) => c.json(hunksOf(listings.at(c.req.valid('param')))))
    .get('/matches', viewpoint, query({ text: z.string().min(1) }), (c) => {
      const { listing, isPair } = drawingOf(c.req.valid('param'));
      return c.json(placesWith(listing, c.req.valid('query').text, isPair));
    })
    .get('/text', viewpoint, query({ language: z.enum(['glsl', 'hlsl', 'msl']) }), async (c) => {
      const [{ after }, { language }] = [at(c.req.valid('param')), c.req.valid('query')];
      const text =
        language === 'glsl' ? sourceOfStage(after).text() : await crossCompile(after.snapshot().words, language);
      return c.json({ text });
    })
    .get('/expression', moment, query({ uid: natural }), (c) =>
      c.json({ text: expressionText(at(c.req.valid('param')).after, c.req.valid('query').uid) }),
    )
    .get('/change', moment, query({ uid: natural.optional() }), (c) => {
      const { id, pass, step = 0 } = c.req.valid('param');
      const open = sessions.open(id);
      const comparison = open.comparison(pass, step);
      return c.json(expressionChange(comparison, c.req.valid('query').uid ?? open.steps(pass).args(step)[0]) ?? null);
    });
}
