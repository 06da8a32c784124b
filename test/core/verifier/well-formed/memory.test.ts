import { describe } from 'vitest';
import { accepts, rejects, type Fixture } from '../faults';

const TYPES = `%pair = OpTypeStruct %int %v4float; %twin = OpTypeStruct %int %v4float; %local_pair = OpTypePointer Function %pair
  %a_twin = OpUndef %twin; %a_pair = OpUndef %pair; %a_int = OpUndef %int; %spec = OpSpecConstant %int 0`;
const LOCALS =
  '%i = OpVariable %local_int Function; %f = OpVariable %local_float Function; %p = OpVariable %local_pair Function';

function withLocals(code: string): Fixture {
  return { globals: TYPES, main: `${LOCALS}; ${code}; OpReturn` };
}

describe('memory', () => {
  const rows: [code: string, at: string, message: string][] = [
    ['%x = OpLoad [[%int|%uint]] %i', '%x =', "the type of %x is u32, but the pointer's target is i32"],
    ['%x = OpLoad %int [[%i|%int_1]]', '%x =', 'needs a pointer'],
    ['OpStore %p [[%a_pair|%a_twin]]', 'OpStore', "struct %twin, but the pointer's target is struct %pair"],
    ['OpStore [[%out_int|%in_int]] %int_1', 'OpStore', 'read-only'],
    ['OpCopyMemory %i [[%in_int|%f]]', 'OpCopyMemory', 'reads f32, but writes i32'],
    ['OpCopyMemory %i %in_int Aligned 4 [[|Volatile]]', 'OpCopyMemory', 'need SPIR-V 1.4'],
    ['%x = OpAccessChain %local_int %p [[%int_0|%int_1]]', '%x =', 'lead to vec4<f32>, but the result points to i32'],
    ['%x = OpAccessChain %local_int %p [[%uint_0|%int_2]]', '%x =', 'has no member 2'],
    ['%x = OpAccessChain %local_int %p [[%int_0|%spec]]', '%x =', 'must be an OpConstant'],
    ['%x = OpAccessChain %local_float %p %int_1 [[%a_int|%float_1]]', '%x =', 'an integer scalar'],
    ['%x = OpAccessChain %local_int %p %int_0 [[|%int_0]]', '%x =', 'one too many'],
    [
      '%x = OpAccessChain [[%input_float|%local_float]] %in_v4float %int_0',
      '%x =',
      'Input storage, but the result to Function',
    ],
    ['%x = OpVariable [[%local_int|%output_int]] Function', '%x =', 'its type is ptr<Output, i32>'],
    ['%x = OpVariable [[%local_int Function|%output_int Output]]', '%x =', 'outside functions'],
    ['%x = OpVariable %local_int Function [[%spec|%a_int]]', '%x =', 'neither a constant nor a global variable'],
    ['%x = OpVariable %local_int Function [[%int_1|%uint_1]]', '%x =', 'the variable that it initializes is i32'],
    ['%u = OpUndef %local_int; %x = OpLoad %int [[%i|%u]]', '%x =', 'is an OpUndef'],
    [
      '%x = OpSelect [[%int %true %int_1 %int_1|%local_int %true %i %i]]',
      '%x =',
      'only StorageBuffer and Workgroup pointers',
    ],
    ['%x = OpBitcast %uint [[%int_1|%i]]', '%x =', 'cannot take the logical pointer %i'],
  ];
  for (const [code, at, message] of rows) rejects(code, at, message, withLocals(code));

  accepts('a store of a like struct when asked to', {
    ...withLocals('OpStore %p %a_twin'),
    options: { relaxStructStore: true },
  });
  rejects('a physical load without alignment', '%x =', 'Aligned', {
    env: 'spv1.5',
    header: 'OpCapability PhysicalStorageBufferAddresses',
    addressing: 'PhysicalStorageBuffer64',
    globals: '%address = OpTypePointer PhysicalStorageBuffer %int; %a = OpUndef %address',
    main: '%b = OpSelect %address %true %a %a; %x = OpLoad %int %b [[Aligned 4|]]; OpReturn',
  });
});

