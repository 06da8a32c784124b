/** Edges in both directions, by vertex: those of vertex v are `first[v]` up to `first[v + 1]`. */
export interface Graph {
  readonly labels: Float64Array;
  readonly first: Int32Array;
  readonly neighbours: Int32Array;
  /** A hash of each edge's role and direction, above 0. */
  readonly weights: Int32Array;
}

/** One graph's vertices, ordered so that each cell is a range. */
class Side {
  readonly order: Int32Array;
  readonly position: Int32Array;
  readonly cellOf: Int32Array;
  /** What tells a touched vertex from the others of its cell; 0 if it is not touched. */
  readonly keys: Float64Array;
  touched: number[];

  constructor(private readonly graph: Graph) {
    this.keys = graph.labels.slice();
    this.order = new Int32Array(this.keys.length).map((_, vertex) => vertex);
    this.position = this.order.slice();
    this.cellOf = new Int32Array(this.keys.length);
    this.touched = [...this.order];
  }

  touch(vertex: number, weight: number): void {
    if (this.keys[vertex] === 0) this.touched.push(vertex);
    this.keys[vertex] += weight;
  }

  touchNeighbours(start: number, end: number): void {
    const { first, neighbours, weights } = this.graph;
    for (let at = start; at < end; at++) {
      const vertex = this.order[at];
      for (let edge = first[vertex]; edge < first[vertex + 1]; edge++) this.touch(neighbours[edge], weights[edge]);
    }
  }

  sortTouched(): number[] {
    const { cellOf, keys } = this;
    return this.touched.sort((x, y) => cellOf[x] - cellOf[y] || keys[x] - keys[y] || x - y);
  }

  clearTouched(): void {
    for (const vertex of this.touched) this.keys[vertex] = 0;
    this.touched = [];
  }

  place(vertex: number, at: number, cell: number): void {
    const displaced = this.order[at];
    this.order[(this.position[displaced] = this.position[vertex])] = displaced;
    this.order[(this.position[vertex] = at)] = vertex;
    this.cellOf[vertex] = cell;
  }
}

interface Cell {
  readonly start: number;
  end: number;
  /** The cell from whose end it was split. */
  readonly parent: number;
  isQueued: boolean;
}

/**
 * Colour refinement of two graphs at once, in O(edges × log vertices) by Hopcroft's rule. A cell holds equally many
 * vertices of each graph, which nothing so far tells apart.
 */
class Partition {
  readonly cells: Cell[];
  private readonly queue = [0];

  constructor(
    readonly a: Side,
    readonly b: Side,
  ) {
    this.cells = [{ start: 0, end: a.order.length, parent: 0, isQueued: true }];
  }

  /** Splits cells until all vertices of each have like neighbours. False if the two graphs split differently. */
  refine(): boolean {
    while (this.splitTouched()) {
      if (this.queue.length === 0) return true;
      const cell = this.cells[this.queue.pop()!];
      cell.isQueued = false;
      this.a.touchNeighbours(cell.start, cell.end);
      this.b.touchNeighbours(cell.start, cell.end);
    }
    for (const index of this.queue.splice(0)) this.cells[index].isQueued = false;
    return false;
  }

  /** Gives one vertex of each graph a cell of their own, unless that leads to a contradiction. */
  tryPair(inA: number, inB: number): boolean {
    const { a, b, cells } = this;
    const cellCount = cells.length;
    a.touch(inA, 1);
    b.touch(inB, 1);
    if (this.refine()) return true;
    while (cells.length > cellCount) {
      const { start, end, parent } = cells.pop()!;
      cells[parent].end = end;
      for (let at = start; at < end; at++) a.cellOf[a.order[at]] = b.cellOf[b.order[at]] = parent;
    }
    return false;
  }

  private splitTouched(): boolean {
    const { a, b } = this;
    const inA = a.sortTouched();
    const inB = b.sortTouched();
    const isBalanced =
      inA.length === inB.length &&
      inA.every((vertex, i) => a.cellOf[vertex] === b.cellOf[inB[i]] && a.keys[vertex] === b.keys[inB[i]]);
    for (let from = 0, to = 0; isBalanced && from < inA.length; from = to) {
      while (to < inA.length && a.cellOf[inA[to]] === a.cellOf[inA[from]]) to++;
      this.split(a.cellOf[inA[from]], from, to);
    }
    a.clearTouched();
    b.clearTouched();
    return isBalanced;
  }

  /** Makes a cell of each run of equal keys in `touched[from..to)`. */
  private split(parent: number, from: number, to: number): void {
    const { a, b, cells } = this;
    const rest = cells[parent];
    const parts = [parent];
    for (let start = from, end = from; start < to; start = end) {
      while (end < to && a.keys[a.touched[end]] === a.keys[a.touched[start]]) end++;
      if (end - start === rest.end - rest.start) break;
      const part = cells.push({ start: rest.end - (end - start), end: rest.end, parent, isQueued: false }) - 1;
      parts.push(part);
      for (let i = start; i < end; i++) {
        a.place(a.touched[i], --rest.end, part);
        b.place(b.touched[i], rest.end, part);
      }
    }
    const sizeOf = (part: number): number => cells[part].end - cells[part].start;
    const skipped = rest.isQueued ? parent : parts.reduce((x, y) => (sizeOf(y) > sizeOf(x) ? y : x));
    for (const part of parts) {
      if (part === skipped) continue;
      cells[part].isQueued = true;
      this.queue.push(part);
    }
  }
}

/**
 * By vertex of A, the vertex of B in the same role. Among vertices that look alike it takes the first choice that
 * leads to no contradiction. Labels and weights are hashes, so the caller must check the result.
 */
export function matchGraphs(graphA: Graph, graphB: Graph): Int32Array | undefined {
  const partition = new Partition(new Side(graphA), new Side(graphB));
  if (!partition.refine()) return undefined;
  const { a, b, cells } = partition;
  for (let vertex = 0; vertex < a.order.length; vertex++) {
    const { start, end } = cells[a.cellOf[vertex]];
    if (end - start === 1 || partition.tryPair(vertex, b.order[a.position[vertex]])) continue;
    if (!b.order.slice(start, end).some((candidate) => partition.tryPair(vertex, candidate))) return undefined;
  }
  return a.position.map((at) => b.order[at]);
}
