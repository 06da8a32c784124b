import { run, verifyBehaviour, type CompareOptions, type Input } from '../../../src/core';

export interface KernelParts {
  /** The code of `%main` after its first label, with its terminator. */
  main: string;
  header?: string;
  addressing?: string;
  decorations?: string;
  globals?: string;
  functions?: string;
  size?: string;
}

const each = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

/**
 * A compute shader. `%x` and `%y` are floats and `%m` and `%n` integers from push constants, and `%id` is the
 * invocation's index. `%out` points to the invocation's integer in binding 0, and `%fout` to its float in binding 1.
 */
export function kernel({
  main,
  header = '',
  addressing = 'Logical',
  decorations = '',
  globals = '',
  functions = '',
  size = '1 1 1',
}: KernelParts) {
  return `
OpCapability Shader
${header}
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel ${addressing} GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize ${size}
OpName %ints "ints"
OpMemberName %Ints 0 "at"
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %Push Block
${each(4, (i) => `OpMemberDecorate %Push ${i} Offset ${4 * i}`)}
${['Ints', 'Floats']
  .map(
    (
      name,
      binding,
    ) => `OpDecorate %${name}_array ArrayStride 4  OpDecorate %${name} Block  OpMemberDecorate %${name} 0 Offset 0
OpDecorate %${name.toLowerCase()} DescriptorSet 0  OpDecorate %${name.toLowerCase()} Binding ${binding}`,
  )
  .join('\n')}
${decorations}
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32
%v2 = OpTypeVector %float 2  %v4 = OpTypeVector %float 4  %false = OpConstantFalse %bool
${each(5, (i) => `%u${i} = OpConstant %uint ${i}  %f${i} = OpConstant %float ${i}`)}
%tenth = OpConstant %float 0.1  %any = OpUndef %uint  %fence = OpConstant %uint 264
%Push = OpTypeStruct %float %float %uint %uint  %p_Push = OpTypePointer PushConstant %Push
%push = OpVariable %p_Push PushConstant
%Ints_array = OpTypeRuntimeArray %uint  %Ints = OpTypeStruct %Ints_array  %p_Ints = OpTypePointer StorageBuffer %Ints
%Floats_array = OpTypeRuntimeArray %float  %Floats = OpTypeStruct %Floats_array
%p_Floats = OpTypePointer StorageBuffer %Floats
%ints = OpVariable %p_Ints StorageBuffer  %floats = OpVariable %p_Floats StorageBuffer
%p_uint = OpTypePointer StorageBuffer %uint  %p_float = OpTypePointer StorageBuffer %float
%in_uint = OpTypePointer Input %uint  %index = OpVariable %in_uint Input
%shared_uint = OpTypePointer Workgroup %uint
${globals}
%main = OpFunction %void None %fn
%entry = OpLabel
%id = OpLoad %uint %index  %given = OpLoad %Push %push
%x = OpCompositeExtract %float %given 0  %y = OpCompositeExtract %float %given 1
%m = OpCompositeExtract %uint %given 2  %n = OpCompositeExtract %uint %given 3
%out = OpAccessChain %p_uint %ints %u0 %id  %fout = OpAccessChain %p_float %floats %u0 %id
${main}
OpFunctionEnd
${functions}`;
}

/** Sets `%x`, `%y`, `%m` and `%n`. */
export function given(x: number | string, y: number | string = 0, m = 0, n = 0): Input {
  return {
    values: [
      { at: 'push constants', offset: 0, type: 'f32', value: [x, y] },
      { at: 'push constants', offset: 8, type: 'u32', value: [m, n] },
    ],
  };
}

/** The values that a module writes. Null stands for an undefined one. */
export function written(source: string, input?: Input) {
  const { status, reason, outputs } = run(source, input);
  return status === 'finished' ? outputs.map(({ value }) => value) : reason;
}

/** Compares two bodies in the same module. */
export function verdictOf(a: string, b: string, parts: Omit<KernelParts, 'main'> = {}, options: CompareOptions = {}) {
  return verifyBehaviour(kernel({ ...parts, main: a }), kernel({ ...parts, main: b }), { inputs: 18, ...options });
}

/** Runs `body` while `test` holds, with `%i` going from 0 to `%next`. */
export function loop(test: string, next: string, body = '') {
  return `OpBranch %head
%head = OpLabel  %i = OpPhi %uint %u0 %entry %next %latch  %goes = ${test}
OpLoopMerge %done %latch None  OpBranchConditional %goes %latch %done
%latch = OpLabel  ${body}  %next = ${next}  OpBranch %head
%done = OpLabel  OpStore %out %i  OpReturn`;
}
