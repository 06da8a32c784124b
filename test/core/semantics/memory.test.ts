import { describe, expect, it } from 'vitest';
import { optimized } from '../../support/passes';
import { forLoop, ifElse, UNKNOWNS } from '../../support/snippets';
import { VULKAN_MODEL, waitFor, withResources, type Parts } from './support';

const VARIABLE_POINTERS = 'OpCapability VariablePointersStorageBuffer';
const READ_TEXEL = (image: string, operands = '') =>
  `%texel = OpImageRead %v4int ${image} %corner ${operands}\n%value = OpCompositeExtract %int %texel 0`;

const waiter = (type: string, body: string, control = 'None') => ({
  globals: `%fn_wait = OpTypeFunction %void ${type}`,
  functions: `%await = OpFunction %void ${control} %fn_wait
    %parameter = OpFunctionParameter ${type}
    %start = OpLabel
    ${waitFor(body)}
    OpReturn
    OpFunctionEnd`,
});

/** Each waits on `%first` or on `%texels`, and touches neither `%second` nor `%picture`. */
const ROUTES: Record<string, Parts> = {
  directly: { main: waitFor('%value = OpLoad %int %p') },
  'through a select': {
    main: `${UNKNOWNS}\n%r = OpAccessChain %storage_int %first %int_0 %int_1\n%s = OpSelect %storage_int %c %p %r
      ${waitFor('%value = OpLoad %int %s')}`,
  },
  'through a phi': {
    main: `${UNKNOWNS}\n%r = OpAccessChain %storage_int %first %int_0 %n ${ifElse('%c', 'OpStore %out_int %n')}
      %s = OpPhi %storage_int %p %then %r %else
      ${waitFor('%value = OpLoad %int %s')}`,
  },
  'through a parameter': {
    ...waiter('%storage_int', '%value = OpLoad %int %parameter', 'DontInline'),
    main: '%call = OpFunctionCall %void %await %p',
  },
  'through a call in the loop': {
    globals: '%fn_peek = OpTypeFunction %int',
    functions: `%peek = OpFunction %int DontInline %fn_peek
      %start = OpLabel
      %at = OpAccessChain %storage_int %first %int_0 %int_0
      %seen = OpLoad %int %at
      OpReturnValue %seen
      OpFunctionEnd`,
    main: waitFor('%value = OpFunctionCall %int %peek'),
  },
  'through an image': { main: waitFor(`%image = OpLoad %Texels %texels\n${READ_TEXEL('%image')}`) },
  'through an image parameter': {
    ...waiter('%handle_Texels', `%image = OpLoad %Texels %parameter\n${READ_TEXEL('%image')}`, 'DontInline'),
    main: '%call = OpFunctionCall %void %await %texels',
  },
};

describe.each(['Volatile', 'Coherent'])('a loop that waits on %s memory', (decoration) => {
  const loops = (parts: Parts, ...targets: string[]) => {
    const decorations = targets.map(
      (target) => `Op${target.includes(' ') ? 'Member' : ''}Decorate ${target} ${decoration}`,
    );
    return withResources('-O', { header: VARIABLE_POINTERS, ...parts, decorations: decorations.join('\n') }).count(
      'OpLoopMerge',
    );
  };

  it.each(Object.entries(ROUTES))('stays %s, and goes if only other memory is so', (_, parts) => {
    expect([loops(parts, '%first', '%texels'), loops(parts, '%second', '%picture')]).toEqual([1, 0]);
  });

  it('stays where a member says so', () => {
    expect([loops(ROUTES['through a select'], '%First 0'), loops(ROUTES['through a select'], '%Second 0')]).toEqual([
      1, 0,
    ]);
  });

  it('stays where the pointer comes from a call, and so may be any', () => {
    const parts = {
      globals: '%fn_pick = OpTypeFunction %storage_int',
      functions: `%pick = OpFunction %storage_int DontInline %fn_pick
        %start = OpLabel
        %at = OpAccessChain %storage_int %first %int_0 %int_0
        OpReturnValue %at
        OpFunctionEnd`,
      main: `%s = OpFunctionCall %storage_int %pick\n${waitFor('%value = OpLoad %int %s')}`,
    };
    expect([loops(parts, '%first'), loops(parts, '%texels')]).toEqual([1, 0]);
  });

  it('keeps its call where only the parameter says so', () => {
    const run = (decorations: string) =>
      withResources('-O', {
        ...waiter('%storage_int', '%value = OpLoad %int %parameter'),
        header: VARIABLE_POINTERS,
        decorations: `OpDecorate %parameter ${decoration}\n${decorations}`,
        main: '%call = OpFunctionCall %void %await %p',
      });
    const [alone, both] = [run(''), run(`OpDecorate %first ${decoration}`)];
    expect([alone.count('OpFunctionCall'), alone.count('OpLoopMerge')]).toEqual([1, 1]);
    expect(alone.remarks).toContain('decoration-would-be-lost');
    expect([both.count('OpFunctionCall'), both.count('OpLoopMerge')]).toEqual([0, 1]);
  });
});