describe('buffers', () => {
  const buffers = (header: string, code: string): Fixture => ({
    header,
    decorations: 'OpDecorate %block Block; OpDecorate %plain Block',
    globals: `%mat2 = OpTypeMatrix %v2float 2; %tail = OpTypeRuntimeArray %int; %block = OpTypeStruct %v2float %mat2 %tail; %plain = OpTypeStruct %tail
      ${['block', 'plain', 'v2float', 'int'].map((type) => `%to_${type} = OpTypePointer StorageBuffer %${type}`).join(';')}
      %one = OpVariable %to_block StorageBuffer; %two = OpVariable %to_block StorageBuffer; %three = OpVariable %to_plain StorageBuffer`,
    main: `%a = OpAccessChain %to_v2float %one %int_0; %b = OpAccessChain %to_v2float %two %int_0; ${code}; OpReturn`,
  });
  const [some, all] = ['OpCapability VariablePointersStorageBuffer', 'OpCapability VariablePointers'];

  rejects(
    'a phi of buffer pointers without the capability',
    'OpPhi',
    'needs the VariablePointersStorageBuffer capability',
    buffers(`[[${some}|]]`, 'OpBranch %next; %next = OpLabel; %x = OpPhi %to_v2float %a %entry'),
  );
  rejects(
    'a choice between buffers without the full capability',
    '%x =',
    'between the buffers',
    buffers(`[[${all}|${some}]]`, '%x = OpSelect %to_v2float %true %a %b'),
  );
  rejects(
    'a variable pointer into a matrix',
    '%x =',
    'into a matrix',
    buffers(
      all,
      '%column = OpAccessChain %to_v2float %one %int_1 %int_0; %x = OpSelect %to_v2float %true %a [[%b|%column]]',
    ),
  );
  rejects(
    'a variable pointer to what holds a matrix',
    '%x =',
    'what holds one',
    buffers(all, '%x = OpSelect [[%to_plain %true %three %three|%to_block %true %one %one]]'),
  );
  rejects(
    'the length behind a variable pointer',
    '%x =',
    'variable pointer %s',
    buffers(all, '%s = OpSelect %to_plain %true %three %three; %x = OpArrayLength %uint [[%three|%s]] 0'),
  );
  rejects(
    'the length of a fixed member',
    '%x =',
    'not a runtime array',
    buffers('', '%x = OpArrayLength %uint %one [[2|1]]'),
  );
  const counter = '%c = OpAccessChain %to_int %three %int_0 %int_0';
  rejects(
    'an atomic of another type',
    '%x =',
    "the pointer's target is i32",
    buffers('', `${counter}; %x = OpAtomicIAdd %int %c %uint_1 %uint_0 [[%int_1|%uint_1]]`),
  );
  rejects(
    'a computed scope',
    '%x =',
    'the scope of OpAtomicIAdd must be a constant',
    buffers('', `${counter}; %s = OpCopyObject %uint %uint_1; %x = OpAtomicIAdd %int %c [[%uint_1|%s]] %uint_0 %int_1`),
  );
  rejects('a phi of Function pointers even with the capability', 'OpPhi', 'only StorageBuffer and Workgroup', {
    header: all,
    main: '%i = OpVariable %local_int Function; OpBranch %next; %next = OpLabel; %x = [[OpCopyObject %local_int %i|OpPhi %local_int %i %entry]]; OpReturn',
  });

  const holder: Fixture = {
    globals: '%holder = OpTypePointer Function %local_int',
    main: '%x = OpVariable %holder Function; OpReturn',
  };
  rejects('a pointer in a variable', '%x =', 'the variable holds a pointer to Function storage', {
    ...holder,
    main: '%x = OpVariable [[%local_int|%holder]] Function; OpReturn',
  });
  accepts('a pointer in a variable when asked to', { ...holder, options: { relaxLogicalPointer: true } });
});

