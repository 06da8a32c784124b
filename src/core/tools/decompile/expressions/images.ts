import { hasDecoration } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { imageOperandsIndex, imageTypeOf, type ImageType } from '../../../ir/image-types';
import { Decoration, ImageOperands, Op } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import { range } from '../../../spirv/opcodes';
import type { Context } from '../module/context';
import { imageName, numericName, UNKNOWN_TYPE, type Type } from '../module/types';
import { alias, call, Code, token, type Part } from '../text/code';
import { swizzle } from '../text/syntax';
import { nonUniform, vectorBehind } from './composites';
import { cast, type Operation, type Writer } from './operation';

const SAMPLES = range<Op>(Op.ImageSampleImplicitLod, Op.ImageSampleProjDrefExplicitLod);
const takesReference = (op: Op): boolean => opName(op).includes('Dref');

/** GLSL has it in the type whether a sampler compares, and SPIR-V in the instruction. */
function comparesThrough(cx: Context, handle: Id): boolean | undefined {
  const { ir } = cx;
  const reached = new Set([handle]);
  let compares: boolean | undefined;
  for (const id of reached) {
    for (const use of ir.uses(id)) {
      const user = ir.user(use);
      const op = ir.op(user);
      if (takesReference(op)) return true;
      if (SAMPLES.includes(op) || op === Op.ImageGather || op === Op.ImageFetch) compares = false;
      else if (op === Op.FunctionCall && ir.opOf(ir.arg(user, 0)) === Op.Function)
        reached.add(ir.parameters(ir.arg(user, 0))[ir.argIndex(use) - 1] ?? handle);
      else if (cx.type(ir.type(user)).isHandle || cx.pointeeOf(ir.id(user)).isHandle) reached.add(ir.id(user));
    }
  }
  return compares;
}

/** The type, without its arrays, of a variable or a parameter. */
export function declaredType(cx: Context, id: Id, type: Type): Code {
  const inner = type.withoutArrays;
  const isCombined = inner.op === Op.TypeSampledImage && inner.element!.op === Op.TypeImage;
  const compares = isCombined ? comparesThrough(cx, id) : undefined;
  if (compares === undefined) return cx.typeCode(inner);
  return token('type', imageName(cx.ir, inner.element!, true, compares), cx.ir.def(inner.id));
}

function sampledImage(it: Operation): Code | undefined {
  const { cx, ir } = it;
  const id = ir.id(it.inst);
  if (it.type.element?.op !== Op.TypeImage) return undefined;
  const code = call(declaredType(cx, id, it.type), it.values()).madeOf('sampled', it.value(0));
  const differs = hasDecoration(ir, id, Decoration.NonUniform);
  return differs ? nonUniform(cx, code).madeOf('sampled', it.value(0)) : code;
}

function imageAt(it: Operation): ImageType | undefined {
  const image = imageTypeOf(it.ir, it.ir.typeOf(it.id(0)));
  return image?.axes ? image : undefined;
}

function texelTypeOf(it: Operation, image: ImageType): Type {
  return image.component ? it.cx.type(image.component) : UNKNOWN_TYPE;
}

/** An image that is used without a sampler. */
function bareImage(it: Operation, { sampled, dim }: ImageType): Code {
  const code = it.value(0);
  if (sampled !== 2 && dim !== 'SubpassData' && code.form !== 'combined')
    it.cx.require('EXT_samplerless_texture_functions');
  return code;
}

/** SPIR-V lets a vector have more components than are needed. */
function leading(code: Code, { count, isVector }: Type, wanted: number): Code {
  return isVector && count > wanted ? swizzle(code, range(0, wanted - 1)) : code;
}

const SPELLED =
  ImageOperands.Bias |
  ImageOperands.Lod |
  ImageOperands.Grad |
  ImageOperands.ConstOffset |
  ImageOperands.Offset |
  ImageOperands.ConstOffsets |
  ImageOperands.Sample |
  ImageOperands.MinLod;

