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
    return this.isInPlace(inst) ? 'same' : 'moved';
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
    const rows: DiffRow[] = [];
    const addOnlyA = (from: number, to: number): void => {
      for (let inst = from; inst < to && inst <= a.size; inst++) {
        rows.push({ a: inst, b: 0, change: this.changeOfA(inst) });
      }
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
      let next = partner?.first ?? 0;
      let onlyB: DiffRow[] = [];
      const closeGap = (end: number): void => {
        addOnlyA(next, end);
        for (const row of onlyB) rows.push(row);
        onlyB = [];
        next = end + 1;
      };
      for (let inst = unit.first; inst < unit.end; inst++) {
        const isInPlace = this.isInPlace(inst);
        if (isInPlace) closeGap(toA[inst]);
        (isInPlace ? rows : onlyB).push({ a: isInPlace ? toA[inst] : 0, b: inst, change: this.changeOfB(inst) });
      }
      closeGap(partner?.end ?? 0);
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

  private isInPlace(inB: number): boolean {
    if (!this.inPlace) {
      this.inPlace = new Uint8Array(this.b.nodeLimit);
      for (const unit of this.b.units) {
        const partner = this.partnerOf(unit);
        if (!partner) continue;
        const origins = this.toA
          .slice(unit.first, unit.end)
          .map((inA) => (inA >= partner.first && inA < partner.end ? inA : 0));
        for (const index of longestIncreasingRun(origins)) this.inPlace[unit.first + index] = 1;
      }
    }
    return this.inPlace[inB] === 1;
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
