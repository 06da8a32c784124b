import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { InputError } from '../../core/base/errors';
import type { Workbench } from './workbench';
import { pageDirectory } from '../platform/paths';

const SELF = ["'self'"];
const NONE = ["'none'"];

/** What both hosts serve: the API and the built page, under one content security policy. */
export function createSite(workbench: Workbench): Hono {
  if (!existsSync(join(pageDirectory, 'index.html')))
    throw new InputError('the page is not built: run `npm run build`');
  const headers = secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      connectSrc: SELF,
      fontSrc: SELF,
      imgSrc: SELF,
      // The menu library writes style elements.
      styleSrc: [...SELF, "'unsafe-inline'"],
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
    referrerPolicy: 'same-origin',
    strictTransportSecurity: false,
  });
  const site = new Hono();
  site
    .use(headers)
    .all('/api/*', (c) => workbench.fetch(c.req.raw))
    .use(async (c, next) => {
      // After an upgrade, a cached page would name assets that are gone.
      c.header('Cache-Control', 'no-cache');
      await next();
    })
    .use(serveStatic({ root: pageDirectory }));
  return site;
}

/** What the page is to show first. */
export interface Opening {
  readonly session?: number;
  readonly analysis?: number;
}

/** The fragment of the address at which the page shows that, or else its start screen. */
export function pageFragment({ session, analysis }: Opening): string {
  return session !== undefined ? `#/session/${session}` : analysis !== undefined ? `#/analysis/${analysis}` : '';
}
