import { InputError } from '../../base/errors';
import { Ending, inputForLanes, type StageSlot } from '../../exec';
import { BuiltIn } from '../../spirv/generated/enums';
import { WHOLE_QUAD, type Quad } from './canvas';
import { Coverage, type PixelInvocation, type Tile } from './picture';
import { numbersIn, slotsAt, StageRun, widen, type BoundShader, type Numbers } from './stage-run';

/** What a pipeline with one sample, view and layer gives, unless a primitive says otherwise. */
export const FIXED_BUILT_INS: ReadonlyMap<BuiltIn | undefined, number> = new Map([
  [BuiltIn.FrontFacing, 1],
  [BuiltIn.PrimitiveId, 0],
  [BuiltIn.SampleId, 0],
  [BuiltIn.SamplePosition, 0.5],
  [BuiltIn.SampleMask, 1],
  [BuiltIn.Layer, 0],
  [BuiltIn.ViewportIndex, 0],
  [BuiltIn.ViewIndex, 0],
  [BuiltIn.DeviceIndex, 0],
  [BuiltIn.ShadingRateKHR, 0],
]);

/** Runs a fragment shader on quads whose inputs the caller has written, and reads what is shown of it. */
export class FragmentRun extends StageRun {
  /** The engine's input words. */
  readonly floats: Float32Array;
  readonly writesDepth: boolean;
  /** Whether all that counts of it is one output of four components. */
  readonly isSimple: boolean;
  private readonly location: number | undefined;
  private readonly channels: Int32Array;
  private readonly seconds: Int32Array | undefined;
  private readonly colours: Numbers;
  private readonly depths: Numbers;
  private readonly depth: number;
  private readonly sampleMask: number;
  private covered = 0;

  constructor(bound: BoundShader, wanted: number | undefined, isFed: (slot: StageSlot) => boolean) {
    super(bound, isFed);
    const { inputWords, outputs, outputWords } = this.engine;
    const locations = [...new Set(outputs.flatMap(({ location }) => location ?? []))].sort((a, b) => a - b);
    if (wanted !== undefined && !locations.includes(wanted)) {
      const written = locations.join(', ') || 'none';
      throw new InputError(`the fragment shader writes no output at location ${wanted}; it writes ${written}`);
    }
    this.location = wanted ?? locations.at(0);
    this.channels = slotsAt(outputs, this.location);
    const seconds = slotsAt(outputs, this.location, ' index 1');
    this.seconds = seconds.some((slot) => slot >= 0) ? seconds : undefined;
    this.floats = numbersIn(inputWords, 'f32') as Float32Array;
    this.colours = numbersIn(outputWords, outputs[Math.max(...this.channels)]?.type ?? 'f32');
    this.depths = numbersIn(outputWords, 'f32');
    this.depth = outputs.findIndex(({ builtIn }) => builtIn === BuiltIn.FragDepth);
    this.sampleMask = outputs.findIndex(({ builtIn }) => builtIn === BuiltIn.SampleMask);
    this.writesDepth = this.depth >= 0;
    const isWhole = this.channels.every((slot, i) => slot >= 0 && slot === this.channels[0] + i);
    this.isSimple = isWhole && this.measured === 0 && this.sampleMask < 0;
  }

  override get notes(): string[] {
    const isColourless = this.location === undefined && this.measured === 0;
    return [...super.notes, ...(isColourless ? ['the fragment shader writes no colour, so its depth is shown'] : [])];
  }

  /** Gives an input one value in all lanes. */
  setInput(slot: number, value: number): void {
    const { inputs, inputWords } = this.engine;
    const numbers = inputs[slot].type.startsWith('f') ? this.floats : inputWords;
    for (let lane = 0; lane < 4; lane++) numbers[lane * inputs.length + slot] = value;
  }

  shade(quad: Quad): void {
    this.covered = quad.mask;
    if (this.isHopeless) quad.fates.fill(Coverage.Failed);
    else {
      this.engine.run(quad.mask);
      this.collect(quad);
    }
  }

  /**
   * The short way for a whole quad of a shader that `isSimple`: its colours go straight to the pixels from `corner`.
   * False if a lane did not finish, and then `collect` must follow.
   */
  shadeInto({ pixels, coverage, width }: Tile, corner: number): boolean {
    const { engine, colours } = this;
    const { endings } = engine;
    engine.run(WHOLE_QUAD);
    if ((endings[0] | endings[1] | endings[2] | endings[3]) !== Ending.Finished) return false;
    this.ended(Ending.Finished);
    const stride = engine.outputs.length;
    for (let lane = 0, from = this.channels[0]; lane < 4; lane++, from += stride) {
      const at = corner + (lane & 1) + (lane >> 1) * width;
      coverage[at] = Coverage.Shaded;
      pixels[at * 4] = colours[from];
      pixels[at * 4 + 1] = colours[from + 1];
      pixels[at * 4 + 2] = colours[from + 2];
      pixels[at * 4 + 3] = colours[from + 3];
    }
    return true;
  }

  /** Reads the last run. */
  collect(quad: Quad): void {
    const { engine, sampleMask } = this;
    const { mask, fates, colours } = quad;
    let worst = Ending.Finished;
    quad.coloured = mask;
    for (let lane = 0; lane < 4; lane++) {
      if (!((mask >> lane) & 1)) continue;
      const ending: Ending = engine.endings[lane];
      const first = lane * engine.outputs.length;
      const isKept = ending === Ending.Finished && (sampleMask < 0 || engine.outputWords[first + sampleMask] & 1);
      fates[lane] = isKept ? Coverage.Shaded : ending > Ending.Discarded ? Coverage.Failed : Coverage.Discarded;
      if (ending > worst) worst = ending;
      if (this.depth >= 0 && isKept) quad.depths[lane] = this.depths[first + this.depth];
      if (this.measured > 0) {
        if (!this.measure(lane, colours, lane * 4)) quad.coloured &= ~(1 << lane);
      } else if (this.location === undefined) {
        colours[lane * 4] = quad.depths[lane];
        widen(colours, lane * 4, 1);
      } else {
        this.read(this.channels, first, colours, lane * 4);
        if (this.seconds) this.read(this.seconds, first, quad.seconds, lane * 4);
      }
    }
    this.ended(worst);
  }

  /** Of the quad that was shaded last. */
  invocationOf(lane: number): PixelInvocation {
    return { input: inputForLanes(this.engine, this.covered), lane };
  }

  private read(slots: Int32Array, first: number, into: Float64Array, at: number): void {
    for (let i = 0; i < 4; i++) into[at + i] = slots[i] >= 0 ? this.colours[first + slots[i]] : i === 3 ? 1 : 0;
  }
}
