/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import type { CommandChannel } from '../../platform/api/commands';
import { askForPath, type Host } from '../../platform/api/host';
import { query } from '../../platform/api/validation';
import { completePath } from '../../platform/folder-listing';

export function fileRoutes(host: Host) {
  return new Hono()
    .get('/', query({ path: z.string() }), async (c) => c.json(await completePath(c.req.valid('query').path)))
    .post('/pick', async (c) => c.json(await askForPath(host, 'shader')))
    .post('/pick-folder', async (c) => c.json(await askForPath(host, 'folder')));
}

/** What the host asks the page to open. */
export const commandRoutes = (commands: CommandChannel) => new Hono().get('/', () => commands.listen());