/** By flag, the index of its first operand. Undefined if GLSL has no way to state one of them. */
function imageOperandsOf(it: Operation, image: ImageType): Map<ImageOperands, number> | undefined {
  let at = imageOperandsIndex(it.op);
  const { scalar } = texelTypeOf(it, image);
  const implied = scalar === 'int' ? ImageOperands.SignExtend : scalar === 'uint' ? ImageOperands.ZeroExtend : 0;
  const flags = it.id(at++) & ~(implied | ImageOperands.Nontemporal);
  if (flags & ~SPELLED) return undefined;
  const operands = new Map<ImageOperands, number>();
  for (let rest = flags; rest; rest &= rest - 1) {
    const flag: ImageOperands = rest & -rest;
    operands.set(flag, at);
    at += flag === ImageOperands.Grad ? 2 : 1;
  }
  return operands;
}

type ImageWriter = (it: Operation, image: ImageType, operands: ReadonlyMap<ImageOperands, number>) => Code | undefined;

function access(write: ImageWriter): Writer {
  return (it) => {
    const image = imageAt(it);
    const operands = image && imageOperandsOf(it, image);
    return operands && write(it, image, operands);
  };
}

/** GLSL always gives four components, with the signedness of the image. */
function texel(it: Operation, image: ImageType, code: Code): Code {
  const lanes = it.type.count < 4 ? swizzle(code, range(0, it.type.count - 1)) : code;
  return it.result(lanes.at(it.value(0).precision), texelTypeOf(it, image).scalar);
}

/** Whether a comparing sample takes its reference from the end of its coordinate, where GLSL has it. */
export function hasReferenceInCoordinate(cx: Context, inst: Inst): boolean {
  const { ir } = cx;
  const [handle, coordinate, reference] = ir.args(inst);
  const image = imageTypeOf(ir, ir.typeOf(handle));
  const lane = image ? image.axes + Number(image.isArrayed) : 0;
  const isLast = vectorBehind(cx, reference) === coordinate && ir.literal(ir.def(reference), 1) === lane;
  return (
    isLast &&
    lane >= 2 &&
    cx.typeOf(coordinate).count === lane + 1 &&
    ir.hasOneUse(reference) &&
    (ir.argCount(inst) < 4 || (ir.literal(inst, 3) & ~(SPELLED & ~ImageOperands.Offset)) === 0)
  );
}

const sample: ImageWriter = (it, image, operands) => {
  const [compares, projects] = [takesReference(it.op), opName(it.op).includes('Proj')];
  const [bias, lod, grad, minLod] = [
    ImageOperands.Bias,
    ImageOperands.Lod,
    ImageOperands.Grad,
    ImageOperands.MinLod,
  ].map((flag) => operands.get(flag));
  const offset = operands.get(ImageOperands.ConstOffset);
  if (operands.has(ImageOperands.Offset) || (projects && minLod) || it.typeAt(1).scalar !== 'float') return undefined;
  const size = image.axes + Number(image.isArrayed) + Number(projects);
  const coordinate = leading(it.value(1), it.typeAt(1), size);
  const args: Part[] = [it.value(0), coordinate];
  if (compares && it.scope.isAbsorbed(it.ir.def(it.id(2)))) args[1] = it.value(1);
  else if (compares && projects) {
    const point = swizzle(coordinate, range(0, size - 2));
    args[1] = call('vec4', [point, ...(size === 2 ? ['0.0'] : []), it.value(2), swizzle(coordinate, [size - 1])]);
  } else if (compares && size === 4) args.push(it.value(2));
  else if (compares)
    args[1] = call(`vec${Math.max(size + 1, 3)}`, [coordinate, ...(size === 1 ? ['0.0'] : []), it.value(2)]);
  if (compares && size >= 3 && !projects && (lod ?? bias)) it.cx.require('EXT_texture_shadow_lod');
  if (lod) args.push(it.value(lod));
  if (grad) args.push(it.value(grad), it.value(grad + 1));
  if (offset) args.push(it.as(offset, 'int'));
  if (minLod) args.push(it.value(minLod));
  if (minLod) it.cx.require('ARB_sparse_texture_clamp');
  if (bias) args.push(it.value(bias));
  const name = `texture${projects ? 'Proj' : ''}${lod ? 'Lod' : grad ? 'Grad' : ''}${offset ? 'Offset' : ''}${minLod ? 'ClampARB' : ''}`;
  return compares ? call(name, args).at(it.value(0).precision) : texel(it, image, call(name, args));
};

