import { integerValue } from '../../ir/constants';
import { debugOpOf } from '../../ir/debug-locations';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { DebugOp, Op, SourceLanguage } from '../../spirv/generated/enums';
import { stringBytes } from '../../spirv/strings';

export interface EmbeddedFile {
  /** As the compiler was given it; empty if the module does not say. */
  readonly name: string;
  /** Undefined if the module only names the file. */
  readonly text: string | undefined;
  /** Whether the compiler counted the lines of the text as they stand, whatever `#line` says. */
  readonly ignoresDirectives?: boolean;
}

/** For SPIR-V 1.0, which lacks OpModuleProcessed, glslang puts its options before the text. */
const GLSLANG_PREAMBLE = /^\/\/ OpModuleProcessed [^]*?\n#line 1\r?\n/;
/** For a glslang that takes no preamble, two lines turn `#include` on. The first ends with this. */
export const ADDED_EXTENSION_NOTE = '// added by SpirScope';
const ADDED_LINES = new RegExp(`^#extension .* ${ADDED_EXTENSION_NOTE}\\n#line \\d+\\n`, 'm');
/** DXC opens preprocessed text by naming the file. */
const DXC_PREAMBLE = /^#line 1 ".*"\r?\n/;

const LANGUAGE_OF_UNIT = 5;

/** The files that OpSource and DebugSource name, by the id of the name's OpString. */
export function embeddedFiles(ir: Module): Map<Id, EmbeddedFile> {
  const parts = new Map<Id, Uint8Array[]>();
  let latest: Uint8Array[] = [];
  const start = (name: Id, text: Uint8Array): void => {
    latest = [text];
    // A file can be declared twice, once with its text.
    if (!parts.get(name)?.[0].length) parts.set(name, latest);
  };
  for (const inst of ir.section(Section.Sources)) {
    if (ir.op(inst) === Op.Source && ir.argCount(inst) > 2) start(ir.arg(inst, 2), bytesOf(ir, inst, 3));
    else if (ir.op(inst) === Op.SourceContinued) latest.push(bytesOf(ir, inst, 0));
  }
  for (const inst of ir.section(Section.Globals)) {
    const debugOp = debugOpOf(ir, inst);
    if (debugOp === DebugOp.Source) start(operand(ir, inst, 2), stringOperand(ir, inst, 3));
    else if (debugOp === DebugOp.SourceContinued) latest.push(stringOperand(ir, inst, 2));
  }
  // Compilers name the main file first, but may declare an included one before it.
  const named = [...parts].sort(([a], [b]) => a - b);
  return new Map(named.map(([id, texts]) => [id, fileOf(ir, nameOf(ir, id), texts)]));
}

export function nameOf(ir: Module, string: Id): string {
  return ir.opOf(string) === Op.String ? ir.string(ir.def(string), 0) : '';
}

/** The language that OpSource declares, or else DebugCompilationUnit. */
export function declaredLanguage(ir: Module): SourceLanguage {
  const source = ir.section(Section.Sources).find((inst) => ir.op(inst) === Op.Source);
  if (source) return ir.literal(source, 0);
  const unit = ir.section(Section.Globals).find((inst) => debugOpOf(ir, inst) === DebugOp.CompilationUnit);
  return (unit && integerValue(ir, operand(ir, unit, LANGUAGE_OF_UNIT))) ?? SourceLanguage.Unknown;
}

/** NO_ID where the operand is left out. */
export function operand(ir: Module, inst: Inst, index: number): Id {
  return index < ir.argCount(inst) && ir.isIdArg(inst, index) ? ir.arg(inst, index) : NO_ID;
}

function bytesOf(ir: Module, inst: Inst, index: number): Uint8Array {
  const words = ir.args(inst, index);
  return stringBytes(words, 0, words.length);
}

function stringOperand(ir: Module, inst: Inst, index: number): Uint8Array {
  const string = operand(ir, inst, index);
  return ir.opOf(string) === Op.String ? bytesOf(ir, ir.def(string), 0) : new Uint8Array();
}

function fileOf(ir: Module, name: string, parts: readonly Uint8Array[]): EmbeddedFile {
  // Compilers cut long text by bytes, even inside a character.
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  const text = new TextDecoder()
    .decode(bytes)
    .replace(GLSLANG_PREAMBLE, '')
    .replace(ADDED_LINES, '')
    .replace(/^\uFEFF/, '');
  return { name, text: text || undefined, ignoresDirectives: DXC_PREAMBLE.test(text) && isFromEarlyDxc(ir) };
}

/** Early releases number the preprocessed text itself. DXC records no version, but those give functions no line. */
function isFromEarlyDxc(ir: Module): boolean {
  const hasLine = (func: Id): boolean => ir.op(ir.previous(ir.def(func))) === Op.Line;
  return !ir.functions().some(hasLine) && !ir.section(Section.Globals).some((inst) => ir.isDebugInfo(inst));
}
