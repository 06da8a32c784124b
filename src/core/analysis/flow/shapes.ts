import { integerValue } from '../../ir/constants';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { bitWidthOf, elementCountOf, elementTypeOf, isLogicalPointerType } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { defaultIntegerOf } from '../../semantics/constants/spec-defaults';

/** A set of a value's lanes. A lane is a scalar, but the elements of a long array share theirs. */
export type Lanes = bigint;

const MAX_ARRAY_LANES = 64;
const MAX_LANES = 512;
const ALL: readonly Lanes[] = Array.from({ length: MAX_LANES + 1 }, (_, count) => (1n << BigInt(count)) - 1n);

/** Where a path of indices leads within a value. */
export interface Part {
  readonly type: Id;
  /** The lanes that it may be. */
  readonly lanes: Lanes;
  /** Its first lane if the others follow one for one; otherwise -1. */
  readonly offset: number;
  /** Whether it is all that those lanes stand for, so that writing it replaces them. */
  readonly isExact: boolean;
  /** The first lane of each place that it may be; none within a struct too large to have lanes for its members. */
  readonly starts: Lanes;
}

/** How each type of a module divides into lanes, and how many registers it takes. */
export class Shapes {
  private readonly laneCounts: Uint16Array;
  private readonly componentCounts: Float64Array;
  /** For each struct with lanes for its members, the first of each. */
  private readonly memberOffsets = new Map<Id, number[]>();

  constructor(private readonly ir: Module) {
    this.laneCounts = new Uint16Array(ir.bound).fill(1);
    this.componentCounts = new Float64Array(ir.bound);
    for (const inst of ir.section(Section.Globals)) {
      // A pointer that is declared ahead is one with an address.
      if (ir.op(inst) === Op.TypeForwardPointer) this.componentCounts[ir.arg(inst, 0)] = 2;
      if (ir.id(inst) && !ir.type(inst)) this.measure(ir.id(inst));
    }
  }

  laneCount(type: Id): number {
    return this.laneCounts[type];
  }

  lanes(type: Id): Lanes {
    return ALL[this.laneCounts[type]];
  }

  /** Of 32 bits. Handles and logical pointers take none. */
  components(type: Id): number {
    return this.componentCounts[type];
  }

  whole(type: Id): Part {
    return { type, lanes: this.lanes(type), offset: 0, isExact: true, starts: 1n };
  }

  /** One step into a composite. The index is undefined if it is not known. */
  descend(outer: Part, index: number | undefined): Part {
    const type = elementTypeOf(this.ir, outer.type, index ?? 0);
    const stride = this.laneCounts[type];
    const at = (step: number, isExact: boolean): Part => {
      const starts = outer.starts << BigInt(step);
      return {
        type,
        lanes: starts * ALL[stride],
        offset: outer.offset < 0 ? -1 : outer.offset + step,
        isExact,
        starts,
      };
    };
    const isStruct = this.ir.opOf(outer.type) === Op.TypeStruct;
    const memberOffset = this.memberOffsets.get(outer.type)?.[index ?? 0];
    if (outer.starts === 0n || (isStruct && memberOffset === undefined) || stride > this.laneCounts[outer.type]) {
      return { type, lanes: outer.lanes, offset: -1, isExact: false, starts: 0n };
    }
    if (memberOffset !== undefined) return at(memberOffset, outer.isExact);
    const count = this.laneCounts[outer.type] / stride;
    if (count !== elementCountOf(this.ir, outer.type)) return at(0, false);
    if (index !== undefined && index >= 0 && index < count) return at(index * stride, outer.isExact);
    const starts = outer.starts * (ALL[count * stride] / ALL[stride]);
    return { type, lanes: starts * ALL[stride], offset: -1, isExact: false, starts };
  }

  atPath(type: Id, path: readonly number[]): Part {
    return path.reduce((part, index) => this.descend(part, index), this.whole(type));
  }

  private measure(type: Id): void {
    const { ir, laneCounts, componentCounts } = this;
    const def = ir.def(type);
    const element = elementTypeOf(ir, type, 0);
    switch (ir.op(def)) {
      case Op.TypeBool:
        componentCounts[type] = 1;
        break;
      case Op.TypeInt:
      case Op.TypeFloat:
      case Op.TypeVector: {
        const count = (laneCounts[type] = Math.min(elementCountOf(ir, type) ?? 1, MAX_LANES));
        componentCounts[type] = Math.ceil(
          (count * (ir.opOf(element) === Op.TypeBool ? 32 : bitWidthOf(ir, type))) / 32,
        );
        break;
      }
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        componentCounts[type] = isLogicalPointerType(ir, type) ? 0 : 2;
        break;
      case Op.TypeMatrix:
      case Op.TypeArray:
      case Op.TypeRuntimeArray: {
        const spread = (elementCountOf(ir, type) ?? Infinity) * laneCounts[element];
        laneCounts[type] = spread > 0 && spread <= MAX_ARRAY_LANES ? spread : laneCounts[element];
        componentCounts[type] = (defaultLengthOf(ir, type) ?? 0) * componentCounts[element];
        break;
      }
      case Op.TypeStruct: {
        const offsets: number[] = [];
        let count = 0;
        for (const member of ir.args(def)) {
          offsets.push(count);
          count += laneCounts[member];
          componentCounts[type] += componentCounts[member];
        }
        if (count === 0 || count > MAX_LANES) break;
        laneCounts[type] = count;
        this.memberOffsets.set(type, offsets);
        break;
      }
      default:
    }
  }
}

/** The number of parts of a composite, with specialization constants at their defaults. */
export function defaultLengthOf(ir: Module, type: Id): number | undefined {
  if (ir.opOf(type) !== Op.TypeArray) return elementCountOf(ir, type);
  const length = ir.arg(ir.def(type), 1);
  return integerValue(ir, length) ?? defaultIntegerOf(ir, length);
}
