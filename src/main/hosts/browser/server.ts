import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { InputError } from '../../../core/base/errors';
import { createWorkbench } from '../workbench';
import { aboutFile } from '../../platform/file-errors';
import { createSite } from '../site';
import { guard } from './guard';

const ADDRESS = '127.0.0.1';
/** A browser keeps the page's settings per port, so launches share one while it is free. */
const USUAL_PORT = 7470;

export interface BrowserHost {
  /** With the token. */
  readonly url: string;
  close(): Promise<void>;
}

/** Serves the workbench on loopback. Port 0 picks a free one. */
export async function startBrowserHost(historyPath: string, port?: number): Promise<BrowserHost> {
  const token = randomBytes(24).toString('hex');
  const workbench = createWorkbench({ historyPath, host: { kind: 'browser' } });
  const server = createServer();
  try {
    const app = new Hono().use(guard(token)).route('/', createSite(workbench));
    const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
    server.on('request', (request, response) => void listener(request, response));
    await listen(server, port ?? USUAL_PORT).catch((error: unknown) => {
      if (port !== undefined) throw error;
      return listen(server, 0);
    });
  } catch (error) {
    await workbench.close();
    throw error;
  }
  return {
    url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: async () => {
      server.close();
      server.closeAllConnections();
      await workbench.close();
    },
  };
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, ADDRESS), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw aboutFile(`port ${port}`, error);
    throw new InputError(`port ${port} is in use: name another with --port, or 0 for a free one`);
  }
}
