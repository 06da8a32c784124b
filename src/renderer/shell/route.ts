import { useSyncExternalStore } from 'react';

export const START_ADDRESS = '#/';

export function sessionAddress(id: number): string {
  return `#/session/${id}`;
}

export function navigate(address: string): void {
  location.hash = address;
}

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

/** The session that the address names; undefined on the start screen. */
export function useSessionId(): number | undefined {
  const match = /^#\/session\/(\d+)$/.exec(useSyncExternalStore(subscribe, () => location.hash));
  return match ? Number(match[1]) : undefined;
}
