import { NO_NODE, type Node } from '../../../analysis/cfg';
import { isInLoop, type FlowGraph, type Loop } from '../../../analysis/flow/flow-graph';
import type { TripCount } from '../../../analysis/flow/trip-counts';
import { capped } from './instruction-cost';

/** How a path gets through a loop to one of its exits. */
interface Passage {
  /** Full rounds, from the header to the back edge. */
  readonly rounds: number;
  /** Whether the way from the header to the exit comes on top of them. */
  readonly reachesExit: boolean;
  readonly cost: number;
}

/** The cheapest or the dearest way through a function, with each loop standing for all of its trips. */
export class ExtremePath {
  /** How often the path runs each block. */
  readonly runs: Float64Array;
  /** From the header of the block's innermost loop, or from the start, to the block's end. NaN if there is no way. */
  private readonly distance: Float64Array;
  private readonly previous: Int32Array;
  /** By loop: the distance at which the loop around it gets to its header. */
  private readonly entry: Float64Array;

  constructor(
    private readonly graph: FlowGraph,
    costs: readonly number[],
    private readonly trips: readonly (TripCount | undefined)[],
    private readonly isLongest: boolean,
  ) {
    this.runs = new Float64Array(graph.size);
    this.distance = new Float64Array(graph.size).fill(NaN);
    this.previous = new Int32Array(graph.size).fill(NO_NODE);
    this.entry = new Float64Array(graph.loops.length);
    for (let node = 0; node < graph.size; node++) this.arrive(node, costs[node] ?? 0);
    this.walkBack();
  }

  private isBetter(a: number, b: number): boolean {
    return !Number.isNaN(a) && (Number.isNaN(b) || (this.isLongest ? a > b : a < b));
  }

  private arrive(node: Node, cost: number): void {
    let best = node === 0 ? 0 : NaN;
    for (const from of this.graph.predecessors[node]) {
      const distance = from < node ? this.leave(from, node) : NaN;
      if (!this.isBetter(distance, best)) continue;
      best = distance;
      this.previous[node] = from;
    }
    const loop = this.graph.loopOf[node];
    if (loop?.header === node) this.entry[loop.index] = best;
    this.distance[node] = loop?.header === node ? cost : capped(best + cost);
  }

  /** The distance at the end of an edge, which may leave several loops. */
  private leave(from: Node, to: Node, onPassage?: (loop: Loop, passage: Passage) => void): number {
    let distance = this.distance[from];
    for (let loop = this.graph.loopOf[from]; loop && !isInLoop(loop, to); loop = loop.parent) {
      const passage = this.passage(loop, from, distance);
      onPassage?.(loop, passage);
      distance = capped(this.entry[loop.index] + passage.cost);
    }
    return distance;
  }

  private latchOf(loop: Loop): Node {
    const isBetter = (a: Node, b: Node): boolean =>
      this.isBetter(this.leave(a, loop.header), this.leave(b, loop.header));
    return loop.latches.reduce((best, latch) => (isBetter(latch, best) ? latch : best));
  }

  private passage(loop: Loop, exit: Node, toExit: number): Passage {
    const count = this.trips[loop.index];
    const round = this.distance[this.latchOf(loop)];
    let rounds = 0;
    if (!count) {
      if (this.isLongest && round > toExit) return { rounds: 1, reachesExit: false, cost: round };
    } else if (exit === count.test) {
      rounds = this.isLongest || !count.isUpperBound ? count.repeats : 0;
    } else if (this.isLongest) {
      rounds = Math.max(0, count.repeats - Number(this.graph.dominators.dominates(count.test, exit)));
    }
    return { rounds, reachesExit: true, cost: capped(rounds * round + toExit) };
  }

  /** Where the path ends: at a return, at the end of the invocation, or in a loop that has no way out. */
  private end(): Node {
    const { graph } = this;
    const ends = graph.successors.flatMap((targets, node) => (targets.length === 0 ? node : []));
    for (const loop of graph.loops) if (loop.exits.length === 0) ends.push(this.latchOf(loop));
    const isBetter = (a: Node, b: Node): boolean => this.isBetter(this.leave(a, graph.exit), this.leave(b, graph.exit));
    return ends.reduce((best, node) => (isBetter(node, best) ? node : best));
  }

  private walkBack(): void {
    const { graph, runs } = this;
    const entered = new Float64Array(graph.loops.length);
    const cross = (from: Node, to: Node, times: number): void => {
      const passages: [Loop, Passage][] = [];
      this.leave(from, to, (loop, passage) => passages.push([loop, passage]));
      for (const [loop, { rounds, reachesExit }] of passages.reverse()) {
        const latch = this.latchOf(loop);
        entered[loop.index] = capped(entered[loop.index] + times);
        runs[latch] = capped(runs[latch] + times * rounds);
        if (!reachesExit) return;
      }
      runs[from] = capped(runs[from] + times);
    };
    cross(this.end(), graph.exit, 1);
    for (let node = graph.exit; node > 0; node--) {
      const loop = graph.loopOf[node];
      const times = loop?.header === node ? entered[loop.index] : runs[node];
      if (times > 0) cross(this.previous[node], node, times);
    }
  }
}
