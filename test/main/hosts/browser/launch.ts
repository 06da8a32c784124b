import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { BIN } from '../../../support/spirscope';

/** Starts the built program with no environment but `env`. It is stopped when the test ends. */
export function launch(args: string[], env: NodeJS.ProcessEnv = {}, input?: Uint8Array) {
  const child = spawn(process.execPath, [BIN, ...args], { env });
  child.stdin.end(input);
  const stderr = text(child.stderr);
  const ended = once(child, 'close').then(async () => ({ status: child.exitCode, stderr: await stderr }));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(async () => {
    await stop();
  });
  const firstLine = once(createInterface(child.stdout), 'line').then(([line]) => new URL(line as string));
  const url = () => Promise.race([firstLine, ended.then((end) => Promise.reject(new Error(end.stderr)))]);
  return { url, ended, stop };
}

/** A server of the test's own, on a free loopback port. */
export async function localServer(listener?: RequestListener): Promise<number> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

/** The sessions that the server behind a printed address knows. */
export async function sessionsAt(url: URL): Promise<unknown> {
  return (await fetch(new URL(`/api/sessions${url.search}`, url))).json();
}
