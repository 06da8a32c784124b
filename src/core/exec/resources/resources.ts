import type { Sampler } from '../textures/sampler';
import type { Texture } from '../textures/texture';
import type { InputValue } from './input-value';

/**
 * What a scene binds, decoded, by place: `set 0 binding 1`, `set 0 binding 1[3]` or `push constants`. No run changes it.
 * A combined image and sampler has both at one place. What has no entry is generated from the seed.
 */
export interface Resources {
  /** An input's `values` lie over these bytes. */
  readonly buffers: ReadonlyMap<string, Uint8Array>;
  readonly textures: ReadonlyMap<string, Texture>;
  readonly samplers: ReadonlyMap<string, Sampler>;
  /** Only in a search for inputs. These and the buffers' files then hold, whatever `values` an input has there. */
  readonly fixed?: readonly InputValue[];
}
