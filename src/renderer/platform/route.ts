import { create } from 'zustand';

export const START_ADDRESS = '#/';
export const HISTORY_ADDRESS = '#/history';

/** It may name the pass to open on, the instruction to select there or 0, and a step of the pass. */
export function sessionAddress(id: number, ...place: [pass?: number, uid?: number, step?: number]): string {
  return ['#/session', id, ...place.filter((number) => number !== undefined)].join('/');
}

/** With fewer than two sessions, the screen asks for the rest. A third number is the aligned pass to open on, a fourth the instruction to select. */
export function compareAddress(...ids: readonly number[]): string {
  return ['#/compare', ...ids].join('/');
}

/** Searches a session for the pass and the rewrite that made one of a GPU driver's figures worse. */
export function gpuBisectionAddress(sessionId: number, target: string, metric: string): string {
  return `#/bisection/${sessionId}?${new URLSearchParams({ gpu: target, metric })}`;
}

export function navigate(address: string): void {
  location.hash = address;
}

/** What the address was when the user came to it. */
export interface Route {
  /** Empty on the start screen. */
  readonly screen: string;
  readonly ids: readonly number[];
  /** What follows the `?`. */
  readonly options: URLSearchParams;
  /** Tells one arrival at an address from the next. */
  readonly visit: number;
}

function routeOf(address: string, visit: number): Route {
  const match = /^#\/([a-z]+)((?:\/\d+)*)(\?.*)?$/.exec(address);
  const ids = match?.[2].split('/').slice(1).map(Number) ?? [];
  return { screen: match?.[1] ?? '', ids, options: new URLSearchParams(match?.[3]), visit };
}

export const useRoute = create<Route>(() => routeOf('', 0));

/** Browsers ignore or refuse more than 100 changes of the address in ten seconds, which a held key would make. */
const REWRITE_MILLISECONDS = 120;

let current = '';
let rewrittenAt = -Infinity;
let rewriting: ReturnType<typeof setTimeout> | undefined;

export function followAddress(): void {
  const arrive = (): void => {
    clearTimeout(rewriting);
    current = location.hash;
    useRoute.setState(({ visit }) => routeOf(current, visit + 1));
  };
  arrive();
  addEventListener('hashchange', arrive);
}

/** Makes the address say where the user has got to within a screen, for a reload, a link and Back. The route stays. */
export function rewriteAddress(address: string, visit: number): void {
  if (visit !== useRoute.getState().visit) return;
  const rewrite = (): void => {
    // Otherwise the user has just left, and the event that says so is on its way.
    if (location.hash !== current || address === current) return;
    history.replaceState(null, '', address);
    [current, rewrittenAt] = [location.hash, performance.now()];
  };
  clearTimeout(rewriting);
  const wait = rewrittenAt + REWRITE_MILLISECONDS - performance.now();
  if (wait > 0) rewriting = setTimeout(rewrite, wait);
  else rewrite();
}
