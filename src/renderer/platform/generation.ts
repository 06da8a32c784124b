import { create } from 'zustand';
import { GENERATION_HEADER } from '../../core/base/history-generation';

/** Whether another history has taken the place of the one that this page knows. */
export const useIsHistoryReplaced = create<boolean>(() => false);

let known: string | undefined;

export async function fetchInGeneration(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const headers = new Headers(init?.headers);
  if (known !== undefined) headers.set(GENERATION_HEADER, known);
  const response = await fetch(input, { ...init, headers });
  const generation = response.headers.get(GENERATION_HEADER) ?? known;
  known ??= generation;
  if (generation !== known) useIsHistoryReplaced.setState(true, true);
  return response;
}
