import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { timingSafeEqual } from 'hono/utils/buffer';

/** Any port, because an SSH tunnel may end at another one. */
const LOOPBACK = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/**
 * The API reads files, so it answers only the user who launched it, and only through its own page. The printed address
 * carries the token, and a cookie carries it from then on.
 */
export function guard(token: string): MiddlewareHandler {
  return async (c, next) => {
    // A site that points its own name at 127.0.0.1 still sends that name.
    const host = c.req.header('Host') ?? '';
    if (!LOOPBACK.test(host)) return c.text('SpirScope answers only as 127.0.0.1 or localhost.', 403);

    // Browsers share cookies between ports: each server needs a name of its own, and a neighbour's page may send ours.
    const cookie = `spirscope-${new URL(c.req.url).port}`;
    const isLaunch = await timingSafeEqual(token, c.req.query('token') ?? '');
    const origin = c.req.header('Origin') ?? `http://${host}`;
    const site = c.req.header('Sec-Fetch-Site') ?? 'none';
    if (origin !== `http://${host}` || !(isLaunch || site === 'none' || site === 'same-origin')) {
      return c.text('SpirScope answers only its own page.', 403);
    }
    if (!isLaunch && !(await timingSafeEqual(token, getCookie(c, cookie) ?? ''))) {
      return c.text('Open the address that `spirscope serve` printed. Its token changes with each launch.', 401);
    }
    await next();
    if (isLaunch) setCookie(c, cookie, token, { httpOnly: true, sameSite: 'Strict' });
    return undefined;
  };
}
