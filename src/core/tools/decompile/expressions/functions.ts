// The instructions that are one call of a function of GLSL.
import { decorationValue } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import { Decoration, Op, Scope, StorageClass } from '../../../spirv/generated/enums';
import type { Context } from '../module/context';
import { call, Code, Precision, type Part, type Scalar } from '../text/code';
import type { Operation, Writer } from './operation';
import { unspread } from './operators';

/**
 * `Name=function(operands)result`. Without a function, it is the name with a small first letter; without operands, all
 * are passed as they are. An operand is `_` as it is, `s` signed, `u` unsigned, `r` signed like the result, `1` maybe as
 * a scalar, `p` a place, `b` a constant as a boolean, `L` the location of a payload, or `G` the subgroup as a scope,
 * which is left out. The result is `s` or `u` if GLSL gives it a signedness, and `!` asks for integers of 32 bits.
 */
const CORE: Readonly<Record<string, string>> = {
  '': `Dot OuterProduct Transpose Any All IsNan=isnan IsInf=isinf FMod=mod(_1) DPdx=dFdx DPdy=dFdy Fwidth DPdxFine=dFdxFine
    DPdyFine=dFdyFine FwidthFine DPdxCoarse=dFdxCoarse DPdyCoarse=dFdyCoarse FwidthCoarse BitCount=bitCount(_)s!
    BitReverse=bitfieldReverse(r)! BitFieldInsert=bitfieldInsert(rrss)! BitFieldSExtract=bitfieldExtract(sss)s!
    BitFieldUExtract=bitfieldExtract(uss)u! EmitVertex=EmitVertex EndPrimitive=EndPrimitive
    EmitStreamVertex=EmitStreamVertex(s) EndStreamPrimitive=EndStreamPrimitive(s)
    TraceRayKHR=traceRayEXT(_uuuuu____L) ExecuteCallableKHR=executeCallableEXT(uL)
    ReportIntersectionKHR=reportIntersectionEXT(_u) ConvertUToAccelerationStructureKHR=accelerationStructureEXT(u)
    SetMeshOutputsEXT=SetMeshOutputsEXT(uu) EmitMeshTasksEXT=EmitMeshTasksEXT(uuu)`,
  EXT_ray_query: `RayQueryInitializeKHR=rayQueryInitializeEXT(p_uu____) RayQueryProceedKHR=rayQueryProceedEXT(p)
    RayQueryTerminateKHR=rayQueryTerminateEXT(p) RayQueryConfirmIntersectionKHR=rayQueryConfirmIntersectionEXT(p)
    RayQueryGenerateIntersectionKHR=rayQueryGenerateIntersectionEXT(p_) ${rayQueries(
      'RayTMin(p) RayFlags(p)u WorldRayDirection(p) WorldRayOrigin(p) IntersectionCandidateAABBOpaque(p)',
    )} ${rayQueries(
      `Type(pb)u T(pb) InstanceCustomIndex(pb)s InstanceId(pb)s InstanceShaderBindingTableRecordOffset(pb)u
      GeometryIndex(pb)s PrimitiveIndex(pb)s Barycentrics(pb) FrontFace(pb) ObjectRayDirection(pb) ObjectRayOrigin(pb)
      ObjectToWorld(pb) WorldToObject(pb)`,
      'Intersection',
    )}`,
  EXT_demote_to_helper_invocation: 'IsHelperInvocationEXT=helperInvocationEXT',
  ARB_fragment_shader_interlock: `BeginInvocationInterlockEXT=beginInvocationInterlockARB
    EndInvocationInterlockEXT=endInvocationInterlockARB`,
  ARB_sparse_texture2: 'ImageSparseTexelsResident=sparseTexelsResidentARB(s)',
  KHR_shader_subgroup_basic: subgroup('Elect(G)'),
  KHR_shader_subgroup_vote: subgroup('All(G_) Any(G_) AllEqual(G_)'),
  KHR_shader_subgroup_ballot: subgroup(`Broadcast(G_u) BroadcastFirst(G_) Ballot(G_)u InverseBallot(Gu)
    BallotBitExtract(Guu) BallotFindLSB(Gu)u BallotFindMSB(Gu)u`),
  KHR_shader_subgroup_shuffle: subgroup('Shuffle(G_u) ShuffleXor(G_u)'),
  KHR_shader_subgroup_shuffle_relative: subgroup('ShuffleUp(G_u) ShuffleDown(G_u)'),
  KHR_shader_subgroup_quad: subgroup('QuadBroadcast(G_u)'),
};

