import { describe, expect, test } from 'vitest';
import { NO_ID, NO_INST } from '../../../src/core/ir/handles';
import { Op } from '../../../src/core/spirv/generated/enums';
import { refusal } from '../spirv/support';
import { editable, func, RULE, TYPES } from './support';

const main = (code: string) => func('main', `%entry = OpLabel ${code} OpReturn`);

describe('Editor', () => {
  test('counts only steps that edit, and refuses an edit outside a step', () => {
    const { editor, def } = editable(TYPES);
    editor.setArg(def('one'), 0, 1);
    editor.step(RULE, NO_INST);
    editor.remove(def('one'));
    editor.remove(def('two'));
    editor.endStep();
    expect(editor.stepCount).toBe(1);
    expect(() => {
      editor.remove(def('true'));
    }).toThrow('outside any step');
  });

  test('replaces a value in code and debug info, and drops its name and decorations', () => {
    const { editor, id, def, text } = editable(`%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
      OpName %x "x" OpDecorate %x RelaxedPrecision ${TYPES}
      ${main('%x = OpCopyObject %int %one %y = OpIAdd %int %x %x %note = OpExtInst %void %debug DebugValue %two %x %two')}`);
    editor.replace(def('x'), id('one'));
    expect(text()).toContain('%y = OpIAdd %int %one %one\n%note = OpExtInst %void %debug DebugValue %two %one %two');
    expect(text()).not.toMatch(/OpName|OpDecorate|%x/);
  });

  test('takes a removed variable out of interfaces, groups and global debug info', () => {
    const { editor, def, text } = editable(`%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
      OpEntryPoint Vertex %main "main" %a %b
      %group = OpDecorationGroup OpGroupDecorate %group %a %b OpGroupDecorate %group %a
      ${TYPES} %ptr = OpTypePointer Input %int %a = OpVariable %ptr Input %b = OpVariable %ptr Input
      %info = OpExtInst %void %debug DebugGlobalVariable %one %one %one %one %one %one %one %a %one ${main('')}`);
    editor.remove(def('a'));
    expect(text()).toContain('"main" %b\n%group = OpDecorationGroup\nOpGroupDecorate %group %b\n%void');
    expect(text()).toMatch(/(%\d+) = OpExtInst %void %debug DebugInfoNone\n[^]*DebugGlobalVariable .* \1 %one\n/);
  });

  test('declares a global once, and reuses none that is decorated, changed or gone', () => {
    const { ir, editor, id, def } = editable(`OpDecorate %true RelaxedPrecision ${TYPES}`);
    const constant = (value: number) => editor.declare(Op.Constant, id('int'), [value]);
    expect([constant(1), constant(0xffffffff)]).toEqual([id('one'), constant(-1)]);
    expect(editor.declare(Op.ConstantTrue, id('bool'), [])).not.toBe(id('true'));
    editor.setArg(def('one'), 0, 7);
    editor.remove(def('two'));
    const { bound } = ir;
    expect([constant(7), constant(1), constant(2)]).toEqual([id('one'), bound, bound + 1]);
  });

  test('splits a block at a new label, and joins it again when the label goes', () => {
    const { ir, editor, id, def, opNames } = editable(`${TYPES} ${main('%x = OpUndef %int %y = OpUndef %int')}`);
    const tail = editor.newId();
    const label = editor.insert(def('y'), Op.Label, NO_ID, tail, []);
    const branch = editor.emitEffect(label, Op.Branch, [tail]);
    expect([ir.blockOf(def('y')), ir.terminator(id('entry'))]).toEqual([tail, branch]);
    editor.remove(branch);
    editor.remove(label);
    expect(opNames(ir.body(id('entry')))).toEqual(['OpUndef', 'OpUndef', 'OpReturn']);
    expect(ir.blockOf(def('y'))).toBe(id('entry'));
  });

  test('says how to get more ids, and refuses an instruction that is too long', () => {
    const { editor, id, def } = editable(TYPES, { maxIdBound: 9 });
    expect(editor.newId()).toBe(8);
    expect(refusal(() => editor.newId())).toMatch(/^out of ids: .*--compact-ids/);
    const parameters = new Array<number>(0x10000).fill(id('int'));
    expect(refusal(() => editor.emitEffect(def('fn'), Op.GroupDecorate, parameters))).toMatch(/limit of 65535 words/);
  });
});
