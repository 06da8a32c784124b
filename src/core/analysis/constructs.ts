import type { Module } from '../ir/module';
import { derived } from '../ir/module-cache';
import { Op } from '../spirv/generated/enums';
import { NO_NODE, type Cfg, type Node } from './cfg';

/** A selection, switch or loop that a merge instruction declares. */
export interface Construct {
  readonly kind: 'selection' | 'switch' | 'loop';
  readonly header: Node;
  readonly merge: Node;
  /** NO_NODE unless it is a loop. */
  readonly continueTarget: Node;
  readonly parent: Construct | undefined;
  /** 1 for an outermost construct. */
  readonly depth: number;
  /** The innermost loop that is or holds this construct. */
  loop: Construct | undefined;
  /** The innermost loop or switch that is or holds this construct. */
  breakable: Construct | undefined;
}

/** How the constructs of a function nest. Blocks that are not structurally reachable are in none. */
export class Constructs {
  /** Outer ones before those that they hold. */
  readonly all: Construct[] = [];
  private readonly headed: (Construct | undefined)[];
  private readonly around: (Construct | undefined)[];
  private readonly continuing: (Construct | undefined)[];

  constructor(ir: Module, cfg: Cfg) {
    const none = (): undefined[] => new Array<undefined>(cfg.size).fill(undefined);
    this.headed = none();
    this.around = none();
    this.continuing = none();
    const mergeOf: (Construct | undefined)[] = none();
    const continueOf: (Construct | undefined)[] = none();
    const dominators = cfg.structuralDominators;
    for (let place = 0; place < dominators.preorder.length; place++) {
      const node = dominators.preorder[place];
      const ended = mergeOf[node];
      const continued = continueOf[node];
      const above = dominators.parent[node];
      if (continued) {
        this.around[node] = this.continuing[node] = continued;
      } else if (ended) {
        this.around[node] = ended.parent;
        this.continuing[node] = this.continuing[ended.header];
      } else if (above !== NO_NODE) {
        this.around[node] = this.innermost(above);
        this.continuing[node] = this.continuing[above];
      }
      if (cfg.merge[node] === NO_NODE) continue;
      const construct = (this.headed[node] = this.open(ir, cfg, node));
      mergeOf[construct.merge] = construct;
      if (construct.kind === 'loop' && construct.continueTarget !== node)
        continueOf[construct.continueTarget] = construct;
    }
  }

  headedBy(node: Node): Construct | undefined {
    return this.headed[node];
  }

  /** The innermost construct around a block. For a header, that is the one around its own. */
  enclosing(node: Node): Construct | undefined {
    return this.around[node];
  }

  /** The innermost construct that a block is in, where a header is in its own. */
  innermost(node: Node): Construct | undefined {
    return this.headed[node] ?? this.around[node];
  }

  /** The innermost loop whose continue construct holds the block, at any depth. A one-block loop does not count. */
  continueConstructOf(node: Node): Construct | undefined {
    return this.continuing[node];
  }

  private open(ir: Module, cfg: Cfg, header: Node): Construct {
    const parent = this.around[header];
    const continueTarget = cfg.continueTarget[header];
    const isSwitch = ir.op(ir.terminator(cfg.blocks[header])) === Op.Switch;
    const kind = continueTarget !== NO_NODE ? 'loop' : isSwitch ? 'switch' : 'selection';
    const construct: Construct = {
      kind,
      header,
      merge: cfg.merge[header],
      continueTarget,
      parent,
      depth: (parent?.depth ?? 0) + 1,
      loop: parent?.loop,
      breakable: parent?.breakable,
    };
    if (kind === 'loop') construct.loop = construct;
    if (kind !== 'selection') construct.breakable = construct;
    this.all.push(construct);
    return construct;
  }
}

const cachedConstructs = derived((cfg: Cfg, ir: Module) => new Constructs(ir, cfg));

/** `cfg` must be current the first time that it is asked about. */
export function constructsOf(ir: Module, cfg: Cfg): Constructs {
  return cachedConstructs(cfg, ir);
}

/** Whether a block is in a construct. Its header is, and its merge block is not. */
export function isInside(cfg: Cfg, construct: Construct, node: Node): boolean {
  const dominators = cfg.structuralDominators;
  return dominators.dominates(construct.header, node) && !dominators.dominates(construct.merge, node);
}
