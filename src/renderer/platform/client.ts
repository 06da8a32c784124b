import { QueryClient } from '@tanstack/react-query';
import { hc } from 'hono/client';
import type { Api } from '../../main/hosts/api';
import { fetchInGeneration } from './generation';

export const { api } = hc<Api>('/', { fetch: fetchInGeneration, init: { cache: 'no-store' } });

export const queryClient = new QueryClient({
  defaultOptions: {
    // A recorded session never changes, and the host is on this machine whether or not there is a network.
    queries: { staleTime: Infinity, gcTime: 10_000, retry: false, networkMode: 'always', structuralSharing: false },
    mutations: { networkMode: 'always' },
  },
});

type Answer = Pick<Response, 'ok' | 'headers' | 'text'>;

async function succeeded<Actual extends Answer>(request: Promise<Actual>): Promise<Actual> {
  const response = await request.catch((cause: unknown) => {
    throw new Error('The connection to SpirScope was lost. Is it still running?', { cause });
  });
  if (response.ok) return response;
  const text = await response.text();
  // The host's own guards answer in plain text.
  const isJson = response.headers.get('Content-Type')?.includes('json');
  throw new Error(isJson ? (JSON.parse(text) as { message: string }).message : text);
}

/** The body of a successful answer. Any other answer is thrown, with its message. */
export async function bodyOf<Body>(request: Promise<Answer & { json(): Promise<Body> }>): Promise<Body> {
  return (await succeeded(request)).json();
}

export async function blobOf(request: Promise<Answer & Pick<Response, 'blob'>>): Promise<Blob> {
  return (await succeeded(request)).blob();
}

/** The events of an answer that is one line of JSON for each. */
export async function* eventsOf<Event>(request: Promise<Answer & Pick<Response, 'body'>>): AsyncGenerator<Event> {
  const reader = (await succeeded(request)).body!.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (const line of lines) yield JSON.parse(line) as Event;
  }
}
