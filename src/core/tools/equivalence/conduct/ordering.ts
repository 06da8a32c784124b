// What a barrier of the first module puts in order, some barrier of the second must. It need not be the same one.
import type { Machine } from '../../../exec/interpreter/machine';
import { isAccess, type Access, type PassedFence } from '../../../exec/interpreter/state/conduct';
import { covers, MemoryKind, Reach, reachIn } from '../../../exec/interpreter/state/manner';
import { MemorySemantics, Op } from '../../../spirv/generated/enums';
import { sideAt } from '../verdict/verdict';
import { breach, type Breach } from './inquiry';
import { cellOf, mayChange, nameOf, type Ledger } from './ledger';

export const REACHES = [
  'nobody',
  'itself',
  'the subgroup',
  'the workgroup',
  'the device',
  'all queues of the device',
  'all devices',
];
const MEMORIES = ['buffers', 'workgroup memory', 'images', 'outputs'];

/** Each with whether it concerns the accesses before the barrier, and those after it. */
const PROMISES: readonly (readonly [bit: number, verb: string, before: boolean, after: boolean])[] = [
  [0, 'orders', true, true],
  [MemorySemantics.Release, 'releases', true, false],
  [MemorySemantics.Acquire, 'acquires', false, true],
  [MemorySemantics.MakeAvailable, 'makes available', true, false],
  [MemorySemantics.MakeVisible, 'makes visible', false, true],
  [MemorySemantics.SequentiallyConsistent, 'totally orders', true, true],
];

/** One thing that a barrier does. */
interface Demand {
  readonly text: string;
  readonly isMetBy: (fence: PassedFence) => boolean;
  /** The kind of memory that it concerns on each side; undefined for all. */
  readonly before?: MemoryKind;
  readonly after?: MemoryKind;
}

function demandsOf(fence: PassedFence, kinds: ReadonlySet<MemoryKind>): Demand[] {
  const demands: Demand[] = [];
  if (fence.execution >= Reach.Subgroup && kinds.size > 0) {
    const others = fence.execution > Reach.Workgroup ? 'other invocations' : REACHES[fence.execution];
    demands.push({ text: `waits for ${others}`, isMetBy: ({ execution }) => execution >= fence.execution });
  }
  for (const kind of kinds) {
    const reach = reachIn(kind, fence.reach);
    if (reach < Reach.Subgroup || !covers(fence, kind)) continue;
    for (const [bit, verb, before, after] of PROMISES) {
      if ((fence.semantics & bit) !== bit) continue;
      demands.push({
        text: `${verb} ${MEMORIES[kind]} for ${REACHES[reach]}`,
        isMetBy: (other) => other.reach >= reach && covers(other, kind) && (other.semantics & bit) === bit,
        before: before ? kind : undefined,
        after: after ? kind : undefined,
      });
    }
  }
  return demands;
}

/** What the invocations of a run have in common. */
export interface Setting {
  readonly a: Machine;
  readonly b: Machine;
  /** The kinds of memory that the second run uses, and the places that it writes. */
  readonly kinds: ReadonlySet<MemoryKind>;
  readonly written: ReadonlySet<string | undefined>;
}

/** Where the second run has each access of the first, as far as that is certain. */
function twinsOf(first: Ledger, second: Ledger, { written }: Setting): (number | undefined)[] {
  const twins = new Array<number | undefined>(first.deeds.length).fill(undefined);
  const match = (own: readonly number[], other: readonly number[]): boolean => {
    if (own.length === other.length) own.forEach((position, i) => (twins[position] = other[i]));
    return own.length === other.length;
  };
  for (const [cell, own] of first.accounts) {
    const other = second.accounts.get(cell);
    if (!other) continue;
    if (!match(own.writes, other.writes)) match(own.firstWrites, other.firstWrites);
    const read = own.reads.length > 0 && first.at(own.reads[0]);
    if (read && (mayChange(read) || written.has(read.memory.place)) && !match(own.reads, other.reads))
      match(own.firstReads, other.firstReads);
  }
  return twins;
}

/** An atomic load that nothing needs may go with its acquire, and so may such a store to workgroup memory. */
function isGoneWithItsAtomic(first: Ledger, second: Ledger, position: number, { a }: Setting): boolean {
  const op = a.shader.ir.op(first.deeds[position].inst);
  if (op !== Op.AtomicLoad && op !== Op.AtomicStore) return false;
  const access = first.deeds.at(op === Op.AtomicLoad ? position - 1 : position + 1);
  if (!access || !isAccess(access)) return true;
  if (access.isWrite && access.memory.kind !== MemoryKind.Workgroup) return false;
  const [own, other] = [first, second].map(
    ({ accounts }) => accounts.get(cellOf(access))?.[access.isWrite ? 'writes' : 'reads'].length ?? 0,
  );
  return other < own;
}

function describe(access: Access | undefined, otherwise: string): string {
  return access ? `the ${access.isWrite ? 'write' : 'read'} of ${nameOf(access)}` : otherwise;
}

export function lostOrderOf(first: Ledger, second: Ledger, invocation: number, setting: Setting): Breach | undefined {
  const [demands, seen] = [new Map<string, Demand>(), new Set<number>()];
  const fences = first.deeds.map((deed, position) =>
    isAccess(deed) || isGoneWithItsAtomic(first, second, position, setting) ? undefined : deed,
  );
  for (const fence of fences) {
    if (!fence || seen.size === seen.add((fence.semantics << 6) | (fence.reach << 3) | fence.execution).size) continue;
    for (const demand of demandsOf(fence, setting.kinds)) demands.set(demand.text, demand);
  }
  if (demands.size === 0) return undefined;
  const twins = twinsOf(first, second, setting);

  for (const { text, isMetBy, before, after } of demands.values()) {
    let total = 0;
    const passed = second.deeds.map((deed) => (total += Number(!isAccess(deed) && isMetBy(deed))));
    // Of the accesses so far, the one that the second run has behind the most barriers. The start counts as one.
    let latest: { access?: Access; passed: number } = { passed: 0 };
    let ordered: (typeof latest & { fence: PassedFence }) | undefined;
    for (let position = 0; position <= first.deeds.length; position++) {
      const [fence, twin, isEnd] = [fences.at(position), twins.at(position), position === first.deeds.length];
      if (fence && isMetBy(fence) && ordered?.passed !== latest.passed) ordered = { ...latest, fence };
      if (twin === undefined && !isEnd) continue;
      const [access, count] = isEnd ? [undefined, total] : [first.at(position), passed[twin!]];
      const concerns = (kind: MemoryKind | undefined): boolean =>
        !access || kind === undefined || kind === access.memory.kind;
      if (ordered && count <= ordered.passed && concerns(after)) {
        const output = `the order between ${describe(ordered.access, 'the start')} and ${describe(access, 'the end')}`;
        const sides = [
          sideAt(setting.a, text, ordered.fence.inst),
          sideAt(setting.b, 'nothing does so there', isEnd ? undefined : second.at(twin!).inst),
        ] as const;
        return breach('synchronization', output, sides, setting.a, invocation);
      }
      if (count >= latest.passed && concerns(before)) latest = { access, passed: count };
    }
  }
  return undefined;
}
