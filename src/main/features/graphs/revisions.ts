import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Patch } from '../../../core/session/models';

/** Enough for a few pages, each with a request or two under way. */
const KEPT = 12;

/** The graphs that were sent last, so that the next answer can be what differs from one of them. */
export class Revisions<Kept extends object> {
  private readonly kept = new LRUCache<string, Kept>({ max: KEPT });

  get(revision: string | undefined): Kept | undefined {
    return revision === undefined ? undefined : this.kept.get(revision);
  }

  /** Returns its revision. */
  add(graph: Kept): string {
    const revision = randomUUID();
    this.kept.set(revision, graph);
    return revision;
  }
}

/** The lists must be equally long. */
export function differences<Node>(
  old: readonly Node[],
  nodes: readonly Node[],
  isSame: (a: Node, b: Node) => boolean,
): Patch<Node>['patch'] {
  const patch: [number, Node][] = [];
  nodes.forEach((node, index) => old[index] === node || isSame(old[index], node) || patch.push([index, node]));
  return patch;
}
