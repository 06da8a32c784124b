// Small texts that ask for far more time or memory than their size suggests. bench/limits.js measures them.

/** @param {number} count @param {(index: number) => string} line */
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

function shader({ globals = '', functions = '', main = '' }) {
  return `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
OpDecorate %in Flat
OpDecorate %in Location 0
OpDecorate %out Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%input = OpTypePointer Input %uint
%output = OpTypePointer Output %uint
%local = OpTypePointer Function %uint
%in = OpVariable %input Input
%out = OpVariable %output Output
${globals}
%main = OpFunction %void None %fn
%entry = OpLabel
${main}
OpReturn
OpFunctionEnd
${functions}
`;
}

/** @param {number} depth */
export function nestedIfs(depth) {
  return shader({
    main: `%n = OpLoad %uint %in
%c = OpIEqual %bool %n %one
${lines(depth, (i) => `OpSelectionMerge %join${i} None\nOpBranchConditional %c %then${i} %join${i}\n%then${i} = OpLabel`)}
OpStore %out %n
${lines(depth, (i) => `OpBranch %join${depth - 1 - i}\n%join${depth - 1 - i} = OpLabel`)}`,
  });
}

/** Each function calls the next one twice. @param {number} depth */
export function doublingCalls(depth) {
  /** @param {number} i */
  const body = (i) =>
    i < depth ? lines(2, (call) => `%call${i}_${call} = OpFunctionCall %void %f${i + 1}`) : 'OpStore %out %one';
  return shader({
    main: '%call = OpFunctionCall %void %f0',
    functions: lines(
      depth + 1,
      (i) => `%f${i} = OpFunction %void None %fn\n%start${i} = OpLabel\n${body(i)}\nOpReturn\nOpFunctionEnd`,
    ),
  });
}

/** Loops in a row, each marked Unroll. @param {number} count @param {number} trips */
export function longLoops(count, trips) {
  return shader({
    globals: `%trips = OpConstant %uint ${trips}`,
    main: lines(
      count,
      (i) => `OpBranch %header${i}
%header${i} = OpLabel
%i${i} = OpPhi %uint %zero ${i > 0 ? `%done${i - 1}` : '%entry'} %next${i} %body${i}
%more${i} = OpULessThan %bool %i${i} %trips
OpLoopMerge %done${i} %body${i} Unroll
OpBranchConditional %more${i} %body${i} %done${i}
%body${i} = OpLabel
OpStore %out %i${i}
%next${i} = OpIAdd %uint %i${i} %one
OpBranch %header${i}
%done${i} = OpLabel`,
    ),
  });
}

/** @param {number} depth @param {(inner: string) => string} type @param {string} globals */
function nestedAggregate(depth, type, globals) {
  const last = `%type${depth - 1}`;
  const path = ' 1'.repeat(depth);
  return shader({
    globals: `${globals}
${lines(depth, (i) => `%type${i} = ${type(i > 0 ? `%type${i - 1}` : '%uint')}`)}
%pointer = OpTypePointer Function ${last}
%takesWhole = OpTypeFunction %void ${last}
%null = OpConstantNull ${last}`,
    main: `%a = OpVariable %pointer Function %null
%b = OpVariable %pointer Function
%n = OpLoad %uint %in
%inA = OpAccessChain %local %a${' %one'.repeat(depth)}
OpStore %inA %n
%whole = OpLoad ${last} %a
OpStore %b %whole
%inB = OpAccessChain %local %b${' %one'.repeat(depth)}
%read = OpLoad %uint %inB
OpStore %out %read
%changed = OpCompositeInsert ${last} %one %null${path}
%kept = OpFunctionCall %void %keep %changed
%copied = OpLoad ${last} %b
%keptToo = OpFunctionCall %void %keep %copied`,
    functions: `%keep = OpFunction %void DontInline %takesWhole
%value = OpFunctionParameter ${last}
%start = OpLabel
%part = OpCompositeExtract %uint %value${path}
OpStore %out %part
OpReturn
OpFunctionEnd`,
  });
}

/** An array of arrays that is zeroed, changed, copied and passed on. @param {number} depth @param {number} length */
export function nestedArrays(depth, length) {
  return nestedAggregate(depth, (inner) => `OpTypeArray ${inner} %length`, `%length = OpConstant %uint ${length}`);
}

/** Each struct holds the one before it twice. @param {number} depth */
export function doublingStructs(depth) {
  return nestedAggregate(depth, (inner) => `OpTypeStruct ${inner} ${inner}`, '');
}
