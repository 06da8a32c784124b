import { getOrAdd } from '../../../../base/maps';
import { BuiltIn, Op } from '../../../../spirv/generated/enums';
import { viewFinder } from '../../../interpreter/instructions/images/bound';
import { shapeOf } from '../../../interpreter/instructions/images/operands';
import { pixelOf, read, write } from '../../../interpreter/instructions/images/storage';
import { Site } from '../../../interpreter/state/site';
import type { Handle } from '../../../interpreter/state/values';
import { imageTypeOf } from '../../../textures/image-type';
import { TEXEL } from '../../../textures/image-view';
import { StorageImage } from '../../../textures/storage-image';
import { NotCompiled, type Atom } from '../code/code';
import { callOf, runOf } from './borrowed';
import type { Context, Translate, TranslateTable } from './context';
import { boundAt, hasPlainNumbers, texelIn } from './lookups';
import { fedWord } from './pipeline';

const ACCESSES = [Op.ImageRead, Op.ImageWrite, Op.ImageSparseRead, Op.ImageTexelPointer];

const answers = new WeakMap<Context, boolean>();

/** The interpreter keeps written texels to itself, so it takes every access or none. */
function areAllPlain(cx: Context): boolean {
  const { program } = cx;
  const isPlain = (site: Site): boolean => site.op !== Op.ImageTexelPointer && hasPlainNumbers(site, cx);
  const find = (): boolean =>
    program.shader.blocks
      .flatMap(program.stepsOf)
      .every(({ inst }) => !ACCESSES.includes(program.ir.op(inst)) || isPlain(new Site(program, inst)));
  if (!answers.has(cx)) answers.set(cx, find());
  return answers.get(cx)!;
}

/** The fragment's column or row. */
function pixelAlong(cx: Context, axis: number): string {
  const { code, host, stage } = cx;
  const index = stage.fed.findIndex(({ builtIn, component }) => builtIn === BuiltIn.FragCoord && component === axis);
  if (index < 0) return `${code.constant(host.invocations.map((at) => pixelOf(at, axis)))}[l]`;
  return `floor(${fedWord(cx, index)})`;
}

function coordinatesOf(site: Site, cx: Context, isAttachment: boolean): string[] {
  const { coordinates, isCube, isArrayed } = shapeOf(site, site.typeAt(0));
  const given = cx.operand(site, 1).slice(0, coordinates - Number(isCube && isArrayed));
  return [0, 1, 2].map((axis) =>
    isAttachment && axis < 2 ? `${given[axis]}+${pixelAlong(cx, axis)}|0` : (given.at(axis) ?? '0'),
  );
}

function statementFor(site: Site, cx: Context, image: Atom, isAttachment: boolean): string {
  const where = coordinatesOf(site, cx, isAttachment).join();
  if (site.op === Op.ImageRead) return `${image}.read(${where});`;
  const texel = cx.operand(site, 2);
  const guard = cx.stage.isFragment ? `if(${cx.code.constant(cx.host.helpers)}[l]===0)` : '';
  return `${guard}${image}.write(${where},${[0, 1, 2, 3].map((i) => texel.at(i) ?? '0').join()});`;
}

const access: Translate = (site, cx) => {
  const { code, host } = cx;
  const { isAttachment = false } = imageTypeOf(site.ir, site.typeAt(0).id);
  if (!areAllPlain(cx)) {
    if (isAttachment && host.hasTextures) throw new NotCompiled('it reads an attachment beside rarer image accesses');
    return undefined;
  }
  const findNew = viewFinder(site, site.typeAt(0), (texture, type) => ({ texture, type }));
  const image = boundAt(site, cx, (handle) => {
    const bound = findNew(handle, host.invocations[0]);
    return bound && getOrAdd(cx.images, (handle as Handle).place, () => new StorageImage(bound.texture, bound.type));
  });
  if (!image) return undefined;
  const statement = statementFor(site, cx, image, isAttachment);
  if (code.valueOf(image)) code.emit(statement);
  else {
    const call = callOf(site, (site.op === Op.ImageRead ? read : write)(site), cx);
    const run = runOf(cx, call);
    const unbound = (lane: number, held: readonly unknown[]): void => TEXEL.set(run(lane, held) as number[]);
    const atoms = call.operands.flatMap(({ value }) => value).join();
    code.emit(`if(${image}!==undefined){${statement}}else ${code.constant(unbound)}(l,[${atoms}]);`);
  }
  return texelIn(site, cx);
};

export const STORAGE_IMAGES: TranslateTable = [
  [Op.ImageRead, access],
  [Op.ImageWrite, access],
];