const gather: ImageWriter = (it, image, operands) => {
  const offsets = operands.get(ImageOperands.ConstOffsets);
  const offset = operands.get(ImageOperands.ConstOffset) ?? operands.get(ImageOperands.Offset) ?? offsets;
  if (operands.size > (offset ? 1 : 0)) return undefined;
  const args = [it.value(0), leading(it.value(1), it.typeAt(1), image.axes + Number(image.isArrayed))];
  if (it.op === Op.ImageDrefGather) args.push(it.value(2));
  if (offset) args.push(it.as(offset, 'int'));
  if (it.op === Op.ImageGather && it.constant(2) !== 0) args.push(it.as(2, 'int'));
  return texel(it, image, call(`textureGather${offsets ? 'Offsets' : offset ? 'Offset' : ''}`, args));
};

/** The layers of a cube's faces are numbered through. */
export function texelCoordinate(it: Operation, { axes, isArrayed, dim }: ImageType): Code {
  return leading(it.as(1, 'int'), it.typeAt(1), axes + Number(isArrayed && dim !== 'Cube'));
}

const fetch: ImageWriter = (it, image, operands) => {
  if (operands.has(ImageOperands.Offset)) return undefined;
  const args: Part[] = [bareImage(it, image), texelCoordinate(it, image)];
  const [level, offset] = [
    operands.get(ImageOperands.Lod) ?? operands.get(ImageOperands.Sample),
    operands.get(ImageOperands.ConstOffset),
  ];
  if (image.dim !== 'Buffer' && image.dim !== 'Rect') args.push(level ? it.as(level, 'int') : '0');
  if (offset) args.push(it.as(offset, 'int'));
  return texel(it, image, call(offset ? 'texelFetchOffset' : 'texelFetch', args));
};

const readOrWrite: ImageWriter = (it, image, operands) => {
  const which = operands.get(ImageOperands.Sample);
  if (operands.size > (which ? 1 : 0)) return undefined;
  const samples = which ? [it.as(which, 'int')] : [];
  if (image.dim === 'SubpassData') return texel(it, image, call('subpassLoad', [it.value(0), ...samples]));
  const args = [it.value(0), texelCoordinate(it, image), ...samples];

  if (it.op === Op.ImageRead) return texel(it, image, call('imageLoad', args));
  const { scalar = 'float', width } = texelTypeOf(it, image);
  const { count } = it.typeAt(2);
  const padding = count > 1 ? new Array<string>(Math.max(4 - count, 0)).fill('0') : [];
  const value = it.as(2, scalar);
  return call('imageStore', [...args, count === 4 ? value : call(numericName(scalar, width, 4), [value, ...padding])]);
};

function query(ofTexture: string, ofImage = ofTexture): Writer {
  return (it) => {
    const image = imageAt(it);
    if (!image) return undefined;
    const code = call(image.sampled === 2 ? ofImage : ofTexture, [
      bareImage(it, image),
      ...(it.count > 1 ? [it.as(1, 'int')] : []),
    ]);
    return cast(code.at(it.cx.precision(it.type, false)), 'int', it.type.scalar, it.type);
  };
}

function imageOfSampled(it: Operation): Code {
  const sampled = it.value(0);
  return sampled.form === 'sampled' ? sampled.left! : alias(sampled).madeOf('combined', sampled);
}

export const IMAGES: readonly (readonly [Op, Writer])[] = [
  ...SAMPLES.map((op) => [op, access(sample)] as const),
  [Op.SampledImage, sampledImage],
  [Op.Image, imageOfSampled],
  [Op.ImageGather, access(gather)],
  [Op.ImageDrefGather, access(gather)],
  [Op.ImageFetch, access(fetch)],
  [Op.ImageRead, access(readOrWrite)],
  [Op.ImageWrite, access(readOrWrite)],
  [Op.ImageQuerySizeLod, query('textureSize')],
  [Op.ImageQuerySize, query('textureSize', 'imageSize')],
  [Op.ImageQueryLevels, query('textureQueryLevels')],
  [Op.ImageQuerySamples, query('textureSamples', 'imageSamples')],
  [
    Op.ImageQueryLod,
    (it) =>
      imageAt(it) && call('textureQueryLod', [it.value(0), leading(it.value(1), it.typeAt(1), imageAt(it)!.axes)]),
  ],
];
