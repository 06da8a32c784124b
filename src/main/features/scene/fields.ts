// What the editor shows of a shader and its scene.
import { posix } from 'node:path';
import { append } from '../../../core/base/maps';
import { Catalog, InputSource, type InputValue } from '../../../core/exec';
import { describePlace, DEFAULT_SEED, givenValues } from '../../../core/exec/resources/input';
import { toLiteral } from '../../../core/exec/resources/literals';
import type { BoundScene } from '../../../core/exec/scenes';
import { takesSampler } from '../../../core/exec/scenes/bindings';
import type { Declaration } from '../../../core/exec/scenes/declarations';
import { describeImageType, describeTexture, imageTypeAt } from '../../../core/exec/scenes/images';
import { labelOf, partAt, placeOf, typeNameOf, wholeOf, type Target } from '../../../core/exec/scenes/targets';
import { leavesOf } from '../../../core/exec/scenes/values';
import { declaredBitsOf } from '../../../core/exec/shader/shader';
import { DEFAULT_SAMPLER, type Sampler } from '../../../core/exec/textures/sampler';
import type { Module } from '../../../core/ir/module';
import { Shape } from '../../../core/semantics/values/values';
import { ExecutionModel, Op } from '../../../core/spirv/generated/enums';
import { counted } from '../../platform/terminal';
import { normalPath } from '../../scenes/files';
import type { SessionScene } from '../../scenes/session-scenes';
import type { SceneOutline } from '../../store/history/scenes';
import type { BindingField, FieldGroup, SceneModel, ValueField } from './models';
import { bindingAt, fieldsOf, isWithin } from './places';

/** In one group, and of one array of descriptors. The rest is reached by name. */
const [MAX_VALUES, MAX_DESCRIPTORS] = [200, 16];
const MAX_LISTED_SCALARS = 256;

