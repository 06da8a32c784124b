import { describe, expect, test } from 'vitest';
import { NO_ID } from '../../../src/core/ir/handles';
import { parseModule } from '../../../src/core/ir/parse';
import { Section } from '../../../src/core/ir/sections';
import { HeaderWord } from '../../../src/core/spirv/binary';
import { refusal } from '../spirv/support';
import { fixture, func, TYPES } from './support';

const { ir, words, id, def, name, opNames } = fixture(`
  OpCapability Shader
  %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
  OpMemoryModel Logical GLSL450
  OpName %sum "sum"
  OpDecorate %sum RelaxedPrecision
  ${TYPES}
  %imported = OpFunction %void None %fn OpFunctionEnd
  %main = OpFunction %void None %fn
  %parameter = OpFunctionParameter %int
  %entry = OpLabel
  %sum = OpIAdd %int %parameter %parameter
  %note = OpExtInst %void %debug DebugValue %one %sum %one
  OpSelectionMerge %exit None
  OpSwitch %parameter %exit 2 %exit
  %exit = OpLabel
  %part = OpCompositeExtract %int %two 2
  OpReturn
  OpFunctionEnd`);

describe('a parsed module', () => {
  test('gives its words back', () => {
    expect(ir.toWords()).toEqual(words);
  });

  test('finds its sections, empty ones too', () => {
    const sections = [Section.Capabilities, Section.Extensions, Section.Names, Section.Decorations];
    expect(sections.map((section) => opNames(ir.section(section)))).toEqual([
      ['OpCapability'],
      [],
      ['OpName'],
      ['OpDecorate'],
    ]);
  });

  test('finds functions and blocks', () => {
    expect(ir.functions().map(name)).toEqual(['imported', 'main']);
    expect(ir.definedFunctions().map(name)).toEqual(['main']);
    expect(ir.parameters(id('main')).map(name)).toEqual(['parameter']);
    expect(ir.blocks(id('main')).map(name)).toEqual(['entry', 'exit']);
    expect(opNames(ir.body(id('exit')))).toEqual(['OpCompositeExtract', 'OpReturn']);
    expect(opNames([ir.blockExit(id('entry')), ir.blockExit(id('exit'))])).toEqual(['OpSelectionMerge', 'OpReturn']);
    expect([ir.blockOf(def('parameter')), ir.functionOf(def('one'))]).toEqual([NO_ID, NO_ID]);
  });

  test('keeps code, annotations and debug info apart', () => {
    expect(ir.isUsed(id('sum'))).toBe(false);
    expect(opNames(ir.annotations(id('sum')))).toEqual(['OpName', 'OpDecorate']);
    expect(ir.debugUsers(id('sum'))).toEqual([def('note')]);
  });

  test('lists a use for each operand and result type', () => {
    const uses = (of: string) => ir.uses(id(of)).map((use) => `${opNames([ir.user(use)])[0]} ${ir.argIndex(use)}`);
    expect(uses('parameter').sort()).toEqual(['OpIAdd 0', 'OpIAdd 1', 'OpSwitch 0']);
    expect(uses('bool')).toEqual(['OpConstantTrue -1']);
    expect([ir.hasOneUse(id('two')), ir.hasOneUse(id('parameter'))]).toEqual([true, false]);
  });

  test('takes no literal for a use of the id with that number', () => {
    expect([id('sum'), ir.users(id('sum'))]).toEqual([2, []]);
  });

  test.each([
    ['an unknown opcode', `OpUnknown(9999, 2) 77 ${TYPES}`, 1],
    ['an unknown flag', func('main', '%entry = OpLabel OpStore %a %b !0x40000000 77 OpReturn'), 1],
    ['sections out of order', `${TYPES} OpCapability Shader`, 0],
    ['code outside a function', '%label = OpLabel OpReturn OpFunctionEnd', 0],
  ])('holds %s unchanged', (_, text, unknown) => {
    const odd = fixture(text);
    expect([odd.ir.toWords(), odd.ir.unknownInstructions.length]).toEqual([odd.words, unknown]);
  });

  test.each([
    ['OpBranch !0', 'word 5: OpBranch has an id of 0'],
    ['OpNop OpBranch !9', "word 6: OpBranch has id 9, but the header's bound is 1"],
    ['OpUnknown(249, 1)', 'word 5: OpBranch ends before its last operand'],
  ])('is refused for %s', (text, message) => {
    expect(refusal(() => fixture(text))).toBe(message);
  });

  test('is refused over the id limit, which an option raises', () => {
    const large = words.with(HeaderWord.Bound, 1000);
    expect(refusal(() => parseModule(large, { maxIdBound: 999 }))).toMatch(
      /^word 3: the id bound 1000 is over the limit/,
    );
    expect(parseModule(large, { maxIdBound: 1000 }).bound).toBe(1000);
  });
});
