/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import { UsageError } from '../../../core/base/errors';
import { completePath } from '../../platform/folder-listing';
import type { Host } from '../../platform/api/host';
import { refuseInvalid } from '../../platform/api/validation';
import type { CommandChannel } from '../../platform/api/commands';

export function fileRoutes(host: Host) {
  return new Hono()
    .get('/', zValidator('query', z.object({ path: z.string() }), refuseInvalid), async (c) =>
      c.json(await completePath(c.req.valid('query').path)),
    )
    .post('/pick', async (c) => {
      if (!host.pickFile) throw new UsageError('this host has no file dialog');
      return c.json({ path: await host.pickFile() });
    })
    .post('/pick-folder', async (c) => {
      if (!host.pickFolder) throw new UsageError('this host has no folder dialog');
      return c.json({ path: await host.pickFolder() });
    });
}

/** What the host asks the page to open. */
export const commandRoutes = (commands: CommandChannel) => new Hono().get('/', () => commands.listen());