const STANDARD = `Round RoundEven Trunc FAbs=abs SAbs=abs(s)s FSign=sign SSign=sign(s)s Floor Ceil Fract Radians Degrees Sin
  Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2=atan Pow Exp Log Exp2 Log2 Sqrt InverseSqrt=inversesqrt
  Determinant MatrixInverse=inverse Modf=modf(_p) FMin=min(_1) UMin=min(uu)u SMin=min(ss)s FMax=max(_1) UMax=max(uu)u
  SMax=max(ss)s FClamp=clamp(_11) UClamp=clamp(uuu)u SClamp=clamp(sss)s FMix=mix(__1) Step=step(1_)
  SmoothStep=smoothstep(11_) Fma Frexp=frexp(_p) Ldexp=ldexp(_s) PackSnorm4x8=packSnorm4x8(_)u PackUnorm4x8=packUnorm4x8(_)u
  PackSnorm2x16=packSnorm2x16(_)u PackUnorm2x16=packUnorm2x16(_)u PackHalf2x16=packHalf2x16(_)u
  PackDouble2x32=packDouble2x32(u) UnpackSnorm2x16=unpackSnorm2x16(u) UnpackUnorm2x16=unpackUnorm2x16(u)
  UnpackHalf2x16=unpackHalf2x16(u) UnpackSnorm4x8=unpackSnorm4x8(u) UnpackUnorm4x8=unpackUnorm4x8(u)
  UnpackDouble2x32=unpackDouble2x32(_)u Length Distance Cross Normalize FaceForward=faceforward Reflect Refract
  FindILsb=findLSB(_)s! FindSMsb=findMSB(s)s! FindUMsb=findMSB(u)s! InterpolateAtCentroid=interpolateAtCentroid(p)
  InterpolateAtSample=interpolateAtSample(ps) InterpolateAtOffset=interpolateAtOffset(p_)`;

function rayQueries(entries: string, infix = ''): string {
  return entries.replace(/(\w+)\(/g, `RayQueryGet${infix}$1KHR=rayQueryGet${infix}$1EXT(`);
}

function subgroup(entries: string): string {
  return entries.replace(/(\w+)\(/g, 'GroupNonUniform$1=subgroup$1(');
}

const SIGNS: Readonly<Partial<Record<string, Scalar>>> = { s: 'int', u: 'uint' };
const PAYLOADS = [
  StorageClass.RayPayloadKHR,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.CallableDataKHR,
  StorageClass.IncomingCallableDataKHR,
];

/** GLSL names a payload by its location, which SPIR-V does not need. */
export function payloadLocation(cx: Context, variable: Id): number | undefined {
  const { ir } = cx;
  const isPayload = (id: Id): boolean => ir.opOf(id) === Op.Variable && PAYLOADS.includes(ir.literal(ir.def(id), 0));
  if (!isPayload(variable)) return undefined;
  const payloads = cx.globals.map((inst) => ir.id(inst)).filter(isPayload);
  const given = payloads.map((id) => decorationValue(ir, id, Decoration.Location));
  const index = payloads.indexOf(variable);
  return given.includes(undefined) || new Set(given).size < given.length ? index : given[index];
}

function operand(it: Operation, index: number, letter: string): Part | undefined {
  if (letter === 'p') return it.place(index);
  if (letter === 'L') return payloadLocation(it.cx, it.id(index))?.toString();
  if (letter === 'b') return it.constant(index) === undefined ? undefined : String(it.constant(index) === 1);
  return it.as(index, letter === 'r' ? it.type.scalar : SIGNS[letter]);
}

function writerOf(name: string, letters: string | undefined, result: string, extension: string): Writer {
  return (it) => {
    if (result.endsWith('!') && (it.type.width !== 32 || it.typeAt(0).width !== 32)) return undefined;
    if (letters?.startsWith('G') && it.constant(0) !== Scope.Subgroup) return undefined;
    if (it.op === Op.Dot && !it.typeAt(0).isVector) return undefined;
    let args: (Part | undefined)[] =
      letters === undefined ? it.values() : Array.from(letters, (letter, i) => operand(it, i, letter));
    if (letters?.includes('1') && args.every((arg, i) => letters[i] !== '1' || (arg as Code).form === 'splat'))
      args = args.map((arg, i) => (letters[i] === '1' ? unspread(arg as Code) : arg));
    if (!args.every((arg) => arg !== undefined)) return undefined;
    if (extension) it.cx.require(extension);
    const code = call(name, letters?.startsWith('G') ? args.slice(1) : args);
    return it.result(it.type.scalar === 'bool' ? code.at(Precision.None) : code, SIGNS[result[0]]);
  };
}

function parse(entries: string, extension = ''): [string, Writer][] {
  return entries.split(/\s+/).map((entry) => {
    const [, name, given, letters, result] = /^(\w+)(?:=(\w+))?(?:\((\w*)\))?(.*)$/.exec(entry) as (
      string | undefined
    )[];
    return [name!, writerOf(given ?? name![0].toLowerCase() + name!.slice(1), letters, result!, extension)];
  });
}

/** By the name of the opcode, without its Op. */
export const CORE_FUNCTIONS = new Map(
  Object.entries(CORE).flatMap(([extension, entries]) => parse(entries, extension)),
);

/** By the name in GLSL.std.450. */
export const STANDARD_FUNCTIONS = new Map(parse(STANDARD));
