import { Glsl, Op } from '../../../spirv/generated/enums';
import { filled } from '../state/program';
import { quadOf, quadScopeOf } from '../state/quads';
import type { Compile, CompileTable } from '../state/site';
import { Cause, type Datum } from '../state/values';
import { coreComputationOf, evaluate, glslComputationOf } from './evaluate';

/** Where the device may choose, a derivative is the fine one. */
function derivative(axes: readonly number[], isCoarse: boolean): Compile {
  return (site) => {
    const { type } = site;
    const slot = site.slot(0);
    const [subtract, add] = [Op.FSub, Op.FAdd].map((op) => coreComputationOf(site, op, type, [type, type]));
    const magnitude = glslComputationOf(site, Glsl.FAbs, type, [type]);
    return {
      scope: quadScopeOf(site),
      resolve(group) {
        const values = new Map(group.map(({ index, registers }) => [index, registers[slot]]));
        return group.map((at) => {
          const { corner, strides } = quadOf(at);
          const valueAt = (index: number): Datum =>
            values.get(index) ?? filled(type, () => at.undefinedBy(Cause.Inactive));
          const slopes = axes.map((axis) => {
            const start =
              at.index - corner[axis] * strides[axis] - (isCoarse ? corner[1 - axis] * strides[1 - axis] : 0);
            return evaluate(subtract, [valueAt(start + strides[axis]), valueAt(start)], at.estimator);
          });
          if (slopes.length === 1) return slopes[0];
          const sizes = slopes.map((slope) => evaluate(magnitude, [slope], at.estimator));
          return evaluate(add, sizes, at.estimator);
        });
      },
    };
  };
}

export const DERIVATIVES: CompileTable = [
  [Op.DPdx, derivative([0], false)],
  [Op.DPdy, derivative([1], false)],
  [Op.Fwidth, derivative([0, 1], false)],
  [Op.DPdxFine, derivative([0], false)],
  [Op.DPdyFine, derivative([1], false)],
  [Op.FwidthFine, derivative([0, 1], false)],
  [Op.DPdxCoarse, derivative([0], true)],
  [Op.DPdyCoarse, derivative([1], true)],
  [Op.FwidthCoarse, derivative([0, 1], true)],
];