describe('Coherent memory', () => {
  const decorations = 'OpDecorate %first Coherent';

  it('need not be read for nothing, even in a loop', () => {
    const main = `${UNKNOWNS} ${forLoop('%x = OpLoad %int %p\n%more_sum = OpIAdd %int %sum %x', { phis: '%sum = OpPhi %int %int_0 %entry %more_sum %continue' })}`;
    const { count } = withResources('-O', { decorations, main: `${main}\n%y = OpLoad %int %p` });
    expect([count('OpLoopMerge'), count('OpLoad')]).toEqual([0, 0]);
  });

  it('is read again, and not hoisted', () => {
    const twice = '%a = OpLoad %int %p\n%b = OpLoad %int %p\n%d = OpISub %int %a %b\nOpStore %out_int %d';
    expect(
      [decorations, ''].map((text) => withResources('-O', { decorations: text, main: twice }).count('OpLoad')),
    ).toEqual([2, 0]);
    const waiting = (text: string) =>
      withResources('--loop-invariant-code-motion', {
        ...ROUTES.directly,
        decorations: `OpDecorate %first NonWritable\n${text}`,
      }).block('%wait');
    expect(waiting(decorations)).toContain('%value = OpLoad %int %p');
    expect(waiting('')).not.toContain('%value = OpLoad %int %p');
  });
});

const compute = (storage: string, main: string) => `
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 2 1 1
  OpDecorate %Result Block
  OpMemberDecorate %Result 0 Offset 0
  %void = OpTypeVoid
  %action = OpTypeFunction %void
  %bool = OpTypeBool
  %int = OpTypeInt 32 1
  %int_0 = OpConstant %int 0
  %int_1 = OpConstant %int 1
  %Result = OpTypeStruct %int
  %storage_Result = OpTypePointer StorageBuffer %Result
  %storage_int = OpTypePointer StorageBuffer %int
  %result = OpVariable %storage_Result StorageBuffer
  %own_int = OpTypePointer ${storage} %int
  %flag = OpVariable %own_int ${storage}
  %main = OpFunction %void None %action
  %entry = OpLabel
  %out = OpAccessChain %storage_int %result %int_0
  ${main}
  OpReturn
  OpFunctionEnd`;

it('a loop that waits on workgroup memory stays, and one on private memory goes', () => {
  const loops = (storage: string) =>
    optimized('--eliminate-dead-code-aggressive', compute(storage, waitFor('%value = OpLoad %int %flag'))).count(
      'OpLoopMerge',
    );
  expect([loops('Workgroup'), loops('Private')]).toEqual([1, 0]);
});

describe('the Vulkan memory model', () => {
  const run = (main: string) => withResources('-O', { ...VULKAN_MODEL, main });

  it('keeps an unused read that makes memory visible', () => {
    const load = (operands: string) => run(`%x = OpLoad %int %p ${operands}`).count('OpLoad');
    expect([load('MakePointerVisible|NonPrivatePointer %uint_2'), load('NonPrivatePointer')]).toEqual([1, 0]);
    const read = (operands: string) =>
      run(`%image = OpLoad %Texels %texels\n${READ_TEXEL('%image', operands)}`).count('OpImageRead');
    expect([read('MakeTexelVisible|NonPrivateTexel %uint_2'), read('VolatileTexel'), read('NonPrivateTexel')]).toEqual([
      1, 1, 0,
    ]);
  });

  it('finds a mask behind an alignment', () => {
    const load = (operands: string) => run(`%x = OpLoad %int %p ${operands}`).count('OpLoad');
    expect([load('Volatile|Aligned 4'), load('Aligned 1'), load('Aligned 16')]).toEqual([1, 0, 0]);
  });

  it('keeps a loop that waits with NonPrivatePointer', () => {
    const loops = (operands: string) => run(waitFor(`%value = OpLoad %int %p ${operands}`)).count('OpLoopMerge');
    expect([loops('NonPrivatePointer'), loops('')]).toEqual([1, 0]);
  });
});

