import { describe, expect, it } from 'vitest';
import { cfgOf } from '../../../../src/core/analysis/cfg';
import { constructsOf } from '../../../../src/core/analysis/constructs';
import { isReturn } from '../../../../src/core/spirv/opcodes';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { BUFFER, forLoop, ifElse, leaveIf, TEXTURES, UNKNOWNS } from '../../../support/snippets';

function merged(parts: ShaderParts, env?: string) {
  const result = optimized('--merge-return', shader(parts), { env });
  const { ir } = result;
  for (const func of ir.definedFunctions()) {
    const cfg = cfgOf(ir, func);
    const returns = cfg.blocks.filter((block) => isReturn(ir.op(ir.terminator(block))));
    expect(returns.map((block) => constructsOf(ir, cfg).enclosing(cfg.node(block)))).toEqual([undefined]);
  }
  return result;
}

const EARLY = leaveIf('early', '%c', 'OpReturn');

describe('control flow', () => {
  it('leaves one return at the end alone', () => {
    expect(merged({ main: `${UNKNOWNS} ${ifElse('%c', '')}\nOpReturn` }).changed).toBe(false);
  });

  it('moves an only return out of its selection', () => {
    expect(merged({ main: `${UNKNOWNS} ${EARLY}\nOpKill` }).count('OpKill')).toBe(1);
  });

  it('joins the returned values', () => {
    const { text } = merged({
      globals: '%fn_int = OpTypeFunction %int',
      main: 'OpReturn',
      functions: `%f = OpFunction %int None %fn_int\n%start = OpLabel ${UNKNOWNS} ${leaveIf('early', '%c', 'OpReturnValue %int_1')}\nOpReturnValue %n\nOpFunctionEnd`,
    });
    expect(text).toMatch(/(%\d+) = OpPhi %int %int_1 %early %n %early_no\nOpReturnValue \1/);
  });

  it('skips the code after a loop that a return broke out of', () => {
    const { block } = merged({ main: `${UNKNOWNS} ${forLoop(EARLY)}\nOpStore %out_int %i\nOpReturn` });
    expect(block('%early')).toEqual(['OpBranch %done']);
    expect(block('%done').join('\n')).toMatch(
      /^(%\d+) = OpPhi %bool %true %early %false %header\nOpBranchConditional \1 /,
    );
  });

  const inSwitch = (body: string) =>
    `OpSelectionMerge %switch_end None\nOpSwitch %n %switch_end 1 %case\n%case = OpLabel\n${body}\nOpBranch %switch_end\n%switch_end = OpLabel`;

  it('breaks from a switch straight out of the loop around it', () => {
    expect(merged({ main: `${UNKNOWNS} ${forLoop(inSwitch(EARLY))}\nOpReturn` }).block('%early')).toEqual([
      'OpBranch %done',
    ]);
  });

  it('passes through a loop and then the switch around it', () => {
    const loop = forLoop(EARLY).replace('%int_0 %entry', '%int_0 %case');
    const { block } = merged({ main: `${UNKNOWNS} ${inSwitch(loop)}\nOpStore %out_int %n\nOpReturn` });
    expect(block('%done').at(-1)).toMatch(/^OpBranchConditional %\d+ %switch_end /);
    expect(block('%switch_end')[0]).toMatch(/OpPhi %bool %true %done /);
  });

  it('leaves an endless loop through its merge block', () => {
    const loop = forLoop(EARLY).replace('OpBranchConditional %more %body %done', 'OpBranch %body');
    expect(merged({ main: `${UNKNOWNS} ${loop}\nOpUnreachable` }).block('%done')).toEqual([
      expect.stringMatching(/^OpBranch /),
    ]);
  });

  it('handles a merge block that is the header of the next loop', () => {
    const { count } = merged({
      main: `${UNKNOWNS} ${forLoop(EARLY)}
        %j = OpPhi %int %i %header %int_0 %done
        OpStore %out_int %j
        OpLoopMerge %end %done None
        OpBranchConditional %d %done %end
        %end = OpLabel
        OpReturn`,
    });
    expect(count('OpLoopMerge')).toBe(2);
  });

  it('needs no switch in a kernel', () => {
    const { count } = optimized(
      '--merge-return',
      `OpCapability Kernel
       OpCapability Addresses
       OpMemoryModel Physical32 OpenCL
       OpEntryPoint Kernel %main "main"
       %void = OpTypeVoid
       %bool = OpTypeBool
       %c = OpUndef %bool
       %fn = OpTypeFunction %void
       %main = OpFunction %void None %fn
       %entry = OpLabel
       OpBranchConditional %c %a %b
       %a = OpLabel
       OpReturn
       %b = OpLabel
       OpReturn
       OpFunctionEnd`,
    );
    expect([count('OpReturn'), count('OpSwitch')]).toEqual([1, 0]);
  });
});

