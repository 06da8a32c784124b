import { NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import { Reaching } from '../../analysis/reaching';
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

/** Finds the value that reaches a block, and makes just the phis that such a question leads to. */
export class SsaBuilder {
  /** All that it has made. Some may turn out to choose between equal values. */
  readonly phis: Inst[] = [];

  constructor(
    readonly editor: Editor,
    readonly cfg: Cfg,
  ) {}

  track(assigned: Assigned): ReachingValue {
    return new ReachingValue(this, assigned);
  }
}

export class ReachingValue {
  private readonly assignedIn: ReadonlySet<Node>;
  private readonly phiAt = new Map<Node, Id>();
  private readonly unfilled: Node[] = [];
  private readonly reaching: Reaching;

  constructor(
    private readonly builder: SsaBuilder,
    private readonly assigned: Assigned,
  ) {
    this.assignedIn = new Set(assigned.assignedIn);
    this.reaching = new Reaching(builder.cfg.dominators, assigned.assignedIn);
  }

  atEntry(node: Node): Id {
    const value = this.reaching.joins.has(node)
      ? this.phiOf(node)
      : this.leaving(this.builder.cfg.dominators.parent[node], node === 0);
    this.fillPhis();
    return value;
  }

  /** The block whose phi `atEntry` would give, or NO_NODE if that needs no phi. Makes nothing. */
  joinFor(node: Node): Node {
    if (this.reaching.joins.has(node)) return node;
    const source = this.reaching.sourceOf(this.builder.cfg.dominators.parent[node]);
    return this.assignedIn.has(source) ? NO_NODE : source;
  }

  private leaving(node: Node, isStart = false): Id {
    const { assigned, builder } = this;
    const source = this.reaching.sourceOf(node);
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
