import { describe, expect, it } from 'vitest';
import { optimized, shader, type FixtureOptions, type ShaderParts } from '../../../support/passes';
import { BUFFER, forLoop, ifElse, leaveIf, UNKNOWNS } from '../../../support/snippets';

const FLAG = '--eliminate-dead-code-aggressive';
const run = (parts: ShaderParts, options?: FixtureOptions) => optimized(FLAG, shader(parts), options);

describe('values and variables', () => {
  it('removes a chain of unused values with their names and decorations, and keeps the used one', () => {
    const { def, text } = run({
      debug: 'OpName %dead "dead"\nOpName %live "live"',
      decorations: 'OpDecorate %dead RelaxedPrecision',
      main: `%x = OpLoad %float %in_float
        %feeds = OpFMul %float %x %x
        %dead = OpExtInst %float %glsl Sqrt %feeds
        %live = OpFAdd %float %x %x
        OpStore %out_float %live
        OpReturn`,
    });
    expect([def('%dead'), def('%feeds'), def('%live')]).toEqual([undefined, undefined, 'OpFAdd %float %x %x']);
    expect(text).not.toMatch(/"dead"|RelaxedPrecision/);
    expect(text).toContain('"live"');
  });

  it.each([
    ['Function', '%v = OpVariable %pointer Function', ''],
    ['Private', '', '%v = OpVariable %pointer Private'],
  ])('removes the stores to a %s variable only if nothing live reads it', (storage, local, global) => {
    const withRead = (read: string) =>
      run({
        globals: `%pointer = OpTypePointer ${storage} %int\n${global}`,
        main: `${local}\nOpStore %v %int_1\n%x = OpLoad %int %v\n${read}\nOpReturn`,
      });
    expect(withRead('').text).not.toMatch(/OpStore|%v\b|%pointer/);
    expect(withRead('OpStore %out_int %x').text).toContain('OpStore %v %int_1');
  });

  it('keeps a store to a Private variable that another function reads', () => {
    const { text } = run({
      globals: '%pointer = OpTypePointer Private %int\n%v = OpVariable %pointer Private',
      main: 'OpStore %v %int_1\n%call = OpFunctionCall %void %show\nOpReturn',
      functions:
        '%show = OpFunction %void None %fn_void\n%start = OpLabel\n%x = OpLoad %int %v\nOpStore %out_int %x\nOpReturn\nOpFunctionEnd',
    });
    expect(text).toContain('OpStore %v %int_1');
  });

  it('keeps buffer stores, atomics and volatile loads, but not a plain load', () => {
    const { def, count } = run({
      ...BUFFER,
      main: `%p = OpAccessChain %storage_int %buffer %int_0 %int_0
        OpStore %p %int_1
        %atomic = OpAtomicIAdd %int %p %uint_1 %uint_0 %int_1
        %volatile = OpLoad %int %p Volatile
        %plain = OpLoad %int %p
        OpReturn`,
    });
    expect([count('OpStore'), count('OpAtomicIAdd'), count('OpLoad'), def('%plain')]).toEqual([1, 1, 1, undefined]);
  });

  it('keeps Modf, which writes through its pointer, while its result is unused', () => {
    const { def } = run({
      main: `%whole = OpVariable %local_float Function
        %fraction = OpExtInst %float %glsl Modf %float_1 %whole
        %x = OpLoad %float %whole
        OpStore %out_float %x
        OpReturn`,
    });
    expect(def('%fraction')).toBeDefined();
  });

  it('removes an unused call only if the callee has no effect', () => {
    const withBody = (body: string) =>
      run({
        main: '%call = OpFunctionCall %void %callee\nOpReturn',
        functions: `%callee = OpFunction %void None %fn_void\n%start = OpLabel\n%own = OpVariable %local_int Function\n${body}\nOpFunctionEnd`,
      });
    expect(withBody('OpStore %own %int_1\nOpReturn').def('%callee')).toBeUndefined();
    expect(withBody('OpStore %out_int %int_1\nOpReturn').def('%call')).toBeDefined();
    expect(withBody('OpKill').def('%call')).toBeDefined();
  });
});