describe('values that a return passes by', () => {
  /** `define` comes after the return in a loop, and `use` after the loop. */
  const acrossLoop = (define: string, use: string, name = 'loop') => `
    OpBranch %${name}
    %${name} = OpLabel
    OpLoopMerge %${name}_end %${name}_continue None
    OpBranch %${name}_body
    %${name}_body = OpLabel
    ${define}
    OpBranch %${name}_continue
    %${name}_continue = OpLabel
    OpBranchConditional %d %${name} %${name}_end
    %${name}_end = OpLabel
    ${use}`;
  const phiTypes = (lines: string[]) => lines.flatMap((line) => /OpPhi (%\w+)/.exec(line)?.[1] ?? []).sort();

  it('get a phi, unless they come before the return', () => {
    const { block } = merged({
      main: `${UNKNOWNS} ${acrossLoop(`%before = OpIMul %int %n %n ${EARLY}\n%after = OpConvertSToF %float %n`, 'OpStore %out_int %before\nOpStore %out_float %after\nOpReturn')}`,
    });
    expect(phiTypes(block('%loop_end'))).toEqual(['%bool', '%float']);
    expect(phiTypes(block('%loop'))).toEqual([]);
  });

  it('get one in each merge block of nested loops that both return', () => {
    const inner = leaveIf('sooner', '%d', 'OpReturn') + acrossLoop(`${EARLY}\n%after = OpIMul %int %n %n`, '', 'inner');
    const { block } = merged({ main: `${UNKNOWNS} ${acrossLoop(inner, 'OpStore %out_int %after\nOpReturn')}` });
    expect([phiTypes(block('%inner_end')), phiTypes(block('%loop_end'))]).toEqual([
      ['%bool', '%int'],
      ['%bool', '%int'],
    ]);
  });

  const pointerIn = (storage: string, header: string) => {
    const variable = `%v = OpVariable %whole ${storage}`;
    return merged({
      header,
      decorations: storage === 'StorageBuffer' ? BUFFER.decorations : '',
      globals: `%ints = OpTypeArray %int %uint_4
        %Buffer = OpTypeStruct %ints
        %whole = OpTypePointer ${storage} %Buffer
        %array = OpTypePointer ${storage} %ints
        %element = OpTypePointer ${storage} %int
        ${storage === 'Function' ? '' : variable}`,
      main: `${storage === 'Function' ? variable : ''} ${UNKNOWNS} ${acrossLoop(
        `${EARLY}\n%index = OpLoad %int %in_int\n%link = OpAccessChain %array %v %int_0\n%pointer = OpAccessChain %element %link %index`,
        'OpStore %pointer %n\nOpReturn',
      )}`,
    });
  };
  const [FULL, STORAGE_ONLY] = ['OpCapability VariablePointers', 'OpCapability VariablePointersStorageBuffer'];

  it.each([
    ['StorageBuffer', FULL],
    ['StorageBuffer', STORAGE_ONLY],
    ['Workgroup', FULL],
  ])('a %s pointer gets a phi with %s', (storage, capability) => {
    const { block, count } = pointerIn(storage, capability);
    expect([phiTypes(block('%loop_end')), count('OpAccessChain')]).toEqual([['%bool', '%element'], 2]);
  });

  it.each([
    ['StorageBuffer', ''],
    ['Workgroup', STORAGE_ONLY],
    ['Function', FULL],
    ['Function', ''],
    ['Private', FULL],
  ])(
    'a %s pointer is computed again with "%s", link by link, and its loaded index gets a phi',
    (storage, capability) => {
      const { block, count } = pointerIn(storage, capability);
      const code = block('%loop_end');
      expect(phiTypes(code.slice(0, 2))).toEqual(['%bool', '%int']);
      expect(code.join('\n')).toMatch(
        /(%\d+) = OpPhi %int [^]*(%\d+) = OpAccessChain %array %v %int_0\n%\d+ = OpAccessChain %element \2 \1\n/,
      );
      expect(count('OpLoad')).toBe(2);
    },
  );

  it('a physical pointer gets a phi, and the call that made it is not repeated', () => {
    const { block, count } = merged(
      {
        header: 'OpCapability PhysicalStorageBufferAddresses\nOpCapability Int64',
        addressing: 'PhysicalStorageBuffer64',
        globals:
          '%ulong = OpTypeInt 64 0\n%address = OpConstant %ulong 16\n%physical = OpTypePointer PhysicalStorageBuffer %int\n%fn_pointer = OpTypeFunction %physical',
        main: `${UNKNOWNS} ${acrossLoop(`${EARLY}\n%pointer = OpFunctionCall %physical %find`, 'OpStore %pointer %n Aligned 4\nOpReturn')}`,
        functions:
          '%find = OpFunction %physical None %fn_pointer\n%start = OpLabel\n%found = OpConvertUToPtr %physical %address\nOpReturnValue %found\nOpFunctionEnd',
      },
      'spv1.5',
    );
    expect([phiTypes(block('%loop_end')), count('OpFunctionCall')]).toEqual([['%bool', '%physical'], 1]);
  });

  const sampleAfter = (load: string) => ({
    globals: `${TEXTURES}\n%four = OpTypeArray %sampled %uint_4\n%uniform_four = OpTypePointer UniformConstant %four\n%textures = OpVariable %uniform_four UniformConstant`,
    main: `${UNKNOWNS} ${acrossLoop(`${EARLY}\n${load}`, '%color = OpImageSampleImplicitLod %v4float %handle %uv\nOpReturn')}`,
  });

  it.each([
    '%handle = OpLoad %sampled %texture',
    '%slot = OpAccessChain %uniform_sampled %textures %n\n%handle = OpLoad %sampled %slot',
  ])('a texture is loaded again where it is used: %s', (load) => {
    expect(merged(sampleAfter(load)).text).toMatch(
      /(%\d+) = OpLoad %sampled %\w+\n%color = OpImageSampleImplicitLod %v4float \1 /,
    );
  });

  it('one that a call gave can be neither repeated nor chosen, so the pass declines', () => {
    const { globals, main } = sampleAfter('%handle = OpFunctionCall %sampled %pick');
    const { changed, remarks } = optimized(
      '--merge-return',
      shader({
        main,
        globals: `${globals}\n%fn_pick = OpTypeFunction %sampled`,
        functions: `%pick = OpFunction %sampled None %fn_pick
          %start = OpLabel
          %picked = OpLoad %sampled %texture
          OpReturnValue %picked
          OpFunctionEnd`,
      }),
    );
    expect([changed, remarks]).toEqual([false, ['no-phi-for-type']]);
  });
});
