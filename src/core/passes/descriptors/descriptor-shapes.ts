import { hasDecoration, isBlock, memberDecorationsOf } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { elementCountOf, elementTypeOf } from '../../ir/types';
import { Decoration, Op } from '../../spirv/generated/enums';

export function hasBinding(ir: Module, inst: Inst): boolean {
  const isStated = (decoration: Decoration): boolean => hasDecoration(ir, ir.id(inst), decoration);
  return ir.op(inst) === Op.Variable && isStated(Decoration.DescriptorSet) && isStated(Decoration.Binding);
}

/** A struct of resources, and not the contents of one buffer. */
export function isResourceStruct(ir: Module, type: Id): boolean {
  if (ir.opOf(type) !== Op.TypeStruct || isBlock(ir, type)) return false;
  return !memberDecorationsOf(ir, type).some(({ decoration }) => decoration === Decoration.Offset);
}

/** How the types of a module lie in bindings, if every array and struct of resources is taken apart. */
export class BindingLayout {
  private readonly counts = new Map<Id, number>();
  private readonly memberOffsets = new Map<Id, number[]>();

  constructor(private readonly ir: Module) {
    for (const inst of ir.section(Section.Globals)) {
      const type = ir.id(inst);
      if (ir.op(inst) === Op.TypeArray) {
        this.counts.set(type, (elementCountOf(ir, type) ?? NaN) * this.countOf(ir.arg(inst, 0)));
      } else if (isResourceStruct(ir, type)) {
        let end = 0;
        const offsets = ir.args(inst).map((member) => {
          const start = end;
          end += this.countOf(member);
          return start;
        });
        this.memberOffsets.set(type, offsets);
        this.counts.set(type, end);
      }
    }
  }

  /** NaN if a length can be specialized. */
  countOf(type: Id): number {
    return this.counts.get(type) ?? 1;
  }

  offsetOf(type: Id, index: number): number {
    return this.memberOffsets.get(type)?.[index] ?? index * this.countOf(elementTypeOf(this.ir, type, 0));
  }
}
