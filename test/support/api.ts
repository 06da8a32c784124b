import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import type { RunEvent } from '../../src/main/features/record/runs';
import type { Line, Overview } from '../../src/core/session/models';
import { createWorkbench } from '../../src/main/hosts/workbench';
import type { Host } from '../../src/main/platform/api/host';

export type RunSource = Record<string, string | File>;

/** A workbench on a history of its own, closed when the suite ends. */
export function openWorkbench(host: Host = { kind: 'browser' }) {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-api-'));
  const workbench = createWorkbench({ historyPath: join(folder, 'history.db'), host });
  afterAll(async () => {
    await workbench.close();
    rmSync(folder, { recursive: true });
  });

  const request = (path: string, init?: RequestInit) =>
    workbench.fetch(new Request(`http://localhost/api${path}`, init));
  async function json<Body>(path: string, body?: object): Promise<Body> {
    const post = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
    const response = await request(path, body && post);
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return (await response.json()) as Body;
  }
  function start(source: RunSource, flags: string[]) {
    const body = new FormData();
    for (const [name, value] of Object.entries(source)) body.append(name, value);
    for (const flag of flags) body.append('flags[]', flag);
    return request('/runs', { method: 'POST', body });
  }
  async function run(source: RunSource, flags: string[]) {
    const events: RunEvent[] = [];
    for await (const event of eventsOf<RunEvent>(await start(source, flags))) events.push(event);
    return events;
  }
  /** Gives, for each pass of the new session, a way to ask about it. */
  async function record(source: RunSource, flags: string[]) {
    const last = (await run(source, flags)).at(-1);
    if (last?.type !== 'saved') throw new Error(JSON.stringify(last));
    return (pass: number) => {
      const ask = <Body>(path: string, body?: object) =>
        json<Body>(`/sessions/${last.sessionId}/passes/${pass}/${path}`, body);
      const lines = () => ask<Line[]>('lines?from=0&count=1000');
      const overview = () => ask<Overview>('overview');
      const find = async (start: string) => (await lines()).find((line) => textOf(line).startsWith(start))!;
      return { ask, lines, overview, find };
    };
  }
  return { workbench, folder, request, json, start, run, record };
}

export async function* eventsOf<Event>(response: Response): AsyncGenerator<Event> {
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    for (const line of chunk.trimEnd().split('\n')) yield JSON.parse(line) as Event;
  }
}

export function upload(content: string | Uint8Array<ArrayBuffer>, name = 'test.spvasm'): RunSource {
  return { kind: 'upload', file: new File([content], name) };
}

export function sample(fileName: string): RunSource {
  return { kind: 'sample', fileName };
}

/** Tokens that the pass took out are in [-brackets-], and those that it put in are in {+braces+}. */
export function textOf({ tokens }: Line): string {
  return tokens
    .map(({ text, edit }) => (edit === 'old' ? `[-${text}-]` : edit === 'new' ? `{+${text}+}` : text))
    .join(' ');
}
