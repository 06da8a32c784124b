import type { Step } from '../step';
import * as declarations from './declarations';
import { effects, outsideSlice, unused } from './effects';
import * as flow from './flow';
import { entryPoints, functions, inlining, signatures } from './functions';
import { passes, stripping } from './passes';
import { flags, oneInputs, zeroInputs } from './setup';
import { composites, lookAlikes, members } from './types';
import * as values from './values';

export { stripping };

/** From coarse to fine. A later tier gets its turn when the earlier ones gain little. */
export const TIERS: readonly (readonly Step[])[] = [
  [
    ...[declarations.ownTexts, declarations.notes, entryPoints, unused, outsideSlice, flow.waysNotTaken],
    ...[functions, effects, values.shortcuts, flow.constructs, values.seenValues, values.zeros],
    ...[values.firstOperands, flow.firstWays, flow.secondWays, flow.blocks, declarations.decorations, members],
  ],
  [
    ...[flags, declarations.oneInvocation, passes, inlining, flow.loopsOnce, flow.cases, values.secondOperands],
    ...[values.ones, values.sharedValues, signatures, composites, lookAlikes],
  ],
  [
    ...[values.zeroConstants, values.oneConstants, values.sharedConstants, values.undefinedValues],
    ...[declarations.optionalOperands, declarations.preamble, zeroInputs, oneInputs],
  ],
];

export const STEPS: ReadonlyMap<string, Step> = new Map([stripping, ...TIERS.flat()].map((step) => [step.name, step]));
