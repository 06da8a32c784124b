import { describe, expect, test } from 'vitest';
import { HeaderWord } from '../../../src/core/spirv/binary';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { Printer } from '../../../src/core/spirv/text/printer';
import { refusal } from './support';

const lines = (text: string, options = {}) =>
  disassemble(assemble(text).words, { header: false, indent: false, ...options })
    .trimEnd()
    .split('\n');

describe('disassemble', () => {
  test('prints the header and lines up the opcodes', () => {
    const { words } = assemble('OpCapability Shader %f = OpTypeFloat 32 %p = OpTypePointer Input %f');
    words[HeaderWord.Generator] = 0x8000b;
    expect(disassemble(words)).toBe(`; SPIR-V
; Version: 1.0
; Generator: Khronos Glslang Reference Front End; 11
; Bound: 3
; Schema: 0
               OpCapability Shader
      %float = OpTypeFloat 32
%_ptr_Input_float = OpTypePointer Input %float
`);
  });

  test('keeps names unique, also against the numbers of other ids', () => {
    const text =
      '%s = OpString "" OpName %a "1" OpName %b "x" OpName %c "x" OpName %d "x_0" OpName %e "7" %f = OpLabel';
    const names = lines(text).map((line) => /%\w+/.exec(line)?.[0]);
    expect(names).toEqual(['%1', '%1_0', '%x', '%x_0', '%x_0_0', '%7', '%7_0']);
  });

  test('puts given names first, and never lets them clash with a raw id', () => {
    const text = '%a = OpTypeBool %b = OpConstantTrue %a';
    expect(lines(text, { names: new Map([[2, 'bool']]) })[1]).toBe('%bool = OpConstantTrue %bool_0');
    expect(lines(text, { names: new Map([[2, '1']]), rawIds: true })[1]).toBe('%1 = OpConstantTrue %1_0');
  });

  test.each([
    ['an unknown opcode', 'OpUnknown(9999, 3) 1 2'],
    ['an unknown enumerant', 'OpCapability !99999'],
    ['an unknown decoration', 'OpDecorate %1 !99999 !5'],
    ['an unknown flag', 'OpStore %1 %2 !1073741826 !4'],
    ['a string that is not UTF-8', 'OpDecorate %1 LinkageAttributes !233 !0'],
    ['a constant of an unknown type', '%2 = OpConstant %1 !1 !2'],
    ['stray bits above a narrow number', '%1 = OpTypeInt 8 0\n%2 = OpConstant %1 !256'],
    ['an unknown extended instruction', '%1 = OpExtInstImport "Other"\n%3 = OpExtInst %2 %1 7 !4'],
  ])('loses nothing of %s', (_, text) => {
    expect(lines(text, { rawIds: true }).join('\n')).toBe(text);
  });

  test.each([
    ['OpNop OpUnknown(62, 2) 1', 'word 6: OpStore ends before its last operand'],
    ['OpUnknown(1, 2) 1', 'word 5: OpUndef ends before its last operand'],
    ['OpUnknown(253, 2) 1', 'word 5: OpReturn has more operands than it takes'],
    ['OpUnknown(10, 2) 0x61616161', 'word 5: OpExtension has a string without a terminator'],
  ])('refuses the malformed %s', (text, message) => {
    expect(refusal(() => lines(text))).toBe(message);
  });
});

describe('Printer', () => {
  const printer = new Printer(assemble('%i = OpTypeInt 16 1 %p = OpTypePointer Private %i').words);

  test('prints an instruction that is not in the module, by the types that are', () => {
    expect(printer.name(2)).toBe('_ptr_Private_short');
    expect(printer.line([0x4002b, 1, 9, 0xffffffff])).toBe('%9 = OpConstant %short -1');
  });

  test('tells the kinds of token apart', () => {
    expect(printer.tokens([0x4003b, 2, 3, 6])).toEqual([
      { kind: 'result', text: '%3', id: 3 },
      { kind: 'opcode', text: 'OpVariable' },
      { kind: 'id', text: '%_ptr_Private_short', id: 2 },
      { kind: 'enumerant', text: 'Private' },
    ]);
    expect(printer.tokens([0x40006, 1, 0, 0x22]).slice(2)).toEqual([
      { kind: 'number', text: '0' },
      { kind: 'string', text: '"\\""' },
    ]);
  });

  test('shows a malformed instruction as raw words', () => {
    expect(printer.line([0x2003e, 1])).toBe('OpUnknown(62, 2) 1');
  });
});
