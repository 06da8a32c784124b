import { MemorySemantics } from '../../../spirv/generated/enums';
import type { Invocation } from './invocation';
import { MAX_INVOCATIONS, SUBGROUP_SIZE } from './launch';
import type { MachineState } from './machine-state';
import { covers, MEMORY_KINDS, MemoryKind, Reach, type Fence } from './manner';

const LEVELS = [Reach.Subgroup, Reach.Workgroup];

/** Up to when the accesses of one invocation come before all that others do from now on. Lists follow `LEVELS`. */
export class Publications {
  /** For reads, which need only a control barrier. */
  readonly met = [0, 0];
  /** For writes, by kind of memory. They need a release and then a control barrier. */
  readonly published = MEMORY_KINDS.map(() => [0, 0]);
  private readonly released = MEMORY_KINDS.map(() => [0, 0]);

  pass(fence: Fence, time: number): void {
    const { execution, reach, semantics } = fence;
    const releases = (semantics & (MemorySemantics.Acquire | MemorySemantics.Release)) !== MemorySemantics.Acquire;
    LEVELS.forEach((level, i) => {
      if (execution >= level) this.met[i] = time;
      for (const kind of MEMORY_KINDS) {
        // A control barrier orders the outputs of a patch or a mesh without naming them.
        if (kind === MemoryKind.Output || (releases && reach >= level && covers(fence, kind)))
          this.released[kind][i] = time;
        if (execution >= level) this.published[kind][i] = this.released[kind][i];
      }
    });
  }
}

/** An access, as its time and its invocation in one number. */
type Touch = number;
const NOBODY: Touch = -1;

/** The latest access, the latest by another invocation, and the latest by another subgroup. */
type Witnesses = [Touch, Touch, Touch];

const [WRITE, ATOMIC] = [1, 2];

function subgroupOf(touch: Touch, { launch }: MachineState): number {
  return Math.floor((launch.first + (touch % MAX_INVOCATIONS)) / SUBGROUP_SIZE);
}

/** Memory that several invocations can reach. It finds accesses by different ones that nothing puts in order. */
export class SharedMemory {
  /** For each offset, by the sum of `WRITE` and `ATOMIC`. */
  private readonly touches = new Map<number, (Witnesses | undefined)[]>();

  constructor(
    readonly kind: MemoryKind,
    /** What any two modules call it. Undefined for the workgroup's own memory. */
    readonly place?: string,
  ) {}

  /** Whether the access races with an earlier one. */
  races(offset: number, isWrite: boolean, isAtomic: boolean, { index, machine }: Invocation): boolean {
    let roles = this.touches.get(offset);
    if (!roles) {
      machine.allocate();
      this.touches.set(offset, (roles = [undefined, undefined, undefined, undefined]));
    }
    const [role, touch] = [(isWrite ? WRITE : 0) + (isAtomic ? ATOMIC : 0), machine.clock * MAX_INVOCATIONS + index];
    let isRace = false;
    for (let other = 0; other < roles.length; other++) {
      const earlier = roles[other];
      if (!earlier || !((role | other) & WRITE) || !this.isUnordered(earlier, other, index, machine)) continue;
      if (role & other & ATOMIC) machine.dependsOnOrder = true;
      else isRace = true;
    }
    const own = (roles[role] ??= [touch, NOBODY, NOBODY]);
    if (own[0] % MAX_INVOCATIONS !== index) own[1] = own[0];
    if (subgroupOf(own[0], machine) !== subgroupOf(touch, machine)) own[2] = own[0];
    own[0] = touch;
    return isRace;
  }

  private isUnordered(witnesses: Witnesses, role: number, index: number, machine: MachineState): boolean {
    for (const touch of witnesses) {
      const who = touch % MAX_INVOCATIONS;
      if (touch === NOBODY || who === index) continue;
      const { publications } = machine.invocations[who];
      const times = role & WRITE ? publications?.published[this.kind] : publications?.met;
      const level = Number(subgroupOf(touch, machine) !== subgroupOf(index, machine));
      if (!times || touch >= times[level] * MAX_INVOCATIONS) return true;
    }
    return false;
  }
}
