import { MemorySemantics } from '../../../spirv/generated/enums';
import { isAccess, type Access, type Deed } from '../../../exec/interpreter/state/conduct';
import { Atomicity, covers, MEMORY_KINDS } from '../../../exec/interpreter/state/manner';

/** The accesses of one invocation to one scalar, as positions among its deeds. */
export interface Account {
  readonly reads: number[];
  readonly writes: number[];
  /** Of each, the first after every barrier. An optimizer may merge the others into it. */
  readonly firstReads: number[];
  readonly firstWrites: number[];
  /** The reads that may see what someone else has just written, so that no earlier value can stand in. */
  readonly freshReads: number[];
  lastTouch: number;
}

/** Workgroup memory has no place, so variables of one size share their accounts. */
export function cellOf({ memory, region, offset }: Access): string {
  return `${memory.place ?? `${memory.kind} ${region.view.layout.size}`} ${offset}`;
}

export function nameOf({ region, offset }: Access): string {
  return region.nameAt(offset);
}

export function mayChange({ reach, isVolatile, isAliased }: Access): boolean {
  return reach > 0 || isVolatile || isAliased;
}

/** What one invocation did, by scalar. */
export class Ledger {
  readonly accounts = new Map<string, Account>();

  constructor(readonly deeds: readonly Deed[]) {
    const lastAcquire = MEMORY_KINDS.map(() => -1);
    let lastFence = -1;
    /** The latest write to Aliased memory, and the latest to any other than that. */
    let aliasedWrites = [-1, -1];
    deeds.forEach((deed, position) => {
      if (!isAccess(deed)) {
        lastFence = position;
        for (const kind of MEMORY_KINDS)
          if (deed.semantics & MemorySemantics.Acquire && covers(deed, kind)) lastAcquire[kind] = position;
        return;
      }
      const account = this.accountOf(cellOf(deed));
      const [all, first] = deed.isWrite ? [account.writes, account.firstWrites] : [account.reads, account.firstReads];
      if ((all.at(-1) ?? -Infinity) < lastFence) first.push(position);
      all.push(position);
      const isElsewhere = deed.isAliased && aliasedWrites[0] >= 0 && this.at(aliasedWrites[0]).memory !== deed.memory;
      if (deed.isWrite) {
        if (deed.isAliased) aliasedWrites = [position, aliasedWrites[isElsewhere ? 0 : 1]];
      } else if (deed.memory.place && mayChange(deed)) {
        const overwritten = deed.isAliased ? aliasedWrites[isElsewhere ? 0 : 1] : -1;
        const changed = Math.max(deed.reach > 0 ? lastAcquire[deed.memory.kind] : -1, overwritten);
        if (deed.atomicity !== Atomicity.None || account.lastTouch < changed) account.freshReads.push(position);
      }
      account.lastTouch = position;
    });
  }

  at(position: number): Access {
    return this.deeds[position] as Access;
  }

  private accountOf(cell: string): Account {
    let account = this.accounts.get(cell);
    if (!account) {
      account = { reads: [], writes: [], firstReads: [], firstWrites: [], freshReads: [], lastTouch: -Infinity };
      this.accounts.set(cell, account);
    }
    return account;
  }
}
