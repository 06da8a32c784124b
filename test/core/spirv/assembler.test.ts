import { describe, expect, test } from 'vitest';
import { UsageError } from '../../../src/core/base/errors';
import { HeaderWord, MAGIC, Version } from '../../../src/core/spirv/binary';
import { Op } from '../../../src/core/spirv/generated/enums';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { body, refusal, SHADER } from './support';

const inst = (op: Op, ...operands: number[]) => [(operands.length + 1) * 0x10000 + op, ...operands];

describe('assemble', () => {
  test('writes the header, and numbers ids by first mention with the type before the result', () => {
    const { words, ids } = assemble('%x = OpUndef %7\n%7 = OpTypeBool');
    expect([...words]).toEqual([MAGIC, Version.V1_0, 0, 3, 0, ...inst(Op.Undef, 1, 2), ...inst(Op.TypeBool, 1)]);
    expect(Object.fromEntries(ids)).toEqual({ 7: 1, x: 2 });
  });

  test('preserves numeric ids on request, and fills the gaps with the others', () => {
    const text = '%a = OpTypeBool %b = OpUndef %a %2 = OpUndef %a %900 = OpUndef %a %02 = OpUndef %a';
    const { words, ids } = assemble(text, { preserveNumericIds: true });
    expect(Object.fromEntries(ids)).toEqual({ a: 1, b: 3, 2: 2, 900: 900, '02': 4 });
    expect(words[HeaderWord.Bound]).toBe(901);
    expect(refusal(() => assemble('%0 = OpTypeBool', { preserveNumericIds: true }))).toMatch(/'%0' is outside the ids/);
  });

  test('gives the line of each instruction', () => {
    expect(assemble(SHADER).lines).toEqual([1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14]);
    expect(assemble('; note\n\nOpNop OpNop\n%a\n= OpTypeVoid\n!0x10000 !0x10000').lines).toEqual([3, 3, 4, 6, 6]);
  });

  test('reads escapes, and semicolons and opcodes inside strings', () => {
    expect(body(String.raw`OpSourceExtension "\"\\;\n" ; "`)).toEqual(inst(Op.SourceExtension, 0x6e3b5c22, 0));
    expect(body('OpSourceExtension " OpNop"')).toEqual(inst(Op.SourceExtension, 0x4e704f20, 0x706f));
  });

  test('takes the parameters of a mask in the order of its bits', () => {
    expect(body('OpStore %p %v MakePointerAvailable|Aligned 4 %scope')).toEqual(inst(Op.Store, 1, 2, 10, 4, 3));
  });

  test('sizes switch literals by the selector', () => {
    const words = body('%long = OpTypeInt 64 1 %x = OpUndef %long OpSwitch %x %default -2 %case');
    expect(words.slice(7)).toEqual(inst(Op.Switch, 2, 3, 0xfffffffe, 0xffffffff, 4));
  });

  test('takes aliases, and extended instructions by number', () => {
    expect(body('OpDecorateStringGOOGLE %a HlslSemanticGOOGLE "x"')).toEqual(
      body('OpDecorateString %a UserSemantic "x"'),
    );
    const glsl = '%glsl = OpExtInstImport "GLSL.std.450" %r = OpExtInst %t %glsl';
    expect(body(`${glsl} 4 %x`)).toEqual(body(`${glsl} FAbs %x`));
  });

  test.each([
    ['OpCapability Shader\n  OpFrobnicate', "line 2, column 3: unknown opcode 'OpFrobnicate'"],
    ['OpCapability Shady', "line 1, column 14: expected a name of Capability in OpCapability, found 'Shady'"],
    ['OpStore %a %b Aligned|Bogus', "line 1, column 15: expected a flag of MemoryAccess in OpStore, found 'Bogus'"],
    ['OpStore %a\nOpReturn', 'line 1, column 11: OpStore ends before its IdRef operand'],
    ['OpStore %a\n\n', 'line 1, column 11: the text is truncated: OpStore ends before its IdRef operand'],
    ['OpNop\n%a =', 'line 2, column 5: the text is truncated: expected an opcode'],
    ['OpReturn %a', "line 1, column 10: expected an instruction after OpReturn, found '%a'"],
    ['OpBranch a', "line 1, column 10: expected an id in OpBranch, found 'a'"],
    ['OpBranch %a.b', "line 1, column 10: '%a.b' is not an id: only letters, digits and _ may follow the %"],
    ['OpLabel', 'line 1, column 1: OpLabel needs a result id: write %name = OpLabel'],
    ['%a = OpReturn', "line 1, column 6: OpReturn has no result to assign to '%a'"],
    ['OpNop\nOpName %a "abc\n', 'line 2, column 11: the text is truncated: this string has no closing quote'],
    ['OpName %a "a\0b"', 'line 1, column 11: a string cannot hold a NUL character'],
    ['OpLine %a -1 1', "line 1, column 11: expected an unsigned integer of 32 bits in OpLine, found '-1'"],
    [
      '%a = OpConstant %t 1',
      'line 1, column 20: OpConstant needs its type to be an integer or float type that is defined earlier',
    ],
    ['OpSwitch %a %b 1 %c', 'line 1, column 16: OpSwitch needs its selector to be an integer that is defined earlier'],
    ['%a = OpExtInst %t %set Sin %b', 'line 1, column 24: OpExtInst needs a set that is imported earlier'],
    ['!0x30011 1', "line 1, column 1: the instruction's word count is 3, but it has 2"],
    ['!0', "line 1, column 1: the instruction's word count is 0, but it has 1"],
    ['OpUnknown(17 2)', "line 1, column 14: expected ',' in OpUnknown, found '2'"],
    ['OpNop \x1b[31m\u2028', "line 1, column 7: expected an instruction after OpNop, found '\\u{1b}[31m\\u{2028}'"],
  ])('refuses %j', (text, message) => {
    expect(refusal(() => assemble(text))).toBe(message);
  });

  test('refuses an instruction that its length field cannot hold', () => {
    const struct = (members: number) => `%s = OpTypeStruct${' %m'.repeat(members)}`;
    expect(body(struct(65533))[0] >>> 16).toBe(65535);
    expect(refusal(() => assemble(struct(65534)))).toMatch(/65536 words, over the limit of 65535/);
  });

  test('refuses an unknown target environment as a usage error', () => {
    expect(() => assemble(SHADER, { targetEnv: 'vulkan9' })).toThrow(UsageError);
  });
});
