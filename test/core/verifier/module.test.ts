import { describe } from 'vitest';
import { accepts, rejects } from './faults';

describe('entry points', () => {
  const globals =
    '%private_int = OpTypePointer Private %int; %counter = OpVariable %private_int Private; %extra = OpVariable %output_int Output';
  const helper = (code: string) =>
    `%helper = OpFunction %void None %fn_void; %start = OpLabel; ${code}; OpReturn; OpFunctionEnd`;
  const main = '%call = OpFunctionCall %void %helper; OpReturn';

  rejects('an unlisted output that a callee uses', 'OpEntryPoint', 'uses %extra, but its interface does not list it', {
    globals,
    main,
    interface: '[[%extra|]]',
    functions: helper('OpStore %extra %int_1'),
  });
  rejects('an unlisted private variable in SPIR-V 1.4', 'OpEntryPoint', 'uses %counter', {
    env: 'spv1.4',
    globals,
    main,
    interface: '[[%counter|]]',
    functions: helper('OpStore %counter %int_1'),
  });
  rejects('a listed private variable before SPIR-V 1.4', 'OpEntryPoint', 'only Input and Output', {
    globals,
    main,
    interface: '[[|%counter]]',
    functions: helper('OpStore %counter %int_1'),
  });
  rejects('a variable that is listed twice in SPIR-V 1.4', 'OpEntryPoint', 'lists %extra twice', {
    env: 'spv1.4',
    globals,
    interface: '%extra [[|%extra]]',
  });
  rejects('a listed local variable', 'OpEntryPoint', 'it is a local variable', {
    env: 'spv1.4',
    interface: '[[|%v]]',
    main: '%v = OpVariable %local_int Function; OpReturn',
  });
  rejects('a listed constant', 'OpEntryPoint', 'not a variable', { globals, interface: '[[%extra|%int_1]]' });
  rejects('a call of the entry point', 'OpEntryPoint', 'is also called', {
    functions: helper('[[|%call = OpFunctionCall %void %main]]'),
  });
  rejects('an execution mode of another function', 'OpExecutionMode', 'not an entry point', {
    debug: 'OpExecutionMode [[%main|%helper]] EarlyFragmentTests',
    functions: helper(''),
  });
  accepts('a variable that is listed twice before SPIR-V 1.4', { globals, interface: '%extra %extra' });
  accepts('an unlisted variable that only an uncalled function uses', {
    globals,
    functions: helper('OpStore %extra %int_1'),
  });
});

describe('names and decorations', () => {
  const globals = '%pair = OpTypeStruct %int %float; %spec = OpSpecConstant %int 1';

  rejects('the name of a missing member', 'OpMemberName', 'has no member 2', {
    globals,
    debug: 'OpMemberName %pair [[1|2]] "m"',
  });
  rejects('a decoration of a missing member', 'OpMemberDecorate', 'has no member 2', {
    globals,
    decorations: 'OpMemberDecorate %pair [[1|2]] RelaxedPrecision',
  });
  rejects('a group decoration of a missing member', 'OpGroupMemberDecorate', 'has no member 2', {
    globals,
    decorations:
      'OpDecorate %group RelaxedPrecision; %group = OpDecorationGroup; OpGroupMemberDecorate %group %pair 0 %pair [[1|2]]',
  });
  rejects('SpecId on a frozen constant', 'SpecId', 'is for a scalar specialization constant', {
    globals,
    decorations: 'OpDecorate [[%spec|%int_1]] SpecId 0',
  });
  rejects('a decoration of memory on a value', 'Volatile', 'is for a variable or a parameter', {
    decorations: 'OpDecorate [[%in_int|%x]] Volatile',
    main: '%x = OpLoad %int %in_int; OpReturn',
  });
  rejects('NoSignedWrap on what cannot overflow', 'NoSignedWrap', 'can overflow', {
    env: 'spv1.4',
    decorations: 'OpDecorate %x NoSignedWrap',
    main: '%x = [[OpIMul|OpBitwiseAnd]] %int %int_1 %int_1; OpReturn',
  });
  rejects('a repeated decoration', 'RelaxedPrecision', '%in_int is decorated with RelaxedPrecision twice', {
    decorations: 'OpDecorate %in_int RelaxedPrecision; OpDecorate [[%out_int|%in_int]] RelaxedPrecision',
  });
  rejects('a repeated member decoration', 'Offset 4', 'member 0 of %pair', {
    globals,
    decorations: 'OpMemberDecorate %pair 0 Offset 0; OpMemberDecorate %pair [[1|0]] Offset 4',
  });
});

describe('versions and capabilities', () => {
  rejects('an opcode without its capability', '%x =', 'needs the capability DerivativeControl', {
    header: '[[OpCapability DerivativeControl|]]',
    main: '%x = OpDPdxFine %float %float_1; OpReturn',
  });
  rejects(
    'a newer terminator without its extension',
    'OpTerminateInvocation',
    'SPIR-V 1.6 or SPV_KHR_terminate_invocation',
    { header: '[[OpExtension "SPV_KHR_terminate_invocation"|]]', main: 'OpTerminateInvocation' },
  );
  rejects('a computed cluster size', '%x =', 'cluster size', {
    header: 'OpCapability GroupNonUniformClustered',
    main: '%size = OpCopyObject %uint %uint_2; %x = OpGroupNonUniformIAdd %int %uint_3 ClusteredReduce %int_1 [[%uint_2|%size]]; OpReturn',
  });
  const broadcast = (lane: string) => ({
    header: 'OpCapability GroupNonUniformBallot',
    main: `%lane = OpCopyObject %uint %uint_1; %x = OpGroupNonUniformBroadcast %int %uint_3 %int_1 ${lane}; OpReturn`,
  });
  rejects('a computed broadcast lane before SPIR-V 1.5', '%x =', 'must be a constant', broadcast('[[%uint_1|%lane]]'));
  accepts('a computed broadcast lane in SPIR-V 1.5', { ...broadcast('%lane'), env: 'spv1.5' });
});
