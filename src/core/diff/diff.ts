import { HeaderWord } from '../spirv/binary';
import { longestIncreasingRun } from './increasing-run';
import { IndexedModule, type Unit } from './indexed-module';
import { findIsomorphism } from './isomorphism';
import { matchModules } from './match-modules';
import type { LastingIds } from './matcher';
import type { Matching } from './matching';

/** `moved` is the same instruction at another place in the code. One that also differs is `changed`. */
export type Change = 'same' | 'added' | 'removed' | 'changed' | 'moved';

/** One line of a side-by-side listing. An instruction that has another place in B gets two rows, each with one side. */
export interface DiffRow {
  /** An instruction of A, or 0. */
  readonly a: number;
  readonly b: number;
  readonly change: Change;
}

/** How two modules differ, whatever their ids and the order of their globals and functions. */
export class ModuleDiff {
  /** By instruction of A, its counterpart in B, or 0. Instructions count from 1 in file order, as in `parseModule`. */
  readonly toB: Int32Array;
  readonly toA: Int32Array;
  /** Exact: every word was compared under a one-to-one pairing. Of the header, the generator and bound do not count. */
  readonly identical: boolean;
  private readonly matching: Matching;
  private inPlace: Uint8Array | undefined;

  constructor(
    readonly a: IndexedModule,
    readonly b: IndexedModule,
    lastingIds?: LastingIds,
  ) {
    const isomorphism = findIsomorphism(a, b);
    this.matching = isomorphism ?? matchModules(a, b, lastingIds);
    this.toA = this.matching.toA;
    this.toB = this.matching.toB;
    this.identical = isomorphism !== undefined && haveSameHeader(a.words, b.words);
  }

  changeOfA(inst: number): Change {
    return this.toB[inst] ? this.changeOfB(this.toB[inst]) : 'removed';
  }

  changeOfB(inst: number): Change {
    if (!this.toA[inst]) return 'added';
    if (!this.matching.isSame(this.toA[inst], inst)) return 'changed';
    return this.findInPlace()[inst] ? 'same' : 'moved';
  }

  /** How many instructions had each fate. */
  counts(): Record<Change, number> {
    const counts = { same: 0, added: 0, removed: 0, changed: 0, moved: 0 };
    for (let inst = 1; inst <= this.b.size; inst++) counts[this.changeOfB(inst)]++;
    for (let inst = 1; inst <= this.a.size; inst++) if (!this.toB[inst]) counts.removed++;
    return counts;
  }

  /** All of both modules, with globals and functions in B's order. Those that B lacks follow what they followed in A. */
  rows(): DiffRow[] {
    const { a, b, toA } = this;
    const inPlace = this.findInPlace();
    const rows: DiffRow[] = [];
    const addOnlyA = (from: number, to: number): void => {
      for (let inst = from; inst < to && inst <= a.size; inst++)
        rows.push({ a: inst, b: 0, change: this.changeOfA(inst) });
    };
    const addOnlyB = (from: number, to: number): void => {
      for (let inst = from; inst < to; inst++) rows.push({ a: 0, b: inst, change: this.changeOfB(inst) });
    };
    const addLostUnits = (from: number): void => {
      for (let index = from; index < a.units.length && !this.hasPartner(a.units[index]); index++) {
        addOnlyA(a.units[index].first, a.units[index].end);
      }
    };
    addLostUnits(0);
    for (const unit of b.units) {
      if (unit.head > b.size) break;
      const partner = this.partnerOf(unit);
      let nextA = partner?.first ?? 0;
      let nextB = unit.first;
      for (let inst = unit.first; inst < unit.end; inst++) {
        if (!inPlace[inst]) continue;
        const inA = toA[inst];
        if (nextA < inA) addOnlyA(nextA, inA);
        if (nextB < inst) addOnlyB(nextB, inst);
        rows.push({ a: inA, b: inst, change: this.matching.isSame(inA, inst) ? 'same' : 'changed' });
        nextA = inA + 1;
        nextB = inst + 1;
      }
      if (partner) addOnlyA(nextA, partner.end);
      addOnlyB(nextB, unit.end);
      if (partner) addLostUnits(a.unitIndex[partner.head] + 1);
    }
    return rows;
  }

  private hasPartner({ head }: Unit): boolean {
    return head <= this.a.size && this.toB[head] > 0 && this.b.unitOf(this.toB[head]).head === this.toB[head];
  }

  /** The unit of A that a unit of B stands for. */
  private partnerOf({ head }: Unit): Unit | undefined {
    const inA = this.toA[head];
    return inA && this.a.unitOf(inA).head === inA ? this.a.unitOf(inA) : undefined;
  }

  /** By instruction of B, whether it keeps its order with the most others. */
  private findInPlace(): Uint8Array {
    if (this.inPlace) return this.inPlace;
    const inPlace = (this.inPlace = new Uint8Array(this.b.nodeLimit));
    for (const unit of this.b.units) {
      const { first, end } = unit;
      const partner = this.partnerOf(unit);
      if (partner && end === first + 1) inPlace[first] = 1;
      else if (partner) {
        const run = longestIncreasingRun(this.toA.subarray(first, end), partner.first, partner.end);
        for (let index = 0; index < run.length; index++) inPlace[first + run[index]] = 1;
      }
    }
    return inPlace;
  }
}

export function diffModules(a: Uint32Array, b: Uint32Array): ModuleDiff {
  return new ModuleDiff(new IndexedModule(a), new IndexedModule(b));
}

/** The same as `diffModules(a, b).identical`, without the work of finding what differs. */
export function areIdentical(a: Uint32Array, b: Uint32Array): boolean {
  if (a.length !== b.length || !haveSameHeader(a, b)) return false;
  return findIsomorphism(new IndexedModule(a), new IndexedModule(b)) !== undefined;
}

function haveSameHeader(a: Uint32Array, b: Uint32Array): boolean {
  return a[HeaderWord.Version] === b[HeaderWord.Version] && a[HeaderWord.Schema] === b[HeaderWord.Schema];
}
