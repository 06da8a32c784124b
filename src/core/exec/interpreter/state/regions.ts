import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import type { Invocation } from './invocation';
import type { Output } from './results';
import type { DataType } from '../../shader/types';
import { Cause, Undefined, type Scalar } from './values';
import { Packing, pathTo, type Layout } from '../../shader/layout';
import { pathName, variableNameOf } from '../../shader/names';
import type { SharedMemory } from './races';

/** What a region is to the module. */
export interface View {
  readonly ir: Module;
  /** NO_ID for memory that no variable names. */
  readonly variable: Id;
  readonly layout: Layout;
  /** In place of the variable's. */
  readonly name?: string;
  /** Where `layout` starts. */
  readonly start?: number;
}

/** Memory as one variable or address shows it. It holds only what has been touched. */
export abstract class Region {
  /** Only where several invocations can reach it. */
  shared: SharedMemory | undefined;
  /** Of a texel: the variable through which it was last reached. */
  imageVariable: Id = NO_ID;
  readonly packing: Packing = Packing.Slots;

  constructor(
    readonly view: View,
    /** Regions that show the same memory have the same number. */
    readonly space: number,
  ) {}

  get variable(): Id {
    return this.view.variable;
  }

  /** As source would write it. It ends at a scalar, or at the type `until`. */
  nameAt(offset: number, until?: DataType): string {
    const { ir, variable, layout, name, start = 0 } = this.view;
    return pathName(ir, name ?? variableNameOf(ir, variable), pathTo(layout, offset - start, until));
  }

  abstract read(offset: number, type: DataType, by: Invocation): Scalar;
  abstract write(offset: number, type: DataType, value: Scalar, by: Invocation): void;
}

/** What a scalar holds before it is written. */
export type Fill = (offset: number, type: DataType, by: Invocation) => Scalar;

export const UNWRITTEN: Fill = (_, __, by) => new Undefined(Cause.Unwritten, by.inst);

const SMALL_VARIABLE = 1024;

/** Memory that the world outside does not see being written. */
export class SlotRegion extends Region {
  private readonly slots: (Scalar | undefined)[] = [];

  constructor(
    view: View,
    space: number,
    private readonly fill: Fill = UNWRITTEN,
  ) {
    super(view, space);
  }

  read(offset: number, type: DataType, by: Invocation): Scalar {
    return this.slots[offset] ?? this.fill(offset, type, by);
  }

  write(offset: number, _: DataType, value: Scalar, by: Invocation): void {
    if (offset > SMALL_VARIABLE && this.slots[offset] === undefined) by.machine.allocate();
    this.slots[offset] = value;
  }
}

/** Memory whose scalars each have a place in the interface. */
export class OutputRegion extends Region {
  private readonly writes = new Map<number, { type: DataType; value: Scalar; inst: Inst }>();

  constructor(
    view: View,
    space: number,
    private readonly placeAt: (offset: number) => string,
    /** The one invocation that it belongs to. */
    readonly owner: number | undefined,
    private readonly fill: Fill = UNWRITTEN,
  ) {
    super(view, space);
  }

  read(offset: number, type: DataType, by: Invocation): Scalar {
    return this.writes.get(offset)?.value ?? this.fill(offset, type, by);
  }

  write(offset: number, type: DataType, value: Scalar, by: Invocation): void {
    if (!this.writes.has(offset)) by.machine.allocate();
    this.writes.set(offset, { type, value, inst: by.inst });
  }

  outputs(): Output[] {
    return [...this.writes]
      .sort(([a], [b]) => a - b)
      .map(([offset, { type, value, inst }]) => ({
        at: this.placeAt(offset),
        invocation: this.owner,
        name: this.nameAt(offset),
        type: type.name,
        value,
        inst,
        isAlsoInput: this.fill !== UNWRITTEN,
        cell: { space: this.space, offset },
      }));
  }

  clear(): void {
    this.writes.clear();
  }
}

/** An array of buffers. An access chain leaves it for the buffer that it picks. */
export class DescriptorArray extends Region {
  override readonly packing = Packing.Descriptors;

  constructor(
    view: View,
    readonly element: (index: number, block: DataType) => Region,
  ) {
    super(view, NO_ID);
  }

  read(_: number, __: DataType, by: Invocation): never {
    return by.unsupported('a whole array of buffers as one value');
  }

  write(offset: number, type: DataType, _: Scalar, by: Invocation): never {
    return this.read(offset, type, by);
  }
}
