import { describe, expect, it } from 'vitest';
import { Editor } from '../../../../src/core/ir/editor';
import type { Id } from '../../../../src/core/ir/handles';
import { parseModule } from '../../../../src/core/ir/parse';
import { declareConstant } from '../../../../src/core/semantics/constants/declare';
import { asBoolean, asInteger, ConstantFolder, sameConstant } from '../../../../src/core/semantics/constants/folder';
import { encodeFloat } from '../../../../src/core/semantics/values/floats';
import { assemble } from '../../../../src/core/spirv/text/assembler';

const SCALARS = {
  bool: 'OpTypeBool',
  ...Object.fromEntries(
    [8, 16, 32, 64].flatMap((width) => [
      [`i${width}`, `OpTypeInt ${width} 1`],
      [`u${width}`, `OpTypeInt ${width} 0`],
      ...(width > 8 ? [[`f${width}`, `OpTypeFloat ${width}`]] : []),
    ]),
  ),
} as Record<string, string>;

const TYPES = `
${Object.entries(SCALARS)
  .flatMap(([name, type]) => [
    `%${name} = ${type}`,
    ...[2, 3, 4].map((n) => `%v${n}${name} = OpTypeVector %${name} ${n}`),
  ])
  .join('\n')}
%m2 = OpTypeMatrix %v2f32 2
%m3 = OpTypeMatrix %v3f32 3
%m3x2 = OpTypeMatrix %v2f32 3
%m2x3 = OpTypeMatrix %v3f32 2
%pair = OpTypeStruct %u32 %u32
%floats = OpTypeStruct %f32 %f32
%split = OpTypeStruct %f32 %i32
%billion = OpConstant %u32 1000000000
%huge = OpTypeArray %pair %billion`;

const PARTS: Record<string, string[]> = {
  m2: ['v2f32', 'v2f32'],
  m3: ['v3f32', 'v3f32', 'v3f32'],
  m3x2: ['v2f32', 'v2f32', 'v2f32'],
  m2x3: ['v3f32', 'v3f32'],
  pair: ['u32', 'u32'],
  floats: ['f32', 'f32'],
  split: ['f32', 'i32'],
};

/** Evaluates `OpIAdd %i8 i8:1 i8:2`, in which `type:a,b` is a constant, and reads the constant `expected`. */
function evaluate(instruction: string, expected = '', { modes = '', decorations = '', globals = '' } = {}) {
  const constants: string[] = [];
  const constant = (type: string, texts: string[]): string => {
    const vector = /^v(\d)(.+)/.exec(type);
    const parts = vector ? Array<string>(Number(vector[1])).fill(vector[2]) : (PARTS[type] as string[] | undefined);
    const definition =
      texts[0] === 'null'
        ? `OpConstantNull %${type}`
        : parts
          ? `OpConstantComposite %${type} ${parts.map((part) => constant(part, texts)).join(' ')}`
          : type === 'bool'
            ? `OpConstant${texts.shift() === 'true' ? 'True' : 'False'} %bool`
            : `OpConstant %${type} ${texts.shift()!}`;
    return `%c${constants.push(`%c${constants.length + 1} = ${definition}`)}`;
  };
  const spell = (text: string) =>
    text.replace(/(\w+):(\S+)/g, (_, type: string, texts: string) => constant(type, texts.split(',')));
  const [code, wanted] = [spell(instruction.replace(/^(?!Op)(\w+) (%\w+)/, 'OpExtInst $2 %glsl $1')), spell(expected)];
  const { words, ids } = assemble(`
    ${['Shader', 'Int8', 'Int16', 'Int64', 'Float16', 'Float64', 'ReplicatedCompositesEXT'].map((name) => `OpCapability ${name}`).join('\n')}
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    ${modes && `OpExecutionMode %main ${modes}`}
    ${decorations && `OpDecorate %result ${decorations}`}
    ${TYPES}
    ${constants.join('\n')}
    ${globals}
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %result = ${code}
    OpReturn
    OpFunctionEnd`);
  const ir = parseModule(words);
  const editor = new Editor(ir);
  const folder = new ConstantFolder(ir);
  const id = (name: string) => ids.get(name.slice(1)) as Id;
  const result = folder.evaluate(ir.def(id('%result')));
  editor.step({ name: 'test', reason: 'A test declares a constant.' }, ir.def(id('%result')));
  return { ir, editor, folder, id, result, expected: wanted ? folder.constantOf(id(wanted)) : undefined };
}

