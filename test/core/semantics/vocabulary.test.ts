import { describe, expect, it } from 'vitest';
import { Obligation } from '../../../src/core/semantics/obligation';
import { DECORATIONS, EXECUTION_MODES, IMAGE_OPERANDS, MEMORY_OPERANDS } from '../../../src/core/semantics/vocabulary';
import { Kind } from '../../../src/core/spirv/generated/enums';
import { OPERAND_KINDS } from '../../../src/core/spirv/grammar';
import { optimized, shader } from '../../support/passes';
import { BUFFER, ifElse, UNKNOWNS } from '../../support/snippets';

it.each([
  ['decoration', Kind.Decoration, DECORATIONS],
  ['memory operand', Kind.MemoryAccess, MEMORY_OPERANDS],
  ['image operand', Kind.ImageOperands, IMAGE_OPERANDS],
  ['execution mode', Kind.ExecutionMode, EXECUTION_MODES],
])('every %s of the grammar has an entry', (_, kind, vocabulary) => {
  const { category, enumerants } = OPERAND_KINDS[kind];
  const words = enumerants.all().filter(({ value }) => value !== 0 || category !== 'BitEnum');
  expect(words.length).toBeGreaterThan(5);
  expect(words.filter(({ value }) => !vocabulary.has(value)).map(({ name }) => name)).toEqual([]);
  expect(vocabulary.of(2 ** 30)).toBe(Obligation.Opaque);
});

describe('a word without an entry', () => {
  const run = (parts: Parameters<typeof shader>[0]) => optimized('-O', shader(parts), { skipValidation: true });
  const main = `${UNKNOWNS}
    %sum = OpIAdd %int %int_1 %int_2
    %other = OpIMul %int %int_2 %int_2
    %p = OpAccessChain %storage_int %buffer %int_0 %int_0
    %unused = OpLoad %int %p
    ${ifElse('%c', '%guarded = OpISub %int %n %int_2')}
    %chosen = OpPhi %int %guarded %then %other %else
    %total = OpIAdd %int %sum %chosen
    OpStore %out_int %total
    OpReturn`;
  const decorated = (target: string) =>
    run({ ...BUFFER, main, decorations: `${BUFFER.decorations}\nOpDecorate ${target} !60000` });

  it('on a value keeps that instruction, and the rest is optimized', () => {
    const { def } = decorated('%sum');
    expect([def('%sum'), def('%other'), def('%unused')]).toEqual(['OpIAdd %int %int_1 %int_2', undefined, undefined]);
  });

  it('keeps an instruction under its guard', () => {
    expect(['%guarded', '%total'].map((target) => decorated(target).count('OpBranchConditional'))).toEqual([1, 0]);
  });

  it.each(['%buffer', '%Buffer'])('on %s keeps each access', (target) => {
    expect(decorated(target).def('%unused')).toBe('OpLoad %int %p');
  });

  it.each([
    ['a built-in', 'Input', 'OpDecorate %novel BuiltIn !60000'],
    ['a storage class', '!60000', ''],
  ])('as %s may change between two loads', (_, storage, decorations) => {
    const { count } = run({
      header: 'OpCapability !60000',
      decorations,
      globals: `%novel_int = OpTypePointer ${storage} %int\n%novel = OpVariable %novel_int ${storage}`,
      main: '%a = OpLoad %int %novel\n%b = OpLoad %int %novel\n%d = OpISub %int %a %b\nOpStore %out_int %d\nOpReturn',
    });
    expect(count('OpLoad')).toBe(2);
  });

  it('as an execution mode leaves the module as it is', () => {
    const { changed, remarks } = run({ ...BUFFER, main, modes: 'OpExecutionMode %main !60000' });
    expect([changed, remarks[0]]).toEqual([false, 'opaque-execution-mode']);
  });
});
