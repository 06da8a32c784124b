// Inputs that are unrelated from pixel to pixel would read only a bound texture's last level, where all coordinates give
// the same. So with most seeds they change as little within a quad as those of a triangle do.
import { decodeFloat } from '../../../semantics/values/floats';
import { anyValue, Dice, hashText, numberBits, type Generate } from '../../resources/generate';
import { widthOf } from '../../shader/types';
import type { Invocation } from './invocation';
import { samplesInQuads } from './launch';
import type { MachineState } from './machine-state';
import { firstOfQuad, quadOf } from './quads';

/** The largest change from one pixel to the next, by seed. */
const SLOPES = [undefined, 2 ** -9, 2 ** -6, 2 ** -12];

function slopeOf({ shader, inputs, launch }: MachineState): number | undefined {
  return launch.count > 1 && samplesInQuads(shader, inputs.input) ? SLOPES[inputs.seed % SLOPES.length] : undefined;
}

export function hasSmoothQuads(machine: MachineState): boolean {
  return slopeOf(machine) !== undefined;
}

/** For a float that is interpolated. Undefined where each invocation has a value of its own. */
export function smoothValue(place: string, at: Invocation): Generate | undefined {
  const slope = slopeOf(at.machine);
  if (slope === undefined) return undefined;
  return (_, type, style) => {
    const dice = new Dice(hashText(at.machine.inputs.seed, `${place} of quad ${firstOfQuad(at)}`));
    const first = decodeFloat(anyValue(dice, type, style), widthOf(type));
    const [right, down] = quadOf(at).corner.map((step) => step * slope * (2 * dice.fraction() - 1));
    return numberBits(first + right + down, type);
  };
}
