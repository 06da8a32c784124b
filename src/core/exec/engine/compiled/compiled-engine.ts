// The folders import in this order: code, runtime, instructions.
import { ExecutionModel } from '../../../spirv/generated/enums';
import { runsBackwards } from '../../interpreter/scheduler';
import { describeInstruction } from '../../interpreter/report';
import { MAX_INVOCATIONS } from '../../interpreter/state/launch';
import { Halt } from '../../interpreter/state/results';
import { InputSource } from '../../resources/source';
import { stageOf } from '../../shader/catalog';
import { StorageImage } from '../../textures/storage-image';
import type { Texture } from '../../textures/texture';
import { DEFAULT_STEPS_EACH, Ending, type Engine, type EngineOptions } from '../engine';
import { inputForLanes, Lanes } from '../lanes';
import type { Stage } from '../stage';
import { Code, NotCompiled } from './code/code';
import { link, type Linked } from './code/link';
import { FUNCTIONS } from './runtime/functions';
import { Host } from './runtime/host';
import { Pages } from './runtime/paged-buffer';
import { Scheduler } from './runtime/scheduler';
import type { SeededImage } from './runtime/seeded-image';
import { Translator } from './translator';

const STAGES = [ExecutionModel.Vertex, ExecutionModel.Fragment, ExecutionModel.GLCompute];

/** The verifier does not check the operands of every instruction. */
export function isMalformed(error: unknown): boolean {
  return error instanceof TypeError || error instanceof RangeError;
}

/** Runs a shader as JavaScript. Its constructor throws NotCompiled for one that the interpreter has to run. */
export class CompiledEngine extends Lanes implements Engine {
  readonly kind = 'compiled';
  readonly host: Host;
  readonly pages: Pages;
  readonly images: ReadonlyMap<string, StorageImage | SeededImage>;
  private readonly grid = new Int32Array(6);
  private readonly linked: Linked;
  private readonly scheduler: Scheduler;

  constructor(stage: Stage, options: EngineOptions) {
    super(stage, options);
    const { program, lanes, size } = stage;
    const { entry, hasWorkgroup } = program.shader;
    if (!STAGES.includes(entry.model)) throw new NotCompiled(`it is a ${stageOf(entry)} shader`);
    if (size[0] * size[1] * size[2] > lanes)
      throw new NotCompiled(`its workgroup has more than ${MAX_INVOCATIONS} invocations`);
    const inputs = new InputSource(hasWorkgroup ? inputForLanes(this, { group: [], groups: [] }) : stage.input);
    this.host = new Host(program, inputs);
    this.pages = new Pages(this.host);

    const code = new Code();
    const translator = new Translator(this.host, code, stage, this);
    const { pieces, ...translation } = translator.translate(options, this.pages, this.grid);
    this.linked = link(code, pieces, translation.meetings.length > 0 ? lanes : 1, FUNCTIONS);
    this.images = translator.images;
    const schedule = { ...translation, ...this.linked, frameWords: code.frameWords };
    this.scheduler = new Scheduler(schedule, lanes, runsBackwards(inputs), (lane, error) => this.stop(lane, error));
  }

  run(covered: number): void {
    const { endings, isProbed } = this;
    const { helpers } = this.host;
    for (let lane = 0; lane < this.lanes; lane++) {
      helpers[lane] = (~covered >> lane) & 1;
      endings[lane] = Ending.Finished;
      isProbed[lane] = 0;
    }
    this.scheduler.run(~covered);
  }

  dispatch(group: readonly number[], groups: readonly number[]): void {
    for (let axis = 0; axis < 3; axis++) {
      this.grid[axis] = group[axis] ?? 0;
      this.grid[3 + axis] = groups[axis] ?? 1;
    }
    this.linked.clear();
    this.run(~0);
  }

  imageAt(place: string): Texture | undefined {
    const image = this.images.get(place);
    if (image instanceof StorageImage) return image.texture;
    return this.host.memory.imageAt(place) ?? this.input.resources?.textures.get(place);
  }

  private stop(lane: number, error: unknown): void {
    const halt = isMalformed(error)
      ? new Halt('unsupported', 'an instruction with such operands is not supported')
      : error;
    if (!(halt instanceof Halt)) throw error;
    const isEndless = halt.status === 'out-of-steps';
    this.endings[lane] = isEndless ? Ending.OutOfSteps : Ending.Stopped;
    this.steps[lane] = isEndless ? (this.options.maxSteps ?? DEFAULT_STEPS_EACH) + 1 : 0;
    const { inst } = this.host.invocations[lane];
    if (!isEndless)
      this.fault ??= halt.message + (inst ? `, at ${describeInstruction(this.host.shader.ir, inst)}` : '');
  }
}
