import { append } from '../../../base/maps';
import type { Block, Inst } from '../../../ir/handles';
import type { InputSource } from '../../resources/source';
import type { Shader } from '../../shader/shader';
import type { Conduct } from './conduct';
import { Invocation } from './invocation';
import { launchOf, type Launch } from './launch';
import { Memory } from './memory';
import type { Program } from './program';
import { Halt, type Finding, type MemoryAccess, type SideEffect } from './results';
import type { Estimator } from './rounding';

/** How many scalars a run may touch beyond small variables. Memory is sparse, so this bounds it. */
const MAX_CELLS = 1_000_000;

/** All of a run that instructions read and change. */
export class MachineState {
  readonly shader: Shader;
  readonly launch: Launch;
  readonly memory: Memory;
  readonly invocations: readonly Invocation[];
  readonly effects: SideEffect[] = [];
  readonly findings: Finding[] = [];
  readonly covered = new Set<Block>();
  steps = 0;
  /** Counts control barriers. */
  epoch = 0;
  /** Counts the barriers of any kind that each invocation passes. */
  clock = 0;
  /** Counts the switches between invocations at subgroup operations and derivatives. */
  exchanges = 0;
  /** Counts the scalars that were written out of range. */
  droppedWrites = 0;
  /** Whether invocations met at an atomic, so that another order could give another result. */
  dependsOnOrder = false;
  /** Whether a write was seen through another variable or pointer, where the module says that none will be. */
  hasAliasing = false;
  /** Those of the instruction that is running, while someone observes. */
  accesses: MemoryAccess[] | undefined;

  private readonly found = new Map<Inst, Finding[]>();
  private cells = 0;

  constructor(
    readonly program: Program,
    readonly inputs: InputSource,
    readonly estimator: Estimator | undefined,
    readonly conduct: Conduct | undefined,
    readonly standsIn: boolean,
  ) {
    this.shader = program.shader;
    this.launch = launchOf(program, inputs);
    this.memory = new Memory(this);
    this.invocations = Array.from({ length: this.launch.count }, (_, i) => new Invocation(this, i));
  }

  report(kind: Finding['kind'], { inst, index }: Invocation, message: () => string): void {
    let finding = this.found.get(inst)?.find((known) => known.kind === kind);
    if (!finding) {
      this.findings.push((finding = { kind, inst, invocation: index, message: message(), count: 0 }));
      append(this.found, inst, finding);
    }
    finding.count++;
  }

  findingOf(kind: Finding['kind']): Finding | undefined {
    return this.findings.find((finding) => finding.kind === kind);
  }

  /** Counts work that is not in proportion to instructions. */
  charge(steps: number): void {
    this.steps += steps;
  }

  /** Counts memory that the run has not touched before. */
  allocate(cells = 1): void {
    if ((this.cells += cells) + this.inputs.size > MAX_CELLS)
      throw new Halt('out-of-steps', `it touches more than ${MAX_CELLS} scalars of memory`);
  }
}
