import { Halt } from '../../../interpreter/state/results';
import { anyValue, Dice, hashText } from '../../../resources/generate';
import type { InputSource } from '../../../resources/source';
import type { ScalarType } from '../../../shader/types';
import { TEXEL } from '../../../textures/image-view';
import { COMPONENTS } from '../../../textures/texture';
import { floatOfWord } from './float-words';

const MAX_TEXELS = 2 ** 22;

/** A storage image that nothing is bound to. It has no bounds, and holds what the input or its seed says until written. */
export class SeededImage {
  /** By coordinates, as a place has them. */
  readonly written = new Map<string, number[]>();
  private readonly prefix: string;
  private readonly hash: number;
  private readonly hasGivenTexels: boolean;

  /** `components` is how many its format has. */
  constructor(
    place: string,
    private readonly inputs: InputSource,
    private readonly type: ScalarType,
    private readonly components: number,
  ) {
    this.prefix = `${place} texel (`;
    this.hash = hashText(inputs.seed, this.prefix);
    this.hasGivenTexels = inputs.input.values?.some(({ at }) => at.startsWith(this.prefix)) ?? false;
  }

  /** Into TEXEL. */
  read(coordinates: readonly number[], sample: number): void {
    const where = whereIs(coordinates, sample);
    const texel = this.written.get(where);
    for (let i = 0; i < COMPONENTS; i++)
      TEXEL[i] = i < this.components ? (texel?.at(i) ?? this.initial(`${where})[${i}]`)) : Number(i === 3);
  }

  write(coordinates: readonly number[], sample: number, texel: number[]): void {
    if (this.written.size >= MAX_TEXELS)
      throw new Halt('unsupported', `it writes more than ${MAX_TEXELS} texels of an image that is not bound`);
    this.written.set(whereIs(coordinates, sample), texel);
  }

  private initial(suffix: string): number {
    const { inputs, type } = this;
    const given = this.hasGivenTexels ? inputs.find(this.prefix + suffix)?.bits : undefined;
    const bits = given ?? anyValue(new Dice(hashText(this.hash, suffix)), type, inputs.style);
    const word = Number(BigInt.asIntN(32, bits));
    return type === 'f32' ? floatOfWord(word) : word;
  }
}

function whereIs(coordinates: readonly number[], sample: number): string {
  return coordinates.join(', ') + (sample === 0 ? '' : `, ${sample}`);
}
