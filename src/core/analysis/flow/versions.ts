import type { Id } from '../../ir/handles';
import { NO_NODE, type Node } from '../cfg';
import type { FlowGraph } from './flow-graph';
import { linkLanewise, Role, type Value } from './values';

/** What a function does with one cell. */
interface History {
  readonly writtenIn: Node[];
  /** The nearest block that dominates every access. */
  scope: Node;
  /** Whether the first access is in `scope` and replaces all of it, so that nothing from outside can be read. */
  startsFresh: boolean;
  /** Its versions on the way down the dominator tree. */
  readonly stack: Value[];
}

interface PendingPhi {
  readonly cell: Id;
  readonly inputs: { readonly value: Value | undefined; readonly via: Node }[];
  value: Value | undefined;
}

export interface VersionMaker {
  /** What a cell holds when the function starts. */
  initial(cell: Id): Value;
  phi(cell: Id, block: Node): Value;
}

/**
 * Puts cells into SSA form on the side. First `note` every access, then walk the blocks with `enter`, `read`, `write`
 * and `leave`; both in the dominator tree's preorder. Only phis that something reads get inputs.
 */
export class Versions {
  private readonly histories = new Map<Id, History>();
  private readonly phisAt: (PendingPhi[] | undefined)[];
  private readonly unread = new Map<Value, PendingPhi>();
  private readonly needed: PendingPhi[] = [];
  private readonly initials = new Map<Id, Value>();

  constructor(
    private readonly graph: FlowGraph,
    private readonly maker: VersionMaker,
  ) {
    this.phisAt = new Array<PendingPhi[] | undefined>(graph.size).fill(undefined);
  }

  note(cell: Id, block: Node, access: 'read' | 'update' | 'replace'): void {
    const { dominators } = this.graph;
    let history = this.histories.get(cell);
    if (!history) {
      this.histories.set(
        cell,
        (history = { writtenIn: [], scope: block, startsFresh: access === 'replace', stack: [] }),
      );
    }
    if (access !== 'read' && history.writtenIn.at(-1) !== block) history.writtenIn.push(block);
    if (!dominators.dominates(history.scope, block)) history.startsFresh = false;
  }

  writtenCells(): Id[] {
    return [...this.histories].filter(([, { writtenIn }]) => writtenIn.length > 0).map(([cell]) => cell);
  }

  /** Staying within a fresh cell's scope keeps the counters of nested loops from having phis in all outer loops. */
  placePhis(): void {
    const { dominators, frontiers, size } = this.graph;
    const placedFor = new Int32Array(size).fill(NO_NODE);
    for (const [cell, { writtenIn, scope, startsFresh }] of this.histories) {
      const pending = [...writtenIn];
      for (const block of pending) {
        for (const join of frontiers[block] ?? []) {
          if (placedFor[join] === cell || (startsFresh && (join === scope || !dominators.dominates(scope, join))))
            continue;
          placedFor[join] = cell;
          (this.phisAt[join] ??= []).push({ cell, inputs: [], value: undefined });
          pending.push(join);
        }
      }
    }
  }

  enter(block: Node): void {
    for (const phi of this.phisAt[block] ?? []) {
      phi.value = this.maker.phi(phi.cell, block);
      this.unread.set(phi.value, phi);
      this.write(phi.cell, phi.value);
    }
  }

  read(cell: Id, block: Node): Value {
    return this.use(cell, this.current(cell, block));
  }

  write(cell: Id, value: Value): void {
    this.current(cell, value.block);
    this.histories.get(cell)?.stack.push(value);
  }

  leave(block: Node): void {
    for (const target of this.graph.successors[block]) {
      for (const phi of this.phisAt[target] ?? [])
        phi.inputs.push({ value: this.current(phi.cell, block), via: block });
    }
  }

  finish(): void {
    for (const { cell, inputs, value: phi } of this.needed) {
      for (const { value, via } of inputs) linkLanewise(this.use(cell, value), phi!, true).via = via;
    }
  }

  /** Undefined for the initial one. */
  private current(cell: Id, block: Node): Value | undefined {
    const stack = this.histories.get(cell)?.stack ?? [];
    while (stack.length > 0 && !this.graph.dominators.dominates(stack[stack.length - 1].block, block)) stack.pop();
    return stack.at(-1);
  }

  private use(cell: Id, version: Value | undefined): Value {
    if (!version) {
      if (!this.initials.has(cell)) this.initials.set(cell, this.maker.initial(cell));
      return this.initials.get(cell)!;
    }
    const phi = version.role === Role.Phi && this.unread.get(version);
    if (phi) {
      this.needed.push(phi);
      this.unread.delete(version);
    }
    return version;
  }
}
