/** A compute shader around `body`, which has %x, and ends in a block that %result is stored from. */
export function shaderWith(body: string, globals = '', annotations = '') {
  return `OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %data "data"
${annotations}
OpDecorate %Data BufferBlock
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%uvec2 = OpTypeVector %uint 2
%fn = OpTypeFunction %void
%Data = OpTypeStruct %uint %uint
%pData = OpTypePointer Uniform %Data
%pUint = OpTypePointer Uniform %uint
%pLocal = OpTypePointer Function %uint
%data = OpVariable %pData Uniform
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%seven = OpConstant %uint 7
%pair = OpConstantComposite %uvec2 %one %seven
${globals}
%main = OpFunction %void None %fn
%entry = OpLabel
%in = OpAccessChain %pUint %data %zero
%out = OpAccessChain %pUint %data %one
%x = OpLoad %uint %in
${body}
OpStore %out %result
OpReturn
OpFunctionEnd
`;
}

const times = (count: number, make: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => make(i)).join('\n');
const start = '%v0 = OpCopyObject %uint %x\n%c = OpULessThan %bool %x %seven\nOpBranch %b0\n%b0 = OpLabel';
const ending = (body: string, last: string) => shaderWith(`${start}\n${body}\n%result = OpCopyObject %uint ${last}`);

/** Each repeats one construct, to expose recursion and quadratic cost. */
export const SHAPES: Record<string, (count: number) => string> = {
  sums: (n) =>
    ending(
      times(n, (i) => `%v${i + 1} = OpIAdd %uint %v${i} %one`),
      `%v${n}`,
    ),
  copies: (n) =>
    ending(
      `%p0 = OpCopyObject %pUint %in\n${times(n, (i) => `%p${i + 1} = OpCopyObject %pUint %p${i}`)}\n%v = OpLoad %uint %p${n}`,
      '%v',
    ),
  insertions: (n) =>
    ending(
      `%w0 = OpCopyObject %uvec2 %pair\n${times(n, (i) => `%w${i + 1} = OpCompositeInsert %uvec2 %x %w${i} ${i % 2}`)}\n%v = OpCompositeExtract %uint %w${n} 0`,
      '%v',
    ),
  'chained ifs': (n) =>
    ending(
      times(
        n,
        (i) => `OpSelectionMerge %b${i + 1} None\nOpBranchConditional %c %t${i} %b${i + 1}
%t${i} = OpLabel\n%s${i} = OpIAdd %uint %v${i} %one\nOpStore %out %s${i}\nOpBranch %b${i + 1}
%b${i + 1} = OpLabel\n%v${i + 1} = OpPhi %uint %v${i} %b${i} %s${i} %t${i}`,
      ),
      `%v${n}`,
    ),
  'chained choices': (n) =>
    ending(
      times(
        n,
        (i) => `OpSelectionMerge %b${i + 1} None\nOpBranchConditional %c %t${i} %b${i + 1}
%t${i} = OpLabel\nOpBranch %b${i + 1}\n%b${i + 1} = OpLabel\n%v${i + 1} = OpPhi %uint %v${i} %b${i} %one %t${i}`,
      ),
      `%v${n}`,
    ),
  'nested ifs': (n) =>
    ending(
      `${times(n, (i) => `OpSelectionMerge %m${i} None\nOpBranchConditional %c %b${i + 1} %m${i}\n%b${i + 1} = OpLabel`)}
OpBranch %m${n}\n%m${n} = OpLabel\n%r${n} = OpIAdd %uint %x %one
${times(n, (k, i = n - 1 - k) => `OpBranch %m${i}\n%m${i} = OpLabel\n%r${i} = OpPhi %uint %x %b${i} %r${i + 1} %m${i + 1}`)}`,
      '%r0',
    ),
  'else ifs': (n) =>
    ending(
      `${times(n, (i) => `OpSelectionMerge %m${i} None\nOpBranchConditional %c %t${i} %b${i + 1}\n%t${i} = OpLabel\nOpStore %out %x\nOpBranch %m${i}\n%b${i + 1} = OpLabel`)}
${times(n, (k, i = n - 1 - k) => `OpBranch %m${i}\n%m${i} = OpLabel`)}`,
      '%x',
    ),
  'nested loops': (n) =>
    ending(
      `${times(
        n,
        (
          i,
        ) => `OpBranch %h${i}\n%h${i} = OpLabel\n%i${i} = OpPhi %uint %zero %b${i} %j${i} %k${i}\n%c${i} = OpULessThan %bool %i${i} %x
OpLoopMerge %m${i} %k${i} None\nOpBranchConditional %c${i} %b${i + 1} %m${i}\n%b${i + 1} = OpLabel`,
      )}
${times(n, (k, i = n - 1 - k) => `OpBranch %k${i}\n%k${i} = OpLabel\n%j${i} = OpIAdd %uint %i${i} %one\nOpBranch %h${i}\n%m${i} = OpLabel`)}`,
      '%x',
    ),
  cases: (n) =>
    ending(
      // An instruction has room for some 30,000 cases.
      times(
        4,
        (
          k,
          m = n / 4,
        ) => `OpSelectionMerge %b${k + 1} None\nOpSwitch %x %b${k + 1} ${times(m, (i) => `${i} %t${k}_${i}`)}
${times(m, (i) => `%t${k}_${i} = OpLabel\n%s${k}_${i} = OpIMul %uint %v${k} %x\nOpBranch %b${k + 1}`)}
%b${k + 1} = OpLabel\n%v${k + 1} = OpPhi %uint %x %b${k} ${times(m, (i) => `%s${k}_${i} %t${k}_${i}`)}`,
      ),
      '%v4',
    ),
  calls: (n) =>
    `${ending('%call = OpFunctionCall %void %f0', '%x')}${times(
      n,
      (i) =>
        `%f${i} = OpFunction %void None %fn\n%l${i} = OpLabel\n${i + 1 < n ? `%call${i} = OpFunctionCall %void %f${i + 1}` : ''}\nOpReturn\nOpFunctionEnd`,
    )}`,
};
