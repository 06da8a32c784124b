import { describe, expect, it } from 'vitest';
import { parseModule } from '../../../../src/core/ir/parse';
import { verify } from '../../../../src/core/verifier';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { accepts, diagnose, rejects, sourceOf } from '../faults';

const HELPER = '%helper = OpFunction %void None %fn_void; %start = OpLabel';

describe('layout', () => {
  rejects('a name after the decorations', 'OpName', 'must come before the decorations', {
    debug: '[[OpName %main "main"|]]',
    decorations: 'OpDecorate %in_int Flat; [[|OpName %main "main"]]',
  });
  rejects(
    'a constant in a function',
    '%c =',
    'must be outside functions',
    '%c = [[OpUndef|OpConstantNull]] %int; OpReturn',
  );
  rejects('a constant after the functions', '%c =', 'must come before the functions', {
    globals: '[[%c = OpConstantNull %int|]]',
    functions: '[[|%c = OpConstantNull %int]]',
  });
  rejects('code among the globals', '%c =', 'must be inside a function', {
    globals: '%c = [[OpSpecConstantOp %int IAdd|OpIAdd %int]] %int_1 %int_1',
  });
  rejects(
    'a block without a terminator',
    '%next = OpLabel',
    'block %entry has no terminator',
    '[[OpBranch %next|]]; %next = OpLabel; OpReturn',
  );
  rejects('code after a terminator', '%x =', 'follows a terminator', 'OpReturn; [[OpNoLine|%x = OpUndef %int]]');
  rejects(
    'a phi after other code',
    'OpPhi',
    'must come first',
    'OpBranch %b; %b = OpLabel; [[OpNoLine|OpNop]]; %p = OpPhi %int %int_1 %entry; OpReturn',
  );
  rejects(
    'a variable after other code',
    '%v =',
    'must come first',
    '[[OpNoLine|%u = OpUndef %int]]; %v = OpVariable %local_int Function; OpReturn',
  );
  rejects(
    'a variable in a later block',
    '%v =',
    'entry block',
    '[[|OpBranch %b; %b = OpLabel]]; %v = OpVariable %local_int Function; OpReturn',
  );
  rejects(
    'a line between a merge and its branch',
    'OpSelectionMerge',
    'not before OpNoLine',
    '[[OpNoLine|]]; OpSelectionMerge %m None; [[|OpNoLine]]; OpBranchConditional %true %m %m; %m = OpLabel; OpReturn',
  );
  rejects(
    'a selection merge before a plain branch',
    'OpSelectionMerge',
    'not before OpBranch',
    'OpSelectionMerge %m None; [[OpSwitch %int_0|OpBranch]] %m; %m = OpLabel; OpReturn',
  );
  rejects('a parameter in a block', '%p =', "before the function's first block", {
    globals: '%fn_int = OpTypeFunction %void %int',
    functions:
      '%f = OpFunction %void None %fn_int; [[|%b = OpLabel]]; %p = OpFunctionParameter %int; [[%b = OpLabel|]]; OpReturn; OpFunctionEnd',
  });
  accepts('a non-semantic instruction between functions', {
    header: 'OpExtension "SPV_KHR_non_semantic_info"; %set = OpExtInstImport "NonSemantic.Notes"',
    functions: `%note = OpExtInst %void %set 1 %main; ${HELPER}; OpReturn; OpFunctionEnd`,
  });

  it('rejects a module without a memory model', () => {
    expect(diagnose('OpCapability Shader\nOpCapability Linkage')[0].message).toBe('the module has no OpMemoryModel');
  });
});