/** Whether the second of two equal reads is still there, with `between` between them. */
function readsAgain(read: (name: string) => string, between: string, parts: Partial<Parts> = {}) {
  const main = `${UNKNOWNS}\n${read('%a')}\n${between}\n${read('%b')}\nOpStore %out_int %a\nOpStore %out_int %b`;
  return withResources('--redundancy-elimination', { ...parts, main }).def('%b') !== undefined;
}

describe('aliasing', () => {
  const WRITE = 'OpStore %q %n';
  const BARRIER = 'OpMemoryBarrier %uint_1 %uint_0';
  const loadOf = (pointer: string) => (name: string) => `${name} = OpLoad %int ${pointer}`;
  const rereads = (between: string, decorations = '', binding?: number) =>
    readsAgain(loadOf('%p'), between, {
      decorations: `OpMemberDecorate %First 0 NonWritable\n${decorations}`,
      binding,
    });

  it.each([
    ['a store', WRITE],
    ['an atomic', '%old = OpAtomicIAdd %int %q %uint_1 %uint_0 %n'],
    ['a write to an image', '%image = OpLoad %Texels %texels\nOpImageWrite %image %corner %n'],
  ])('a NonWritable buffer may change by %s, unless it is Restrict', (_, write) => {
    expect([
      rereads(write),
      rereads(write, 'OpDecorate %first Restrict'),
      rereads(write, 'OpMemberDecorate %First 0 Restrict'),
    ]).toEqual([true, false, false]);
  });

  it('it is constant if nothing that may be the same memory is written', () => {
    expect(rereads(`${BARRIER}\nOpStore %out_int %n\n%x = OpLoad %int %q`)).toBe(false);
    expect(rereads(WRITE, 'OpDecorate %second Restrict')).toBe(false);
  });

  it('two variables at one binding are one buffer, whatever they promise', () => {
    expect(rereads(WRITE, 'OpDecorate %first Restrict\nOpDecorate %second Restrict', 0)).toBe(true);
  });

  it('a uniform block and a texture change only if they are Aliased', () => {
    const fetch = (name: string) =>
      `${name}_image = OpLoad %Picture %picture\n${name}_texel = OpImageFetch %v4int ${name}_image %corner\n${name} = OpCompositeExtract %int ${name}_texel 0`;
    const decorations = ['%constants', '%picture', '%second'].map((id) => `OpDecorate ${id} Aliased`).join('\n');
    for (const read of [loadOf('%u'), fetch]) {
      expect([readsAgain(read, WRITE, { decorations }), readsAgain(read, WRITE)]).toEqual([true, false]);
    }
    expect(readsAgain(loadOf('%u'), '', { decorations })).toBe(false);
  });
});

describe('a stored value', () => {
  it('is read back from a buffer, whose range may end before it, and forwarded in workgroup memory', () => {
    const loads = (pointer: string) =>
      optimized(
        '--redundancy-elimination',
        compute('Workgroup', `OpStore ${pointer} %int_1\n%x = OpLoad %int ${pointer}`),
      ).count('OpLoad');
    expect([loads('%out'), loads('%flag')]).toEqual([1, 0]);
  });

  it('is read back through an address only where the invocation may be a helper', () => {
    const source = (stage: string, mode: string) => `
      OpCapability Shader
      OpCapability Int64
      OpCapability PhysicalStorageBufferAddresses
      OpMemoryModel PhysicalStorageBuffer64 GLSL450
      OpEntryPoint ${stage} %main "main"
      OpExecutionMode %main ${mode}
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %long = OpTypeInt 64 0
      %address = OpConstant %long 256
      %pointer = OpTypePointer PhysicalStorageBuffer %long
      %main = OpFunction %void None %action
      %entry = OpLabel
      %p = OpConvertUToPtr %pointer %address
      OpStore %p %address Aligned 8
      %x = OpLoad %long %p Aligned 8
      OpReturn
      OpFunctionEnd`;
    const loads = (stage: string, mode: string) =>
      optimized('--redundancy-elimination', source(stage, mode), { env: 'spv1.5' }).count('OpLoad');
    expect([loads('Fragment', 'OriginUpperLeft'), loads('GLCompute', 'LocalSize 1 1 1')]).toEqual([1, 0]);
  });
});