describe.each([
  ['OpCopyMemory', '', ''],
  ['OpCopyMemorySized', ' %uint_4', 'OpCapability Addresses'],
])('%s', (opcode, size, header) => {
  const copy = (target: string, source: string) => `${opcode} ${target} ${source}${size}`;
  const runCopies = (...code: string[]) =>
    run({
      header,
      main: `%a = OpVariable %local_int Function
        %b = OpVariable %local_int Function
        %e = OpVariable %local_int Function
        %x = OpLoad %int %in_int
        OpStore %a %x
        ${code.join('\n')}
        OpReturn`,
    }).block('%entry');

  it('keeps a store to a local that is copied to an output', () => {
    expect(runCopies(copy('%out_int', '%a'))).toEqual(
      expect.arrayContaining(['OpStore %a %x', copy('%out_int', '%a')]),
    );
  });

  it('keeps it through a chain of locals', () => {
    const copies = [copy('%b', '%a'), copy('%e', '%b'), copy('%out_int', '%e')];
    expect(runCopies(...copies)).toEqual(expect.arrayContaining(['OpStore %a %x', ...copies]));
  });

  it('keeps a copy into a local that is loaded', () => {
    const code = runCopies(copy('%b', '%a'), '%y = OpLoad %int %b', 'OpStore %out_int %y');
    expect(code).toEqual(expect.arrayContaining(['OpStore %a %x', copy('%b', '%a')]));
  });

  it('removes a copy that nobody reads, with all that only it kept alive', () => {
    expect(runCopies(copy('%b', '%a'), copy('%e', '%b'))).toEqual(['OpReturn']);
  });

  it('removes only the dead one of two copies from one local', () => {
    expect(runCopies(copy('%b', '%a'), copy('%out_int', '%a'))).toEqual([
      '%a = OpVariable %local_int Function',
      '%x = OpLoad %int %in_int',
      'OpStore %a %x',
      copy('%out_int', '%a'),
      'OpReturn',
    ]);
  });

  it('keeps a volatile copy that nobody reads', () => {
    expect(runCopies(`${copy('%b', '%a')} Volatile`)).toContain('OpStore %a %x');
  });

  it('follows access chains on both sides', () => {
    const { count } = run({
      header,
      main: `%v = OpVariable %local_v4float Function
        %w = OpVariable %local_v4float Function
        %from = OpAccessChain %local_float %v %int_1
        %to = OpAccessChain %local_float %w %int_2
        OpStore %from %float_1
        ${copy('%to', '%from')}
        %whole = OpLoad %v4float %w
        OpStore %out_v4float %whole
        OpReturn`,
    });
    expect([count('OpStore'), count(opcode)]).toEqual([2, 1]);
  });
});

