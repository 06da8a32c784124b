import { once } from 'node:events';
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { workspace } from '../../../support/spirscope';
import { launch, localServer, sessionsAt } from './launch';

async function serve(args: string[] = [], db = workspace().path('history.db'), input?: Uint8Array) {
  const server = launch(['--db', db, 'serve', '--port', '0', ...args], {}, input);
  const url = await server.url();
  // Not fetch, which lets no caller set Host.
  const ask = async (path: string, headers: OutgoingHttpHeaders = {}, method = 'GET') => {
    const sent = request({ host: url.hostname, port: url.port, path, method, headers, agent: false }).end();
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  const page = await ask(`/${url.search}`);
  const cookie = page.headers['set-cookie']![0].split(';')[0];
  const statusOf = async (...parts: Parameters<typeof ask>) => (await ask(...parts)).status;
  return { ...server, url, page, cookie, statusOf };
}

describe('serve', () => {
  test('prints an address that gives the page, under a strict policy', async () => {
    const { url, page } = await serve();
    expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}$/);
    expect(page.body).toContain('<title>SpirScope</title>');
    expect(page.headers['content-security-policy']).toContain("default-src 'none'; script-src 'self';");
    expect(page.headers['set-cookie']![0]).toMatch(/; HttpOnly; SameSite=Strict$/);
  });

  test('records a file or stdin, points at the session, and keeps it over a restart', async () => {
    const { path, read } = workspace();
    const first = await serve([path('in.spv')], path('history.db'));
    expect(first.url.hash).toBe('#/session/1');
    await first.stop();
    const second = await serve(['-'], path('history.db'), read('in.spv'));
    expect(second.url.hash).toBe('#/session/2');
    expect(second.url.search).not.toBe(first.url.search);
    expect(await sessionsAt(second.url)).toMatchObject([
      { id: 2, fileName: 'stdin', flags: ['-O'] },
      { id: 1, fileName: 'in.spv', filePath: path('in.spv') },
    ]);
  });

  test.each(['SIGINT', 'SIGTERM'] as const)('ends cleanly on %s, with a stream still open', async (signal) => {
    const { path, has } = workspace();
    const { url, stop } = await serve([], path('history.db'));
    expect((await fetch(new URL(`/api/commands${url.search}`, url))).status).toBe(200);
    expect(await stop(signal)).toEqual({
      status: 0,
      stderr: 'Open this address in a browser. Ctrl+C stops the server.\n',
    });
    expect(['history.db', 'history.db-journal', 'history.db-wal'].filter(has)).toEqual(['history.db']);
  });

  test('names a port that is taken, a port that is none, and a bad input', async () => {
    const { refuse } = workspace({ 'empty.spv': '' });
    const port = await localServer();
    expect(refuse(1, `serve --port ${port}`)).toContain(`port ${port} is in use`);
    expect(refuse(2, 'serve --port 65536')).toContain('from 0 to 65535');
    expect(refuse(1, 'serve --port 0 empty.spv')).toMatch(/empty\.spv: .*empty/);
  });

  test('without --port, two servers run side by side', async () => {
    const args = ['--db', workspace().path('history.db'), 'serve'];
    const first = await launch(args).url();
    const second = await launch(args).url();
    expect(second.port).not.toBe(first.port);
    expect(await sessionsAt(second)).toEqual([]);
  });
});

describe('the guard', () => {
  test('wants the token, in the address or in its cookie', async () => {
    const { url, cookie, statusOf } = await serve();
    for (const path of ['/', '/api/sessions']) {
      expect(await statusOf(path)).toBe(401);
      expect(await statusOf(`${path}?token=`)).toBe(401);
      expect(await statusOf(`${path}${url.search}0`)).toBe(401);
      expect(await statusOf(path, { cookie: `${cookie}0` })).toBe(401);
      expect(await statusOf(`${path}${url.search}`)).toBe(200);
      expect(await statusOf(path, { cookie })).toBe(200);
    }
  });

  test('wants a loopback name, at any port', async () => {
    const { url, cookie, statusOf } = await serve();
    expect(await statusOf(`/${url.search}`, { host: `other.invalid:${url.port}` })).toBe(403);
    expect(await statusOf(`/${url.search}`, { host: 'localhost.invalid' })).toBe(403);
    expect(await statusOf('/api/sessions', { cookie, host: `localhost:${url.port}` })).toBe(200);
    expect(await statusOf(`/${url.search}`, { host: 'localhost:9000' })).toBe(200);
  });

  test('refuses other pages, even those on another port that get the cookie', async () => {
    const { url, cookie, statusOf } = await serve();
    const cancel = (origin: string) => statusOf('/api/runs/none/cancel', { cookie, origin }, 'POST');
    expect(await cancel(url.origin)).toBe(200);
    for (const origin of ['http://other.invalid', 'http://127.0.0.1:1', 'null']) expect(await cancel(origin)).toBe(403);
    expect(await statusOf('/api/sessions', { cookie, 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await statusOf('/api/sessions', { cookie, 'sec-fetch-site': 'same-origin' })).toBe(200);
    // The printed address may be followed as a link.
    expect(await statusOf(`/${url.search}`, { 'sec-fetch-site': 'cross-site' })).toBe(200);
  });

  test('serves no file from outside the page', async () => {
    const { cookie, statusOf } = await serve();
    for (const path of ['/../main/index.js', '/..%2fmain/index.js', '/%2e%2e/main/index.js']) {
      expect(await statusOf(path, { cookie })).toBeOneOf([400, 404]);
    }
  });
});
