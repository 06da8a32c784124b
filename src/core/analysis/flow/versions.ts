import { append } from '../../base/maps';
import type { Id } from '../../ir/handles';
import { NO_NODE, type Node } from '../cfg';
import { Reaching } from '../reaching';
import type { FlowGraph } from './flow-graph';
import { linkLanewise, Role, type Value } from './values';

/** What a function does with one cell. */
interface History {
  readonly writtenIn: Node[];
  /** The block of the first access if that replaces all of it and dominates the others; otherwise NO_NODE. */
  scope: Node;
  reaching?: Reaching;
  /** By block: its last version there so far. */
  readonly latest: Map<Node, Value>;
}

export interface VersionMaker {
  /** What a cell holds when the function starts. */
  initial(cell: Id): Value;
  phi(cell: Id): Value;
}

/**
 * Puts cells into SSA form on the side. First `note` every access, then walk the blocks with `enter`, `read` and
 * `write`; both in the dominator tree's preorder. Only phis that something reads get inputs.
 */
export class Versions {
  private readonly histories = new Map<Id, History>();
  private readonly joining = new Map<Node, Id[]>();
  private readonly readPhis = new Set<Value>();
  private readonly initials = new Map<Id, Value>();

  constructor(
    private readonly graph: FlowGraph,
    private readonly maker: VersionMaker,
  ) {}

  note(cell: Id, block: Node, access: 'read' | 'update' | 'replace'): void {
    let history = this.histories.get(cell);
    if (!history) {
      history = { writtenIn: [], scope: access === 'replace' ? block : NO_NODE, latest: new Map() };
      this.histories.set(cell, history);
    }
    if (access !== 'read' && history.writtenIn.at(-1) !== block) history.writtenIn.push(block);
    if (history.scope !== NO_NODE && !this.graph.dominators.dominates(history.scope, block)) history.scope = NO_NODE;
  }

  writtenCells(): Id[] {
    return [...this.histories].filter(([, { writtenIn }]) => writtenIn.length > 0).map(([cell]) => cell);
  }

  /** Staying within a cell's scope keeps the counters of nested loops from having phis in all outer loops. */
  placePhis(): void {
    for (const [cell, history] of this.histories) {
      history.reaching = new Reaching(this.graph.dominators, history.writtenIn, history.scope);
      for (const join of history.reaching.joins) append(this.joining, join, cell);
    }
  }

  enter(block: Node): void {
    for (const cell of this.joining.get(block) ?? []) this.write(cell, this.maker.phi(cell));
  }

  read(cell: Id, block: Node): Value {
    const { latest, reaching } = this.histories.get(cell) ?? {};
    const version = latest?.get(block) ?? latest?.get(reaching!.sourceOf(this.graph.dominators.parent[block]));
    if (version?.role === Role.Phi) this.readPhis.add(version);
    if (!version && !this.initials.has(cell)) this.initials.set(cell, this.maker.initial(cell));
    return version ?? this.initials.get(cell)!;
  }

  write(cell: Id, value: Value): void {
    this.histories.get(cell)?.latest.set(value.block, value);
  }

  finish(): void {
    const { predecessors, dominators } = this.graph;
    for (const phi of this.readPhis) {
      for (const via of predecessors[phi.block].toSorted((a, b) => dominators.position[a] - dominators.position[b]))
        linkLanewise(this.read(phi.cell, via), phi, true).via = via;
    }
  }
}
