// Types and variables in terms that two modules share: whatever is stated of them, without ids and names.
import { getOrAdd } from '../../../base/maps';
import { describeInstruction } from '../../../exec';
import { decorationsOf, memberDecorationsOf, nameOf } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { elementCountOf, elementTypeOf } from '../../../ir/types';
import { Domain, type ValueType } from '../../../semantics/values/values';
import { Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import { BOOL, HANDLE, scalarType } from '../model/graph';
import { Declined } from './declined';

const MAX_SCALARS = 1024;

const HANDLES = [
  Op.TypePointer,
  Op.TypeUntypedPointerKHR,
  Op.TypeImage,
  Op.TypeSampler,
  Op.TypeSampledImage,
  Op.TypeAccelerationStructureKHR,
];
const PLACES = [Decoration.Binding, Decoration.Location, Decoration.BuiltIn];

/** Gives equal texts one short name, in both modules. */
export type Namer = (text: string) => string;

export function createNamer(): Namer {
  const names = new Map<string, string>();
  return (text) => getOrAdd(names, text, () => `#${names.size}`);
}

export class Declarations {
  private readonly keys = new Map<Id, string>();
  /** Only for the types of which values are modelled. */
  private readonly layouts = new Map<Id, readonly ValueType[]>();

  /** `variables` are those of `globals` that the code names. */
  constructor(
    private readonly ir: Module,
    private readonly name: Namer,
    globals: readonly Inst[],
    variables: readonly Inst[],
  ) {
    for (const inst of globals) {
      if (!ir.id(inst) || ir.isDebugInfo(inst)) continue;
      const members = ir.op(inst) === Op.TypeStruct ? memberDecorationsOf(ir, ir.id(inst)) : [];
      const ofMembers = members
        .map(({ member, decoration, parameters }) => [member, decoration, ...parameters].join(' '))
        .sort();
      const stated = [
        ir.op(inst),
        this.keyOf(ir.type(inst)),
        this.wordsOf(inst, 0),
        this.statedOn(ir.id(inst)),
        ofMembers,
      ];
      this.keys.set(ir.id(inst), name(stated.join(';')));
      const layout = this.readLayout(inst);
      if (layout) this.layouts.set(ir.id(inst), layout);
    }
    this.tellApart(variables);
  }

  /** Of a type, a constant or a global variable. */
  keyOf(id: Id): string {
    return this.keys.get(id) ?? '';
  }

  /** The decorations of an id, or those that pass a test. */
  statedOn(id: Id, test?: (decoration: Decoration) => boolean): string {
    const stated = decorationsOf(this.ir, id).filter((inst) => test?.(this.ir.literal(inst, 1)) ?? true);
    return stated
      .map((inst) => this.wordsOf(inst, 1))
      .sort()
      .join();
  }

  /** The types of a value's scalars. */
  layoutOf(type: Id): readonly ValueType[] {
    const layout = this.layouts.get(type);
    if (layout) return layout;
    throw new Declined(
      `values of the type ${describeInstruction(this.ir, this.ir.def(type))} are too large or not modelled`,
    );
  }

  /** Where a member, element or component starts among the scalars of its composite. */
  partOf(type: Id, index: number): { readonly type: Id; readonly offset: number } {
    const { ir } = this;
    const part = elementTypeOf(ir, type, index);
    if (ir.opOf(type) !== Op.TypeStruct) return { type: part, offset: index * this.layoutOf(part).length };
    const before = ir.args(ir.def(type)).slice(0, index);
    return { type: part, offset: before.reduce((sum, member) => sum + this.layoutOf(member).length, 0) };
  }

  private wordsOf(inst: Inst, from: number): string {
    const { ir } = this;
    return ir
      .args(inst, from)
      .map((word, i) => (ir.isIdArg(inst, from + i) ? this.keyOf(word) : word))
      .join(' ');
  }

  private readLayout(inst: Inst): readonly ValueType[] | undefined {
    const { ir } = this;
    const [op, width] = [ir.op(inst), ir.literal(inst, 0)];
    if (op === Op.TypeVoid) return [];
    if (op === Op.TypeBool) return [BOOL];
    if (HANDLES.includes(op)) return [HANDLE];
    if (op === Op.TypeInt) return [8, 16, 32, 64].includes(width) ? [scalarType(Domain.Integer, width)] : undefined;
    if (op === Op.TypeFloat)
      return width >= 16 && width <= 64 && ir.argCount(inst) === 1 ? [scalarType(Domain.Float, width)] : undefined;
    const count = elementCountOf(ir, ir.id(inst)) ?? Infinity;
    if (count > MAX_SCALARS) return undefined;
    const layout: ValueType[] = [];
    for (let i = 0; i < count; i++) {
      const part = this.layouts.get(elementTypeOf(ir, ir.id(inst), i));
      if (!part || layout.push(...part) > MAX_SCALARS) return undefined;
    }
    return layout;
  }

  /** Variables that are declared alike are matched in order. One without a place may be linked by its name. */
  private tellApart(variables: readonly Inst[]): void {
    const { ir } = this;
    const counts = new Map<string, number>();
    for (const inst of variables) {
      const id = ir.id(inst);
      const isPlaced = this.statedOn(id, (decoration) => PLACES.includes(decoration)) !== '';
      const isLinked =
        !isPlaced &&
        [StorageClass.UniformConstant, StorageClass.Uniform, StorageClass.Input, StorageClass.Output].includes(
          ir.literal(inst, 0),
        );
      const key = `${this.keyOf(id)} ${(isLinked && nameOf(ir, id)) || ''}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      this.keys.set(id, this.name(`${counts.get(key)} ${key}`));
    }
  }
}