describe('control flow', () => {
  it('removes a selection that decides nothing, and keeps one with a store', () => {
    const dead = run({ main: `${UNKNOWNS} ${ifElse('%c', '%x = OpIAdd %int %n %n')}\nOpReturn` });
    expect(dead.block('%entry')).toEqual(['OpBranch %join']);
    expect(dead.def('%then')).toBeUndefined();
    expect(
      run({ main: `${UNKNOWNS} ${ifElse('%c', 'OpStore %out_int %n')}\nOpReturn` }).count('OpSelectionMerge'),
    ).toBe(1);
  });

  it('keeps an empty selection whose phi is live', () => {
    const { count } = run({
      main: `${UNKNOWNS} ${ifElse('%c', '')}\n%x = OpPhi %int %int_1 %then %int_2 %else\nOpStore %out_int %x\nOpReturn`,
    });
    expect(count('OpBranchConditional')).toBe(1);
  });

  it('removes a loop with its cycle of phis, unless the count is used', () => {
    expect(run({ main: `${UNKNOWNS} ${forLoop('')}\nOpReturn` }).text).not.toMatch(/OpLoopMerge|OpPhi|OpIAdd/);
    expect(run({ main: `${UNKNOWNS} ${forLoop('')}\nOpStore %out_int %i\nOpReturn` }).count('OpLoopMerge')).toBe(1);
  });

  it.each(['OpBranch %done', 'OpBranch %continue', 'OpReturn', 'OpKill'])(
    'keeps a selection that only does %s in a live loop',
    (exit) => {
      const { def } = run({
        main: `${UNKNOWNS} ${forLoop(`${leaveIf('early', '%d', exit)}\nOpStore %out_int %i`)}\nOpReturn`,
      });
      expect(def('%d')).toBeDefined();
    },
  );

  it('removes a dead selection inside a live loop, and a dead loop with its break', () => {
    const inner = run({ main: `${UNKNOWNS} ${forLoop(`${ifElse('%d', '')}\nOpStore %out_int %i`)}\nOpReturn` });
    expect([inner.count('OpLoopMerge'), inner.count('OpSelectionMerge')]).toEqual([1, 0]);
    expect(
      run({ main: `${UNKNOWNS} ${forLoop(leaveIf('early', '%d', 'OpBranch %done'))}\nOpReturn` }).count('OpLabel'),
    ).toBe(3);
  });

  it('removes a dead loop whose header is the merge block of a live selection', () => {
    const { count } = run({
      main: `${UNKNOWNS}
        OpSelectionMerge %loop None
        OpBranchConditional %c %then %loop
        %then = OpLabel
        OpStore %out_int %n
        OpBranch %loop
        %loop = OpLabel
        OpLoopMerge %done %loop None
        OpBranchConditional %d %loop %done
        %done = OpLabel
        OpReturn`,
    });
    expect([count('OpSelectionMerge'), count('OpLoopMerge')]).toEqual([1, 0]);
  });

  it('keeps an endless loop rather than branch into its unreachable merge block', () => {
    const { count } = run({
      main: 'OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %never %loop None\nOpBranch %loop\n%never = OpLabel\nOpUnreachable',
    });
    expect(count('OpLoopMerge')).toBe(1);
  });
});

