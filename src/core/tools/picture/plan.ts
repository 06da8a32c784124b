// Settles all that a picture needs of names, against one module. The plan then serves whatever passes make of that.
import { InputError } from '../../base/errors';
import { Shader, stageOf, type Input } from '../../exec';
import type { Draw, MeshPart } from '../../exec/resources/draw';
import { bindStages, moduleOf, type LoadedScene, type LoadedStage } from '../../exec/scenes';
import type { Module } from '../../ir/module';
import { ExecutionModel } from '../../spirv/generated/enums';
import { attributeNamed, matchAttributes, MISSING_ATTRIBUTES, openInputsOf } from './attributes';
import { builtInMesh } from './meshes';
import { planDispatch, type DispatchPlan } from './storage-images';

const DEFAULT_PICTURE_SIZE = [512, 512] as const;
/** Room for 7680×4320. */
const MAX_PIXELS = 2 ** 25;

const ONE_TRIANGLE: MeshPart = { topology: 'triangle-list', attributes: {}, count: 3 };

/** Plain data, and what is large in it lies in shared memory. */
export interface PicturePlan {
  readonly width: number;
  readonly height: number;
  /** For the module whose picture it is. */
  readonly input: Input;
  /** The other stage of a draw. */
  readonly other?: { readonly stage: LoadedStage; readonly input: Input };
  readonly draw: Draw;
  /** Empty without a vertex shader. */
  readonly parts: readonly MeshPart[];
  /** What each input stands for, by location: of the vertex shader, or of a fragment shader that is alone. */
  readonly attributes: ReadonlyMap<number, string>;
  readonly dispatch?: DispatchPlan;
  /** What was assumed. */
  readonly notes: readonly string[];
}

type Geometry = Pick<PicturePlan, 'parts' | 'attributes' | 'notes'>;

function screenFor(shader: Shader, input: Input, draw: Draw): Geometry {
  if (draw.mesh) throw new InputError('a mesh needs a vertex shader: name one as the `vertex` of the scene');
  const named = openInputsOf(shader, input).filter(({ location }) => location > 0);
  return {
    parts: [],
    attributes: new Map(named.map(({ location, name }) => [location, attributeNamed(name) ?? ''])),
    notes: [],
  };
}

function meshFor(shader: Shader, input: Input, draw: Draw): Geometry {
  const inputs = openInputsOf(shader, input);
  const { mesh = inputs.length > 0 ? 'sphere' : [ONE_TRIANGLE] } = draw;
  const parts = typeof mesh === 'string' ? [builtInMesh(mesh)] : mesh;
  const available = new Set(parts.flatMap((part) => Object.keys(part.attributes)));
  const attributes = matchAttributes(inputs, draw.attributes ?? {}, available);
  const notes = inputs.flatMap(({ location, name }) => {
    const attribute = attributes.get(location);
    if (!attribute)
      return `no attribute of the mesh fits ${name}, at location ${location}, so it is made from the seed`;
    if (parts.every((part) => Object.hasOwn(part.attributes, attribute))) return [];
    return `where the mesh has no ${attribute}, ${name} is (${(MISSING_ATTRIBUTES.get(attribute) ?? [0, 0, 0, 1]).join(', ')})`;
  });
  if (!draw.mesh)
    notes.unshift(`the scene names no mesh, so ${mesh === 'sphere' ? 'a sphere is' : '3 vertices are'} drawn`);
  return { parts, attributes, notes };
}

function checkedSize([width, height]: readonly number[]): { width: number; height: number } {
  if (width * height > MAX_PIXELS)
    throw new InputError(`a picture of ${width}×${height} has more than the limit of ${MAX_PIXELS} pixels`);
  return { width, height };
}

/** The module must be able to run. An InputError if the scene does not fit it, or its stage has no picture. */
export function planPicture(scene: LoadedScene, ir: Module): PicturePlan {
  const bound = bindStages(scene, ir);
  const { input, other } = bound;
  const shader = new Shader(ir, input.entry);
  const { model } = shader.entry;
  if (model === ExecutionModel.GLCompute) {
    const wanted = scene.size ?? DEFAULT_PICTURE_SIZE;
    checkedSize(wanted);
    const { size, ...rest } = planDispatch(shader, bound, scene.dispatch ?? {}, wanted);
    const isOverruled = scene.size?.some((side, axis) => side !== size[axis]);
    const notes = isOverruled ? [`the picture has the size of its bound image, ${size.join('×')}`] : [];
    return { ...checkedSize(size), ...rest, draw: {}, parts: [], attributes: new Map(), notes };
  }
  if (model !== ExecutionModel.Vertex && model !== ExecutionModel.Fragment)
    throw new InputError(
      `only vertex, fragment and compute shaders have a picture, and this is ${stageOf(shader.entry)}`,
    );

  const { draw = {} } = scene;
  const earlier = [draw.target?.before, draw.depth?.before].flatMap((texture) => texture ?? []);
  const size = checkedSize(scene.size ?? (earlier[0] ? [earlier[0].width, earlier[0].height] : DEFAULT_PICTURE_SIZE));
  const geometry =
    model === ExecutionModel.Vertex
      ? meshFor(shader, input, draw)
      : other
        ? meshFor(new Shader(other.ir, other.input.entry), other.input, draw)
        : screenFor(shader, input, draw);
  const misfits = earlier
    .filter(({ width, height }) => width !== size.width || height !== size.height)
    .map(({ width, height }) => `the target's earlier content is ${width}×${height}, and lies at the top left`);
  const stage = [scene.vertex, scene.fragment, scene.shader].find((stage) => stage && moduleOf(stage) === other?.ir);
  return {
    ...size,
    ...geometry,
    input,
    other: other && { stage: stage!, input: other.input },
    draw,
    notes: [...geometry.notes, ...misfits],
  };
}
