// Debug info that names variables is young. As compilers write it, some release of spirv-opt refuses it or crashes.
import { declaredLanguage, nameOf, operand } from '../../../core/analysis/source/embedded';
import { SOURCE_OPERANDS } from '../../../core/analysis/source/source-map';
import { memoized } from '../../../core/base/maps';
import { integerValue } from '../../../core/ir/constants';
import { debugOpOf, locationAt, Marker } from '../../../core/ir/debug-locations';
import { DeclareOperand } from '../../../core/ir/debug-variables';
import { Editor } from '../../../core/ir/editor';
import { SetKind } from '../../../core/ir/extended-sets';
import { NO_ID, NO_INST, type Id, type Inst } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { Section } from '../../../core/ir/sections';
import { DebugOp, Op } from '../../../core/spirv/generated/enums';
import { encodeString } from '../../../core/spirv/strings';

/** Counted from the set, which the instruction's number follows. */
const Operand = {
  Set: 0,
  FileOfSource: 2,
  TextOfSource: 3,
  SourceOfLine: 2,
  LineOfLine: 3,
  LastColumnOfLine: 6,
  SourceOfDeclaration: 4,
  LineOfDeclaration: 5,
  VariableOfGlobal: 9,
  EncodingOfBasicType: 6,
} as const;

const FIRST_VERSION = 'NonSemantic.Shader.DebugInfo.100';
/** An OpSource has two more operands than the OpString that held its text. */
const MAX_MOVED_WORDS = 0xffff - 2;

/** Changes only debug info. False if the module has none of this kind. */
export function mendDebugInfo(ir: Module): boolean {
  if (debugInstructions(ir).length === 0) return false;
  const editor = new Editor(ir, { maxIdBound: Infinity });
  editor.step({ name: 'mend-debug-info', reason: 'spirv-opt cannot take it as it was written' }, NO_INST);
  // It holds the command line with its temporary folder, so no two compilations would give the same module.
  for (const inst of debugInstructions(ir, DebugOp.EntryPoint)) removeWithStrings(editor, inst);
  lowerVersion(editor);
  forgetGlobalConstants(editor);
  mendLinesOfGlslang12(editor);
  if (namesPlaceOutsideText(ir)) moveTexts(editor);
  return true;
}

function debugInstructions(ir: Module, debugOp?: DebugOp): Inst[] {
  const isWanted = (inst: Inst): boolean => debugOp === undefined || debugOpOf(ir, inst) === debugOp;
  return ir
    .instructions()
    .filter((inst) => ir.isDebugInfo(inst) && ir.setKind(inst) === SetKind.ShaderDebugInfo && isWanted(inst));
}

function numberAt(ir: Module, inst: Inst, index: number): number {
  return integerValue(ir, operand(ir, inst, index)) ?? 0;
}

/** spirv-opt 2024.3 takes a later version for an unknown set, and crashes on it. */
function lowerVersion(editor: Editor): void {
  const { ir } = editor;
  const all = debugInstructions(ir);
  const isNewer = (inst: Inst): boolean =>
    debugOpOf(ir, inst)! > DebugOp.TypeMatrix ||
    (debugOpOf(ir, inst) === DebugOp.TypeBasic && operand(ir, inst, Operand.EncodingOfBasicType) !== NO_ID);
  if (!all.some(isNewer))
    editor.rewrite(ir.def(ir.arg(all[0], Operand.Set)), Op.ExtInstImport, encodeString(FIRST_VERSION));
}

/** Debug info may only name what stands before it. In a module that was just read, handles are in that order. */
function point(editor: Editor, inst: Inst, index: number, id: Id): void {
  if (inst > editor.ir.def(id)) editor.setArg(inst, index, id);
}

