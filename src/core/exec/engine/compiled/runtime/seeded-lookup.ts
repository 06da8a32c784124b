import { mixHash } from '../../../../base/hash';
import { Handle } from '../../../interpreter/state/values';
import { choiceOf, keyOf, levelOf, mixedIn, waveOf, weightOf } from '../../../resources/answers';
import { hashText } from '../../../resources/generate';
import { TEXEL } from '../../../textures/image-view';

/** One scalar of a question. */
export interface Asked {
  readonly role: number;
  readonly index: number;
  readonly isFloat: boolean;
}

/** The interpreter's `Question` about an image that the seed stands in for, on plain numbers. */
export class SeededLookup {
  /** The numbers that are asked about, after the image. */
  readonly operands: Float64Array;
  private readonly topic: number;
  private readonly keys: Int32Array;
  private readonly weights: Float64Array;

  /** The first of `asked` is the image. */
  constructor(
    private readonly seed: number,
    topic: string,
    asked: readonly Asked[],
    private readonly components: number,
    private readonly isFloat: boolean,
  ) {
    this.operands = new Float64Array(asked.length - 1);
    this.topic = hashText(seed, topic);
    this.keys = Int32Array.from(asked, ({ role, index }) => keyOf(role, index));
    this.weights = Float64Array.from(asked, (scalar, i) => (scalar.isFloat ? weightOf(this.keys[i]) : 0));
  }

  /** Into TEXEL. */
  run(image: unknown): void {
    if (!(image instanceof Handle)) return void TEXEL.fill(0);
    const { operands, keys, weights } = this;
    let hash = mixedIn(this.topic, keys[0], image.signature.hash);
    let { phase } = image.signature;
    for (let i = 1; i < keys.length; i++) {
      const number = operands[i - 1];
      if (weights[i] === 0) hash = number === 0 ? hash : mixedIn(hash, keys[i], mixHash(0, number | 0));
      else if (Number.isFinite(number)) phase += weights[i] * number;
      else hash = mixedIn(hash, keys[i], Math.sign(number));
    }
    for (let i = 0; i < this.components; i++) {
      const wave = waveOf(hash, i);
      TEXEL[i] = this.isFloat ? Math.fround(levelOf(wave, phase, this.seed)) : choiceOf(wave, phase);
    }
  }
}
