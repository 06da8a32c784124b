import { cfgOf } from '../../../analysis/cfg';
import { memoized } from '../../../base/maps';
import { NO_ID, NO_INST, type Block, type Func, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { pointeeOf } from '../../../ir/types';
import type { FloatControls } from '../../../semantics/float-controls';
import { dataTypeOf } from '../../../semantics/pointers';
import { Domain, Shape } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../../spirv/grammar';
import { DESCRIPTOR_SIZE, Layouts, Packing } from '../../shader/layout';
import { stagePlaces } from '../../shader/places';
import { declaredBitsOf, type Shader } from '../../shader/shader';
import { DataTypes, MAX_VALUE_SCALARS, partOf, type DataType } from '../../shader/types';
import { nullPointer } from './memory';
import { Site, type Scope, type Step } from './site';
import { Cause, Undefined, type Datum, type Scalar } from './values';

/** The instruction set, which builds on this folder. */
export interface Compiler {
  readonly compileBlock: (program: Program, block: Block) => Step[];
  readonly compilePure: (site: Site) => ((scope: Scope) => Datum | undefined) | undefined;
}

/** The same scalar everywhere. Elements share one value, so its size follows that of the type's declaration. */
export function filled(type: DataType, make: (type: DataType) => Scalar): Datum {
  if (type.shape === Shape.Scalar || type.scalars > MAX_VALUE_SCALARS) return make(type);
  if (type.shape === Shape.Struct) return type.parts.map((part) => filled(part, make));
  return new Array<Datum>(type.count ?? 0).fill(filled(partOf(type, 0), make));
}

/** A shader with its specialization constants set. Blocks are compiled when they are first reached. */
export class Program {
  readonly ir: Module;
  readonly types: DataTypes;
  readonly layouts: Layouts;
  readonly floatControls: FloatControls;
  /** What an invocation starts with: the constants. */
  readonly registers: Datum[];
  readonly stepsOf = memoized((block: Block): readonly Step[] => this.compiler.compileBlock(this, block));
  /** The place of each scalar of an Input or Output variable. */
  readonly stagePlacesOf = memoized((variable: Inst) => {
    const layout = this.layouts.of(this.dataTypeOf(variable), Packing.Slots);
    return stagePlaces(this.ir, this.ir.id(variable), layout, this.ir.literal(variable, 0), this.shader.entry.model);
  });
  private readonly ranks = new Map<Block, number>();

  constructor(
    readonly shader: Shader,
    private readonly specialization: ReadonlyMap<Inst, bigint>,
    private readonly compiler: Compiler,
  ) {
    const ir = (this.ir = shader.ir);
    this.registers = new Array<Datum>(shader.slotCount).fill(new Undefined(Cause.Unsupported, NO_INST));
    this.types = new DataTypes(ir, (id) => {
      const value = this.constantOf(id);
      return typeof value === 'bigint' ? Number(value) : undefined;
    });
    this.layouts = new Layouts(ir, this.types);
    this.floatControls = shader.catalog.floatControls;
    for (const inst of shader.globals) {
      const slot = shader.slots[ir.id(inst)];
      if (slot) this.registers[slot] = this.globalValue(inst);
      else if (INSTRUCTIONS.get(ir.op(inst))?.name.startsWith('OpType')) this.types.of(ir.id(inst));
    }
  }

  constantOf(id: Id): Datum {
    return this.registers[this.shader.slots[id]];
  }

  pointeeOf(pointer: DataType): DataType {
    return this.types.of(pointeeOf(this.ir, pointer.id));
  }

  dataTypeOf(variable: Inst): DataType {
    return this.types.of(dataTypeOf(this.ir, this.ir.id(variable)));
  }

  /** A block's place in an order of its function in which each construct comes before its merge block. */
  rankOf(block: Block): number {
    if (!this.ranks.has(block)) this.rankBlocks(this.ir.functionOf(this.ir.def(block)));
    return this.ranks.get(block) ?? 0;
  }

  zeroOf(type: DataType, inst: Inst): Scalar {
    if (type.name === 'address') return nullPointer(this, type);
    if (type.name) return type.domain === Domain.Boolean ? false : 0n;
    return new Undefined(type.op === Op.TypePointer ? Cause.OutOfRange : Cause.Unsupported, inst);
  }

  private rankBlocks(func: Func): void {
    const cfg = cfgOf(this.ir, func);
    cfg.structuredOrder.forEach((node, rank) => this.ranks.set(cfg.block(node), rank));
  }

  private globalValue(inst: Inst): Datum {
    const { ir } = this;
    const type = this.types.of(ir.type(inst) || NO_ID);
    const undefinedBy = (cause: Cause): Datum => filled(type, () => new Undefined(cause, inst));
    if (!type.isSupported || type.scalars > MAX_VALUE_SCALARS) return undefinedBy(Cause.Unsupported);
    const parts = (): Datum[] => ir.args(inst).map((id) => this.constantOf(id));
    switch (ir.op(inst)) {
      case Op.ConstantTrue:
      case Op.ConstantFalse:
      case Op.Constant:
      case Op.SpecConstantTrue:
      case Op.SpecConstantFalse:
      case Op.SpecConstant: {
        const bits = this.specialization.get(inst) ?? declaredBitsOf(ir, inst);
        return type.domain === Domain.Boolean ? bits !== 0n : bits;
      }
      case Op.ConstantNull:
        return filled(type, (part) => this.zeroOf(part, inst));
      case Op.ConstantComposite:
      case Op.SpecConstantComposite:
        return ir.argCount(inst) === type.count ? parts() : undefinedBy(Cause.Unsupported);
      case Op.ConstantCompositeReplicateEXT:
      case Op.SpecConstantCompositeReplicateEXT:
        return new Array<Datum>(type.count ?? 0).fill(parts()[0]);
      case Op.ConstantSizeOfEXT:
        return BigInt(DESCRIPTOR_SIZE);
      case Op.Undef:
      case Op.SpecConstantOp: {
        const compute = this.compiler.compilePure(new Site(this, inst));
        return compute?.({ registers: this.registers, estimator: undefined }) ?? undefinedBy(Cause.Unsupported);
      }
      default:
        return undefinedBy(Cause.Unsupported);
    }
  }
}