const rows = (table: string) => table.trim().split(/\s*\n\s*/);

describe('evaluate', () => {
  it.each(
    rows(`
    OpIAdd %i8 i8:127 i8:1 = i8:-128
    OpISub %u16 i16:0 u16:1 = u16:65535
    OpIMul %u64 u64:0xffffffffffffffff u64:3 = u64:0xfffffffffffffffd
    OpSNegate %i32 i32:-2147483648 = i32:-2147483648
    OpUDiv %u32 u32:4294967295 u32:7 = u32:613566756
    OpSDiv %u8 u8:249 u8:2 = u8:253
    OpSRem %v2i32 v2i32:-7,7 v2i32:3,-3 = v2i32:-1,1
    OpSMod %v3i64 v3i64:-7,7,-6 v3i64:3,-3,3 = v3i64:2,-2,0
    OpIAddCarry %pair u32:4294967295 u32:2 = pair:1,1
    OpISubBorrow %pair u32:1 u32:2 = pair:4294967295,1
    OpUMulExtended %pair u32:4294967295 u32:2 = pair:4294967294,1
    OpSMulExtended %pair u32:4294967295 u32:2 = pair:4294967294,4294967295
    OpSDot %i32 u32:0xff02 u32:0x0304 PackedVectorFormat4x8Bit = i32:5
    OpSUDot %i32 v2i8:-1,2 v2u8:255,1 = i32:-253
    OpUDotAccSat %u8 v2u8:10,10 v2u8:10,10 u8:100 = u8:255
    OpShiftRightArithmetic %u16 u16:0x8000 u64:15 = u16:0xffff
    OpShiftRightLogical %i8 i8:-128 i32:7 = i8:1
    OpShiftLeftLogical %u64 u64:3 u8:63 = u64:0x8000000000000000
    OpNot %i16 i16:5 = i16:-6
    OpBitFieldInsert %v2u32 v2u32:0xffff,0 v2u32:0x12,0xff u32:4 u32:4 = v2u32:0xff2f,0xf0
    OpBitFieldSExtract %v2i32 v2i32:0xf0,0x70 u32:4 u32:4 = v2i32:-1,7
    OpBitFieldSExtract %i32 i32:-1 u32:32 u32:0 = i32:0
    OpBitFieldUExtract %u32 u32:0xabcd u32:4 u32:8 = u32:0xbc
    OpBitReverse %u16 u16:3 = u16:0xc000
    OpBitCount %u32 i64:-1 = u32:64
    OpSLessThan %bool u8:255 u8:0 = bool:true
    OpULessThan %bool i8:-1 i8:0 = bool:false
    FindSMsb %v3i32 v3i32:-1,-3,4 = v3i32:-1,1,2
    FindILsb %v2i32 v2i32:0,12 = v2i32:-1,2
    FindUMsb %i32 i32:-1 = i32:31
    SClamp %u32 u32:4294967295 u32:0 u32:5 = u32:0
    SSign %v2i16 v2i16:-9,0 = v2i16:-1,0

    OpFAdd %f32 f32:16777216 f32:1 = f32:16777216
    OpFAdd %v2f16 v2f16:2048,2050 v2f16:1,1 = v2f16:2048,2052
    OpFAdd %f64 f64:0.1 f64:0.2 = f64:0.30000000000000004
    OpFMul %f16 f16:256 f16:256 = f16:0x1p+16
    OpFMul %f16 f16:0x1p-14 f16:0.5 = f16:0x1p-15
    OpFMul %f32 f32:-0 f32:5 = f32:-0
    OpFNegate %f64 f64:0 = f64:-0
    OpFRem %f32 f32:-7 f32:4 = f32:-3
    OpFMod %v2f32 v2f32:-7,7 v2f32:4,-4 = v2f32:1,-1
    OpFOrdNotEqual %bool f32:0x1.8p+128 f32:1 = bool:false
    OpFUnordLessThan %bool f32:0x1.8p+128 f32:1 = bool:true
    OpFOrdEqual %bool f16:0 f16:-0 = bool:true
    OpIsInf %v2bool v2f16:0x1p+16,65504 = v2bool:true,false
    OpDot %f32 v3f32:16777216,1,1 v3f32:1,1,1 = f32:16777216
    OpMatrixTimesVector %v2f32 m3x2:1,2,3,4,5,6 v3f32:1,10,100 = v2f32:531,642
    OpVectorTimesMatrix %v3f32 v2f32:1,10 m3x2:1,2,3,4,5,6 = v3f32:21,43,65
    OpMatrixTimesMatrix %m2 m2:1,2,3,4 m2:5,6,7,8 = m2:23,34,31,46
    OpMatrixTimesScalar %m2 m2:1,2,3,4 f32:2 = m2:2,4,6,8
    OpOuterProduct %m3x2 v2f32:1,2 v3f32:3,4,5 = m3x2:3,6,4,8,5,10
    OpTranspose %m2x3 m3x2:1,2,3,4,5,6 = m2x3:1,3,5,2,4,6
    Determinant %f32 m3:2,0,1,1,3,2,1,1,4 = f32:18
    MatrixInverse %m2 m2:1,2,3,4 = m2:-2,1,1.5,-0.5
    Cross %v3f32 v3f32:1,2,3 v3f32:4,5,6 = v3f32:-3,6,-3
    Distance %f32 v2f32:4,6 v2f32:1,2 = f32:5
    Normalize %f32 f32:-3 = f32:-1
    Reflect %v2f32 v2f32:1,-1 v2f32:0,1 = v2f32:1,1
    Refract %v2f32 v2f32:1,0 v2f32:0,1 f32:2 = v2f32:0,0
    Refract %v2f32 v2f32:0,-1 v2f32:0,1 f32:0.5 = v2f32:0,-1
    FaceForward %f32 f32:2 f32:1 f32:1 = f32:-2
    RoundEven %v4f32 v4f32:0.5,1.5,-2.5,-0.5 = v4f32:0,2,-2,-0
    Fract %f32 f32:-0.25 = f32:0.75
    NMin %f32 f32:0x1.8p+128 f32:2 = f32:2
    SmoothStep %f32 f32:0 f32:4 f32:1 = f32:0.15625
    FMix %f32 f32:2 f32:10 f32:0.25 = f32:4
    Step %v2f32 v2f32:1,1 v2f32:1,0.5 = v2f32:1,0
    Pow %f32 f32:2 f32:10 = f32:1024
    Ldexp %f32 f32:3 i32:-2 = f32:0.75
    ModfStruct %floats f32:-2.5 = floats:-0.5,-2
    FrexpStruct %split f32:-8 = split:-0.5,4

    OpConvertFToS %v2i8 v2f32:-128.9,127.9 = v2i8:-128,127
    OpConvertFToU %u64 f32:0x1p+63 = u64:0x8000000000000000
    OpConvertUToF %f32 u64:0x8000008000000001 = f32:0x1.000002p+63
    OpConvertSToF %f32 u16:65535 = f32:-1
    OpSConvert %i64 u8:128 = i64:-128
    OpUConvert %u32 i16:-1 = u32:65535
    OpFConvert %f16 f64:0x1.0020000001p+0 = f16:0x1.004p+0
    OpQuantizeToF16 %v3f32 v3f32:-1e-6,1e5,1.0001 = v3f32:-0,0x1p+128,1
    OpBitcast %u32 v2i16:-2,3 = u32:0x0003fffe
    OpBitcast %u32 v4i8:-1,2,-3,4 = u32:0x04fd02ff
    OpBitcast %v2i16 u32:0x0003fffe = v2i16:-2,3
    OpBitcast %v2u32 v4i16:-1,0,1,-2 = v2u32:0xffff,0xfffe0001
    OpBitcast %i64 v2i32:-2,3 = i64:0x3fffffffe
    OpBitcast %f32 u32:0x7f800001 = f32:0x1.000002p+128
    PackHalf2x16 %u32 v2f32:1,-2 = u32:0xc0003c00
    UnpackHalf2x16 %v2f32 u32:0xc0003c00 = v2f32:1,-2
    PackSnorm4x8 %u32 v4f32:-2,1,0,0.25 = u32:0x20007f81
    UnpackSnorm2x16 %v2f32 u32:0x7fff8000 = v2f32:-1,1
    UnpackUnorm4x8 %v4f32 u32:0xff0033 = v4f32:0.2,0,1,0

    OpSelect %v2i8 v2bool:true,false v2i8:1,2 v2i8:3,4 = v2i8:1,4
    OpAll %bool v2bool:true,false = bool:false
    OpVectorShuffle %v3u8 v2u8:1,2 v4u8:null 1 5 0 = v3u8:2,0,1
    OpCompositeConstruct %v4u8 u8:1 v2u8:2,3 u8:4 = v4u8:1,2,3,4
    OpCompositeInsert %pair u32:9 pair:null 1 = pair:0,9
    OpCompositeInsert %m2 f32:9 m2:null 1 0 = m2:0,0,9,0
    OpCompositeExtract %u32 huge:null 999999999 1 = u32:0
    OpVectorInsertDynamic %v2u8 v2u8:1,2 u8:7 i64:1 = v2u8:1,7`),
  )('%s', (row) => {
    const [instruction, constant] = row.split(' = ');
    const { result, expected } = evaluate(instruction, constant);
    expect(expected).toBeDefined();
    expect(result).toEqual(expected);
  });

  it.each(
    rows(`
    OpUDiv %v2u32 v2u32:1,1 v2u32:1,0
    OpSDiv %i8 i8:-128 i8:-1
    OpSRem %i64 i64:0x8000000000000000 i64:-1
    OpSMod %i32 i32:1 i32:0
    OpShiftLeftLogical %u16 u16:1 u32:16
    OpShiftRightLogical %u32 u32:1 i8:-1
    OpBitFieldUExtract %u32 u32:1 u32:30 u32:3
    OpConvertFToS %i8 f32:128
    OpConvertFToU %u32 f32:-1
    OpConvertFToU %u64 f64:0x1p+64
    OpConvertFToS %i32 f32:0x1.8p+128
    OpFDiv %f32 f32:1 f32:-0
    OpFSub %f32 f32:0x1p+128 f32:0x1p+128
    OpFMod %f32 f32:1 f32:0
    OpVectorShuffle %v2u8 v2u8:1,2 v2u8:1,2 0 4294967295
    OpVectorExtractDynamic %u8 v2u8:1,2 i32:-1
    OpCompositeInsert %huge u32:1 huge:null 5 0
    Sqrt %f32 f32:-1
    Log %f32 f32:0
    Pow %f32 f32:-2 f32:2
    Asin %f32 f32:1.5
    Atan2 %f32 f32:0 f32:0
    Round %f32 f32:2.5
    FClamp %f32 f32:0 f32:2 f32:1
    UClamp %u32 u32:0 u32:2 u32:1
    FMin %f32 f32:0x1.8p+128 f32:2
    Normalize %v2f32 v2f32:null
    MatrixInverse %m2 m2:1,2,2,4`),
  )('declines %s', (instruction) => {
    expect(evaluate(instruction).result).toBeUndefined();
  });

  it.each([
    ['OpFAdd %f32 f32:1 f32:1e-9', { modes: 'RoundingModeRTZ 32' }, { modes: 'RoundingModeRTZ 16' }],
    ['OpConvertUToF %f32 u32:4294967295', { modes: 'RoundingModeRTZ 32' }, { modes: 'RoundingModeRTE 32' }],
    ['OpFMul %f32 f32:1e-30 f32:1e-10', { modes: 'DenormFlushToZero 32' }, { modes: 'DenormPreserve 32' }],
    ['OpFOrdEqual %bool f16:0x1p-20 f16:0', { modes: 'DenormFlushToZero 16' }, { modes: 'DenormFlushToZero 32' }],
    ['OpFConvert %f16 f32:0.3', { decorations: 'FPRoundingMode RTZ' }, { decorations: 'FPRoundingMode RTE' }],
    ['OpSConvert %i8 i32:300', { decorations: 'SaturatedConversion' }, { decorations: 'RelaxedPrecision' }],
    ['Fma %f32 f32:0.1 f32:10 f32:-1', { decorations: 'NoContraction' }, {}],
  ])('declines %s under %o', (instruction, strict, harmless) => {
    expect(evaluate(instruction, '', strict).result).toBeUndefined();
    expect(evaluate(instruction, '', harmless).result).toBeDefined();
  });

  it.each([
    ['%a = OpSpecConstant %u32 1', 'OpIAdd %u32 %a %a'],
    ['%u = OpUndef %u32\n%a = OpConstantComposite %v2u32 %u %u', 'OpIAdd %v2u32 %a %a'],
    ['%brain = OpTypeFloat 16 BFloat16KHR\n%a = OpConstant %brain 1', 'OpFConvert %f32 %a'],
  ])('declines an operand such as %s', (globals, instruction) => {
    expect(evaluate(instruction, '', { globals }).result).toBeUndefined();
  });

  it('reads operands through the lookup that it is given', () => {
    const { ir, folder, id } = evaluate('OpULessThan %bool %a %billion', '', { globals: '%a = OpUndef %u32' });
    const lookup = (operand: Id) => folder.constantOf(operand) ?? { type: id('%u32'), value: 5n };
    expect(asBoolean(folder.evaluate(ir.def(id('%result')), lookup)!)).toBe(true);
  });
});

