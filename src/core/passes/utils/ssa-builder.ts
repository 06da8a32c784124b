import { NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import { undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';

/** Something that is given a value in some blocks of a function. */
export interface Assigned {
  readonly type: Id;
  /** Its value when the function starts; NO_ID for none. */
  readonly initial: Id;
  readonly assignedIn: readonly Node[];
  /** Its value at the end of one of those blocks. */
  valueAtEnd(node: Node): Id;
  /** Edges along which its value is known not to be read. */
  isUnreadEdge?(from: Node, to: Node): boolean;
  onPhi?(phi: Inst): void;
}

/**
 * Finds the value that reaches a block, and makes the phis that this takes. Phis may stand on the iterated dominance
 * frontier of the assignments, and only those that a question leads to are made. So the cost of one variable follows
 * its assignments and not the size of the function.
 */
export class SsaBuilder {
  /** All that it has made. Some may turn out to choose between equal values. */
  readonly phis: Inst[] = [];
  private frontierLists: (Node[] | undefined)[] | undefined;

  constructor(
    readonly editor: Editor,
    readonly cfg: Cfg,
  ) {}

  track(assigned: Assigned): ReachingValue {
    const frontiers = (this.frontierLists ??= this.cfg.dominators.frontiers(this.cfg.predecessors));
    const joins = new Set<Node>();
    const addFrontierOf = (node: Node): void => frontiers[node]?.forEach((join) => joins.add(join));
    assigned.assignedIn.forEach(addFrontierOf);
    joins.forEach(addFrontierOf);
    return new ReachingValue(this, assigned, joins);
  }
}

export class ReachingValue {
  private readonly assignedIn: ReadonlySet<Node>;
  private readonly phiAt = new Map<Node, Id>();
  private readonly unfilled: Node[] = [];
  /** From each of these places in the dominator tree's preorder on, the nearest assignment or join above is `nearest`. */
  private readonly starts: number[] = [0];
  private readonly nearest: Node[] = [NO_NODE];

  constructor(
    private readonly builder: SsaBuilder,
    private readonly assigned: Assigned,
    private readonly joins: ReadonlySet<Node>,
  ) {
    this.assignedIn = new Set(assigned.assignedIn);
    const { position, subtreeSize } = builder.cfg.dominators;
    const sources = [...new Set([...this.assignedIn, ...joins])].filter((node) => position[node] >= 0);
    const open: Node[] = [];
    const closeBefore = (place: number): void => {
      for (let top = open.at(-1); top !== undefined && position[top] + subtreeSize[top] <= place; top = open.at(-1)) {
        open.pop();
        this.starts.push(position[top] + subtreeSize[top]);
        this.nearest.push(open.at(-1) ?? NO_NODE);
      }
    };
    for (const node of sources.sort((a, b) => position[a] - position[b])) {
      closeBefore(position[node]);
      open.push(node);
      this.starts.push(position[node]);
      this.nearest.push(node);
    }
    closeBefore(Infinity);
  }

  atEntry(node: Node): Id {
    const value = this.joins.has(node)
      ? this.phiOf(node)
      : this.leaving(this.builder.cfg.dominators.parent[node], node === 0);
    this.fillPhis();
    return value;
  }

  /** The block whose phi `atEntry` would give, or NO_NODE if that needs no phi. Makes nothing. */
  joinFor(node: Node): Node {
    if (this.joins.has(node)) return node;
    const source = this.sourceAbove(this.builder.cfg.dominators.parent[node]);
    return this.assignedIn.has(source) ? NO_NODE : source;
  }

  /** The nearest assignment or join that dominates a block, which may be that block. */
  private sourceAbove(node: Node): Node {
    const place = node === NO_NODE ? -1 : this.builder.cfg.dominators.position[node];
    if (place < 0) return NO_NODE;
    let low = 0;
    for (let high = this.starts.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] <= place) low = middle;
      else high = middle;
    }
    return this.nearest[low];
  }

  private leaving(node: Node, isStart = false): Id {
    const { assigned, builder } = this;
    const source = this.sourceAbove(node);
    if (source !== NO_NODE) return this.assignedIn.has(source) ? assigned.valueAtEnd(source) : this.phiOf(source);
    const runs = isStart || (node !== NO_NODE && builder.cfg.isReachable(node));
    return (runs && assigned.initial) || undefinedValue(builder.editor, assigned.type);
  }

  private phiOf(join: Node): Id {
    let phi = this.phiAt.get(join);
    if (phi) return phi;
    this.phiAt.set(join, (phi = this.builder.editor.newId()));
    this.unfilled.push(join);
    return phi;
  }

  private fillPhis(): void {
    const { assigned } = this;
    const { editor, cfg, phis } = this.builder;
    for (let join = this.unfilled.pop(); join !== undefined; join = this.unfilled.pop()) {
      const operands: Id[] = [];
      for (const from of cfg.predecessors[join]) {
        operands.push(this.leaving(assigned.isUnreadEdge?.(from, join) ? NO_NODE : from), cfg.blocks[from]);
      }
      const start = editor.after(editor.ir.def(cfg.blocks[join]));
      const phi = editor.insert(start, Op.Phi, assigned.type, this.phiOf(join), operands);
      phis.push(phi);
      assigned.onPhi?.(phi);
    }
  }
}