describe('declarations', () => {
  it('removes unused types, constants and inputs, and keeps outputs', () => {
    const { def, text } = run({
      debug: 'OpName %Unused "Unused"\nOpMemberName %Unused 0 "member"',
      decorations: 'OpMemberDecorate %Unused 0 Offset 0',
      globals: '%Unused = OpTypeStruct %v2float',
      main: 'OpStore %out_int %int_1\nOpReturn',
    });
    expect(text).not.toMatch(/Unused|v2float|%int_2|%in_/);
    expect(def('%out_float')).toBeDefined();
  });

  it.each([
    ['goes with shared memory that nobody reads', 256, '', false],
    ['stays if it releases', 260, '', true],
    ['stays if the memory is read', 256, '%seen = OpAtomicLoad %uint %shared %scope %semantics', true],
  ])('an atomic store %s', (_, semantics, read, stays) => {
    const fragment = shader({
      globals: `%shared_uint = OpTypePointer Workgroup %uint\n%shared = OpVariable %shared_uint Workgroup
        %scope = OpConstant %uint 2\n%semantics = OpConstant %uint ${semantics}\n%stored = OpConstant %uint 77`,
      main: `OpAtomicStore %shared %scope %semantics %stored\n${read}\nOpReturn`,
    });
    const compute = fragment
      .replace(/Fragment %main "main".*/, 'GLCompute %main "main"')
      .replace('OriginUpperLeft', 'LocalSize 1 1 1');
    const { def } = optimized(FLAG, compute);
    expect(def('%stored') !== undefined).toBe(stays);
  });

  it('keeps the workgroup size, and an input that forces sample shading', () => {
    const { def } = run({
      header: 'OpCapability SampleRateShading',
      decorations: 'OpDecorate %size BuiltIn WorkgroupSize\nOpDecorate %in_float Sample',
      globals: '%v3uint = OpTypeVector %uint 3\n%size = OpConstantComposite %v3uint %uint_4 %uint_1 %uint_1',
      main: 'OpReturn',
    });
    expect([def('%size'), def('%in_float')]).not.toContain(undefined);
  });

  it.each([
    ['preserveBindings', '%buffer'],
    ['preserveSpecConstants', '%tunable'],
    ['preserveInterface', '%in_int'],
  ])('keeps more with %s', (option, name) => {
    const parts = {
      decorations: `${BUFFER.decorations}\nOpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0\nOpDecorate %tunable SpecId 0`,
      globals: `${BUFFER.globals}\n%tunable = OpSpecConstant %int 7`,
      main: 'OpReturn',
    };
    expect(run(parts).def(name)).toBeUndefined();
    expect(run(parts, { [option]: true }).def(name)).toBeDefined();
  });

  it('takes dead targets out of a decoration group, and the group with its last target', () => {
    const withStore = (store: string) =>
      run({
        decorations: 'OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\nOpGroupDecorate %group %x %y',
        main: `%x = OpLoad %float %in_float\n%y = OpFAdd %float %x %x\n${store}\nOpReturn`,
      }).text;
    expect(withStore('OpStore %out_float %x')).toContain('OpGroupDecorate %group %x\n');
    expect(withStore('')).not.toMatch(/Group|RelaxedPrecision/);
  });

  it('removes an unused cycle of types with its forward pointer', () => {
    const { text } = run(
      {
        header: 'OpCapability PhysicalStorageBufferAddresses',
        addressing: 'PhysicalStorageBuffer64',
        decorations: 'OpMemberDecorate %Link 0 Offset 0',
        globals:
          'OpTypeForwardPointer %next PhysicalStorageBuffer\n%Link = OpTypeStruct %next\n%next = OpTypePointer PhysicalStorageBuffer %Link',
        main: 'OpReturn',
      },
      { env: 'spv1.5' },
    );
    expect(text).not.toMatch(/%Link|%next/);
  });

  it('keeps an exported function and a printf', () => {
    const { def } = run({
      header:
        'OpCapability Linkage\nOpExtension "SPV_KHR_non_semantic_info"\n%printf = OpExtInstImport "NonSemantic.DebugPrintf"',
      debug: '%format = OpString "%d"',
      decorations: 'OpDecorate %api LinkageAttributes "api" Export',
      main: '%n = OpLoad %int %in_int\n%print = OpExtInst %void %printf 1 %format %n\nOpReturn',
      functions: '%api = OpFunction %void None %fn_void\n%start = OpLabel\nOpReturn\nOpFunctionEnd',
    });
    expect([def('%api'), def('%print'), def('%n')]).not.toContain(undefined);
  });

  it('removes the line marker of removed code only', () => {
    const { block } = run({
      debug: '%file = OpString "a.frag"',
      main: 'OpLine %file 1 0\n%n = OpLoad %int %in_int\nOpLine %file 2 0\nOpStore %out_int %int_1\nOpReturn',
    });
    expect(block('%entry')).toEqual(['OpLine %file 2 0', 'OpStore %out_int %int_1', 'OpReturn']);
  });
});

describe('--eliminate-dead-functions', () => {
  it('removes what only dead functions call, and keeps what the entry point calls', () => {
    const func = (name: string, body = '') =>
      `%${name} = OpFunction %void None %fn_void\n%${name}_start = OpLabel\n${body}\nOpReturn\nOpFunctionEnd\n`;
    const { def, text } = optimized(
      '--eliminate-dead-functions',
      shader({
        debug: 'OpName %outer "outer"',
        main: '%call = OpFunctionCall %void %used\nOpReturn',
        functions:
          func('inner') +
          func('used') +
          func('outer', '%a = OpFunctionCall %void %inner\n%b = OpFunctionCall %void %used'),
      }),
    );
    expect(def('%used')).toBeDefined();
    expect(text).not.toMatch(/outer|inner/);
  });
});
