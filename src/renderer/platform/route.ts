import { useSyncExternalStore } from 'react';

export const START_ADDRESS = '#/';
export const HISTORY_ADDRESS = '#/history';
export const SURVEY_ADDRESS = '#/survey';

/** It may name the pass to open on, the instruction to select there or 0, and a step of the pass. */
export function sessionAddress(id: number, ...place: [pass?: number, uid?: number, step?: number]): string {
  return ['#/session', id, ...place].join('/');
}

/** With fewer than two sessions, the screen asks for the rest. A third number is the aligned pass to open on. */
export function compareAddress(...ids: readonly number[]): string {
  return ['#/compare', ...ids].join('/');
}

export function navigate(address: string): void {
  location.hash = address;
}

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

export interface Route {
  /** Empty on the start screen. */
  readonly screen: string;
  readonly ids: readonly number[];
}

export function useRoute(): Route {
  const match = /^#\/([a-z]+)((?:\/\d+)*)$/.exec(useSyncExternalStore(subscribe, () => location.hash));
  return { screen: match?.[1] ?? '', ids: match?.[2].split('/').slice(1).map(Number) ?? [] };
}
