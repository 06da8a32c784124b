// Sampling, gathering and fetching, with operands and results of 32 bits. Their rarer forms are borrowed.
import { takesImplicitLod } from '../../../../ir/image-types';
import { Domain, Shape } from '../../../../semantics/values/values';
import { ImageOperands, Op } from '../../../../spirv/generated/enums';
import { range } from '../../../../spirv/opcodes';
import { viewFinder } from '../../../interpreter/instructions/images/bound';
import { imageOperandsOf, shapeOf } from '../../../interpreter/instructions/images/operands';
import { askedOperandsOf } from '../../../interpreter/instructions/images/sampling';
import type { Site } from '../../../interpreter/state/site';
import type { Datum } from '../../../interpreter/state/values';
import { componentOf } from '../../../shader/types';
import { TEXEL } from '../../../textures/image-view';
import { SampledImage } from '../../../textures/sampled-image';
import { COMPONENTS } from '../../../textures/texture';
import type { Atom } from '../code/code';
import { Column, Lookup } from '../runtime/lookup';
import { SeededLookup } from '../runtime/seeded-lookup';
import type { Context, Translate, TranslateTable, Value } from './context';

const COLUMNS: readonly (readonly [role: number, Column])[] = [
  [ImageOperands.Lod, Column.Lod],
  [ImageOperands.Bias, Column.Bias],
  [ImageOperands.MinLod, Column.MinLod],
  [ImageOperands.Offset, Column.Offset],
  [ImageOperands.Grad, Column.AlongX],
  [ImageOperands.Grad + 1, Column.AlongY],
];

export function hasPlainNumbers(site: Site, cx: Context): boolean {
  const types = [site.type, ...site.operands(1).map((position) => site.typeAt(position))];
  return types.every((type) => type.shape !== Shape.Struct && cx.isPlain(type));
}

/** An instruction's result, from the numbers of a texel. */
export function texelIn(site: Site, { code, formOf }: Context, numbers: Float64Array = TEXEL, start = ''): Value {
  return formOf(site.type).leaves.map(({ kind }, i) =>
    code.let(kind, `${code.constant(numbers)}[${start}${i}]${kind === 'i' ? '|0' : ''}`),
  );
}

/** What `find` gives for an instruction's image. It is a constant if the image is. */
export function foundAt(site: Site, cx: Context, find: (handle: Datum) => object | undefined): Atom {
  const { code } = cx;
  const [image] = cx.operand(site, 0);
  const known = code.valueOf(image) as Datum | undefined;
  if (known !== undefined) return code.constant(find(known));
  let [last, found]: [Datum?, object?] = [];
  const findAgain = (handle: Datum): object | undefined => (handle === last ? found : (found = find((last = handle))));
  return code.let('o', `${code.constant(findAgain)}(${image})`);
}

/** The statements that leave in TEXEL what the seed makes of the operands. */
function askSeed(site: Site, cx: Context): string {
  const scalars = askedOperandsOf(site).flatMap(({ role, position, count }) => {
    const isFloat = cx.formOf(site.typeAt(position)).leaves[0].kind === 'f';
    return cx
      .operand(site, position)
      .slice(0, count)
      .map((atom, index) => ({ atom, role, index, isFloat }));
  });
  const { type, name } = site;
  const isFloat = componentOf(type).domain === Domain.Float;
  const lookup = new SeededLookup(cx.host.inputs.seed, name, scalars, type.scalars, isFloat);
  const stores = scalars.slice(1).map(({ atom }, i) => `${cx.code.constant(lookup.operands)}[${i}]=${atom};`);
  return `${stores.join('')}${cx.code.constant(lookup)}.run(${scalars[0].atom});`;
}

function fillRow(site: Site, cx: Context, rows: Atom, start: string): void {
  const { name } = site;
  const { positions } = imageOperandsOf(site);
  const { coordinates } = shapeOf(site, site.typeAt(0));
  const point = cx.operand(site, 1);
  const projected = (atom: Atom): string => (name.includes('Proj') ? `R(${atom}/${point[coordinates]})` : atom);
  const fill = (column: Column, values: readonly string[]): void =>
    values.forEach((value, i) => cx.code.emit(`${rows}[${start}${column + i}]=${value};`));
  fill(Column.Point, point.slice(0, coordinates).map(projected));
  if (name.includes('Dref')) fill(Column.Reference, cx.operand(site, 2).map(projected));
  else if (site.op === Op.ImageGather) fill(Column.Component, cx.operand(site, 2));
  for (const [role, column] of COLUMNS) if (positions.has(role)) fill(column, cx.operand(site, positions.get(role)!));
}

const lookUp: Translate = (site, cx) => {
  const { code, host } = cx;
  const { op, name } = site;
  if (!hasPlainNumbers(site, cx)) return undefined;
  const { positions } = imageOperandsOf(site);
  const isRare = positions.has(ImageOperands.Offsets) || (takesImplicitLod(op) && !cx.stage.isFragment);
  if (isRare && host.hasTextures) return undefined;
  const findView = viewFinder(site, site.typeAt(0), (...parts) => new SampledImage(...parts));
  const nothing = code.constant(undefined);
  const image = host.hasTextures ? foundAt(site, cx, (handle) => findView(handle, host.invocations[0])) : nothing;
  if (image === nothing) {
    code.emit(askSeed(site, cx));
    return texelIn(site, cx);
  }

  const known = code.valueOf(image) as SampledImage | undefined;
  const lookup = new Lookup({
    operation: op === Op.ImageFetch ? 'fetch' : name.endsWith('Gather') ? 'gather' : 'sample',
    compares: name.includes('Dref'),
    hasGradients: positions.has(ImageOperands.Grad),
  });
  if (!takesImplicitLod(op) || known?.dependsOnLod === false) {
    fillRow(site, cx, code.constant(lookup.rows), '');
    const run = `${code.constant(lookup)}.run(${image},0);`;
    code.emit(known ? run : `if(${image}!==undefined)${run}else{${askSeed(site, cx)}}`);
    return texelIn(site, cx);
  }
  fillRow(site, cx, code.constant(lookup.rows), `l*${Column.Count}+`);
  const needsQuad = known ? undefined : `${image}?.dependsOnLod`;
  if (known) lookup.images.fill(known);
  else {
    const alone = `if(${image}!==undefined)${code.constant(lookup)}.run(${image},l*${Column.Count});else{${askSeed(site, cx)}}`;
    const keep = `${code.constant(lookup)}.keep(l);`;
    code.emit(`if(${needsQuad})${code.constant(lookup.images)}[l]=${image};else{${alone}${keep}}`);
  }
  cx.meet({ isOfSubgroup: true, resolve: (group, count) => lookup.resolve(group, count) }, needsQuad);
  return texelIn(site, cx, lookup.results, `l*${COMPONENTS}+`);
};

export const LOOKUPS: TranslateTable = range(Op.ImageSampleImplicitLod, Op.ImageDrefGather).map((op) => [op, lookUp]);
