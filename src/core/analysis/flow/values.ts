import type { Constant } from '../../semantics/constants/folder';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { NO_NODE, type Node } from '../cfg';
import type { Lanes, Part } from './shapes';

export enum Role {
  /** The result of an instruction, or the instruction itself if it has none. */
  Instruction,
  /** A constant or the address of a global. */
  Global,
  /** An OpUndef, or what a variable holds before it is written. */
  Undefined,
  /** What a caller passes: a parameter, or what a pointer parameter or a global holds. */
  Incoming,
  /** What a variable holds after a write. */
  Written,
  /** An OpPhi, or what a variable holds where paths meet. */
  Phi,
  /** What a call passes as one of its callee's `Incoming` values. */
  Argument,
  /** What a call gets from one of its callee's `Outgoing` values. */
  Result,
  /** What a function returns, or leaves in a pointer parameter or a global. An emitted vertex has these too. */
  Outgoing,
}

/** A node of a function's data flow, in which variables are followed as if they were in SSA form. */
export class Value {
  firstInput: Link | undefined;
  firstUse: Link | undefined;
  /** The value of which it is a plain copy, or itself. */
  origin: Value = this;
  /** The variable or pointer parameter whose content it is or reads. */
  cell: Id = NO_ID;
  /** For what crosses a call, its place among the callee's `incoming` or `outgoing`; otherwise -1. */
  slot = -1;
  /** For an `Argument` or a `Result`, its place among the function's calls. */
  call = -1;
  /** Whether it comes from memory that is not followed. */
  isOpaque = false;
  constant: Constant | undefined;

  constructor(
    /** Counts up within its function, and in order of execution within a block. */
    readonly index: number,
    readonly role: Role,
    readonly inst: Inst,
    readonly block: Node,
    readonly type: Id,
    readonly lanes: Lanes,
  ) {}

  inputs(): Link[] {
    const links: Link[] = [];
    for (let link = this.firstInput; link; link = link.nextInput) links.push(link);
    return links.reverse();
  }
}

/** Says which lanes of one value depend on which lanes of another. */
export class Link {
  readonly nextInput: Link | undefined;
  readonly nextUse: Link | undefined;
  /** For a phi, the block from which the input comes. */
  via: Node = NO_NODE;

  constructor(
    readonly from: Value,
    readonly to: Value,
    readonly taken: Lanes,
    /** If not 0, any taken lane affects all of these. Otherwise each affects one, `shift` lanes up. */
    readonly spread: Lanes,
    readonly shift: number,
    /** Whether the data is only moved, and not computed with. */
    readonly isMove: boolean,
  ) {
    this.nextInput = to.firstInput;
    this.nextUse = from.firstUse;
    to.firstInput = from.firstUse = this;
  }

  /** The lanes of `to` that some lanes of `from` affect. */
  forward(lanes: Lanes): Lanes {
    const taken = lanes === this.taken ? lanes : lanes & this.taken;
    if (taken === 0n) return 0n;
    return this.spread || (this.shift === 0 ? taken : taken << BigInt(this.shift));
  }

  /** The lanes of `from` that affect some lanes of `to`. */
  backward(lanes: Lanes): Lanes {
    if (this.spread) return lanes & this.spread ? this.taken : 0n;
    return (lanes >> BigInt(this.shift)) & this.taken;
  }
}

export function linkAll(from: Value, to: Value, affected = to.lanes): Link {
  return new Link(from, to, from.lanes, affected, 0, false);
}

export function linkLanewise(from: Value, to: Value, isMove: boolean): Link {
  return new Link(from, to, from.lanes, 0n, 0, isMove);
}

export function linkCopy(from: Value, to: Value): void {
  linkLanewise(from, to, true);
  to.origin = from.origin;
}

export function linkExtract(composite: Value, part: Part, to: Value): void {
  if (part.type === composite.type) linkCopy(composite, to);
  else new Link(composite, to, part.lanes, part.offset < 0 ? to.lanes : 0n, -part.offset, true);
}

export function linkPart(from: Value, part: Part, composite: Value): void {
  new Link(from, composite, from.lanes, part.offset < 0 ? part.lanes : 0n, part.offset, true);
}

export function linkInsert(old: Value, part: Part, from: Value, to: Value): void {
  new Link(old, to, part.isExact ? old.lanes & ~part.lanes : old.lanes, 0n, 0, true);
  linkPart(from, part, to);
}
