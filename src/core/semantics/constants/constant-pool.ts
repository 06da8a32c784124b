import { hasCapability } from '../../ir/capabilities';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementTypeOf, isStorageOnlyType } from '../../ir/types';
import { Capability, Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import { replicate } from '../operations/composites';
import { allDefined } from '../operations/operation';
import { ValueTypes } from './value-types';
import { Domain, isList, nullOf, partTypeOf, sameValue, Shape, type Value, type ValueType } from '../values/values';

export interface Constant {
  readonly type: Id;
  readonly value: Value;
}

/** Reads a module's constants as values, and declares values as constants. Good until a pass changes a type. */
export class ConstantPool {
  readonly types: ValueTypes;
  protected readonly ir: Module;
  private readonly constants = new Map<Id, Constant>();
  private readonly storageOnly = new Map<Id, boolean>();

  constructor(private readonly editor: Editor) {
    this.ir = editor.ir;
    this.types = new ValueTypes(editor.ir);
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

  isStorageOnly(type: Id): boolean {
    let answer = this.storageOnly.get(type);
    if (answer === undefined) this.storageOnly.set(type, (answer = isStorageOnlyType(this.ir, type)));
    return answer;
  }

  /** Finds the constant, or declares it in the caller's step. Undefined where the module may not hold it. */
  declare({ type, value }: Constant): Id | undefined {
    const valueType = this.types.of(type);
    return valueType && this.canDeclare(type) ? this.declareValue(type, valueType, value) : undefined;
  }

  private read(def: Inst, type: ValueType): Value | undefined {
    const { ir } = this;
    switch (ir.op(def)) {
      case Op.ConstantTrue:
        return true;
      case Op.ConstantFalse:
      case Op.ConstantNull:
        return nullOf(type);
      case Op.Constant: {
        const high = type.width > 32 ? BigInt(ir.literal(def, 1)) << 32n : 0n;
        return BigInt.asUintN(type.width, high | BigInt(ir.literal(def, 0)));
      }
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

  private declareValue(type: Id, valueType: ValueType, value: Value): Id | undefined {
    const { editor, ir } = this;
    if (typeof value === 'boolean') return editor.declare(value ? Op.ConstantTrue : Op.ConstantFalse, type, []);
    if (typeof value === 'bigint') return editor.declare(Op.Constant, type, this.literalWords(type, valueType, value));
    if (valueType.shape >= Shape.Array && sameValue(value, nullOf(valueType)))
      return editor.declare(Op.ConstantNull, type, []);
    if (!isList(value) && !hasCapability(ir, Capability.ReplicatedCompositesEXT)) return undefined;
    const parts = allDefined(
      (isList(value) ? value : [value.element]).map((part, i) =>
        this.declareValue(elementTypeOf(ir, type, i), partTypeOf(valueType, i), part),
      ),
    );
    return (
      parts && editor.declare(isList(value) ? Op.ConstantComposite : Op.ConstantCompositeReplicateEXT, type, parts)
    );
  }

  private literalWords(type: Id, { domain, width }: ValueType, bits: bigint): number[] {
    if (width > 32) return [Number(bits & 0xffffffffn), Number(bits >> 32n)];
    // A narrow literal fills its word with the sign if its type is signed, and with zeros otherwise.
    const isSigned = domain === Domain.Integer && this.ir.literal(this.ir.def(type), 1) !== 0;
    return [Number(isSigned ? BigInt.asIntN(width, bits) : bits) >>> 0];
  }
}
