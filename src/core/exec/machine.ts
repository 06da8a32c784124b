import { NO_ID, type Block, type Id } from '../ir/handles';
import { Op } from '../spirv/generated/enums';
import type { Step } from './compile';
import type { Conduct } from './conduct';
import type { Input } from './inputs/input';
import { InputSource } from './inputs/source';
import { Invocation, State } from './invocation';
import { launchOf, MAX_INVOCATIONS, type Launch } from './launch';
import { Memory } from './memory/memory';
import { bindArguments, bindGlobals } from './memory/variables';
import { programOf, type Program } from './program';
import {
  Halt,
  type Finding,
  type MemoryAccess,
  type Observer,
  type RunResult,
  type SideEffect,
  type Status,
} from './results';
import { releaseNext } from './scheduler';
import type { Shader } from './shader';
import type { DataType } from './types';
import type { Datum } from './values';
import type { Estimator } from '../tools/equivalence/estimator';

const DEFAULT_MAX_STEPS = 5_000_000;

/** Of all invocations that are under way at once. */
const MAX_REGISTERS = 2 ** 25;

/** How many scalars a run may touch beyond small variables. Memory is sparse, so this bounds it. */
const MAX_CELLS = 1_000_000;

const NO_ACCESSES: readonly MemoryAccess[] = Object.freeze([]);

export interface RunOptions {
  /** For all invocations together. An instruction is one step, or more if it moves a large value. */
  readonly maxSteps?: number;
  readonly observer?: Observer;
}

/** Sees each result before its register takes it, and gives what the register takes. */
export type Intercept = (at: Invocation, step: Step, value: Datum) => Datum;

export interface MachineOptions extends RunOptions {
  /** Makes floats carry how far a legal optimization could move them. */
  readonly estimator?: Estimator;
  readonly conduct?: Conduct;
  readonly intercept?: Intercept;
}

/** One run of a shader, which can be paused after any instruction. */
export class Machine {
  readonly inputs: InputSource;
  readonly program: Program;
  readonly launch: Launch;
  readonly memory: Memory;
  readonly estimator: Estimator | undefined;
  readonly conduct: Conduct | undefined;
  readonly invocations: readonly Invocation[];
  readonly effects: SideEffect[] = [];
  readonly covered = new Set<Block>();
  /** Undefined until the run has ended. */
  status: Status | undefined;
  stop: RunResult['stop'];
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

  private readonly maxSteps: number;
  private readonly observer: Observer | undefined;
  private readonly intercept: Intercept | undefined;
  private readonly found = new Map<number, Finding[]>();
  private ready: readonly Invocation[];
  private turn = 0;
  private cells = 0;
  private isObserving = false;
  private registersInUse = 0;

  /** Two machines that share an `InputSource` see the same world. */
  constructor(
    readonly shader: Shader,
    input: Input | InputSource = {},
    { maxSteps = DEFAULT_MAX_STEPS, observer, estimator, conduct, intercept }: MachineOptions = {},
  ) {
    this.maxSteps = maxSteps;
    this.observer = observer;
    this.estimator = estimator;
    this.conduct = conduct;
    this.intercept = intercept;
    this.inputs = input instanceof InputSource ? input : new InputSource(input);
    this.program = programOf(shader, this.inputs);
    this.launch = launchOf(this.program, this.inputs);
    this.memory = new Memory(this);
    this.invocations = Array.from({ length: this.launch.count }, (_, i) => new Invocation(this, i));
    this.ready = this.inTurn(this.invocations);
  }

  get findings(): Finding[] {
    return [...this.found.values()].flat();
  }

  /** Runs up to `count` instructions, and says whether there may be more. */
  advance(count = Infinity): boolean {
    let at = this.ready[0];
    try {
      while (!this.status && count > 0) {
        if (this.turn === this.ready.length) [this.ready, this.turn] = [this.inTurn(releaseNext(this)), 0];
        if (this.ready.length === 0) this.status = 'finished';
        else count = this.resume((at = this.ready[this.turn]), count);
      }
    } catch (error) {
      // The verifier does not check the operands of every instruction.
      const isMalformed = !this.isObserving && (error instanceof TypeError || error instanceof RangeError);
      const halt = isMalformed ? new Halt('unsupported', 'an instruction with such operands is not supported') : error;
      if (!(halt instanceof Halt)) throw error;
      this.status = halt.status;
      this.stop = { message: halt.message, inst: at.inst, invocation: at.index };
    }
    return !this.status;
  }

