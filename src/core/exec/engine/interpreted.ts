import { Machine } from '../interpreter/machine';
import { describeInstruction } from '../interpreter/report';
import { State } from '../interpreter/state/invocation';
import type { Memory } from '../interpreter/state/memory';
import type { Observer } from '../interpreter/state/results';
import { isPlain, typedLeavesOf, type Datum, type Plain } from '../interpreter/state/values';
import type { Input } from '../resources/input';
import type { DataType } from '../shader/types';
import type { Texture } from '../textures/texture';
import { DEFAULT_STEPS_EACH, Ending, type Engine, type EngineOptions } from './engine';
import { inputForLanes, Lanes } from './lanes';
import type { Stage } from './stage';
import { numberOf, wordOf } from './words';

/** Runs each vertex, quad or workgroup on a machine of its own. */
export class InterpretedEngine extends Lanes implements Engine {
  readonly kind = 'interpreter';
  private readonly outputIndices: ReadonlyMap<string, number>;
  private memory: Memory | undefined;

  constructor(
    stage: Stage,
    options: EngineOptions,
    readonly fallback?: string,
  ) {
    super(stage, options);
    this.outputIndices = new Map(stage.outputs.map(({ at }, i) => [at, i]));
  }

  run(covered: number): void {
    this.execute(inputForLanes(this, covered));
  }

  dispatch(group: readonly number[], groups: readonly number[]): void {
    this.execute(inputForLanes(this, { group, groups }));
  }

  imageAt(place: string): Texture | undefined {
    return this.memory?.imageAt(place) ?? this.input.resources?.textures.get(place);
  }

  private execute(input: Input): void {
    const { probe, maxSteps = DEFAULT_STEPS_EACH } = this.options;
    const { program } = this.stage;
    const observer: Observer = ({ result, invocation, type, value }) => {
      if (result === probe) this.note(invocation, type, value!);
    };
    const machine = new Machine(program.shader, input, {
      maxSteps: Infinity,
      maxStepsEach: maxSteps,
      standsIn: true,
      observer: probe ? observer : undefined,
    });
    if (this.memory) machine.memory.inherit(this.memory);
    this.memory = machine.memory;
    this.endings.fill(Ending.Finished);
    this.outputWords.fill(0);
    for (let lane = 0; probe && lane < this.lanes; lane++)
      this.note(lane, program.types.of(program.ir.typeOf(probe)), program.constantOf(probe));
    while (machine.run().status !== 'finished' && this.endStopped(machine));
    for (const { index, executed, isDiscarded } of machine.invocations) {
      this.steps[index] = executed;
      if (isDiscarded && this.endings[index] === Ending.Finished) this.endings[index] = Ending.Discarded;
    }
    for (const region of machine.memory.outputRegions) {
      for (const { at, invocation, type, value } of region.owner === undefined ? [] : region.outputs()) {
        const index = this.outputIndices.get(at);
        if (index !== undefined && isPlain(value))
          this.outputWords[invocation! * this.outputs.length + index] = wordOf(BigInt(value as Plain), type!);
      }
    }
  }

  /** Ends the invocation at which a machine stopped, and says whether the others can go on. */
  private endStopped(machine: Machine): boolean {
    const { message, inst, invocation } = machine.stop!;
    const ending = machine.status === 'out-of-steps' ? Ending.OutOfSteps : Ending.Stopped;
    const at = machine.invocations[invocation];
    if (ending === Ending.Stopped) this.fault ??= `${message}, at ${describeInstruction(machine.shader.ir, inst)}`;
    if (!at.block || at.state !== State.Ready) {
      this.endings.fill(ending);
      return false;
    }
    this.endings[invocation] = ending;
    at.state = State.Done;
    machine.status = undefined;
    return true;
  }

  private note(lane: number, type: DataType, value: Datum): void {
    const leaves = typedLeavesOf(type, value).slice(0, 4);
    this.isProbed[lane] = Number(leaves.every((leaf) => isPlain(leaf.value)));
    if (this.isProbed[lane])
      leaves.forEach((leaf, i) => (this.probed[lane * 4 + i] = numberOf(BigInt(leaf.value as Plain), leaf.type.name!)));
  }
}
