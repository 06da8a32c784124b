import { formatNameOf, formatOf, heldIn, type Format } from './formats';
import type { ImageType } from './image-type';
import { ImageView, OUTSIDE, TEXEL } from './image-view';
import { allocateTexels, COMPONENTS, type Texels, type Texture } from './texture';

/** The largest level of a texture, held in the declared format. The first write makes a copy, so the texture stays. */
export class StorageImage {
  /** For sizes and offsets. */
  readonly view: ImageView;
  readonly format: Format;
  /** Whether its components are so wide that a write rounds none. */
  readonly keepsBits: boolean;
  private copy: Texels | undefined;

  constructor(texture: Texture, type: ImageType) {
    this.view = new ImageView(texture, type);
    const name = formatNameOf(type, texture.encoding);
    this.format = formatOf(name);
    this.keepsBits = /32|64/.test(name);
  }

  /** With what has been written so far. */
  get texture(): Texture {
    return { ...this.view.texture, encoding: this.view.type.numbers, levels: [this.texels] };
  }

  /** The content, as floats, ints or uints of 32 bits. An atomic works on the number at `view.offsetOf(x, y, z, 0)`. */
  get texels(): Texels {
    if (this.copy) return this.copy;
    const copy = allocateTexels(this.view.type.numbers, this.view.levels[0].texels.length / COMPONENTS);
    for (let offset = 0; offset < copy.length; offset += COMPONENTS)
      for (let i = 0; i < COMPONENTS; i++) copy[offset + i] = this.initial(offset, i);
    return (this.copy = copy);
  }

  /** What a component holds before any write. */
  initial(offset: number, component: number): number {
    const { view } = this;
    return heldIn(this.format, component, view.componentAt(view.levels[0].texels, offset, component));
  }

  /** Into TEXEL. Out of range it gives zeros and false. */
  read(x: number, y: number, z: number): boolean {
    const { copy } = this;
    const offset = this.view.offsetOf(x, y, z, 0);
    for (let i = 0; i < COMPONENTS; i++)
      TEXEL[i] = offset === OUTSIDE ? 0 : copy ? copy[offset + i] : this.initial(offset, i);
    return offset !== OUTSIDE;
  }

  /** Out of range it does nothing, and gives false. */
  write(x: number, y: number, z: number, red: number, green: number, blue: number, alpha: number): boolean {
    const offset = this.view.offsetOf(x, y, z, 0);
    if (offset === OUTSIDE) return false;
    const { texels, format } = this;
    texels[offset] = heldIn(format, 0, red);
    texels[offset + 1] = heldIn(format, 1, green);
    texels[offset + 2] = heldIn(format, 2, blue);
    texels[offset + 3] = heldIn(format, 3, alpha);
    return true;
  }
}
