import { defaultLengthOf } from '../../../analysis/flow/shapes';
import type { MemberUse } from '../../../analysis/flow/usage';
import { decorationsByMember, decorationValue } from '../../../ir/decorations';
import { NO_ID, type Id } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { perRevision } from '../../../ir/module-cache';
import { Section } from '../../../ir/sections';
import { alignUp, elementCountOf, elementTypeOf } from '../../../ir/types';
import { Decoration, Op } from '../../../spirv/generated/enums';
import type { BlockLayout, Member } from '../model/interface-types';
import { memberNamesOf, typeName, unwrapArrays } from './type-names';

export interface Field {
  readonly type: Id;
  readonly offset: number;
  readonly size: number;
  readonly matrixStride: number | undefined;
  readonly isRowMajor: boolean;
}

export interface Measure {
  /** By the type's decorations where it has them, and otherwise by std430. */
  readonly size: number;
  /** By std430. */
  readonly alignment: number;
  /** The bytes of its scalars. */
  readonly data: number;
  readonly fields?: readonly Field[];
}

const ADDRESS: Measure = { size: 8, alignment: 8, data: 8 };
/** Structs that hold each other several times can unfold into any number of members. */
const MAX_LISTED_MEMBERS = 20_000;

/** The sizes of a module's types in memory. */
export class Layouts {
  private readonly measures = new Map<Id, Measure>();

  constructor(private readonly ir: Module) {
    for (const inst of ir.section(Section.Globals)) {
      const measure = ir.id(inst) && !ir.type(inst) ? this.measure(ir.id(inst)) : undefined;
      if (measure) this.measures.set(ir.id(inst), measure);
    }
  }

  of(type: Id): Measure {
    return this.measures.get(type) ?? ADDRESS;
  }

  blockLayout(struct: Id, use: MemberUse | undefined): BlockLayout {
    const { size, data } = this.of(struct);
    const members = this.membersOf(struct, use, { left: MAX_LISTED_MEMBERS });
    return { name: typeName(this.ir, struct), size, padding: Math.max(0, size - data), members };
  }

  private membersOf(struct: Id, use: MemberUse | undefined, budget: { left: number }): Member[] {
    const { ir } = this;
    const { fields = [] } = this.of(struct);
    const names = memberNamesOf(ir, struct);
    const offsets = fields.map(({ offset }) => offset).sort((a, b) => a - b);
    const following = new Map(offsets.map((offset, i) => [offset, offsets.at(i + 1)]));
    budget.left -= fields.length;
    return fields.map(({ type, offset, size, matrixStride, isRowMajor }, index) => {
      const { element } = unwrapArrays(ir, type);
      const part = use?.member(index);
      return {
        name: names[index],
        type: typeName(ir, type),
        offset,
        size,
        padding: Math.max(0, (following.get(offset) ?? 0) - offset - size),
        arrayStride: element === type ? undefined : decorationValue(ir, type, Decoration.ArrayStride),
        matrixStride,
        isRowMajor: matrixStride === undefined ? undefined : isRowMajor,
        isUsed: part !== undefined,
        members: this.of(element).fields && budget.left > 0 ? this.membersOf(element, part, budget) : undefined,
      };
    });
  }

  private measure(type: Id): Measure | undefined {
    const { ir } = this;
    const def = ir.def(type);
    const element = this.of(elementTypeOf(ir, type, 0));
    const count = defaultLengthOf(ir, type) ?? 0;
    switch (ir.op(def)) {
      case Op.TypeBool:
      case Op.TypeInt:
      case Op.TypeFloat: {
        const size = ir.op(def) === Op.TypeBool ? 4 : Math.ceil(ir.literal(def, 0) / 8);
        return { size, alignment: size, data: size };
      }
      case Op.TypeVector:
        return {
          size: count * element.size,
          alignment: (count === 3 ? 4 : count) * element.size,
          data: count * element.data,
        };
      case Op.TypeMatrix:
      case Op.TypeArray:
      case Op.TypeRuntimeArray: {
        const stride = decorationValue(ir, type, Decoration.ArrayStride) ?? alignUp(element.size, element.alignment);
        return { size: count * stride, alignment: element.alignment, data: count * element.data };
      }
      case Op.TypeStruct:
        return this.measureStruct(type);
      default:
        return undefined;
    }
  }

  private measureStruct(struct: Id): Measure {
    const { ir } = this;
    const types = ir.args(ir.def(struct));
    const declared = decorationsByMember(ir, struct);
    let [size, alignment, data, last] = [0, 1, 0, 0];
    const fields = types.map((type, index): Field => {
      const own = this.of(type);
      const offset = declared[index].get(Decoration.Offset) ?? alignUp(size, own.alignment);
      const matrixStride = declared[index].get(Decoration.MatrixStride);
      const isRowMajor = declared[index].has(Decoration.RowMajor);
      const vectors = elementCountOf(ir, isRowMajor ? elementTypeOf(ir, type, 0) : type) ?? 0;
      const bytes = ir.opOf(type) === Op.TypeMatrix && matrixStride ? vectors * matrixStride : own.size;
      // HLSL may put a member into the padding at the end of the one before.
      if (offset >= last) [last, size] = [offset, offset + bytes];
      alignment = Math.max(alignment, own.alignment);
      data += own.data;
      return { type, offset, size: bytes, matrixStride, isRowMajor };
    });
    return { size, alignment, data, fields };
  }
}

export const layoutsOf = perRevision(
  (ir) => ir.revision(NO_ID),
  (ir) => new Layouts(ir),
);