  /** Runs to the end. */
  finish(): RunResult {
    this.advance();
    const { steps, stop, effects, findings, covered } = this;
    const [outputs, input] = [this.memory.outputs(), this.inputRead({ withDefaults: true })];
    return {
      status: this.status!,
      stop,
      outputs,
      effects,
      findings,
      input,
      invocations: this.launch.count,
      steps,
      covered,
    };
  }

  inputRead(options: { withDefaults: boolean }): Input {
    const { inputs } = this;
    const invocations = inputs.input.invocations ?? this.launch.count;
    return { seed: inputs.seed, entry: this.shader.name, invocations, values: inputs.valuesRead(options) };
  }

  /** The value of a constant, or the latest value of any id in an invocation that is under way. */
  valueOf(id: Id, invocation = 0): { value: Datum; type: DataType } | undefined {
    const { ir, slots } = this.shader;
    const { registers } = this.invocations[invocation];
    const value = (registers.length > 0 ? registers : this.program.registers)[slots[id]];
    return slots[id] && value !== this.program.registers[0]
      ? { value, type: this.program.types.of(ir.typeOf(id)) }
      : undefined;
  }

  report(kind: Finding['kind'], { inst, index }: Invocation, message: () => string): void {
    const ofInst = this.found.get(inst) ?? [];
    const known = ofInst.find((finding) => finding.kind === kind);
    if (known) known.count++;
    else this.found.set(inst, [...ofInst, { kind, inst, invocation: index, message: message(), count: 1 }]);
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

  /** With some seeds the last goes first, which shows a missing barrier that the usual order hides. */
  private inTurn(invocations: readonly Invocation[]): readonly Invocation[] {
    return this.inputs.seed % 4 === 3 ? invocations.toReversed() : invocations;
  }

  private start(at: Invocation): void {
    const { shader, program } = this;
    const entry = shader.ir.entryBlock(shader.entry.func);
    at.inst = shader.entry.inst;
    if (!entry) at.unsupported('an entry point without a body');
    if (shader.isCooperative && this.launch.size.reduce((product, side) => product * side) > MAX_INVOCATIONS)
      at.unsupported(`a workgroup of more than ${MAX_INVOCATIONS} invocations that work together`);
    if ((this.registersInUse += shader.slotCount) > MAX_REGISTERS)
      at.unsupported('a shader this large with this many invocations that work together');
    if (program.floatControls.flushesDenormals(~0) || program.floatControls.hasDirectedRounding(~0))
      at.report('approximate', () => 'floats round to nearest and keep denormals, whatever the execution modes say');
    this.charge(shader.slotCount >> 8);
    at.registers = program.registers.slice();
    this.accesses = this.observer && [];
    bindGlobals(at);
    bindArguments(at);
    at.jump(entry, program.stepsOf(entry));
  }

  /** Runs an invocation until it waits or ends, and gives what is left of `count`. */
  private resume(at: Invocation, count: number): number {
    if (!at.block) this.start(at);
    const { registers } = at;
    const { observer, maxSteps, intercept } = this;
    for (; count > 0 && at.state === State.Ready; count--) {
      const step = at.steps[at.next];
      if (step.collective && !at.peers) {
        at.state = State.Waiting;
        break;
      }
      at.inst = step.inst;
      if ((this.steps += step.cost) > maxSteps)
        throw new Halt('out-of-steps', `it did not end within ${maxSteps} steps`);
      at.next++;
      const value = observer ? this.observe(at, step, observer) : step.execute(at);
      if (step.slot) registers[step.slot] = intercept ? intercept(at, step, value!) : value!;
      at.peers = undefined;
    }
    if (at.state === State.Done) {
      at.registers = [];
      this.registersInUse -= this.shader.slotCount;
    }
    if (at.state !== State.Ready) this.turn++;
    return count;
  }

  private observe(at: Invocation, step: Step, observer: Observer): Datum | undefined {
    const { ir } = this.shader;
    const { inst } = step;
    const depth = at.frames.length;
    const call = ir.op(inst) === Op.ReturnValue ? at.frames.at(-1)?.call : undefined;
    const result = call ? ir.id(call) : step.result;
    const type = call ? this.program.types.of(ir.type(call)) : step.type;
    let value: Datum | undefined;
    try {
      return (value = step.execute(at));
    } finally {
      // The instruction at which a run stops is seen too. The writes of global initializers come with the first label.
      const accesses = this.accesses!.length > 0 ? this.accesses!.splice(0) : NO_ACCESSES;
      const took = value === undefined ? NO_ID : result;
      this.isObserving = true;
      observer({
        inst,
        invocation: at.index,
        depth,
        result: took,
        value: took ? value : undefined,
        type,
        accesses,
        peers: at.peers,
      });
      this.isObserving = false;
    }
  }
}
