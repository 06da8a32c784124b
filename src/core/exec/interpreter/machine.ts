import { NO_ID, type Id } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import { withoutResources, type Input, type PlainInput } from '../resources/input';
import { InputSource } from '../resources/source';
import type { Shader } from '../shader/shader';
import type { DataType } from '../shader/types';
import { releaseNext, runsBackwards } from './scheduler';
import { programOf } from './specialize';
import { startsAsHelper } from './state/built-ins';
import type { Conduct } from './state/conduct';
import { Invocation, State } from './state/invocation';
import { MAX_INVOCATIONS } from './state/launch';
import { MachineState } from './state/machine-state';
import { Halt, type MemoryAccess, type Observer, type RunResult, type Status } from './state/results';
import type { Estimator } from './state/rounding';
import type { Step } from './state/site';
import type { Datum } from './state/values';
import { bindArguments, bindGlobals } from './state/variables';

const DEFAULT_MAX_STEPS = 5_000_000;

/** Of all invocations that are under way at once. */
const MAX_REGISTERS = 2 ** 25;

const NO_ACCESSES: readonly MemoryAccess[] = Object.freeze([]);

export interface RunOptions {
  /** For all invocations together. An instruction is one step, or more if it moves a large value. */
  readonly maxSteps?: number;
  readonly observer?: Observer;
  /** Whether a NaN or its kin stands in for a float function outside its domain, with a finding. Never for a verdict. */
  readonly standsIn?: boolean;
}

/** Sees each result before its register takes it, and gives what the register takes. */
export type Intercept = (at: Invocation, step: Step, value: Datum) => Datum;

export interface MachineOptions extends RunOptions {
  /** Makes floats carry how far a legal optimization could move them. */
  readonly estimator?: Estimator;
  readonly conduct?: Conduct;
  readonly intercept?: Intercept;
  /** For the instructions of any one invocation. */
  readonly maxStepsEach?: number;
}

/** One run of a shader, which can be paused after any instruction. */
export class Machine extends MachineState {
  /** Undefined until the run has ended. */
  status: Status | undefined;
  stop: RunResult['stop'];

  private readonly maxSteps: number;
  private readonly maxStepsEach: number;
  private readonly observer: Observer | undefined;
  private readonly intercept: Intercept | undefined;
  private ready: readonly Invocation[];
  private turn = 0;
  private isObserving = false;
  private registersInUse = 0;

  /** Two machines that share an `InputSource` see the same world. */
  constructor(shader: Shader, input: Input | InputSource = {}, options: MachineOptions = {}) {
    const { maxSteps = DEFAULT_MAX_STEPS, observer, estimator, conduct, intercept, standsIn = false } = options;
    const inputs = input instanceof InputSource ? input : new InputSource(input);
    super(programOf(shader, inputs), inputs, estimator, conduct, standsIn);
    this.maxSteps = maxSteps;
    this.maxStepsEach = options.maxStepsEach ?? Infinity;
    this.observer = observer;
    this.intercept = intercept;
    this.ready = this.inTurn(this.invocations);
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
  run(): this {
    this.advance();
    return this;
  }

  finish(): RunResult {
    const { status, steps, stop, effects, findings, covered, launch } = this.run();
    const [outputs, input] = [this.memory.outputs(), withoutResources(this.inputRead({ withDefaults: true }))];
    return { status: status!, stop, outputs, effects, findings, input, invocations: launch.count, steps, covered };
  }

  /** A module's defaults for its specialization constants are left out unless asked for, since another has its own. */
  inputRead(options = { withDefaults: false }): Input & Required<PlainInput> {
    const { inputs } = this;
    const invocations = inputs.input.invocations ?? this.launch.count;
    const { resources } = inputs.input;
    return {
      seed: inputs.seed,
      entry: this.shader.name,
      invocations,
      values: inputs.valuesRead(options),
      ...(resources && { resources }),
    };
  }

  /** The value of a constant, or the latest value of any id in an invocation that is under way. */
  latestValueOf(id: Id, invocation = 0): { value: Datum; type: DataType } | undefined {
    const { ir, slots } = this.shader;
    const { registers } = this.invocations[invocation];
    const value = (registers.length > 0 ? registers : this.program.registers)[slots[id]];
    return slots[id] && value !== this.program.registers[0]
      ? { value, type: this.program.types.of(ir.typeOf(id)) }
      : undefined;
  }

  private inTurn(invocations: readonly Invocation[]): readonly Invocation[] {
    return runsBackwards(this.inputs) ? invocations.toReversed() : invocations;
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
    at.isHelper = startsAsHelper(at);
    bindArguments(at);
    at.jump(entry, program.stepsOf(entry));
  }

  /** Runs an invocation until it waits or ends, and gives what is left of `count`. */
  private resume(at: Invocation, count: number): number {
    if (!at.block) this.start(at);
    const { registers } = at;
    const { observer, maxSteps, maxStepsEach, intercept } = this;
    for (; count > 0 && at.state === State.Ready; count--) {
      const step = at.steps[at.next];
      if (step.collective && !at.peers && (step.collective.alone?.waits(at) ?? true)) {
        at.state = State.Waiting;
        break;
      }
      at.inst = step.inst;
      if ((this.steps += step.cost) > maxSteps)
        throw new Halt('out-of-steps', `it did not end within ${maxSteps} steps`);
      if (++at.executed > maxStepsEach) throw new Halt('out-of-steps', `it did not end within ${maxStepsEach} steps`);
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
