import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { aggregateShader, block, operands } from './support';

const FLAG = '--combine-access-chains';

describe('combine-access-chains', () => {
  it.each([
    ['OpInBoundsAccessChain', 'OpInBoundsAccessChain'],
    ['OpAccessChain', 'OpAccessChain'],
  ])('joins %s and an in-bounds chain, and drops links that nothing else uses', (first, expected) => {
    const result = optimized(
      FLAG,
      aggregateShader({
        ...block(),
        main: `
          %a = ${first} %to_inner %ubo %int_1
          %b = OpInBoundsAccessChain %to_laid3 %a %int_1
          %empty = OpInBoundsAccessChain %to_laid3 %b
          %c = OpInBoundsAccessChain %to_float %empty %i
          %whole = OpLoad %laid_inner %a`,
      }),
    );
    expect(result.def('%c')).toBe(`${expected} %to_float %ubo %int_1 %int_1 %i`);
    expect(['%a', '%b', '%empty'].map((id) => result.def(id) !== undefined)).toEqual([true, false, false]);
  });

  it('passes NonUniform on', () => {
    const { decorations, globals } = block();
    const result = optimized(
      FLAG,
      aggregateShader({
        header: 'OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"',
        decorations: `${decorations}\nOpDecorate %a NonUniform`,
        globals,
        main: '%a = OpAccessChain %to_laid3 %ubo %int_0\n%b = OpAccessChain %to_float %a %i',
      }),
    );
    expect(result.text).toContain('OpDecorate %b NonUniform');
  });

  describe('with an element offset', () => {
    const step = (indices: string, element: string, stride = 16) => {
      const { decorations, globals } = block('StorageBuffer');
      const source = aggregateShader({
        header: 'OpCapability VariablePointers',
        decorations: `${decorations}\nOpDecorate %to_float ArrayStride ${stride}`,
        globals,
        main: `%a = OpAccessChain %to_float %ubo ${indices}\n%b = OpPtrAccessChain %to_float %a ${element}`,
      });
      return optimized(FLAG, source);
    };

    it('adds it to an array index', () => {
      expect(step('%int_0 %int_1', '%uint_1').def('%b')).toBe('OpAccessChain %to_float %ubo %int_0 %int_2');
      const result = step('%int_0 %int_1', '%i');
      expect(result.def(operands(result.def('%b'))[2])).toBe('OpIAdd %int %int_1 %i');
    });

    it('does not add it to a member index, or across another stride', () => {
      for (const result of [step('%int_1 %int_0', '%int_1'), step('%int_0 %int_1', '%int_1', 4)]) {
        expect([result.changed, result.remarks]).toEqual([false, ['offset-not-addable']]);
      }
    });

    it('drops a zero', () => {
      expect(step('%int_1 %int_0', '%int_0').def('%b')).toBe('OpAccessChain %to_float %ubo %int_1 %int_0');
    });
  });

  it.each([
    ['%laid3', 'OpUntypedAccessChainKHR %untyped %block %ubo %int_0 %i'],
    ['%v4float', 'OpUntypedAccessChainKHR %untyped %v4float %a %i'],
  ])('joins untyped chains only if the second, in %s, keeps the type', (type, expected) => {
    const result = optimized(
      FLAG,
      aggregateShader({
        ...block('StorageBuffer'),
        header: 'OpCapability UntypedPointersKHR\nOpExtension "SPV_KHR_untyped_pointers"',
        globals: `${block('StorageBuffer').globals}\n%untyped = OpTypeUntypedPointerKHR StorageBuffer`,
        main: `
          %a = OpUntypedAccessChainKHR %untyped %block %ubo %int_0
          %b = OpUntypedAccessChainKHR %untyped ${type} %a %i`,
      }),
    );
    expect(result.def('%b')).toBe(expected);
  });
});
