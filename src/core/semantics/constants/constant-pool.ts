import { memoized } from '../../base/maps';
import { literalBits } from '../../ir/constants';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { isStorageOnlyType } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import { replicate } from '../operations/composites';
import { allDefined } from '../operations/operation';
import { nullOf, type Value, type ValueType } from '../values/values';
import { ValueTypes } from './value-types';

export interface Constant {
  readonly type: Id;
  readonly value: Value;
}

/** Reads a module's constants as values. Good until a pass changes a type. */
export class ConstantPool {
  readonly types: ValueTypes;
  private readonly constants = new Map<Id, Constant>();
  readonly isStorageOnly = memoized((type: Id) => isStorageOnlyType(this.ir, type));

  constructor(readonly ir: Module) {
    this.types = new ValueTypes(ir);
  }

  /** Undefined for a specialization constant, a composite that holds one or an undef, and any other id. */
  constantOf(id: Id): Constant | undefined {
    const def = this.ir.def(id);
    if (!isFixedConstant(this.ir.op(def))) return undefined;
    let constant = this.constants.get(id);
    if (constant) return constant;
    const type = this.types.of(this.ir.type(def));
    const value = type && this.read(def, type);
    if (value !== undefined) this.constants.set(id, (constant = { type: this.ir.type(def), value }));
    return constant;
  }

  /** Whether the module may hold constants of a type. */
  canDeclare(type: Id): boolean {
    return this.types.of(type) !== undefined && !this.isStorageOnly(type);
  }

  private read(def: Inst, type: ValueType): Value | undefined {
    const { ir } = this;
    switch (ir.op(def)) {
      case Op.ConstantTrue:
        return true;
      case Op.ConstantFalse:
      case Op.ConstantNull:
        return nullOf(type);
      case Op.Constant:
        return literalBits(ir, def, 0, type.width);
      case Op.ConstantComposite:
        return allDefined(ir.args(def).map((part) => this.constantOf(part)?.value));
      case Op.ConstantCompositeReplicateEXT: {
        const element = this.constantOf(ir.arg(def, 0));
        return element && replicate(type, element.value);
      }
      default:
        return undefined;
    }
  }
}
