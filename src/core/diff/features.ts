import { mixHash } from '../base/hash';
import { Section, sectionOf } from '../ir/sections';
import { Op } from '../spirv/generated/enums';
import type { IndexedModule } from './indexed-module';

/** A name, a decoration, an entry point or an execution mode: what says something about an id and is no use of it. */
export function isAnnotation(op: Op): boolean {
  const section = sectionOf(op);
  return section >= Section.EntryPoints && section <= Section.Decorations && section !== Section.Sources;
}

/**
 * Hashes by which to recognize the nodes of one module in another. None depends on an id's number. Operands are rotated
 * into a hash, which is good enough for values that are hashes themselves, and `mixHash` ends it.
 */
export class Features {
  /** The opcode and the literals. */
  readonly shape: Int32Array;
  /** The shape, and the shapes of the operands. */
  readonly near: Int32Array;
  /** The names and decorations. */
  readonly notes: Int32Array;
  /** The shapes of all that a node is computed from. */
  readonly bare: Int32Array;
  /** Like `bare`, with the notes of each. */
  readonly deep: Int32Array;
  /** The users in functions, and where they stand. */
  readonly uses: Int32Array;
  /** Whether anything but a name or a decoration mentions it. */
  readonly isUsed: Int32Array;
  /** For a paired node, a hash that it shares with its counterpart. For any other, one of its shape. */
  readonly identity: Int32Array;

  constructor(readonly module: IndexedModule) {
    const column = (): Int32Array => new Int32Array(module.nodeLimit + 1);
    this.shape = column();
    this.near = column();
    this.notes = column();
    this.bare = column();
    this.deep = column();
    this.uses = column();
    this.isUsed = column();
    this.hashShapes();
    this.identity = this.shape.slice();
    const others = module.units.filter(({ head }) => module.op(head) !== Op.Function && !this.takeNote(head));
    this.hashOperands();
    for (const { first, end } of others) this.markUses(first, end, false);
    for (const { first, end, head } of module.units)
      if (module.op(head) === Op.Function) this.markUses(first, end, true);
  }

  /** The shape, and the operands as far as they are paired by now. */
  resolved(node: number): number {
    const { identity } = this;
    const { starts, refs } = this.module;
    let hash = 0;
    for (let at = starts[node] + 1, end = starts[node + 1]; at < end; at++) {
      const ref = refs[at];
      if (ref > 0 && ref !== node) hash = ((hash << 7) | (hash >>> 25)) ^ identity[ref];
    }
    return mixHash(this.shape[node], hash);
  }

  /** The same for a node's first few operands, without its opcode and length. */
  resolvedOperands(node: number, count: number): number {
    const { starts, words, refs } = this.module;
    let hash = 1;
    for (let at = starts[node] + 1, end = Math.min(at + count, starts[node + 1]); at < end; at++) {
      const ref = refs[at];
      if (ref !== node) hash = mixHash(hash, ref > 0 ? this.identity[ref] : words[at]);
    }
    return hash;
  }

  private hashShapes(): void {
    const { shape } = this;
    const { starts, words, refs, size } = this.module;
    for (let inst = 1, at = starts[1]; inst <= size; inst++) {
      let hash = 1;
      for (const start = at, end = starts[inst + 1]; at < end; at++) {
        if (refs[at] <= 0) hash = mixHash(hash + at - start, words[at]);
      }
      shape[inst] = hash;
    }
  }

  /** Returns whether the instruction says something about an id without using it. */
  private takeNote(inst: number): boolean {
    const { module, notes } = this;
    const { words, refs } = module;
    const op = module.op(inst);
    if (!isAnnotation(op)) return false;
    const start = module.start(inst);
    const isEntryPoint = op === Op.EntryPoint;
    const target = refs[start + (isEntryPoint ? 2 : 1)];
    // An entry point's length follows its interface, which says nothing about the function.
    if (target > 0) notes[target] += isEntryPoint ? mixHash(words[start + 1], words[start + 3]) : this.shape[inst];
    return !isEntryPoint;
  }

  private hashOperands(): void {
    const { shape, notes, near, bare, deep } = this;
    const { starts, refs, size } = this.module;
    const ops: ArrayLike<Op> = this.module.ops;
    for (let inst = 1; inst <= size; inst++) {
      let nearHash = 0;
      let bareHash = 0;
      let deepHash = notes[inst];
      for (let at = starts[inst] + 1, end = starts[inst + 1]; at < end; at++) {
        const ref = refs[at];
        if (ref <= 0 || ref === inst) continue;
        const ofRef = shape[ref];
        // The order of functions and of blocks must not matter, and a phi's values can stand anywhere.
        const isKnown = ref < inst && ops[ref] !== Op.Function && ops[ref] !== Op.Label && ops[inst] !== Op.Phi;
        nearHash = ((nearHash << 7) | (nearHash >>> 25)) ^ ofRef;
        bareHash = ((bareHash << 7) | (bareHash >>> 25)) ^ (isKnown ? bare[ref] : ofRef);
        deepHash = ((deepHash << 7) | (deepHash >>> 25)) ^ (isKnown ? deep[ref] : ofRef ^ notes[ref]);
      }
      const own = shape[inst];
      near[inst] = mixHash(own, nearHash);
      bare[inst] = mixHash(own, bareHash);
      deep[inst] = mixHash(own, deepHash);
    }
  }

  private markUses(first: number, end: number, isCode: boolean): void {
    const { near, uses, isUsed } = this;
    const { starts, refs } = this.module;
    for (let inst = first; inst < end; inst++) {
      let place = isCode ? mixHash(near[inst], (near[inst - 1] << 1) ^ near[inst + 1]) : 0;
      for (let at = starts[inst] + 1, stop = starts[inst + 1]; at < stop; at++) {
        const ref = refs[at];
        place = ((place << 7) | (place >>> 23)) & 0x3fffffff;
        if (ref <= 0 || ref === inst) continue;
        isUsed[ref] = 1;
        uses[ref] = (uses[ref] + place) & 0x3fffffff;
      }
    }
  }
}
