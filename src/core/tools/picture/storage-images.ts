// Chooses the image that a compute shader's picture shows.
import { InputError } from '../../base/errors';
import type { Input, Shader } from '../../exec';
import type { Dispatch } from '../../exec/resources/draw';
import type { BoundScene } from '../../exec/scenes';
import { blankTexture, imageTypeAt } from '../../exec/scenes/images';
import { labelOf, partAt, placeOf, wholeOf, type Target } from '../../exec/scenes/targets';
import { CUBE_FACES } from '../../exec/textures/texture';
import { hasDecoration } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import { Shape } from '../../semantics/values/values';
import { Decoration, Op } from '../../spirv/generated/enums';

/** The Sampled operand of an image type that is read and written without a sampler. */
const STORAGE = 2;

export interface DispatchPlan {
  /** Of the image that is shown. */
  readonly place: string;
  readonly layer: number;
  /** By default they cover the image. */
  readonly groups?: readonly number[];
}

/** The variables that image writes and atomics reach. A parameter stands for any. */
function writtenBy({ ir, functions }: Shader): (variable: Id) => boolean {
  const roots = functions
    .flatMap((func) => ir.functionInstructions(func))
    .filter((inst) => ir.op(inst) === Op.ImageWrite || ir.op(inst) === Op.ImageTexelPointer)
    .map((inst) => {
      let image = ir.arg(inst, 0);
      while ([Op.Load, Op.AccessChain, Op.InBoundsAccessChain, Op.CopyObject].includes(ir.opOf(image)))
        image = ir.arg(ir.def(image), 0);
      return image;
    });
  const isUnknown = roots.some((root) => ir.opOf(root) !== Op.Variable || ir.functionOf(ir.def(root)));
  return (variable) => roots.includes(variable) || (isUnknown && !hasDecoration(ir, variable, Decoration.NonWritable));
}

/** Of an array, its first element. */
function firstOf(target: Target): Target {
  return target.layout.type.shape === Shape.Array ? firstOf(partAt(target, 0)) : target;
}

function isStorageImage({ declaration: { ir }, layout: { type } }: Target): boolean {
  return type.op === Op.TypeImage && ir.literal(ir.def(type.id), 5) === STORAGE;
}

/** Each image that is written and not bound starts as zeros, with the size of the one that is shown. */
export function planDispatch(
  shader: Shader,
  { input, names }: BoundScene,
  { show, groups, layer = 0 }: Dispatch,
  wantedSize: readonly number[],
): { input: Input; dispatch: DispatchPlan; size: readonly number[] } {
  const isWritten = writtenBy(shader);
  const written = names.declarations
    .filter(({ kind, id }) => kind === 'handle' && isWritten(id))
    .map((declaration) => firstOf(wholeOf(declaration)))
    .filter(isStorageImage);
  const shown = show === undefined ? written.at(0) : firstOf(names.get(show)[0]);
  if (!shown) throw new InputError('the compute shader writes no image, so it has no picture');
  if (!isStorageImage(shown)) throw new InputError(`dispatch.show: ${labelOf(shown)} is no storage image`);

  const textures = new Map(input.resources?.textures);
  const place = placeOf(shown);
  const bound = textures.get(place);
  const [width, height] = bound ? [bound.width, bound.height] : wantedSize;
  for (const target of [shown, ...written]) {
    if (textures.has(placeOf(target))) continue;
    const type = imageTypeAt(target)!;
    const size = { '1d': [width], cube: [width, width, CUBE_FACES], '2d': [width, height], '3d': [width, height] };
    textures.set(placeOf(target), blankTexture(target, type, size[type.dimension]));
  }
  const image = textures.get(place)!;
  const layers = image.depth * image.layers;
  if (layer >= layers) throw new InputError(`dispatch.layer: the layers of ${labelOf(shown)} end at ${layers - 1}`);
  return {
    input: { ...input, resources: { buffers: new Map(), samplers: new Map(), ...input.resources, textures } },
    dispatch: { place, layer, groups },
    size: [image.width, image.height],
  };
}