/** spirv-opt 2024.3 refuses most constants as global variables. The debugger needs none of them. */
function forgetGlobalConstants(editor: Editor): void {
  const { ir } = editor;
  for (const global of debugInstructions(ir, DebugOp.GlobalVariable)) {
    const op = ir.opOf(operand(ir, global, Operand.VariableOfGlobal));
    if (op >= Op.ConstantTrue && op <= Op.SpecConstantOp && !ir.hasDebugUses(ir.id(global)))
      removeWithStrings(editor, global);
  }
}

/** It starts functions on line 0, puts every variable in the main file, and a global on the line of its first use. */
function mendLinesOfGlslang12(editor: Editor): void {
  const { ir } = editor;
  for (const line of debugInstructions(ir, DebugOp.Line)) {
    if (numberAt(ir, line, Operand.LineOfLine) === 0)
      editor.rewrite(line, Op.ExtInst, [ir.arg(line, Operand.Set), DebugOp.NoLine]);
  }
  const functions = debugInstructions(ir, DebugOp.Function);
  if (functions.length === 0 || functions.some((func) => numberAt(ir, func, Operand.LineOfDeclaration) > 0)) return;
  const zero = ir.arg(functions[0], Operand.LineOfDeclaration);
  for (const global of debugInstructions(ir, DebugOp.GlobalVariable))
    point(editor, global, Operand.LineOfDeclaration, zero);
  for (const declare of debugInstructions(ir, DebugOp.Declare)) {
    const line = locationAt(ir, declare)[Marker.DebugLine];
    const variable = ir.def(ir.arg(declare, DeclareOperand.SourceVariable));
    if (line) point(editor, variable, Operand.SourceOfDeclaration, ir.arg(line, Operand.SourceOfLine));
  }
}

/** As `#line` can bring about. */
function namesPlaceOutsideText(ir: Module): boolean {
  const linesOf = memoized((source: Id) =>
    nameOf(ir, operand(ir, ir.def(source), Operand.TextOfSource)).split(/\r?\n/),
  );
  return debugInstructions(ir).some((inst) => {
    const at = SOURCE_OPERANDS[debugOpOf(ir, inst)!];
    const line = at ? numberAt(ir, inst, at + 1) : 0;
    if (!at || line === 0) return false;
    const column = numberAt(ir, inst, debugOpOf(ir, inst) === DebugOp.Line ? Operand.LastColumnOfLine : at + 2);
    const lines = linesOf(operand(ir, inst, at));
    // What follows the last line break is no line.
    return line > lines.length - Number(lines.at(-1) === '') || column > lines[line - 1].length;
  });
}

/** spirv-val refuses a place outside the text of a DebugSource, and does not look into that of an OpSource. */
function moveTexts(editor: Editor): void {
  const { ir } = editor;
  const language = declaredLanguage(ir);
  const end = editor.after(ir.section(Section.Sources).at(-1)!);
  for (const source of debugInstructions(ir, DebugOp.Source)) {
    const text = operand(ir, source, Operand.TextOfSource);
    if (
      !text ||
      ir.wordCount(ir.def(text)) > MAX_MOVED_WORDS ||
      debugOpOf(ir, ir.next(source)) === DebugOp.SourceContinued
    )
      continue;
    editor.emitEffect(end, Op.Source, [language, 0, ir.arg(source, Operand.FileOfSource), ...ir.args(ir.def(text))]);
    editor.rewrite(source, Op.ExtInst, ir.args(source).slice(0, Operand.TextOfSource));
    removeIfUnused(editor, text);
  }
}

function removeWithStrings(editor: Editor, inst: Inst): void {
  const strings = editor.ir.idArgs(inst).filter((id) => editor.ir.opOf(id) === Op.String);
  editor.remove(inst);
  for (const string of new Set(strings)) removeIfUnused(editor, string);
}

function removeIfUnused(editor: Editor, id: Id): void {
  if (!editor.ir.isUsed(id) && !editor.ir.hasDebugUses(id)) editor.remove(editor.ir.def(id));
}
