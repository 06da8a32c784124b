import { FIRST_GLSL_CODE } from '../../../semantics/codes';
import { decodeFloat } from '../../../semantics/values/floats';
import { Domain, type ValueType } from '../../../semantics/values/values';
import { OPCODES } from '../../../rules/notation/opcodes';
import { opName } from '../../../spirv/grammar';
import { BOOL, coneOf, scalarType, type Expression } from '../model/graph';
import type { Claim } from './claims';
import { nameOfType } from './instances';
import type { Assignment } from './trials';

const CAPABILITIES: Readonly<Partial<Record<string, string>>> = {
  i8: 'Int8',
  i16: 'Int16',
  i64: 'Int64',
  f16: 'Float16',
  f64: 'Float64',
};
const WORD = scalarType(Domain.Integer, 32);

function declarationOf({ domain, width }: ValueType): string {
  if (domain === Domain.Boolean) return 'OpTypeBool';
  return domain === Domain.Float ? `OpTypeFloat ${width}` : `OpTypeInt ${width} 0`;
}

/** A compute shader, as assembly, that stores what the two sides give as `before` and `after`. */
export function counterexampleOf(line: string, { before, after }: Claim, inputs: Assignment): string {
  const types = new Set([WORD]);
  const typeId = (type: ValueType): string => (types.add(type), `%${nameOfType(type)}`);
  const id = (each: Expression): string => (each.kind === 'unknown' ? `%value_${each.name}` : `%t${each.id}`);
  const [constants, body]: string[][] = [[], []];
  for (const each of coneOf([before, after])) {
    const { kind, type, code, operands } = each;
    const [start, bits] = [`${id(each)} =`, inputs.get(each) ?? each.bits];
    const number = type.domain === Domain.Float ? decodeFloat(bits, type.width) : bits;
    if (kind === 'operation') {
      const name = [...OPCODES.values()].find((opcode) => opcode.code === code)?.name;
      const head =
        code < FIRST_GLSL_CODE ? `${opName(code)} ${typeId(type)}` : `OpExtInst ${typeId(type)} %glsl ${name}`;
      body.push(`${start} ${head} ${operands.map(id).join(' ')}`);
    } else if (kind === 'undefined') constants.push(`${start} OpUndef ${typeId(type)}`);
    else if (type === BOOL) constants.push(`${start} OpConstant${bits ? 'True' : 'False'} ${typeId(type)}`);
    else if (typeof number === 'bigint' || Number.isFinite(number))
      constants.push(`${start} OpConstant ${typeId(type)} ${Object.is(number, -0) ? '-0.0' : number}`);
    else {
      constants.push(
        `${id(each)}_bits = OpConstant ${typeId(scalarType(Domain.Integer, type.width))} 0x${bits.toString(16)}`,
      );
      body.push(`${start} OpBitcast ${typeId(type)} ${id(each)}_bits ; ${number}`);
    }
  }
  // Narrow types need capabilities of their own in a buffer.
  const { domain, width } = before.type;
  const stored = typeId(before.type === BOOL ? WORD : scalarType(domain, Math.max(width, 32)));
  const widening = width >= 32 ? 'OpCopyObject' : domain === Domain.Float ? 'OpFConvert' : 'OpUConvert';
  for (const [i, side] of [before, after].entries())
    body.push(
      `%result${i} = ${before.type === BOOL ? `OpSelect ${stored} ${id(side)} %index1 %index0` : `${widening} ${stored} ${id(side)}`}`,
      `%place${i} = OpAccessChain %pointer %results %index${i}`,
      `OpStore %place${i} %result${i}`,
    );
  return [
    '; SPIR-V',
    '; Version: 1.0',
    `; A counterexample to ${line}`,
    ...['Shader', ...[...types].flatMap((type) => CAPABILITIES[nameOfType(type)] ?? [])].map(
      (name) => `OpCapability ${name}`,
    ),
    '%glsl = OpExtInstImport "GLSL.std.450"',
    'OpMemoryModel Logical GLSL450',
    'OpEntryPoint GLCompute %main "main"',
    'OpExecutionMode %main LocalSize 1 1 1',
    'OpName %results "results"',
    'OpMemberName %Results 0 "before"',
    'OpMemberName %Results 1 "after"',
    'OpDecorate %Results BufferBlock',
    'OpMemberDecorate %Results 0 Offset 0',
    'OpMemberDecorate %Results 1 Offset 8',
    'OpDecorate %results DescriptorSet 0',
    'OpDecorate %results Binding 0',
    ...[...types].map((type) => `${typeId(type)} = ${declarationOf(type)}`),
    '%void = OpTypeVoid',
    '%function = OpTypeFunction %void',
    `%Results = OpTypeStruct ${stored} ${stored}`,
    '%block = OpTypePointer Uniform %Results',
    `%pointer = OpTypePointer Uniform ${stored}`,
    '%results = OpVariable %block Uniform',
    '%index0 = OpConstant %i32 0',
    '%index1 = OpConstant %i32 1',
    ...constants,
    '%main = OpFunction %void None %function',
    '%entry = OpLabel',
    ...body,
    'OpReturn',
    'OpFunctionEnd\n',
  ].join('\n');
}
