// The world outside the shader, as a function of what the shader hands it. Floats enter and leave smoothly, so an
// operand that moved by an ulp moves the answer by about as much, while any other change gives another answer.
import { encodeFloat } from '../../../semantics/values/floats';
import { Domain } from '../../../semantics/values/values';
import { NO_ID, type Id } from '../../../ir/handles';
import { mixHash } from '../../../base/hash';
import { amplitudeOf, choiceOf, DEFAULT_CHOICES, levelOf, turnOf, waveOf } from '../../resources/answers';
import { keyOf, mixedIn, weightOf } from '../../resources/answers';
import { hashText } from '../../resources/generate';
import type { Invocation } from './invocation';
import { addressOf } from './buffers';
import type { DataType } from '../../shader/types';
import {
  build,
  Cause,
  Estimate,
  floatOf,
  Handle,
  Pointer,
  typedLeavesOf,
  Undefined,
  type Datum,
  type Plain,
  type Scalar,
  type Signature,
} from './values';

export function resourceHandle(place: string, name: string, by: Invocation, variable?: Id): Handle {
  const signature = { hash: hashText(by.machine.inputs.seed, place), phase: 0, error: 0 };
  return new Handle(place, name, signature, undefined, variable);
}

/** A question to the outside, put together from operands. An operand of zero is the same as none. */
export class Question implements Signature {
  hash: number;
  phase = 0;
  error = 0;
  /** The first undefined operand, which makes the answer undefined. */
  missing: Undefined | undefined;

  constructor(
    topic: string,
    private readonly at: Invocation,
  ) {
    this.hash = hashText(at.machine.inputs.seed, topic);
  }

  /** `role` tells this operand from the others, whatever their order. */
  add(role: number, type: DataType, value: Datum, count = Infinity): this {
    typedLeavesOf(type, value).forEach((leaf, i) => {
      if (i < count) this.addScalar(keyOf(role, i), leaf.type, leaf.value);
    });
    return this;
  }

  /** Floats are mostly from 0 to 1, and integers below `choices`. */
  answer(type: DataType, choices = DEFAULT_CHOICES): Datum {
    return build(type, (part, index) => this.answerScalar(part, index, choices));
  }

  /** A handle that stands for all that has been added. */
  toHandle(place: string, name: string, image?: Handle, sampler?: Scalar): Scalar {
    const { hash, phase, error } = this;
    return this.missing ?? new Handle(place, name, { hash, phase, error }, image, NO_ID, sampler);
  }

  private addScalar(key: number, type: DataType, value: Scalar): void {
    const weight = weightOf(key);
    const mix = (word: number): void => {
      this.hash = mixedIn(this.hash, key, word);
    };
    if (value instanceof Undefined) {
      if (!this.missing || value.cause === Cause.Unsupported) this.missing = value;
    } else if (value instanceof Handle) {
      mix(value.signature.hash);
      this.phase += value.signature.phase;
      this.error += value.signature.error;
    } else if (type.domain === Domain.Float) {
      const number = floatOf(value as Plain | Estimate, type.width);
      if (Number.isFinite(number * weight)) this.phase += weight * number;
      else mix(Math.sign(number));
      if (value instanceof Estimate) this.error += weight * value.error;
    } else {
      const bits = value instanceof Pointer ? addressOf(value, this.at) : BigInt(this.at.settle(value) as Plain);
      if (bits !== 0n) mix(mixHash(Number(bits >> 32n), Number(BigInt.asIntN(32, bits))));
    }
  }

  private answerScalar(type: DataType, index: number, choices: number): Scalar {
    const { at } = this;
    if (this.missing) return this.missing;
    if (!type.name || type.name === 'address') return at.undefinedBy(Cause.Unsupported);
    const { phase, error } = this;
    const wave = waveOf(this.hash, index);
    if (type.domain === Domain.Float) {
      const { seed } = at.machine.inputs;
      const bits = encodeFloat(levelOf(wave, phase, seed), type.width);
      return error > 0 ? at.estimator!.near(bits, type.width, amplitudeOf(seed) * wave.rate * error) : bits;
    }
    const choice = choiceOf(wave, phase, choices);
    const bits = type.domain === Domain.Boolean ? choice > 0 : BigInt.asUintN(type.width, BigInt(choice));
    if (turnOf(wave, phase - error, choices) === turnOf(wave, phase + error, choices) || error === 0) return bits;
    return at.estimator!.doubt(bits, type, [this.hash, this.phase]) as Scalar;
  }
}
