import { useRef } from 'react';
import type { Command } from '../../ui/commands';
import { useSession } from '../../session/store';

/** One way along a graph's edges. */
export interface Way {
  /** Such as `a successor`. */
  readonly noun: string;
  /** The instructions to select, from a node. */
  readonly from: (uid: number) => readonly number[];
}

export interface Ways {
  readonly up: Way;
  readonly down: Way;
}

/** Commands that move the selection along edges. Without a node to start from, they select `startOf()`. */
export function useWalk(ways: Ways, uid: number | undefined, startOf: () => number | undefined): Command[] {
  const select = useSession((state) => state.select);
  // Where the last move could have gone, with where it went first.
  const fork = useRef<readonly number[]>([]);
  const take = (targets: readonly number[]): void => {
    fork.current = targets;
    if (targets.length > 0) select(targets[0]);
  };
  const go = (way: Way): void => take(uid === undefined ? [startOf() ?? []].flat() : way.from(uid));
  return [
    { title: `Go to ${ways.up.noun}`, keys: ['ArrowUp'], run: () => go(ways.up) },
    { title: `Go to ${ways.down.noun}`, keys: ['ArrowDown'], run: () => go(ways.down) },
    {
      title: 'Take another edge instead',
      keys: ['O'],
      run: () => take([...fork.current.slice(1), ...fork.current.slice(0, 1)]),
    },
  ];
}