describe('constants', () => {
  it.each([
    ['%i8', 0xfen, [0xfffffffe]],
    ['%u8', 0xfen, [0xfe]],
    ['%i16', 0x8000n, [0xffff8000]],
    ['%f16', encodeFloat(-1, 16), [0xbc00]],
    ['%i64', 0xfffffffe00000001n, [1, 0xfffffffe]],
  ])('of %s are written with the right high bits, and read back', (type, value, words) => {
    const { ir, editor, folder, id } = evaluate('OpUndef %u32');
    const declared = declareConstant(editor, folder, { type: id(type), value })!;
    expect(ir.args(ir.def(declared))).toEqual(words);
    expect(asInteger(folder.constantOf(declared)!)).toBe(value);
  });

  it('are found again instead of declared twice', () => {
    const { editor, folder, id } = evaluate('OpUndef %u32', '', {
      globals:
        '%none = OpConstantNull %huge\n%p = OpConstantComposite %pair %billion %billion\n%all = OpConstantCompositeReplicateEXT %huge %p',
    });
    for (const name of ['%billion', '%none', '%p', '%all'])
      expect(declareConstant(editor, folder, folder.constantOf(id(name))!)).toBe(id(name));
  });

  it('are the same when their bits and types are', () => {
    const same = (a: string, b: string) => {
      const { result, expected } = evaluate(`OpCopyObject %${a.split(':')[0]} ${a}`, b);
      return sameConstant(result!, expected!);
    };
    expect(same('pair:0,0', 'pair:null')).toBe(true);
    expect(same('f32:0x1.8p+128', 'f32:0x1.8p+128')).toBe(true);
    expect(same('f32:0', 'f32:-0')).toBe(false);
    expect(same('u32:1', 'i32:1')).toBe(false);
  });
});
