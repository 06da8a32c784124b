import type { Input } from '../../../../src/core/exec';
import type { ValueRow } from '../../../../src/core/tools/debugger/outcome';
import type * as Models from '../../../../src/main/features/debugger/models';
import { eventsOf, openWorkbench, type RunSource } from '../../../support/api';

export const textOf = ({ tokens }: Pick<Models.Execution, 'tokens'>) => tokens.map(({ text }) => text).join(' ');
export const byName = (rows: readonly ValueRow[]) =>
  Object.fromEntries(rows.map(({ name, scalars }) => [name, scalars.map(({ text }) => text).join(' ')]));

export function openDebugger() {
  const { json, request, run, folder } = openWorkbench();
  const send = (path: string, body: object, method = 'POST') =>
    request(`/debugger/${path}`, {
      method,
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });

  async function record(source: RunSource, flags: string[]) {
    const last = (await run(source, flags)).at(-1);
    if (last?.type !== 'saved') throw new Error(JSON.stringify(last));
    return last.sessionId;
  }

  async function lastEvent<Event>(path: string, body: object) {
    let last: Event | undefined;
    for await (const event of eventsOf<Event>(await send(path, body))) last = event;
    return last!;
  }

  async function trace(sessionId: number, input: Input, more: Partial<Models.TraceTarget> = {}) {
    const event = await lastEvent<Models.TraceEvent>('traces', { sessionId, pass: 0, invocation: 0, input, ...more });
    if (event.type !== 'traced') throw new Error(event.type === 'failed' ? event.message : event.type);
    const { summary } = event;
    const ask = <Body>(path: string, body?: object) => json<Body>(`/debugger/traces/${summary.traceId}/${path}`, body);
    const page = async <Row = ValueRow>(path: string, query = '') =>
      (await ask<Models.Page<Row>>(`${path}?from=0&count=999&${query}`)).rows;
    const stop = (destination: Models.Destination) => ask<Models.StopView>('stop', destination);
    return {
      summary,
      ask,
      page,
      stop,
      toLine: (line: number, from = -1, direction: 1 | -1 = 1) =>
        stop({ to: 'breakpoint', from, direction, breakpoints: { uids: [], lines: [{ file: 0, line }] } }),
      variables: async ({ position }: Models.StopView, frame = 0) =>
        byName(await page('variables', `position=${position}&frame=${frame}`)),
      origin: async (row: number, lane: number) =>
        ask<Models.OriginView>('origin', (await page('outputs'))[row].scalars[lane].from),
    };
  }

  return { json, request, folder, send, record, lastEvent, trace };
}
