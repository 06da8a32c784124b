// Gives a quad what its primitive's vertices wrote.
import type { StageSlot } from '../../exec';
import { BuiltIn } from '../../spirv/generated/enums';
import type { Quad } from './canvas';
import { SUBPIXELS, type Facet } from './clipping';
import { FIXED_BUILT_INS, type FragmentRun } from './fragments';
import type { Vertices } from './vertices';

const RASTERIZED: readonly (BuiltIn | undefined)[] = [
  BuiltIn.FragCoord,
  BuiltIn.PointCoord,
  BuiltIn.BaryCoordKHR,
  BuiltIn.BaryCoordNoPerspKHR,
];

/** The output that an input takes, and from which vertex if it names one. */
function sourceOf({ at }: StageSlot, outputs: readonly StageSlot[]): { output: number; corner?: number } {
  const [, corner, place] = /^(?:vertex ([012]) )?(.*)$/s.exec(at)!;
  return { output: outputs.findIndex((output) => output.at === place), corner: corner ? Number(corner) : undefined };
}

export function isGivenByPipeline(slot: StageSlot, outputs: readonly StageSlot[]): boolean {
  return RASTERIZED.includes(slot.builtIn) || FIXED_BUILT_INS.has(slot.builtIn) || sourceOf(slot, outputs).output >= 0;
}

/** Where the lanes of a quad lie in their primitive. */
export class Weights {
  /** The primitive's three vertices. A point or a line repeats its first. */
  readonly vertices = [0, 0, 0];
  /** The share of each vertex, three for each lane. */
  readonly perspective = new Float64Array(12);
  readonly linear = new Float64Array(12);
  readonly inverseW = new Float64Array(4);

  /** Writes an output of the vertices for each lane, `stride` apart. What they agree on stays exact. */
  interpolate(
    numbers: ArrayLike<number>,
    perVertex: number,
    output: number,
    shares: Float64Array,
    into: Float32Array | Float64Array,
    at: number,
    stride: number,
  ): void {
    const start = numbers[this.vertices[0] * perVertex + output];
    const second = numbers[this.vertices[1] * perVertex + output];
    const third = numbers[this.vertices[2] * perVertex + output];
    const towardsSecond = second === start ? 0 : second - start;
    const towardsThird = third === start ? 0 : third - start;
    for (let lane = 0; lane < 4; lane++)
      into[at + lane * stride] = start + shares[lane * 3 + 1] * towardsSecond + shares[lane * 3 + 2] * towardsThird;
  }

  /** The vertex with the largest share in a lane. */
  nearestTo(lane: number): number {
    const shares = this.linear.subarray(lane * 3, lane * 3 + 3);
    return this.vertices[Math.max(shares.indexOf(Math.max(...shares)), 0)];
  }
}

/** Writes the inputs of a fragment shader. */
export class Varyings {
  private readonly flat: { slot: number; output: number; corner: number }[] = [];
  private readonly smooth: { slot: number; output: number; shares: Float64Array }[] = [];
  private readonly rasterized: (StageSlot & { slot: number })[] = [];
  private readonly facing: number;
  private readonly primitiveId: number;
  /** The left, top and size of the facet's point, in pixels. */
  private square = [0, 0, 1];

  constructor(
    private readonly run: FragmentRun,
    private readonly vertices: Vertices,
    private readonly weights: Weights,
  ) {
    const { inputs } = run.engine;
    inputs.forEach((input, slot) => {
      const { output, corner } = sourceOf(input, vertices.engine.outputs);
      const shares = input.interpolation === 'smooth' ? weights.perspective : weights.linear;
      if (RASTERIZED.includes(input.builtIn)) this.rasterized.push({ ...input, slot });
      else if (output < 0) run.setInput(slot, FIXED_BUILT_INS.get(input.builtIn)!);
      else if (input.interpolation === 'flat') this.flat.push({ slot, output, corner: corner ?? 0 });
      else this.smooth.push({ slot, output, shares });
    });
    this.facing = inputs.findIndex(({ builtIn }) => builtIn === BuiltIn.FrontFacing);
    this.primitiveId = inputs.findIndex(({ builtIn }) => builtIn === BuiltIn.PrimitiveId);
  }

  /** What holds for all quads of a facet. */
  start({ corners, isFront }: Facet, id: number): void {
    const { run, vertices } = this;
    const { inputs, inputWords } = run.engine;
    for (const { slot, output, corner } of this.flat)
      for (let lane = 0; lane < 4; lane++)
        inputWords[lane * inputs.length + slot] =
          vertices.words[this.weights.vertices[corner] * vertices.stride + output];
    if (this.facing >= 0) run.setInput(this.facing, Number(isFront));
    if (this.primitiveId >= 0) run.setInput(this.primitiveId, id);
    const [{ x, y }, , opposite] = corners;
    this.square = [x / SUBPIXELS, y / SUBPIXELS, (opposite.y - y) / SUBPIXELS];
  }

  feed(quad: Quad): void {
    const { weights, vertices } = this;
    const { floats, engine } = this.run;
    const stride = engine.inputs.length;
    for (const { slot, output, shares } of this.smooth)
      weights.interpolate(vertices.floats, vertices.stride, output, shares, floats, slot, stride);
    for (const input of this.rasterized)
      for (let lane = 0; lane < 4; lane++) floats[lane * stride + input.slot] = this.builtInAt(input, quad, lane);
  }

  private builtInAt({ builtIn, component }: StageSlot, quad: Quad, lane: number): number {
    const { weights, square } = this;
    if (builtIn === BuiltIn.BaryCoordKHR) return weights.perspective[lane * 3 + component];
    if (builtIn === BuiltIn.BaryCoordNoPerspKHR) return weights.linear[lane * 3 + component];
    if (component > 1) return component === 2 ? quad.depths[lane] : weights.inverseW[lane];
    const centre = (component === 0 ? quad.x + (lane & 1) : quad.y + (lane >> 1)) + 0.5;
    return builtIn === BuiltIn.FragCoord ? centre : (centre - square[component]) / square[2];
  }
}
