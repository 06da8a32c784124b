import { memoized } from '../../base/maps';
import { debugOpOf } from '../../ir/debug-locations';
import { DeclareOperand } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { containsType, pointeeOf } from '../../ir/types';
import { withoutArrays } from '../../semantics/pointers';
import { DebugOp } from '../../spirv/generated/enums';
import type { LiveMembers } from './rewrite';

const TRIMMED_DEBUG_TYPE: Rule = {
  name: 'trimmed-debug-type',
  reason: 'A debugger pairs members by position, so {0} is now described with only those that remain.',
};

/** Where source variables and members name their type, and where a global one names its storage. */
const TYPE_OPERAND = 3;
const GLOBAL_STORAGE_OPERAND = 9;

/** Where a description that wraps another names it. */
const INNER_TYPE_OPERAND: Readonly<Partial<Record<DebugOp, number>>> = {
  [DebugOp.TypeArray]: 2,
  [DebugOp.TypeQualifier]: 2,
  [DebugOp.TypeTemplate]: 2,
  [DebugOp.Typedef]: 3,
  [DebugOp.TypeMember]: TYPE_OPERAND,
};

/**
 * Gives each source variable a type that matches its trimmed storage. Where none can be made, the variable loses its
 * storage: a debugger had better show nothing than a neighbour's value.
 */
export function updateDebugTypes(editor: Editor, trimmed: ReadonlyMap<Id, LiveMembers>): void {
  const { ir } = editor;
  const descriptions = new Descriptions(editor, trimmed);
  for (const variable of ir.section(Section.Globals)) {
    const bindings = bindingsOf(ir, variable);
    const stale = bindings.filter((binding) => descriptions.hasChanged(storedTypeOf(ir, binding)));
    if (stale.length === 0) continue;
    editor.step(TRIMMED_DEBUG_TYPE, variable);
    const type = storedTypeOf(ir, stale[0]);
    const isWhole = (binding: Inst): boolean =>
      binding === variable || ir.argCount(binding) === DeclareOperand.Expression + 1;
    const isOneType = bindings.every((binding) => isWhole(binding) && storedTypeOf(ir, binding) === type);
    const description = isOneType ? descriptions.matching(ir.arg(variable, TYPE_OPERAND), type, variable) : NO_ID;
    if (description) editor.setArg(variable, TYPE_OPERAND, description);
    else for (const binding of stale) editor.remove(binding);
  }
}

/** The instructions that say where a source variable lives. */
function bindingsOf(ir: Module, variable: Inst): Inst[] {
  const debugOp = debugOpOf(ir, variable);
  if (debugOp === DebugOp.GlobalVariable) return [variable];
  if (debugOp !== DebugOp.LocalVariable) return [];
  return ir
    .debugUsers(ir.id(variable))
    .filter((user) => debugOpOf(ir, user) === DebugOp.Declare || debugOpOf(ir, user) === DebugOp.Value);
}

function storedTypeOf(ir: Module, binding: Inst): Id {
  const isGlobal = debugOpOf(ir, binding) === DebugOp.GlobalVariable;
  const type = ir.typeOf(ir.arg(binding, isGlobal ? GLOBAL_STORAGE_OPERAND : DeclareOperand.Storage));
  return pointeeOf(ir, type) || type;
}

/** Makes trimmed copies of debug types. The originals stay, since one may describe several SPIR-V types. */
class Descriptions {
  readonly hasChanged = memoized((type: Id) => containsType(this.editor.ir, type, (part) => this.trimmed.has(part)));
  /** By SPIR-V type, then by original description. */
  private readonly copies = new Map<Id, Map<Id, Id>>();

  constructor(
    private readonly editor: Editor,
    private readonly trimmed: ReadonlyMap<Id, LiveMembers>,
  ) {}

  /** What `original` becomes as a description of `type`; NO_ID if the two do not correspond. */
  matching(original: Id, type: Id, before: Inst): Id {
    if (!this.hasChanged(type)) return original;
    const { editor } = this;
    const { ir } = editor;
    const copies = this.copies.get(type) ?? new Map<Id, Id>();
    this.copies.set(type, copies);
    if (!copies.has(original)) {
      // Descriptions may refer forward, and so to themselves.
      copies.set(original, NO_ID);
      const def = ir.def(original);
      const args = this.operandsFor(def, type, before);
      if (args) copies.set(original, editor.emit(before, ir.op(def), ir.type(def), args, def));
    }
    return copies.get(original) ?? NO_ID;
  }

  private operandsFor(description: Inst, type: Id, before: Inst): Id[] | undefined {
    const { ir } = this.editor;
    const debugOp = debugOpOf(ir, description) ?? DebugOp.InfoNone;
    if (debugOp === DebugOp.TypeComposite) return this.compositeOperands(description, withoutArrays(ir, type), before);
    const inner = INNER_TYPE_OPERAND[debugOp];
    if (inner === undefined) return undefined;
    const args = ir.args(description);
    args[inner] = this.matching(args[inner], type, before);
    return args[inner] ? args : undefined;
  }

  private compositeOperands(composite: Inst, struct: Id, before: Inst): Id[] | undefined {
    const { ir } = this.editor;
    const args = ir.args(composite);
    const memberTypes = ir.args(ir.def(struct));
    const isLive = this.trimmed.get(struct) ?? memberTypes.map(() => true);
    const isMember = (arg: Id, i: number): boolean =>
      ir.isIdArg(composite, i) && debugOpOf(ir, ir.def(arg)) === DebugOp.TypeMember;
    const members = args.filter(isMember);
    if (members.length !== isLive.length) return undefined;
    const kept = members.filter((_, i) => isLive[i]).map((member, i) => this.matching(member, memberTypes[i], before));
    return kept.includes(NO_ID) ? undefined : [...args.filter((arg, i) => !isMember(arg, i)), ...kept];
  }
}
