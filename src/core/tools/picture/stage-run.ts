import { InputError } from '../../base/errors';
import { createEngine, Ending, type Engine, type EngineOptions, type Input, type Shader } from '../../exec';
import type { StageSlot } from '../../exec';
import { DEFAULT_STEPS_EACH } from '../../exec/engine/engine';
import { stageOf } from '../../exec/shader/catalog';
import { DataTypes, type ScalarType } from '../../exec/shader/types';
import type { Id } from '../../ir/handles';
import { Domain } from '../../semantics/values/values';
import type { Subject } from './picture';

/** After so many runs in a row that never end, the rest of a tile is not tried. */
const MAX_ENDLESS_RUNS = 4;

export interface PaintOptions extends Pick<EngineOptions, 'prefers' | 'maxSteps'> {
  readonly subject?: Subject;
}

/** A shader with what it reads. Only the one whose picture it is has a subject. */
export interface BoundShader extends PaintOptions {
  readonly shader: Shader;
  readonly input: Input;
}

export type Numbers = Float32Array | Int32Array | Uint32Array;

/** Some words, as the numbers of a type. */
export function numbersIn({ buffer, byteOffset, length }: Uint32Array, type: ScalarType): Numbers {
  const View = type.startsWith('f') ? Float32Array : type.startsWith('i') ? Int32Array : Uint32Array;
  return new View(buffer as ArrayBuffer, byteOffset, length);
}

/** Makes a colour of fewer than four numbers: one is a grey, and a missing alpha is 1. */
export function widen(colours: Float64Array | Float32Array, at: number, count: number): void {
  if (count === 1) colours[at + 1] = colours[at + 2] = colours[at];
  if (count === 2) colours[at + 2] = 0;
  if (count < 4) colours[at + 3] = 1;
}

function componentsOf({ ir }: Shader, id: Id): number {
  const typeId = id > 0 && id < ir.bound && ir.def(id) ? ir.typeOf(id) : undefined;
  const type = typeId ? new DataTypes(ir, () => undefined).of(typeId) : undefined;
  if (!type || type.domain === Domain.None || type.depth > 1)
    throw new InputError(`%${id} is no number, boolean or vector of this module, so it has no picture`);
  return Math.min(type.scalars, 4);
}

/** An engine, what it shows of a value or of its steps, and what went wrong with it. */
export class StageRun {
  readonly engine: Engine;
  /** How many numbers `measure` gives, or 0 if the subject is an output. */
  readonly measured: number;
  fault: string | undefined;
  private readonly stage: string;
  private readonly countsSteps: boolean;
  private readonly maxSteps: number;
  private endlessRuns = 0;

  constructor({ shader, input, subject, prefers, maxSteps }: BoundShader, isFed?: (slot: StageSlot) => boolean) {
    const probe = subject?.kind === 'value' ? (subject.id as Id) : undefined;
    this.countsSteps = subject?.kind === 'steps';
    this.measured = probe === undefined ? Number(this.countsSteps) : componentsOf(shader, probe);
    this.maxSteps = maxSteps ?? DEFAULT_STEPS_EACH;
    this.stage = stageOf(shader.entry).replace('GL', '').toLowerCase();
    this.engine = createEngine(shader, input, { isFed, probe, prefers, maxSteps });
  }

  get notes(): string[] {
    const { fallback } = this.engine;
    return fallback ? [`the ${this.stage} shader cannot be compiled, so the slow interpreter ran it: ${fallback}`] : [];
  }

  /** Whether to try no more. Otherwise a loop that never ends would cost the whole budget for every pixel. */
  get isHopeless(): boolean {
    return this.endlessRuns >= MAX_ENDLESS_RUNS;
  }

  /** Forgets the failures so far. */
  restart(): void {
    this.endlessRuns = 0;
    this.fault = undefined;
  }

  /** To be told after each run of the worst `Ending` among its lanes. */
  ended(worst: Ending): void {
    this.endlessRuns = worst === Ending.OutOfSteps ? this.endlessRuns + 1 : 0;
    if (worst === Ending.Stopped) this.fault ??= `the ${this.stage} shader stopped: ${this.engine.fault}`;
    if (worst !== Ending.OutOfSteps) return;
    const fault = `the ${this.stage} shader did not end within ${this.maxSteps} steps`;
    this.fault = this.isHopeless
      ? `${fault}, ${MAX_ENDLESS_RUNS} times in a row, so what follows was not tried`
      : fault;
  }

  /** Writes a lane's value or steps as a colour. False if it computed no such value. */
  measure(lane: number, colours: Float64Array | Float32Array, at: number): boolean {
    const { steps, probed, isProbed } = this.engine;
    if (this.countsSteps) colours[at] = steps[lane];
    else if (!isProbed[lane]) return false;
    else for (let i = 0; i < this.measured; i++) colours[at + i] = probed[lane * 4 + i];
    widen(colours, at, this.measured);
    return true;
  }
}

/** The index of each component of a location among some slots, or -1. */
export function slotsAt(slots: readonly StageSlot[], location: number | undefined, suffix = ''): Int32Array {
  return Int32Array.from([0, 1, 2, 3], (component) =>
    slots.findIndex(({ at }) => at === `location ${location} component ${component}${suffix}`),
  );
}
