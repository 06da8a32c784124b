import { getOrAdd } from '../../../../base/maps';
import { BuiltIn, Op } from '../../../../spirv/generated/enums';
import { viewFinder } from '../../../interpreter/instructions/images/bound';
import { shapeOf } from '../../../interpreter/instructions/images/operands';
import { levelOrSample, pixelOf } from '../../../interpreter/instructions/images/storage';
import { Site } from '../../../interpreter/state/site';
import { Handle, type Datum } from '../../../interpreter/state/values';
import { componentOf } from '../../../shader/types';
import { imageTypeOf } from '../../../textures/image-type';
import { StorageImage } from '../../../textures/storage-image';
import { NotCompiled, type Atom } from '../code/code';
import { SeededImage } from '../runtime/seeded-image';
import type { Context, Translate, TranslateTable, Value } from './context';
import { foundAt, hasPlainNumbers, texelIn } from './lookups';
import { fedWord } from './pipeline';

const ACCESSES = [Op.ImageRead, Op.ImageWrite, Op.ImageSparseRead, Op.ImageTexelPointer];

const answers = new WeakMap<Context, boolean>();

/** The interpreter keeps written texels to itself, so it takes every access or none. */
function areAllPlain(cx: Context): boolean {
  const { program } = cx;
  const isPlain = (site: Site): boolean => site.op !== Op.ImageTexelPointer && hasPlainNumbers(site, cx);
  if (!answers.has(cx)) {
    const accesses = program.shader.blocks
      .flatMap(program.stepsOf)
      .filter(({ inst }) => ACCESSES.includes(program.ir.op(inst)));
    answers.set(
      cx,
      accesses.every(({ inst }) => isPlain(new Site(program, inst))),
    );
  }
  return answers.get(cx)!;
}

/** The fragment's column or row. */
function pixelAlong(cx: Context, axis: number): string {
  const { code, host, stage } = cx;
  const index = stage.fed.findIndex(({ builtIn, component }) => builtIn === BuiltIn.FragCoord && component === axis);
  if (index < 0) return `${code.constant(host.invocations.map((at) => pixelOf(at, axis)))}[l]`;
  return `floor(${fedWord(cx, index)})`;
}

function coordinatesOf(site: Site, cx: Context): Value {
  const { coordinates, isCube, isArrayed } = shapeOf(site, site.typeAt(0));
  return cx.operand(site, 1).slice(0, coordinates - Number(isCube && isArrayed));
}

function onBound(site: Site, cx: Context, image: Atom): string {
  const given = coordinatesOf(site, cx);
  const { isAttachment } = imageTypeOf(site.ir, site.typeAt(0).id);
  const where = [0, 1, 2].map((axis) =>
    isAttachment && axis < 2 ? `${given[axis]}+${pixelAlong(cx, axis)}|0` : (given.at(axis) ?? '0'),
  );
  if (site.op === Op.ImageRead) return `${image}.read(${where.join()});`;
  const texel = cx.operand(site, 2);
  return `${image}.write(${where.join()},${[0, 1, 2, 3].map((i) => texel.at(i) ?? '0').join()});`;
}

function onSeeded(site: Site, cx: Context, image: Atom): string {
  const sample = levelOrSample(site);
  const where = `[${coordinatesOf(site, cx).join()}],${sample === undefined ? 0 : cx.operand(site, sample)[0]}`;
  return site.op === Op.ImageRead
    ? `${image}?.read(${where});`
    : `${image}?.write(${where},[${cx.operand(site, 2).join()}]);`;
}

const access: Translate = (site, cx) => {
  const { code, host } = cx;
  const [declared, isRead] = [site.typeAt(0), site.op === Op.ImageRead];
  if (!areAllPlain(cx)) {
    if (!imageTypeOf(site.ir, declared.id).isAttachment || !host.hasTextures) return undefined;
    throw new NotCompiled('it reads an attachment beside rarer image accesses');
  }
  const findBound = viewFinder(site, declared, (texture, type) => ({ texture, type }));
  const { name } = componentOf(isRead ? site.type : site.typeAt(2));
  const newImage = (handle: Handle): StorageImage | SeededImage => {
    const bound = findBound(handle, host.invocations[0]);
    if (bound) return new StorageImage(bound.texture, bound.type);
    return new SeededImage(handle.place, host.inputs, name!, shapeOf(site, declared).components);
  };
  const find = (handle: Datum): object | undefined =>
    handle instanceof Handle ? getOrAdd(cx.images, handle.place, () => newImage(handle)) : undefined;
  const image = foundAt(site, cx, find);
  const known = code.valueOf(image);
  const statement = known
    ? (known instanceof StorageImage ? onBound : onSeeded)(site, cx, image)
    : `if(${image} instanceof ${code.constant(StorageImage)})${onBound(site, cx, image)}else ${onSeeded(site, cx, image)}`;
  code.emit(isRead || !cx.stage.isFragment ? statement : `if(${code.constant(host.helpers)}[l]===0){${statement}}`);
  return texelIn(site, cx);
};

export const STORAGE_IMAGES: TranslateTable = [
  [Op.ImageRead, access],
  [Op.ImageWrite, access],
];
