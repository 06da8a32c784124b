import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { aggregateShader, block, operands } from './support';

const FLAG = '--copy-propagate-arrays';
const COPY = '%v = OpVariable %local_float3 Function';
const READ = '%p = OpAccessChain %local_float %v %i\n%r = OpLoad %float %p\nOpStore %out_float %r';
const LOAD = '%from = OpAccessChain %to_laid3 %ubo %int_0\n%all = OpLoad %laid3 %from';
const ELEMENTS = `${LOAD}\n${[0, 1, 2].map((n) => `%e${n} = OpCompositeExtract %float %all ${n}`).join('\n')}`;
const rebuilt = (order = '%e0 %e1 %e2') =>
  `${ELEMENTS}\n%made = OpCompositeConstruct %float3 ${order}\nOpStore %v %made`;

const fromBlock = (main: string, { storage = 'Uniform', env = 'spv1.3', decorations = '' } = {}) => {
  const parts = block(storage);
  const source = aggregateShader({
    decorations: `${parts.decorations}\n${decorations}`,
    globals: `${parts.globals}\n%zero = OpConstantNull %float3`,
    interface: env === 'spv1.3' ? '' : '%ubo',
    variables: COPY,
    main,
  });
  return optimized(FLAG, source, { env });
};
const pointerOf = (result: ReturnType<typeof optimized>) => operands(result.def(operands(result.def('%r'))[0]));

