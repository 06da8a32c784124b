// An access stays as atomic, coherent and volatile as it was, and a read that may see another's write stays a read.
import type { Access, Disturbance } from '../../../exec/interpreter/state/conduct';
import { Atomicity, Reach } from '../../../exec/interpreter/state/manner';
import { Op } from '../../../spirv/generated/enums';
import { sideAt } from '../verdict/verdict';
import { breach, type Breach, type Inquiry } from './inquiry';
import { nameOf, type Account, type Ledger } from './ledger';
import { REACHES, type Setting } from './ordering';

/** How often it is asked whether the reads of one instruction matter. */
const PROBES = 6;

/** What someone else might write. */
const CHANGES: readonly ((bits: bigint) => bigint)[] = [
  (bits) => BigInt(bits === 0n),
  (bits) => bits ^ 1n,
  (bits) => bits >> 1n,
];

function describe({ atomicity, reach, isVolatile, isWrite }: Access): string {
  const deed = `${isVolatile ? 'volatile ' : ''}${atomicity === Atomicity.Update ? 'update' : isWrite ? 'write' : 'read'}`;
  if (atomicity) return `an atomic ${deed} for ${REACHES[reach]}`;
  if (reach > Reach.Invocation) return `a ${deed} that is coherent for ${REACHES[reach]}`;
  return `a ${reach ? 'non-private' : 'plain'} ${deed}`;
}

function isAsStrong(access: Access, like: Access): boolean {
  return access.atomicity >= like.atomicity && access.reach >= like.reach;
}

/** An access of the first run, and what stands for it in the second. */
type Loss = readonly [own: Access, other: Access | undefined];

function weakeningOf(own: readonly Access[], other: readonly Access[]): Loss | undefined {
  const [volatile, kept] = [own, other].map((accesses) => accesses.filter(({ isVolatile }) => isVolatile));
  const isRepeated = volatile.length > 0 && kept.length > own.length;
  if (kept.length < volatile.length || isRepeated)
    return [volatile[0], other.find(({ isVolatile }) => !isVolatile) ?? other.at(0)];
  for (const like of new Map(own.map((access) => [access.atomicity * 8 + access.reach, access])).values()) {
    const strong = own.filter((access) => isAsStrong(access, like)).length;
    const weak = other.filter((access) => !isAsStrong(access, like));
    const left = other.length - weak.length;
    // A plain access may rely on an earlier one for visibility, even if nothing uses that one's value.
    const isReliedOn = left === 0 && !like.atomicity && like.reach > Reach.Invocation;
    if (left < strong && weak.length > (isReliedOn ? 0 : own.length - strong)) return [like, weak[0]];
  }
  return undefined;
}

/** Compares the accesses of one invocation. */
export class AccessCheck {
  constructor(
    private readonly first: Ledger,
    private readonly second: Ledger,
    private readonly invocation: number,
    private readonly setting: Setting,
    private readonly inquiry: Inquiry,
  ) {}

  weakened(): Breach | undefined {
    const { first, second } = this;
    for (const [cell, own] of first.accounts) {
      const other = second.accounts.get(cell);
      for (const kind of ['writes', 'reads'] as const) {
        if (!own[kind].some((position) => first.at(position).reach || first.at(position).isVolatile)) continue;
        const [ofA, ofB] = [own[kind].map((at) => first.at(at)), (other?.[kind] ?? []).map((at) => second.at(at))];
        const loss = weakeningOf(ofA, ofB);
        if (!loss) continue;
        const times = (count: number): string => (ofA.length === ofB.length || count < 2 ? '' : `, ${count} times`);
        const text = loss[1] ? describe(loss[1]) + times(ofB.length) : 'none';
        return this.breach(loss, describe(loss[0]) + times(ofA.length), text);
      }
    }
    return undefined;
  }

  merged(): Breach | undefined {
    const { first, second } = this;
    for (const [cell, own] of first.accounts) {
      const other = second.accounts.get(cell);
      if (other && other.firstWrites.length > 0 && other.firstWrites.length < own.firstWrites.length) {
        const loss = [first.at(own.writes[0]), second.at(other.writes[0])] as const;
        if (loss[0].memory.place && loss[0].reach > 0)
          return this.breach(loss, 'written on both sides of a barrier', 'written less often');
      }
      const stale = own.freshReads.length > 0 ? this.staleReadOf(own, other) : undefined;
      if (stale) return stale;
    }
    return undefined;
  }

  private staleReadOf(own: Account, other: Account | undefined): Breach | undefined {
    const { first, second, setting, inquiry } = this;
    const { ir } = setting.a.shader;
    const kept = other?.reads.map((position) => second.at(position)) ?? [];
    const candidates = own.freshReads.filter((position) => {
      const { inst, atomicity } = first.at(position);
      return atomicity !== Atomicity.Update && (ir.op(inst) === Op.CopyMemory || ir.isUsed(ir.id(inst)));
    });
    const poll = candidates.find((position) => first.at(position).isInLoop && first.at(position).reach > 0);
    const hangs = (disturbance: Disturbance): boolean =>
      inquiry.recorded(setting.a, setting.a.inputs, disturbance).status === 'out-of-steps';
    if (poll !== undefined && !kept.some(({ isInLoop }) => isInLoop))
      if (this.probe(poll, Infinity, hangs))
        return this.breach([first.at(poll), kept.at(0)], 'a loop waits for it to change', 'no loop reads it');

    const allowed = other?.freshReads.length ?? 0;
    if (candidates.length <= allowed) return undefined;
    const needed = candidates.filter((position, i) =>
      this.probe(position, candidates.at(i + 1) ?? Infinity, (each) => inquiry.matters(setting.a, each), own.writes),
    );
    if (needed.length <= allowed) return undefined;
    const text = 'read where another write may have changed it';
    return this.breach([first.at(needed.at(-1)!), kept.at(0)], text, kept.length > 0 ? 'read less often' : 'not read');
  }

  /** Runs the first module again with other values in a read, until the invocation next writes there. */
  private probe(
    from: number,
    end: number,
    shows: (disturbance: Disturbance) => boolean,
    writes: readonly number[] = [],
  ): boolean {
    const { invocation, inquiry } = this;
    if (!inquiry.mayTry(this.first.at(from).inst, PROBES)) return false;
    const until = Math.min(end, writes.find((position) => position > from) ?? end);
    return CHANGES.some((change) => shows({ invocation, from, until, change }));
  }

  private breach([own, other]: Loss, ofA: string, ofB: string): Breach {
    const { a, b } = this.setting;
    const sides = [sideAt(a, ofA, own.inst), sideAt(b, ofB, other?.inst)] as const;
    return breach('synchronization', `the access to ${nameOf(own)}`, sides, a, this.invocation);
  }
}
