import { Op } from '../../../../spirv/generated/enums';
import { oneOf, type Generate } from '../../../resources/generate';
import { ImageView, TEXEL } from '../../../textures/image-view';
import { filled } from '../../state/program';
import type { Compile } from '../../state/site';
import { build, Cause, firstUndefined, type Handle } from '../../state/values';
import { lastTexel, viewFinder } from './bound';
import { shapeOf } from './operands';

/** A property of an image, which a bound one has and the input gives any other. `ask` leaves it in TEXEL, if it exists. */
function property(name: string, generate: Generate, ask: (view: ImageView, level: number) => boolean): Compile {
  return (site) => {
    const { type, op } = site;
    const sides = type.scalars - Number(shapeOf(site, site.typeAt(0)).isArrayed);
    const findBound = viewFinder(site, site.typeAt(0), (texture, declared) => new ImageView(texture, declared));
    return (at) => {
      const image = at.registers[site.slot(0)];
      const level = op === Op.ImageQuerySizeLod ? at.settle(at.registers[site.slot(1)]) : 0n;
      const missing = firstUndefined([image, level]);
      if (missing) return filled(type, () => missing);
      const view = findBound(image, at);
      if (view)
        return ask(view, Number(level)) ? lastTexel(type) : filled(type, () => at.undefinedBy(Cause.OutOfRange));
      return build(type, ({ width }, i) => {
        const suffix = type.scalars > 1 ? ` ${name}[${i}]` : ` ${name}`;
        const { place, name: called } = image as Handle;
        const whole = at.machine.inputs.scalar(place + suffix, 'u32', called + suffix, undefined, generate);
        return BigInt.asUintN(width, i < sides && level ? whole >> BigInt(Math.min(Number(level), 32)) || 1n : whole);
      });
    };
  };
}

function answer(count: number): true {
  TEXEL[0] = count;
  return true;
}

export const querySize = property('size', oneOf(2, 3, 4, 8, 16, 40, 64), (view, level) => view.querySize(level));
export const queryLevels = property('levels', oneOf(1, 2, 3, 5), ({ levels }) => answer(levels.length));
export const querySamples = property('samples', oneOf(1, 2, 4), () => answer(1));
