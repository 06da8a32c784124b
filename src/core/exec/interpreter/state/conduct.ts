// How each invocation of a run dealt with memory that others can reach. Only `verify` keeps this.
import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import type { Invocation } from './invocation';
import { pathTo } from '../../shader/layout';
import {
  hasVulkanModel,
  MemoryKind,
  Qualifier,
  qualifiersOf,
  Reach,
  reachIn,
  type Fence,
  type Manner,
  type Qualifiers,
} from './manner';
import type { SharedMemory } from './races';
import type { Region } from './regions';
import { Pointer } from './values';

/** Of all invocations together. */
const MAX_DEEDS = 1_000_000;

/** One scalar that was read or written. Its manner includes what the decorations of the memory add. */
export interface Access extends Manner {
  readonly inst: Inst;
  readonly memory: SharedMemory;
  readonly region: Region;
  readonly offset: number;
  readonly isWrite: boolean;
  readonly isAliased: boolean;
  readonly isInLoop: boolean;
  readonly isRace: boolean;
}

export interface PassedFence extends Fence {
  readonly inst: Inst;
}

export type Deed = Access | PassedFence;

export function isAccess(deed: Deed): deed is Access {
  return 'memory' in deed;
}

/** As if someone else had written a scalar just before an invocation reads it. */
export interface Disturbance {
  readonly invocation: number;
  /** The positions among its deeds of the first read that sees it, and of the first that does not. */
  readonly from: number;
  readonly until: number;
  readonly change: (bits: bigint) => bigint;
}

export class Conduct {
  /** By invocation, in order. */
  readonly deeds: (Deed[] | undefined)[] = [];
  private count = 0;
  private readonly qualifiers: Qualifiers;
  private readonly isCoherenceImplied: boolean;

  constructor(
    ir: Module,
    private readonly disturbance?: Disturbance,
  ) {
    this.qualifiers = qualifiersOf(ir);
    this.isCoherenceImplied = !hasVulkanModel(ir);
  }

  get isComplete(): boolean {
    return this.count <= MAX_DEEDS;
  }

  noteFence({ execution, reach, semantics }: Fence, at: Invocation): void {
    this.add({ inst: at.inst, execution, reach, semantics }, at);
  }

  noteAccess(region: Region, offset: number, isWrite: boolean, manner: Manner, isRace: boolean, at: Invocation): void {
    const memory = region.shared!;
    const bits = this.qualifiersAt(region, offset, at);
    const isOfGroup = memory.kind === MemoryKind.Workgroup || memory.kind === MemoryKind.Output;
    const isCoherent = !manner.atomicity && (bits & Qualifier.Coherent || (isOfGroup && this.isCoherenceImplied));
    this.add(
      {
        inst: at.inst,
        memory,
        region,
        offset,
        isWrite,
        atomicity: manner.atomicity,
        reach: reachIn(memory.kind, isCoherent ? Reach.QueueFamily : manner.reach),
        isVolatile: manner.isVolatile || (bits & Qualifier.Volatile) !== 0,
        isAliased: (bits & Qualifier.Aliased) !== 0,
        isInLoop: at.loops.length > 0 || at.frames.some(({ loops }) => loops.length > 0),
        isRace,
      },
      at,
    );
  }

  /** What the read that was noted last gives. */
  disturbed(bits: bigint, { index }: Invocation): bigint {
    if (this.disturbance?.invocation !== index) return bits;
    const { from, until, change } = this.disturbance;
    const deeds = this.deeds[index] as Access[];
    if (deeds.length <= from || deeds.length > until) return bits;
    const [first, last] = [deeds[from], deeds.at(-1)!];
    return first.memory === last.memory && first.offset === last.offset ? change(bits) : bits;
  }

  private add(deed: Deed, { index }: Invocation): void {
    if (++this.count <= MAX_DEEDS) (this.deeds[index] ??= []).push(deed);
  }

  private qualifiersAt({ view, imageVariable }: Region, offset: number, at: Invocation): number {
    const { ofIds, ofMembers, parameters } = this.qualifiers;
    const variable: Id = imageVariable || view.variable;
    let bits = ofIds.get(variable) ?? 0;
    if (ofMembers.size > 0)
      for (const { type, index } of pathTo(view.layout, offset - (view.start ?? 0)))
        bits |= ofMembers.get(type.id)?.[index] ?? 0;
    if (parameters.size === 0 || variable === NO_ID) return bits;
    const { ir, slots } = at.machine.shader;
    for (const { call } of at.frames) {
      for (const parameter of parameters.get(ir.arg(call, 0)) ?? []) {
        const pointer = at.registers[slots[parameter]];
        if (pointer instanceof Pointer && pointer.region.variable === variable) bits |= ofIds.get(parameter)!;
      }
    }
    return bits;
  }
}
