import { mixHash } from '../ir/hash';
import { Section, sectionOf } from '../ir/sections';
import { Op } from '../spirv/generated/enums';
import type { IndexedModule } from './indexed-module';

const ID_MARK = 0x1d1d1d1d;

/** A name, a decoration, an entry point or an execution mode: what says something about an id and is no use of it. */
export function isAnnotation(op: Op): boolean {
  const section = sectionOf(op);
  return section >= Section.EntryPoints && section <= Section.Decorations && section !== Section.Sources;
}

/** 52 bits from two hashes. With 30, some two of a large module's instructions would share a key by chance. */
export function widened(high: number, low: number): number {
  return high * 2 ** 22 + (low & 0x3fffff) + 1;
}

/** Hashes by which to recognize the nodes of one module in another. None depends on an id's number. */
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
  /** The users, and where they stand. */
  readonly uses: Int32Array;
  /** Whether anything but a name or a decoration mentions it. */
  readonly isUsed: Int32Array;

  /** `pairs` gives a paired node a number that it shares with its counterpart, and any other 0. */
  constructor(
    readonly module: IndexedModule,
    readonly pairs: (node: number) => number,
  ) {
    const column = (): Int32Array => new Int32Array(module.nodeLimit + 1);
    this.shape = column();
    this.near = column();
    this.notes = column();
    this.bare = column();
    this.deep = column();
    this.uses = column();
    this.isUsed = column();
    for (let inst = 1; inst <= module.size; inst++) this.hashShape(inst);
    for (let inst = 1; inst <= module.size; inst++) this.hashOperands(inst);
    for (let inst = 1; inst <= module.size; inst++) this.hashUses(inst);
  }

  /** The shape, and the operands as far as they are paired by now. */
  resolved(node: number): number {
    const { module } = this;
    return mixHash(this.shape[node], this.resolvedWords(node, module.start(node) + 1, module.end(node)));
  }

  /** The same for the words from `start` up to `end` of a node. */
  resolvedWords(node: number, start: number, end: number): number {
    const { words, refs } = this.module;
    let hash = 1;
    for (let at = start; at < end; at++) {
      const ref = refs[at];
      if (ref !== node) hash = mixHash(hash, ref > 0 ? this.pairs(ref) || ~this.shape[ref] : words[at]);
    }
    return hash;
  }

  private hashShape(inst: number): void {
    const { module } = this;
    const { words, refs } = module;
    const op = module.op(inst);
    const start = module.start(inst);
    let hash = 1;
    for (let at = start, end = module.end(inst); at < end; at++)
      hash = mixHash(hash, refs[at] > 0 ? ID_MARK : words[at]);
    this.shape[inst] = hash;
    if (!isAnnotation(op)) return;
    // An entry point's length follows its interface, which says nothing about the function.
    const [target, note] =
      op === Op.EntryPoint ? [refs[start + 2], mixHash(words[start + 1], words[start + 3])] : [refs[start + 1], hash];
    if (target > 0) this.notes[target] += note;
  }

  private hashOperands(inst: number): void {
    const { module, shape, bare, deep } = this;
    let nearHash = shape[inst];
    let bareHash = nearHash;
    let deepHash = mixHash(nearHash, this.notes[inst]);
    for (let at = module.start(inst), end = module.end(inst); at < end; at++) {
      const ref = module.refs[at];
      if (ref <= 0) continue;
      // Whether a callee comes before or after its caller must not matter.
      const isKnown = ref < inst && module.op(ref) !== Op.Function;
      nearHash = mixHash(nearHash, shape[ref]);
      bareHash = mixHash(bareHash, isKnown ? bare[ref] : shape[ref]);
      deepHash = mixHash(deepHash, isKnown ? deep[ref] : shape[ref] + this.notes[ref]);
    }
    this.near[inst] = nearHash;
    bare[inst] = bareHash;
    deep[inst] = deepHash;
  }

  private hashUses(inst: number): void {
    const { module, near } = this;
    const op = module.op(inst);
    if (isAnnotation(op) && op !== Op.EntryPoint) return;
    const place = module.functionOf(inst) && mixHash(mixHash(near[inst - 1], near[inst]), near[inst + 1]);
    for (let start = module.start(inst), at = start, end = module.end(inst); at < end; at++) {
      const ref = module.refs[at];
      if (ref <= 0 || ref === inst) continue;
      this.isUsed[ref] = 1;
      if (place) this.uses[ref] += mixHash(place, at - start);
    }
  }
}
