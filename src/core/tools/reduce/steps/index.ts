import type { Step } from '../cases/step';
import * as constants from './constants';
import * as declarations from './declarations';
import { effects, unused } from './effects';
import * as flow from './flow';
import { entryPoints, functions, inlining, signatures } from './functions';
import { firstRounds, lastRounds } from './loops';
import { passes, stripping } from './passes';
import { flags, freshOutputs, oneInputs, sceneFiles, zeroInputs } from './setup';
import { shortcuts } from './shortcuts';
import { outsideSlice } from './slice';
import { composites, lookAlikes, members } from './types';
import * as values from './values';

export { stripping };

/** From coarse to fine. A later tier gets its turn when the earlier ones gain little. */
// prettier-ignore
export const TIERS: readonly (readonly Step[])[] = [
  [
    declarations.ownTexts, declarations.notes, entryPoints, unused, sceneFiles, freshOutputs, outsideSlice, flow.waysNotTaken,
    functions, effects, constants.opaqueValues, flow.constructs, shortcuts, flow.blocks, declarations.decorations, members,
  ],
  [
    constants.seenValues, values.firstOperands, flow.firstWays, flow.secondWays, flags, declarations.oneInvocation,
    passes, inlining, firstRounds, lastRounds, flow.cases, values.sharedValues, signatures, composites,
    lookAlikes,
  ],
  [
    constants.zeros, constants.ones, values.secondOperands, constants.plainConstants, constants.zeroConstants,
    constants.oneConstants, constants.opaqueOnes, constants.sharedConstants, constants.undefinedValues,
    declarations.optionalOperands, declarations.preamble, zeroInputs, oneInputs,
  ],
];

/** These are not for the size: they hide text, or make every later test cheaper or plainer. */
export const ALWAYS_WORTHWHILE = [declarations.ownTexts, sceneFiles, freshOutputs, flags, declarations.oneInvocation];

export const STEPS: ReadonlyMap<string, Step> = new Map([stripping, ...TIERS.flat()].map((step) => [step.name, step]));
