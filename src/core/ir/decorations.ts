import { Decoration, Op } from '../spirv/generated/enums';
import { isDecoration, isMemberDecoration } from '../spirv/opcodes';
import type { Editor } from './editor';
import { NO_INST, type Id, type Inst } from './handles';
import { dropAnnotation } from './mentions';
import type { Module } from './module';
import { Section } from './sections';

const NONE: readonly Inst[] = [];

/** The OpDecorate instructions that apply to an id, directly or through a group. Operand 1 is the decoration. */
export function decorationsOf(ir: Module, id: Id): readonly Inst[] {
  if (!ir.isAnnotated(id)) return NONE;
  const found: Inst[] = [];
  for (const inst of ir.annotations(id)) {
    if (isDecoration(ir.op(inst))) found.push(inst);
    else if (ir.op(inst) === Op.GroupDecorate) found.push(...decorationsOfGroup(ir, ir.arg(inst, 0)));
  }
  return found;
}

function decorationsOfGroup(ir: Module, group: Id): Inst[] {
  return ir.annotations(group).filter((inst) => isDecoration(ir.op(inst)));
}

export function isDecorated(ir: Module, id: Id): boolean {
  return decorationsOf(ir, id).length > 0;
}

export function findDecoration(ir: Module, id: Id, decoration: Decoration): Inst {
  if (!ir.isAnnotated(id)) return NO_INST;
  for (const inst of decorationsOf(ir, id)) if (ir.literal(inst, 1) === (decoration as number)) return inst;
  return NO_INST;
}

export function hasDecoration(ir: Module, id: Id, decoration: Decoration): boolean {
  return findDecoration(ir, id, decoration) !== NO_INST;
}

/** The first parameter of a decoration, if the id has it. */
export function decorationValue(ir: Module, id: Id, decoration: Decoration): number | undefined {
  const inst = findDecoration(ir, id, decoration);
  return inst ? ir.literal(inst, 2) : undefined;
}

export interface MemberDecoration {
  readonly member: number;
  readonly decoration: Decoration;
  readonly parameters: readonly number[];
}

/** The decorations on the members of a struct, directly or through a group. */
export function memberDecorationsOf(ir: Module, struct: Id): MemberDecoration[] {
  const found: MemberDecoration[] = [];
  for (const inst of new Set(ir.annotations(struct))) {
    if (isMemberDecoration(ir.op(inst))) {
      found.push({ member: ir.literal(inst, 1), decoration: ir.literal(inst, 2), parameters: ir.args(inst, 3) });
    } else if (ir.op(inst) === Op.GroupMemberDecorate) {
      for (let i = 1; i < ir.argCount(inst); i += 2) {
        if (ir.arg(inst, i) !== struct) continue;
        for (const shared of decorationsOfGroup(ir, ir.arg(inst, 0))) {
          found.push({
            member: ir.literal(inst, i + 1),
            decoration: ir.literal(shared, 1),
            parameters: ir.args(shared, 2),
          });
        }
      }
    }
  }
  return found;
}

/** For each member of a struct, its decorations with their first parameters. */
export function decorationsByMember(ir: Module, struct: Id): ReadonlyMap<Decoration, number>[] {
  const members = ir.args(ir.def(struct)).map(() => new Map<Decoration, number>());
  for (const { member, decoration, parameters } of memberDecorationsOf(ir, struct))
    members[member].set(decoration, parameters[0]);
  return members;
}

/** Whether two ids have the same decorations with the same parameters, in any order. */
export function haveSameDecorations(ir: Module, a: Id, b: Id): boolean {
  if (!ir.isAnnotated(a) && !ir.isAnnotated(b)) return true;
  const [ofA, ofB] = [decorationsOf(ir, a), decorationsOf(ir, b)];
  const isSame = (x: Inst, y: Inst): boolean =>
    ir.argCount(x) === ir.argCount(y) && ir.args(x, 1).every((word, i) => word === ir.arg(y, i + 1));
  const covers = (xs: readonly Inst[], ys: readonly Inst[]): boolean => xs.every((x) => ys.some((y) => isSame(x, y)));
  return covers(ofA, ofB) && covers(ofB, ofA);
}

export function decorate(editor: Editor, id: Id, decoration: Decoration, parameters: readonly number[] = []): void {
  if (hasDecoration(editor.ir, id, decoration)) return;
  editor.emitEffect(editor.ir.sectionEnd(Section.Decorations), Op.Decorate, [id, decoration, ...parameters]);
}

/** Gives `to` those decorations of `from` that `accepts` lets through and that it lacks. */
export function copyDecorations(editor: Editor, from: Id, to: Id, accepts?: (decoration: Decoration) => boolean): void {
  const { ir } = editor;
  if (!ir.isAnnotated(from)) return;
  for (const inst of decorationsOf(ir, from)) {
    const decoration: Decoration = ir.literal(inst, 1);
    if ((accepts && !accepts(decoration)) || hasDecoration(ir, to, decoration)) continue;
    editor.emitEffect(ir.sectionEnd(Section.Decorations), ir.op(inst), [to, ...ir.args(inst, 1)], inst);
  }
}

/** Takes the decorations that pass a test from an id. Where a group gave one, the id leaves it and keeps the others. */
export function removeDecorations(editor: Editor, id: Id, test: (decoration: Decoration) => boolean): void {
  const { ir } = editor;
  const goes = (inst: Inst): boolean => test(ir.literal(inst, 1));
  for (const annotation of ir.isAnnotated(id) ? new Set(ir.annotations(id)) : []) {
    if (isDecoration(ir.op(annotation)) && goes(annotation)) editor.remove(annotation);
    const shared = ir.op(annotation) === Op.GroupDecorate ? decorationsOfGroup(ir, ir.arg(annotation, 0)) : [];
    if (!shared.some(goes)) continue;
    dropAnnotation(editor, annotation, id);
    copyDecorations(editor, ir.arg(annotation, 0), id, (decoration) => !test(decoration));
  }
}

/** The text of an id's OpName, if it has one. */
export function nameOf(ir: Module, id: Id): string | undefined {
  const inst = ir.annotations(id).find((annotation) => ir.op(annotation) === Op.Name);
  return inst && ir.string(inst, 1);
}

/** For a message: the name, or else the number. */
export function nameOrNumberOf(ir: Module, id: Id): string {
  return nameOf(ir, id) || `%${id}`;
}

export function isBlock(ir: Module, type: Id): boolean {
  return hasDecoration(ir, type, Decoration.Block) || hasDecoration(ir, type, Decoration.BufferBlock);
}

export function hasStride(ir: Module, type: Id): boolean {
  return hasDecoration(ir, type, Decoration.ArrayStride) || hasDecoration(ir, type, Decoration.ArrayStrideIdEXT);
}

/** The set and the binding, as a key. */
export function bindingOf(ir: Module, variable: Id): string {
  return [Decoration.DescriptorSet, Decoration.Binding].map((which) => decorationValue(ir, variable, which)).join();
}
