import { Kind, Op, type StorageClass } from '../../spirv/generated/enums';
import { enumerantName, opName } from '../../spirv/grammar';
import { isExtInst } from '../../spirv/opcodes';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';

/** The opcode's name, or that of an extended instruction. */
export function describeOp(ir: Module, inst: Inst): string {
  const set = isExtInst(ir.op(inst)) ? ir.importedSet(ir.arg(inst, 0)) : undefined;
  return set?.instructions?.get(ir.literal(inst, 1))?.name ?? opName(ir.op(inst));
}

/** Such as `vec3<f32>`. Aggregates that look alike may be distinct types, so those go by their ids. */
export function describeType(ir: Module, type: Id): string {
  const def = ir.def(type);
  if (ir.op(def) !== Op.TypePointer) return describeUnlessPointer(ir, type);
  return `ptr<${enumerantName(Kind.StorageClass, ir.literal(def, 0))}, ${describeUnlessPointer(ir, ir.arg(def, 1))}>`;
}

function describeUnlessPointer(ir: Module, type: Id): string {
  const def = ir.def(type);
  switch (ir.op(def)) {
    case Op.Nop:
      return 'none';
    case Op.TypeVoid:
      return 'void';
    case Op.TypeBool:
      return 'bool';
    case Op.TypeInt:
      return `${ir.literal(def, 1) ? 'i' : 'u'}${ir.literal(def, 0)}`;
    case Op.TypeFloat:
      return `f${ir.literal(def, 0)}`;
    case Op.TypeVector:
      return `vec${ir.literal(def, 1)}<${describeUnlessPointer(ir, ir.arg(def, 0))}>`;
    case Op.TypeMatrix: {
      const column = ir.def(ir.arg(def, 0));
      return `mat${ir.literal(def, 1)}x${ir.literal(column, 1)}<${describeUnlessPointer(ir, ir.arg(column, 0))}>`;
    }
    case Op.TypeStruct:
      return `struct %${type}`;
    case Op.TypeArray:
      return `array %${type}`;
    default:
      return `${opName(ir.op(def))} %${type}`;
  }
}

/** Two types that differ, told apart by their ids where they read alike. */
export function describeBoth(ir: Module, a: Id, b: Id): [string, string] {
  const [first, second] = [describeType(ir, a), describeType(ir, b)];
  return first === second ? [`${first} %${a}`, `${second} %${b}`] : [first, second];
}

export function storageName(storage: StorageClass): string {
  return enumerantName(Kind.StorageClass, storage);
}

/** Such as `Vertex, Geometry or Fragment`. */
export function anyOf(kind: Kind, values: readonly number[]): string {
  const names = values.map((value) => enumerantName(kind, value));
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} or ${names.at(-1)}` : names.join();
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
