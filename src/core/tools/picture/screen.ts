// A fragment shader without a vertex shader covers the picture.
import type { StageSlot } from '../../exec';
import { BuiltIn } from '../../spirv/generated/enums';
import { MISSING_ATTRIBUTES, placesSetBy } from './attributes';
import { Quad, WHOLE_QUAD, type Canvas } from './canvas';
import { FIXED_BUILT_INS, FragmentRun } from './fragments';
import type { PixelInvocation, Rectangle } from './picture';
import type { PicturePlan } from './plan';
import { laneMaskIn, type Rasterizer } from './rasterizer';
import type { BoundShader } from './stage-run';

/** An input that is `start + slope * x`, or likewise with y, at a pixel's centre. */
interface Ramp {
  readonly start: number;
  readonly slope?: number;
  readonly isVertical?: boolean;
}

function rampOf({ builtIn, location, component, type }: StageSlot, plan: PicturePlan): Ramp {
  const isVertical = component === 1;
  const across = 1 / (isVertical ? plan.height : plan.width);
  if (builtIn === BuiltIn.FragCoord)
    return component < 2 ? { start: 0, slope: 1, isVertical } : { start: component - 2 };
  if (FIXED_BUILT_INS.has(builtIn) || !type.startsWith('f')) return { start: FIXED_BUILT_INS.get(builtIn) ?? 0 };
  const attribute = plan.attributes.get(location!) ?? '';
  const fixed = MISSING_ATTRIBUTES.get(attribute)?.[component];
  if (fixed !== undefined) return { start: fixed };
  if (attribute !== 'POSITION') return component < 2 ? { start: 0, slope: across, isVertical } : { start: 1 };
  return component < 2 ? { start: -1, slope: 2 * across, isVertical } : { start: component - 2 };
}

export class ScreenRasterizer implements Rasterizer {
  readonly runs: readonly FragmentRun[];
  readonly notes = [];
  readonly showsValues: boolean;
  private readonly quad = new Quad();
  private readonly ramps: readonly (Required<Ramp> & { readonly slot: number })[];

  constructor(bound: BoundShader, plan: PicturePlan, location: number | undefined) {
    const set = placesSetBy(bound.input);
    const isFed = ({ at, builtIn, location }: StageSlot): boolean =>
      builtIn === BuiltIn.FragCoord ||
      (!set.has(at) && (location !== undefined || builtIn === BuiltIn.PointCoord || FIXED_BUILT_INS.has(builtIn)));
    const run = new FragmentRun(bound, location, isFed);
    this.runs = [run];
    this.showsValues = run.measured > 0;
    this.ramps = run.engine.inputs.flatMap((input, slot) => {
      const { start, slope, isVertical = false } = rampOf(input, plan);
      run.setInput(slot, start);
      return slope ? { slot, start, slope, isVertical } : [];
    });
  }

  fill(canvas: Canvas, area: Rectangle, step: number): void {
    const { quad } = this;
    const [run] = this.runs;
    const isDirect = run.isSimple && canvas.isPlain;
    const across = this.ramps.filter(({ isVertical }) => !isVertical);
    const down = this.ramps.filter(({ isVertical }) => isVertical);
    const [{ floats }, stride] = [run, run.engine.inputs.length];
    for (quad.y = area.y - (area.y % step); quad.y < area.y + area.height; quad.y += step) {
      for (const { slot, start, slope } of down) {
        floats[slot] = floats[slot + stride] = start + slope * (quad.y + 0.5);
        floats[slot + 2 * stride] = floats[slot + 3 * stride] = start + slope * (quad.y + 1.5);
      }
      for (quad.x = area.x - (area.x % step); quad.x < area.x + area.width; quad.x += step) {
        quad.mask = laneMaskIn(area, quad.x, quad.y);
        if (quad.mask === 0) continue;
        for (let i = 0; i < across.length; i++) {
          const { slot, start, slope } = across[i];
          floats[slot] = floats[slot + 2 * stride] = start + slope * (quad.x + 0.5);
          floats[slot + stride] = floats[slot + 3 * stride] = start + slope * (quad.x + 1.5);
        }
        if (!isDirect || quad.mask !== WHOLE_QUAD || run.isHopeless) run.shade(quad);
        else if (run.shadeInto(canvas.tile, canvas.indexOf(quad.x, quad.y))) continue;
        else run.collect(quad);
        canvas.merge(quad);
      }
    }
  }

  invocationOf(lane: number): PixelInvocation {
    return this.runs[0].invocationOf(lane);
  }
}