describe('copy-propagate-arrays', () => {
  it.each([
    ['a construct', rebuilt(), 'spv1.3'],
    ['OpCopyLogical', `${LOAD}\n%made = OpCopyLogical %float3 %all\nOpStore %v %made`, 'spv1.4'],
    [
      'inserts',
      `${ELEMENTS}
      %a = OpCompositeInsert %float3 %e2 %zero 2
      %b = OpCompositeInsert %float3 %e0 %a 0
      %c = OpCompositeInsert %float3 %e1 %b 1
      OpStore %v %c`,
      'spv1.3',
    ],
    [
      'a store per element',
      `${ELEMENTS}\n${[0, 1, 2].map((n) => `%to${n} = OpAccessChain %local_float %v %int_${n}\nOpStore %to${n} %e${n}`).join('\n')}`,
      'spv1.3',
    ],
  ])('reads the block when the copy was made by %s', (_, copy, env) => {
    const result = fromBlock(`${copy}\n${READ}`, { env });
    expect(pointerOf(result)).toEqual(['%ubo', '%int_0', '%i']);
    expect([result.def('%v'), result.def('%all')]).toEqual([undefined, undefined]);
  });

  it.each([
    ['in another order', `${rebuilt('%e0 %e2 %e1')}\n${READ}`],
    ['with another value', `${rebuilt('%e0 %x %e2')}\n${READ}`],
    ['in part', `${ELEMENTS}\n%a = OpCompositeInsert %float3 %e2 %zero 2\nOpStore %v %a\n${READ}`],
    ['after it is read', `${READ}\n${rebuilt()}`],
    ['and then changed', `${rebuilt()}\n%q = OpAccessChain %local_float %v %int_1\nOpStore %q %x\n${READ}`],
    ['by a volatile load', `${rebuilt().replace('%laid3 %from', '%laid3 %from Volatile')}\n${READ}`],
  ])('keeps an array that is filled %s', (_, main) => {
    expect(fromBlock(main).changed).toBe(false);
  });

  it('reads a storage buffer only if that cannot change', () => {
    const main = `${rebuilt()}\n${READ}`;
    expect(fromBlock(main, { storage: 'StorageBuffer' }).remarks).toEqual(['original-may-change']);
    expect(fromBlock(main, { storage: 'StorageBuffer', decorations: 'OpDecorate %ubo NonWritable' }).changed).toBe(
      true,
    );
  });

  it('reads an input instead of its copy whatever the type, but no other vector', () => {
    const copyOf = (load: string) =>
      optimized(
        FLAG,
        aggregateShader({
          ...block(),
          variables: '%v = OpVariable %local_float Function',
          main: `${load}\nOpStore %v %value\n%r = OpLoad %float %v\n%again = OpLoad %float %v`,
        }),
      );
    const result = copyOf('%all = OpLoad %v4float %in_v4float\n%value = OpCompositeExtract %float %all 2');
    expect([pointerOf(result), result.def('%again')]).toEqual([['%in_v4float', '%uint_2'], result.def('%r')]);
    expect(copyOf(`${LOAD}\n%value = OpCompositeExtract %float %all 2`).changed).toBe(false);
  });

  it('interpolates the input where an HLSL compiler has named its copy', () => {
    const source = aggregateShader({
      header: 'OpCapability InterpolationFunction',
      variables: '%v = OpVariable %local_float Function',
      main: 'OpStore %v %x\n%r = OpExtInst %float %glsl InterpolateAtCentroid %v',
    });
    expect(optimized(FLAG, source, { skipValidation: true }).def('%r')).toMatch(/InterpolateAtCentroid %in_float$/);
  });

  it('does not index push constants at run time', () => {
    expect(fromBlock(`${rebuilt()}\n${READ}`, { storage: 'PushConstant' }).remarks).toEqual(['index-must-be-uniform']);
  });

  it.each([
    ['%i', false],
    ['%int_1', true],
  ])('picks one of several buffers by %s: %s', (index, changed) => {
    const source = aggregateShader({
      decorations: 'OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0',
      globals: `
        %block = OpTypeStruct %float
        %blocks = OpTypeArray %block %uint_2
        %to_blocks = OpTypePointer Uniform %blocks
        %to_float = OpTypePointer Uniform %float
        %ubos = OpVariable %to_blocks Uniform
        %one = OpTypeStruct %float
        %two = OpTypeArray %one %uint_2
        %local_two = OpTypePointer Function %two`,
      variables: '%v = OpVariable %local_two Function',
      main: `
        %from = OpAccessChain %to_float %ubos %int_1 %int_0
        %value = OpLoad %float %from
        %to = OpAccessChain %local_float %v %int_1 %int_0
        OpStore %to %value
        ${READ.replace('%i', `${index} %int_0`)}`,
    });
    expect(optimized(FLAG, source).changed).toBe(changed);
  });

  it('retypes a load of the whole for extracts, and converts it for other users where it can', () => {
    const whole = `${rebuilt()}\n%r = OpLoad %float3 %v`;
    expect(fromBlock(`${whole}\n%e = OpCompositeExtract %float %r 1`).def('%r')).toMatch(/^OpLoad %laid3/);
    const used = `${whole}\n%e = OpCopyObject %float3 %r`;
    expect(fromBlock(used).def('%r')).toMatch(/^OpCompositeConstruct %float3/);
    const often = [1, 2].map((n) => `%r${n} = OpLoad %float3 %v\n%c${n} = OpCopyObject %float3 %r${n}`).join('\n');
    expect(fromBlock(`${used}\n${often}`).remarks).toEqual(['original-has-other-type']);
    expect(fromBlock(used, { env: 'spv1.4' }).def('%r')).toMatch(/^OpCopyLogical %float3/);
  });

  it('sees through a struct that only looks alike, and whose array has its length from another constant', () => {
    const { decorations, globals } = block();
    const source = aggregateShader({
      decorations,
      globals: `${globals}
        %other3 = OpTypeArray %float %int_3
        %alike = OpTypeStruct %float %other3
        %local_alike = OpTypePointer Function %alike`,
      variables: '%v = OpVariable %local_alike Function',
      main: `
        %from = OpAccessChain %to_inner %ubo %int_1
        %all = OpLoad %laid_inner %from
        %first = OpCompositeExtract %float %all 0
        ${[0, 1, 2].map((n) => `%e${n} = OpCompositeExtract %float %all 1 ${n}`).join('\n')}
        %rest = OpCompositeConstruct %other3 %e0 %e1 %e2
        %made = OpCompositeConstruct %alike %first %rest
        OpStore %v %made
        ${READ.replace('%i', '%int_1 %i')}`,
    });
    expect(pointerOf(optimized(FLAG, source))).toEqual(['%ubo', '%int_1', '%int_1', '%i']);
  });

  it('keeps NonUniform on the way to the original', () => {
    const { decorations, globals } = block();
    const source = aggregateShader({
      header: 'OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"',
      decorations: `${decorations}\nOpDecorate %from NonUniform`,
      globals,
      variables: COPY,
      main: `${rebuilt()}\n${READ}`,
    });
    const result = optimized(FLAG, source);
    expect(result.text).toContain(`OpDecorate ${operands(result.def('%r'))[0]} NonUniform`);
  });

  describe.each(['%all = OpLoad %float3 %first\nOpStore %v %all', 'OpCopyMemory %v %first'])(
    'from a local, by %s',
    (copy) => {
      const WRITE = '%q = OpAccessChain %local_float %first %i\nOpStore %q %x';
      const fromLocal = (main: string) =>
        optimized(FLAG, aggregateShader({ variables: `%first = OpVariable %local_float3 Function\n${COPY}`, main }));

      it('reads the local if all its writes come first', () => {
        expect(pointerOf(fromLocal(`OpStore %first %floats\n${WRITE}\n${copy}\n${READ}`))).toEqual(['%first', '%i']);
      });

      it('keeps the copy if a write follows it', () => {
        const result = fromLocal(`OpStore %first %floats\n${copy}\n${WRITE}\n${READ}`);
        expect([result.changed, result.remarks]).toEqual([false, ['original-may-change']]);
      });

      it('keeps a copy from an earlier round of a loop', () => {
        const result = fromLocal(`
        OpBranch %header
        %header = OpLabel
        ${WRITE}
        ${READ}
        ${copy}
        OpLoopMerge %merge %header None
        OpBranchConditional %true %header %merge
        %merge = OpLabel`);
        expect(result.changed).toBe(false);
        expect(result.remarks).toContain('read-before-copy');
      });
    },
  );
});
