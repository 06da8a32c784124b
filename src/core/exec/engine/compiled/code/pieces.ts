// A function of the module becomes one JavaScript function where it can, and else several pieces, each of which returns
// the id of the next. A piece has one entry. A new one starts where lanes wait for each other, where V8 would stop
// optimizing, and where control flow has no structured form.
import { DominatorTree, reversed, type Edges } from '../../../../analysis/dominators';
import { append } from '../../../../base/maps';
import { PIECE_CHARACTERS, type Edge, type Node } from './code';

export interface Piece {
  readonly id: number;
  readonly body: string;
}

/** A function's nodes by rank, which grows along every edge but those that close a cycle. */
class Graph {
  readonly ranks: ReadonlyMap<Node, number>;
  readonly predecessors: Edges;
  readonly dominators: DominatorTree;
  /** For the start of a cycle the last rank in it, and -1 for any other node. */
  readonly ends: number[];
  /** The characters before each rank. */
  readonly sizes = [0];

  constructor(readonly nodes: readonly Node[]) {
    const ranks = (this.ranks = new Map(nodes.map((node, rank) => [node, rank])));
    const successors = nodes.map(({ exit }) => exit!.edges.map(({ to }) => ranks.get(to)!));
    this.predecessors = reversed(successors);
    this.dominators = new DominatorTree(0, successors, this.predecessors);
    this.ends = this.predecessors.map((sources, rank) =>
      sources.reduce((end, source) => (source >= rank ? Math.max(end, source) : end), -1),
    );
    for (let rank = nodes.length - 1; rank >= 0; rank--)
      for (let inner = rank + 1; inner <= this.ends[rank]; inner = Math.max(inner, this.ends[inner]) + 1)
        this.ends[rank] = Math.max(this.ends[rank], this.ends[inner]);
    for (const { text, exit } of nodes)
      this.sizes.push(this.sizes.at(-1)! + text.length + exit!.render(({ moves }) => `${moves}break B0000;`).length);
  }

  sizeOf(first: number, last = first): number {
    return this.sizes[last + 1] - this.sizes[first];
  }
}

/** For each rank, that of the first node of its piece. */
function partition(graph: Graph): number[] {
  const { nodes, predecessors, dominators, ends } = graph;
  const mustStart = nodes.map(({ isHead }, rank) => isHead || rank === 0);
  for (;;) {
    const [heads, sizes]: number[][] = [[], []];
    nodes.forEach((_, rank) => {
      const head = heads[dominators.parent[rank]];
      // A loop that fits one piece is not cut.
      const loop = ends[rank] < 0 ? Infinity : graph.sizeOf(rank, ends[rank]);
      const joins =
        !mustStart[rank] &&
        sizes[head] + (loop <= PIECE_CHARACTERS ? loop : graph.sizeOf(rank)) <= PIECE_CHARACTERS &&
        predecessors[rank].every((from) => (from < rank ? heads[from] === head : dominators.dominates(rank, from)));
      heads[rank] = joins ? head : rank;
      sizes[heads[rank]] = (joins ? sizes[head] : 0) + graph.sizeOf(rank);
    });
    const entered = heads.flatMap((head, rank) =>
      head !== rank && predecessors[rank].some((from) => heads[from] !== head) ? rank : [],
    );
    if (entered.length === 0) return heads;
    for (const rank of entered) mustStart[rank] = true;
  }
}

/**
 * Nests the nodes along the dominator tree. One that several edges lead to follows a labelled block around its
 * dominator, and one that lies past a loop follows a labelled block around that loop.
 */
export function piecesOf(nodes: readonly Node[]): Piece[] {
  const graph = new Graph(nodes);
  const { ranks, predecessors, dominators, ends } = graph;
  const heads = partition(graph);
  const isLoop = (rank: number): boolean =>
    predecessors[rank].some((from) => from >= rank && heads[from] === heads[rank]);
  const [afterNode, afterLoop] = [new Map<number, number[]>(), new Map<number, number[]>()];
  const isLabelled: boolean[] = [];
  const loopsAround: (readonly number[])[] = [];
  nodes.forEach((_, rank) => {
    const parent = dominators.parent[rank];
    let loops = heads[rank] === rank ? [] : loopsAround[parent];
    const left = loops.findIndex((header) => ends[header] < rank);
    const isJoin = heads[rank] !== rank && predecessors[rank].filter((from) => from < rank).length > 1;
    if (left >= 0) append(afterLoop, loops[left], rank);
    else if (isJoin) append(afterNode, parent, rank);
    if (left >= 0) loops = loops.slice(0, left);
    isLabelled[rank] = left >= 0 || isJoin;
    loopsAround[rank] = isLoop(rank) ? [...loops, rank] : loops;
  });

  const followedBy = (text: string, followers: readonly number[] = []): string =>
    followers.reduce((inner, rank) => `B${rank}:{${inner}}\n${render(rank)}`, text);
  const render = (rank: number): string => {
    const follow = ({ to, moves }: Edge): string => {
      const target = ranks.get(to)!;
      if (heads[target] !== heads[rank]) return `${moves}return ${to.id};`;
      if (target <= rank) return `${moves}continue C${target};`;
      return moves + (isLabelled[target] ? `break B${target};` : render(target));
    };
    const text = followedBy(nodes[rank].text + nodes[rank].exit!.render(follow), afterNode.get(rank));
    return isLoop(rank) ? followedBy(`C${rank}:for(;;){\n${text}}`, afterLoop.get(rank)) : text;
  };
  return heads.flatMap((head, rank) => (head === rank ? { id: nodes[rank].id, body: render(rank) } : []));
}
