import { NO_ID, NO_INST, type Block, type Inst } from '../../../ir/handles';
import type { MachineState } from './machine-state';
import type { Fence } from './manner';
import { Publications } from './races';
import { Halt, PRINT, type Finding, type Output } from './results';
import type { Estimator } from './rounding';
import type { NoteStandIn, Scope, Step } from './site';
import { Cause, Estimate, Undefined, type Datum, type Plain, type Scalar } from './values';

export enum State {
  Ready,
  /** At an instruction that it runs together with others. */
  Waiting,
  Done,
}

export interface Loop {
  readonly header: Block;
  readonly merge: Block;
  iteration: number;
}

/** Where a caller goes on. */
export interface Frame {
  readonly block: Block;
  readonly steps: readonly Step[];
  readonly next: number;
  readonly loops: Loop[];
  readonly call: Inst;
}

/** One thread of a shader. SPIR-V has no recursion, so one set of registers serves all its calls. */
export class Invocation implements Scope {
  state = State.Ready;
  registers: Datum[] = [];
  readonly estimator: Estimator | undefined;
  readonly noteStandIn: NoteStandIn | undefined;
  readonly frames: Frame[] = [];
  block: Block = NO_ID;
  previousBlock: Block = NO_ID;
  steps: readonly Step[] = [];
  next = 0;
  /** The instruction that is running. */
  inst: Inst = NO_INST;
  /** The loops of the current function that it is in, outermost first. */
  loops: Loop[] = [];
  /** For the parameters or phis of the block that it is entering. */
  arguments: readonly Datum[] = [];
  /** Once it has been let past a collective instruction: who else was, and its result. */
  peers: readonly number[] | undefined;
  received: Datum | undefined;
  /** A fragment that is demoted or not covered, whose writes do not count. */
  isHelper = false;
  isDiscarded = false;
  /** How many instructions it has run. */
  executed = 0;
  /** How many effects it has had, prints apart. */
  effectCount = 0;
  /** Undefined until it passes a barrier. */
  publications: Publications | undefined;

  constructor(
    readonly machine: MachineState,
    readonly index: number,
  ) {
    this.estimator = machine.estimator;
    this.noteStandIn = machine.standsIn ? (message) => this.report('undefined-result', message) : undefined;
  }

  jump(block: Block, steps: readonly Step[]): undefined {
    this.previousBlock = this.block;
    this.block = block;
    this.steps = steps;
    this.next = 0;
  }

  pass(fence: Fence): undefined {
    const { machine } = this;
    (this.publications ??= new Publications()).pass(fence, ++machine.clock);
    machine.conduct?.noteFence(fence, this);
  }

  /** The bits of a scalar on which control or an address depends, or the reason why it has none. */
  settle(value: Datum): Plain | Undefined {
    if (value instanceof Estimate) return this.estimator!.settle(value);
    return value as Plain | Undefined;
  }

  /** The bits of a scalar without which the run cannot go on. */
  require(value: Datum, use: string): Plain {
    const bits = this.settle(value);
    return bits instanceof Undefined ? this.stumble(bits, use) : bits;
  }

  /** Ends the run because it used a value in a way that needs a defined one. */
  stumble({ cause }: Undefined, use: string): never {
    if (cause === Cause.Rounding) this.estimator!.isFragile = true;
    if (cause === Cause.Unsupported) throw new Halt('unsupported', `${use} depends on what is not supported`);
    throw new Halt('undefined-behaviour', `${use} depends on an undefined value (${cause})`);
  }

  unsupported(what: string): never {
    throw new Halt('unsupported', `${what} is not supported`);
  }

  report(kind: Finding['kind'], message: () => string): void {
    this.machine.report(kind, this, message);
  }

  logEffect(name: string, operands: readonly Output[] = []): void {
    if (!name.startsWith(PRINT)) this.effectCount++;
    this.machine.allocate(1 + operands.length);
    this.machine.effects.push({ name, invocation: this.index, inst: this.inst, operands });
  }

  undefinedBy(cause: Cause): Scalar {
    return new Undefined(cause, this.inst);
  }
}
