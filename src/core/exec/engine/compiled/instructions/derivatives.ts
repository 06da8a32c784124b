import { Op } from '../../../../spirv/generated/enums';
import { QUAD_SIZE } from '../../../interpreter/state/launch';
import type { Translate, TranslateTable } from './context';

const [ALONG_X, ALONG_Y] = [1, 2];

/** A lane whose neighbour has left, which is undefined, takes the other row or column, or else 0. */
function slopeOf(values: Float32Array, present: number, lane: number, step: number, isCoarse: boolean): number {
  let from = isCoarse ? 0 : lane & ~step;
  if (!((present >> from) & (present >> (from + step)) & 1)) from ^= step ^ 3;
  if (!((present >> from) & (present >> (from + step)) & 1)) return 0;
  return Math.fround(values[from + step] - values[from]);
}

/** `steps` has a bit for each axis. With both, the result is the sum of the slopes' sizes. */
function derivative(steps: number, isCoarse: boolean): Translate {
  return (site, cx) => {
    const { code } = cx;
    if (!cx.stage.isFragment) return undefined;
    const operand = cx.operand(site, 0);
    const [given, slopes] = [0, 1].map(() => operand.map(() => new Float32Array(QUAD_SIZE)));
    operand.forEach((atom, i) => code.emit(`${code.constant(given[i])}[l]=${atom};`));
    cx.meet({
      isOfSubgroup: true,
      resolve(group, count) {
        let present = 0;
        for (let n = 0; n < count; n++) present |= 1 << group[n];
        for (let i = 0; i < given.length; i++) {
          for (let lane = 0; lane < QUAD_SIZE; lane++) {
            const x = steps & ALONG_X ? slopeOf(given[i], present, lane, ALONG_X, isCoarse) : 0;
            const y = steps & ALONG_Y ? slopeOf(given[i], present, lane, ALONG_Y, isCoarse) : 0;
            slopes[i][lane] = steps === ALONG_X ? x : steps === ALONG_Y ? y : Math.abs(x) + Math.abs(y);
          }
        }
      },
    });
    return slopes.map((ofLanes) => code.let('f', `${code.constant(ofLanes)}[l]`));
  };
}

export const DERIVATIVES: TranslateTable = [
  [Op.DPdx, derivative(ALONG_X, false)],
  [Op.DPdy, derivative(ALONG_Y, false)],
  [Op.Fwidth, derivative(ALONG_X | ALONG_Y, false)],
  [Op.DPdxFine, derivative(ALONG_X, false)],
  [Op.DPdyFine, derivative(ALONG_Y, false)],
  [Op.FwidthFine, derivative(ALONG_X | ALONG_Y, false)],
  [Op.DPdxCoarse, derivative(ALONG_X, true)],
  [Op.DPdyCoarse, derivative(ALONG_Y, true)],
  [Op.FwidthCoarse, derivative(ALONG_X | ALONG_Y, true)],
];