function first<Item>(items: Iterable<Item>, count: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

function groupedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

function samplerField({ magFilter, minFilter, mipFilter, address, compare }: Sampler): BindingField['sampler'] {
  return {
    filter: magFilter === minFilter && minFilter === mipFilter ? magFilter : undefined,
    address: address.every((mode) => mode === address[0]) ? address[0] : undefined,
    compare,
  };
}

class Fields {
  private readonly inputs: InputSource;
  private readonly given: ReadonlyMap<string, InputValue>;

  constructor(
    private readonly bound: SessionScene & BoundScene,
    private readonly files: SceneOutline['files'] | undefined,
    private readonly ir: Module,
  ) {
    this.inputs = new InputSource(bound.input);
    this.given = givenValues(bound.input);
  }

  groups(): FieldGroup[] {
    const { declarations } = this.bound.names;
    const ofKind = (...kinds: Declaration['kind'][]): Declaration[] =>
      declarations.filter(({ kind, isForeign }) => kinds.includes(kind) && !isForeign);
    // Both stages may declare one binding, each with members of its own.
    const byPlace = groupedBy(ofKind('buffer'), ({ place }) => place);
    const buffers = [...byPlace.values()].flatMap((same) => {
      const elements = same.map((declaration) => this.descriptorsOf(declaration));
      return elements[0].map((target, index): FieldGroup => {
        const values = this.valuesOf(
          elements.flatMap((each) => each.at(index) ?? []),
          true,
        );
        return {
          title: labelOf(target),
          place: placeOf(target),
          bindings: [this.bindingOf([target])],
          ...values,
        };
      });
    });
    const handles = groupedBy(
      ofKind('handle').flatMap((declaration) => this.descriptorsOf(declaration)),
      placeOf,
    );
    const plain = (title: string, listed: Declaration[]): FieldGroup => ({
      title,
      bindings: [],
      ...this.valuesOf(listed.map(wholeOf)),
    });
    return [
      {
        title: 'Images and samplers',
        bindings: Array.from(handles.values(), (same) => this.bindingOf(same)),
        values: [],
      },
      ...buffers,
      plain('Uniforms', ofKind('uniform')),
      plain('Specialization constants', ofKind('constant')),
      plain(
        'Stage inputs',
        ofKind('input').filter(({ ir, place }) => ir === this.ir && place.startsWith('location ')),
      ),
    ].filter(({ bindings, values }) => bindings.length + values.length > 0);
  }

  /** Of a long array: the first few, those that are bound, and the one after them. */
  private descriptorsOf(declaration: Declaration): Target[] {
    const last = [...this.bound.places.values()].reduce((most, place) => {
      const index = place.startsWith(`${declaration.place}[`) ? parseInt(place.slice(declaration.place.length + 1)) : 0;
      return Math.max(most, index);
    }, 0);
    const taken = new Set(this.bound.places.values());
    const expand = (target: Target): Target[] => {
      const { shape, count } = target.layout.type;
      if (target.buffer !== undefined || shape !== Shape.Array) return [target];
      const length = Math.min(count ?? last + 2, Math.max(MAX_DESCRIPTORS, last + 2), 2 ** 16);
      return Array.from({ length }, (_, index) => partAt(target, index))
        .filter((part, index) => index < MAX_DESCRIPTORS || index > last || taken.has(placeOf(part)))
        .flatMap(expand);
    };
    return expand(wholeOf(declaration)).slice(0, MAX_VALUES);
  }

  /** The targets share a place. */
  private bindingOf(targets: readonly Target[]): BindingField {
    const target = targets.find(imageTypeAt) ?? targets[0];
    const [place, type, { resources }] = [placeOf(target), imageTypeAt(target), this.bound.input];
    const [texture, bytes] = [resources?.textures.get(place), resources?.buffers.get(place)];
    const given = bindingAt(this.bound, place);
    const paths = [given?.file ?? []].flat();
    const size = texture ? describeTexture(texture) : bytes && counted(bytes.length, 'byte');
    const hasSampler = targets.some(takesSampler);
    const sampler = samplerField(resources?.samplers.get(place) ?? DEFAULT_SAMPLER);
    return {
      name: this.bound.names.nameOf(target),
      label: labelOf(target),
      type: type ? describeImageType(type) : target.buffer !== undefined ? 'buffer' : hasSampler ? 'sampler' : 'handle',
      takes: type ? 'image' : target.buffer !== undefined ? 'bytes' : undefined,
      isBound: given !== undefined,
      content: size && `${paths.map((path) => posix.basename(path)).join(', ') || 'zeros'}, ${size}`,
      imageKey:
        texture && JSON.stringify([texture.encoding, given?.size, this.files?.get(normalPath(paths[0] ?? ''))?.hash]),
      isSrgb: texture?.encoding.endsWith('8') ? texture.encoding === 'srgb8' : undefined,
      sampler: hasSampler ? { ...sampler, compare: this.mayCompare(target) ? sampler?.compare : undefined } : undefined,
    };
  }

  /** A sampler alone does not tell what it will be used with. */
  private mayCompare({ declaration: { ir }, layout: { type } }: Target): boolean {
    return type.op !== Op.TypeSampledImage || ir.literal(ir.def(ir.arg(ir.def(type.id), 0)), 2) !== 0;
  }

  private valuesOf(wholes: readonly Target[], isInBlock = false): Pick<FieldGroup, 'values' | 'isCut'> {
    const listed = wholes.flatMap((whole) =>
      first(fieldsOf(whole), MAX_VALUES + 1).map((field) => ({
        field,
        label: isInBlock ? field.selectors.slice(whole.selectors.length).replace(/^\./, '') : labelOf(field),
      })),
    );
    const keyOf = ({ field, label }: (typeof listed)[number]): string =>
      isInBlock ? `${field.offset} ${typeNameOf(field.layout.type)}` : `${placeOf(field)} ${label}`;
    const distinct = Array.from(groupedBy(listed, keyOf).values(), ([one]) => one);
    const values = distinct.slice(0, MAX_VALUES).map(({ field, label }): ValueField => ({
      name: this.bound.names.nameOf(field),
      label: label || labelOf(field),
      type: typeNameOf(field.layout.type),
      ...this.contentOf(field),
    }));
    return { values, isCut: distinct.length > MAX_VALUES };
  }

  private contentOf(field: Target): Pick<ValueField, 'text' | 'source'> {
    const { declaration, buffer } = field;
    const { ir, id, kind } = declaration;
    const isOwn = ir === this.ir || kind !== 'constant';
    const given = isOwn ? this.given : givenValues(this.bound.other!.input);
    const file = buffer === undefined ? undefined : this.inputs.fileAt(buffer);
    const fallback = file ? 'file' : kind === 'constant' ? 'default' : 'generated';
    if (field.layout.type.scalars === Infinity) {
      const values = [...given.values()].filter((value) => value.offset !== undefined && isWithin(value, field));
      const isWhole = given.has(`${buffer} length`) && values.length <= MAX_LISTED_SCALARS;
      const text = isWhole ? values.sort((a, b) => a.offset! - b.offset!).map(({ value }) => String(value)) : [];
      return { text: text.join(', '), source: values.length > 0 ? 'scene' : fallback };
    }
    const givenAt = (leaf: Target): InputValue | undefined =>
      given.get(describePlace({ at: placeOf(leaf), offset: buffer === undefined ? undefined : leaf.offset }));
    const isGiven = leavesOf(field).some(givenAt);
    const texts = leavesOf(field).map((leaf) => {
      const [at, { offset }, type] = [placeOf(leaf), leaf, leaf.layout.type.name!];
      if (kind === 'constant') return String(givenAt(leaf)?.value ?? toLiteral(declaredBitsOf(ir, ir.def(id)), type));
      const bits =
        buffer === undefined ? this.inputs.scalar(at, type, '') : this.inputs.bytes(at, offset, type, () => '');
      return String(toLiteral(bits, type));
    });
    const { shape, parts } = field.layout.type;
    const isLineEnd = (index: number): boolean => shape === Shape.Matrix && index % parts[0].scalars === 0;
    const text = texts.reduce((all, next, index) => `${all},${isLineEnd(index) ? '\n' : ' '}${next}`);
    return { text: kind === 'input' && !isGiven ? '' : text, source: isGiven ? 'scene' : fallback };
  }
}

export function modelOf(
  bound: SessionScene & BoundScene,
  outline: SceneOutline | undefined,
  ir: Module,
): Omit<SceneModel, 'canUndo'> {
  const { revision, scene, faults, input } = bound;
  const catalog = new Catalog(ir);
  const entry = catalog.find(input.entry);
  const otherStage =
    entry.model === ExecutionModel.Vertex ? 'fragment' : entry.model === ExecutionModel.Fragment ? 'vertex' : undefined;
  const { mesh, cull } = scene.draw ?? {};
  return {
    revision,
    seed: scene.seed ?? DEFAULT_SEED,
    size: scene.size,
    entry: catalog.nameOf(entry),
    entries: catalog.entries.map((each) => catalog.nameOf(each)),
    draw: otherStage && {
      otherStage,
      otherFile: scene[otherStage] && posix.basename(scene[otherStage].shader),
      mesh: typeof mesh === 'object' ? 'vertex buffers' : mesh && posix.basename(mesh),
      cull,
    },
    groups: new Fields(bound, outline?.files, ir).groups(),
    faults,
  };
}
