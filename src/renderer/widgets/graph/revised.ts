import type { Patch } from '../../../core/session/models';

/** Remembers the last graph, so that the host can answer with what differs from it. */
export class Revised<Graph extends { readonly revision: string }, Node> {
  private latest: Graph | undefined;

  constructor(
    private readonly nodesOf: (graph: Graph) => readonly Node[],
    private readonly withNodes: (graph: Graph, nodes: readonly Node[]) => Graph,
  ) {}

  /** What a patch leaves alone stays the same object, and so is not drawn again. */
  async load(ask: (base: string | undefined) => Promise<Graph | Patch<Node>>): Promise<Graph> {
    const base = this.latest;
    const answer = await ask(base?.revision);
    if (!('patch' in answer)) return (this.latest = answer);
    const nodes = [...this.nodesOf(base!)];
    for (const [index, node] of answer.patch) nodes[index] = node;
    const graph = answer.patch.length > 0 ? this.withNodes(base!, nodes) : base!;
    return (this.latest = { ...graph, revision: answer.revision });
  }
}