describe('ids', () => {
  rejects(
    'an undefined operand',
    '%x =',
    '%ghost is not defined',
    '%x = OpIAdd %int %int_1 [[%int_2|%ghost]]; OpReturn',
  );
  rejects('a name of nothing', 'OpName', '%ghost is not defined', { debug: 'OpName [[%entry|%ghost]] "x"' });
  rejects(
    'a use before the definition',
    '%x =',
    '%y is used before its definition',
    '%x = OpCopyObject %int [[%int_1|%y]]; %y = OpUndef %int; OpReturn',
  );
  rejects('a value that uses itself', '%x =', '%x is used before', '%x = OpCopyObject %int [[%int_1|%x]]; OpReturn');
  rejects(
    'a type as a value',
    '%x =',
    'needs a value, but %int is an OpTypeInt',
    '%x = OpCopyObject %int [[%int_1|%int]]; OpReturn',
  );
  rejects('a value as a type', '%x =', 'not a type', '%x = OpUndef [[%int|%int_1]]; OpReturn');
  rejects('a branch to a value', 'OpBranch', 'not a block', 'OpBranch [[%b|%int_1]]; %b = OpLabel; OpReturn');
  rejects('a branch into another function', 'OpBranch', 'belongs to another function, %helper', {
    main: 'OpBranch [[%b|%start]]; %b = OpLabel; OpReturn',
    functions: `${HELPER}; OpReturn; OpFunctionEnd`,
  });
  rejects('a value of another function', '%y =', '%x belongs to another function, %main', {
    main: '%x = OpUndef %int; OpReturn',
    functions: `${HELPER}; %y = OpCopyObject %int [[%int_1|%x]]; OpReturn; OpFunctionEnd`,
  });
  rejects('a recursive type without a forward pointer', '%node =', '%link is used before', {
    header: 'OpCapability PhysicalStorageBufferAddresses',
    addressing: 'PhysicalStorageBuffer64',
    env: 'spv1.5',
    globals:
      '[[OpTypeForwardPointer %link PhysicalStorageBuffer|]]; %node = OpTypeStruct %link; %link = OpTypePointer PhysicalStorageBuffer %node',
  });

  const { words } = assemble(sourceOf({ main: '%x = OpUndef %int; %y = OpUndef %int; OpReturn' }), {
    targetEnv: 'spv1.3',
  });
  const lastUndef = words.lastIndexOf((3 << 16) | Op.Undef);
  const messagesFor = (changed: Uint32Array, maxIdBound?: number) =>
    verify(parseModule(changed), { maxIdBound }).map(({ message }) => message);

  it('rejects an id that is defined twice', () => {
    const id = words[lastUndef - 1];
    expect(messagesFor(words.with(lastUndef + 2, id))).toEqual([`%${id} is defined twice`]);
  });

  it('holds the bound to its limit', () => {
    expect(messagesFor(words, words[3])).toEqual([]);
    expect(messagesFor(words, words[3] - 1)).toEqual([`the id bound ${words[3]} is over the limit of ${words[3] - 1}`]);
  });

  it('accepts an instruction that is newer than the grammar, and the ids that it may define', () => {
    const known = assemble(sourceOf({ main: '%x = OpUndef %int; OpStore %out_int %x; OpReturn' })).words;
    expect(messagesFor(known.with(known.lastIndexOf((3 << 16) | Op.Undef), (3 << 16) | 65000))).toEqual([]);
  });
});

describe('debug info', () => {
  const debugInfo = {
    header: 'OpExtension "SPV_KHR_non_semantic_info"; %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
    debug: '%s = OpString "s"',
    globals: `%source = OpExtInst %void %set DebugSource %s
      %unit = OpExtInst %void %set DebugCompilationUnit %uint_1 %uint_4 %source %uint_2
      %type = OpExtInst %void %set DebugTypeBasic %s %uint_4 %uint_4 %uint_0
      %signature = OpExtInst %void %set DebugTypeFunction %uint_0 %void
      %function = OpExtInst %void %set DebugFunction %s %signature %source %uint_1 %uint_1 %unit %s %uint_0 %uint_1
      %local = OpExtInst %void %set DebugLocalVariable %s %type %source %uint_1 %uint_1 %function %uint_0
      %expression = OpExtInst %void %set DebugExpression`,
  };
  const scope = '%scope = OpExtInst %void %set DebugScope';

  rejects('a scope that is none', '%scope =', 'needs a lexical scope', {
    ...debugInfo,
    main: `${scope} [[%function|%type]]; OpReturn`,
  });
  rejects('a scope outside functions', '%scope =', 'must be inside a function', {
    ...debugInfo,
    globals: `${debugInfo.globals}; [[|${scope} %function]]`,
    main: `[[${scope} %function|]]; OpReturn`,
  });
  rejects('a declaration inside a function', '%none =', 'must be outside functions', {
    ...debugInfo,
    main: '%none = OpExtInst %void %set [[DebugNoScope|DebugInfoNone]]; OpReturn',
  });
  rejects('a scope before a phi', 'OpPhi', 'must come first', {
    ...debugInfo,
    main: `OpBranch %b; %b = OpLabel; [[|${scope} %function]]; %p = OpPhi %int %int_1 %entry; [[${scope} %function|]]; OpReturn`,
  });
  rejects('a scope before a variable', '%v =', 'must come first', {
    ...debugInfo,
    main: `[[|${scope} %function]]; %v = OpVariable %local_int Function; [[${scope} %function|]]; OpReturn`,
  });
  rejects('DebugDeclare of a value', '%d =', 'needs a variable or a parameter', {
    ...debugInfo,
    main: '%d = OpExtInst %void %set [[DebugValue|DebugDeclare]] %local %int_1 %expression; OpReturn',
  });
  rejects('DebugValue of a value that does not dominate it', '%d =', 'does not dominate', {
    ...debugInfo,
    main: `OpSelectionMerge %m None; OpBranchConditional %true %a %m; %a = OpLabel; %x = OpUndef %int; OpBranch %m
      %m = OpLabel; %d = OpExtInst %void %set DebugValue %local [[%int_1|%x]] %expression; OpReturn`,
  });
  rejects('DebugFunctionDefinition in a later block', '%d =', 'entry block', {
    ...debugInfo,
    main: '[[|OpBranch %b; %b = OpLabel]]; %d = OpExtInst %void %set DebugFunctionDefinition %function %main; OpReturn',
  });
  rejects('an unlisted variable that only debug info uses', 'OpEntryPoint', 'does not list it', {
    ...debugInfo,
    globals: `${debugInfo.globals}; %extra = OpVariable %input_float Input`,
    interface: '[[%extra|]]',
    main: '%d = OpExtInst %void %set DebugDeclare %local %extra %expression; OpReturn',
  });
});