describe('functions', () => {
  const calling = (code: string, body = 'OpReturnValue %int_1'): Fixture => ({
    ...withLocals(code),
    globals: `${TYPES}; %signature = OpTypeFunction %int %local_int`,
    functions: `%callee = OpFunction %int None %signature; %parameter = OpFunctionParameter %local_int; %start = OpLabel; ${body}; OpFunctionEnd`,
  });
  const chain = '%member = OpAccessChain %local_int %p %int_0';

  rejects('a missing argument', '%x =', 'takes 1 argument, not 0', calling('%x = OpFunctionCall %int %callee [[%i|]]'));
  rejects(
    'an argument of another type',
    '%x =',
    'the parameter that receives it is ptr<Function, i32>',
    calling('%x = OpFunctionCall %int %callee [[%i|%f]]'),
  );
  rejects(
    'a result of another type',
    '%x =',
    "the function's return type is i32",
    calling('%x = OpFunctionCall [[%int|%uint]] %callee %i'),
  );
  rejects('a call of a value', '%x =', 'not a function', calling('%x = OpFunctionCall %int [[%callee|%int_1]] %i'));
  rejects(
    'an access chain as an argument',
    '%x =',
    'must be a variable or a parameter',
    calling(`${chain}; %x = OpFunctionCall %int %callee [[%i|%member]]`),
  );
  accepts('an access chain as an argument before legalization', {
    ...calling(`${chain}; %x = OpFunctionCall %int %callee %member`),
    options: { beforeHlslLegalization: true },
  });
  rejects(
    'a return without the value',
    'OpReturn',
    'the function returns i32',
    calling('', '[[OpReturnValue %int_1|OpReturn]]'),
  );
  rejects(
    'a returned value of another type',
    'OpReturnValue',
    'return type is i32',
    calling('', 'OpReturnValue [[%int_1|%uint_1]]'),
  );
  rejects('a parameter that the type lacks', '%extra =', 'has only 0 parameters', {
    functions:
      '%g = OpFunction %void None %fn_void; [[|%extra = OpFunctionParameter %int]]; %start = OpLabel; OpReturn; OpFunctionEnd',
  });
  rejects('a function that disagrees with its type', '%g =', 'its function type returns void', {
    functions: '%g = OpFunction [[%void|%int]] None %fn_void; %start = OpLabel; OpUnreachable; OpFunctionEnd',
  });
});

describe('images', () => {
  const sampling = (code: string): Fixture => ({
    globals: `%image = OpTypeImage %float 2D 0 0 0 1 Unknown; %sampler = OpTypeSampler; %sampled = OpTypeSampledImage %image
      %to_image = OpTypePointer UniformConstant %image; %to_sampler = OpTypePointer UniformConstant %sampler
      %texture = OpVariable %to_image UniformConstant; %state = OpVariable %to_sampler UniformConstant
      %v2int = OpTypeVector %int 2; %offset = OpConstantNull %v2int; %uv = OpConstantNull %v2float`,
    main: `%t = OpLoad %image %texture; %s = OpLoad %sampler %state; %both = OpSampledImage %sampled %t %s; ${code}; OpReturn`,
  });
  const sample = '%x = OpImageSampleImplicitLod %v4float';

  rejects(
    'a sampled image from another block',
    '%x =',
    'must be in the block that uses it',
    sampling(`[[|OpBranch %next; %next = OpLabel]]; ${sample} %both %uv`),
  );
  rejects('sampling a bare image', '%x =', 'needs a sampled image', sampling(`${sample} [[%both|%t]] %uv`));
  rejects(
    'a computed ConstOffset',
    '%x =',
    'must be a constant',
    sampling(
      `%o = OpCopyObject %v2int %offset; %x = OpImageSampleExplicitLod %v4float %both %uv Grad|ConstOffset %uv %uv [[%offset|%o]]`,
    ),
  );
  rejects('an integer bias', '%x =', 'needs a float scalar', sampling(`${sample} %both %uv Bias [[%float_1|%int_1]]`));
  rejects(
    'a phi of images',
    'OpPhi',
    'cannot join',
    sampling('OpBranch %next; %next = OpLabel; %x = [[OpCopyObject %image %t|OpPhi %image %t %entry]]'),
  );
});
