// The text in a module that its author wrote, and that a bug report must not give away.
import type { Editor } from '../../../ir/editor';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Decoration, Op } from '../../../spirv/generated/enums';
import { extendedSet } from '../../../spirv/grammar';
import { encodeString, stringEnd } from '../../../spirv/strings';

const PLACEHOLDER = /^(main\d*|(NonSemantic\.)?n\d+|)$/;

const TEXT_DECORATIONS = [
  Decoration.LinkageAttributes,
  Decoration.UserSemantic,
  Decoration.UserTypeGOOGLE,
  Decoration.ClobberINTEL,
];

const PUBLIC_NON_SEMANTIC = /^NonSemantic\.(Shader\.DebugInfo|DebugPrintf|DebugBreak|(Clspv|Vksp)Reflection)[.\d]*$/;

/** Anyone may make up a NonSemantic set, and name it after a product. */
function isPublicSet(name: string): boolean {
  return name.startsWith('NonSemantic.') ? PUBLIC_NON_SEMANTIC.test(name) : extendedSet(name) !== undefined;
}

/** The operand at which its strings start. The names of extensions and of known sets are everyone's. */
function startOfText(ir: Module, inst: Inst): number | undefined {
  switch (ir.op(inst)) {
    case Op.String:
    case Op.SourceContinued:
    case Op.SourceExtension:
    case Op.ModuleProcessed:
    case Op.TypeOpaque:
    case Op.AsmTargetINTEL:
      return 0;
    case Op.ExtInstImport:
      return isPublicSet(ir.string(inst, 0)) ? undefined : 0;
    case Op.Name:
    case Op.GraphEntryPointARM:
      return 1;
    case Op.MemberName:
    case Op.EntryPoint:
    case Op.DecorateString:
    case Op.AsmINTEL:
      return 2;
    case Op.Decorate:
      return TEXT_DECORATIONS.includes(ir.literal(inst, 1)) ? 2 : undefined;
    case Op.MemberDecorate:
      return TEXT_DECORATIONS.includes(ir.literal(inst, 2)) ? 3 : undefined;
    case Op.MemberDecorateString:
    case Op.ConditionalEntryPointINTEL:
      return 3;
    case Op.Source:
      return ir.argCount(inst) > 3 ? 3 : undefined;
    default:
      return undefined;
  }
}

export function textOf(ir: Module, inst: Inst): string | undefined {
  const start = startOfText(ir, inst);
  return start === undefined ? undefined : ir.string(inst, start);
}

export function hasOwnText(ir: Module, inst: Inst): boolean {
  const text = textOf(ir, inst);
  return text !== undefined && !PLACEHOLDER.test(text);
}

/** Puts a name that says nothing in the place of an instruction's text. */
export function anonymize(editor: Editor, inst: Inst): void {
  const { ir } = editor;
  const [start, args] = [startOfText(ir, inst)!, ir.args(inst)];
  const rest = args.slice(stringEnd(args, start, args.length));
  editor.rewrite(inst, ir.op(inst), [...args.slice(0, start), ...encodeString(placeholderFor(ir, inst)), ...rest]);
}

function placeholderFor(ir: Module, inst: Inst): string {
  if (ir.op(inst) === Op.ExtInstImport) return `NonSemantic.n${inst}`;
  if (ir.op(inst) !== Op.EntryPoint) return `n${inst}`;
  const isOnly = [ir.previous(inst), ir.next(inst)].every((other) => ir.op(other) !== Op.EntryPoint);
  return isOnly ? 'main' : `main${inst}`;
}
