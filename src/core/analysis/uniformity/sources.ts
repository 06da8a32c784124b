import { integerValue } from '../../ir/constants';
import { decorationValue, hasDecoration } from '../../ir/decorations';
import { SetKind } from '../../ir/extended-sets';
import type { Id, Inst } from '../../ir/handles';
import { imageTypeOf } from '../../ir/image-types';
import { isVolatileAccess } from '../../semantics/accesses';
import { Effect, effectOf } from '../../semantics/effects';
import { storageOf } from '../../semantics/pointers';
import {
  BuiltIn,
  Decoration,
  ExecutionModel,
  GroupOperation,
  Kind,
  Op,
  StorageClass,
} from '../../spirv/generated/enums';
import { enumerantName, INSTRUCTIONS, opName } from '../../spirv/grammar';
import { isVariable } from '../../spirv/opcodes';
import type { Entry, ModuleFlow } from '../flow/module-flow';
import type { Lanes } from '../flow/shapes';
import type { Usages } from '../flow/usage';
import { Role, type Value } from '../flow/values';
import type { Workgroup } from '../workgroup';

/** Places in `UNIFORMITIES`. */
export enum Level {
  Uniform,
  Workgroup,
  Memory,
  Subgroup,
  Quad,
  Divergent,
}

/** Why a value varies, whatever its operands. */
export interface Source {
  readonly level: Level;
  readonly note: string;
  /** By default all. */
  readonly lanes?: Lanes;
}

const BUILT_IN_LEVELS: readonly (readonly [RegExp, Level])[] = [
  [
    /^(NumWorkgroups|WorkgroupSize|WorkDim|GlobalSize|GlobalOffset|EnqueuedWorkgroupSize|SubgroupMaxSize|SubgroupSize)$/,
    Level.Uniform,
  ],
  [
    /^(Num(Enqueued)?Subgroups|Base(Vertex|Instance)|DrawIndex|DeviceIndex|PatchVertices|LaunchSizeKHR)$/,
    Level.Uniform,
  ],
  [/^(WorkgroupId|ViewIndex)$/, Level.Workgroup],
  [/^SubgroupId$/, Level.Subgroup],
];
const PER_PRIMITIVE = /^(FrontFacing|PrimitiveId|Layer|ViewportIndex)$/;

/** Subgroup operations that give all their invocations one result, and those of them that count the invocations. */
const AGREES =
  /^Op(Group(NonUniform)?(All|Any|AllEqual|Broadcast(First)?|Ballot)|Subgroup(Ballot|FirstInvocation|All|Any|AllEqual|ReadInvocation)KHR)$/;
const COUNTS = /Ballot(KHR)?$|Add|Mul|Xor/;
const PERMUTES = /Shuffle|Rotate|QuadSwap|BallotBitExtract|BallotFind/;

const NO_SOURCES: readonly Source[] = [];

/** Knows where variation starts and where it stops, in one entry point. */
export class Sources {
  private readonly sharesOutputs: boolean;

  constructor(
    private readonly module: ModuleFlow,
    private readonly entry: Entry,
    private readonly usages: Usages,
    private readonly workgroup: Workgroup | undefined,
  ) {
    const sharing = [ExecutionModel.TessellationControl, ExecutionModel.MeshEXT, ExecutionModel.MeshNV];
    this.sharesOutputs = sharing.some((model) => model === entry.model);
  }

  /** A value may have two, for different lanes. */
  of(value: Value): readonly Source[] {
    const { ir } = this.module;
    const { inst, role } = value;
    const op = ir.op(inst);
    if (role === Role.Incoming && this.entry.functions[0].incoming[value.slot] === value) {
      return this.entry.model === undefined ? [divergent('comes from an unknown caller')] : [];
    }
    if (role !== Role.Instruction || !value.type) return NO_SOURCES;
    if (op === Op.Load || op === Op.CopyMemory) return this.ofLoad(value, ir.arg(inst, op === Op.Load ? 0 : 1));
    const source = value.isOpaque ? divergent(`is filled by ${opName(op)}`) : this.ofOperation(inst);
    return source ? [source] : NO_SOURCES;
  }

  /** The most that an instruction's result can vary, however its operands do. */
  limitOf(inst: Inst): Level {
    const { ir } = this.module;
    const op = ir.op(inst);
    if (op < Op.GroupAll) return Level.Divergent;
    const { name, operands } = INSTRUCTIONS.get(op)!;
    if (/Quad(Broadcast|All|Any)/.test(name)) return Level.Quad;
    const isReduction =
      operands[1]?.kind === Kind.GroupOperation && ir.literal(inst, 1) === (GroupOperation.Reduce as number);
    return (isReduction && !name.endsWith('BitCount')) || AGREES.test(name) ? Level.Subgroup : Level.Divergent;
  }

  private ofOperation(inst: Inst): Source | undefined {
    const { ir } = this.module;
    const op = ir.op(inst);
    const effect = effectOf(ir, inst);
    if (effect < Effect.Derivative || isVariable(op) || ir.opOf(ir.type(inst)) === Op.TypeVoid) return undefined;
    if (op === Op.ExtInst) {
      const isPlain = ir.setKind(inst) === SetKind.Glsl && effect !== Effect.Derivative;
      return isPlain ? undefined : divergent('is computed for each invocation');
    }
    if (effect === Effect.Derivative) return undefined;
    const { name, category } = INSTRUCTIONS.get(op)!;
    if (op === Op.ImageRead || op === Op.ImageSparseRead) {
      if (imageTypeOf(ir, ir.typeOf(ir.arg(inst, 0)))?.dim === 'SubpassData') return divergent('reads its own pixel');
      return this.usages.writesImages ? racing('reads an image while images are written') : undefined;
    }
    if (category === 'Group' || category === 'Non-Uniform') {
      const level = this.limitOf(inst);
      if (level < Level.Divergent)
        return COUNTS.test(name) ? { level, note: 'depends on who is active in the subgroup' } : undefined;
      const isCount = name.endsWith('BitCount') && ir.literal(inst, 1) === (GroupOperation.Reduce as number);
      return PERMUTES.test(name) || isCount ? undefined : divergent('depends on the place in the subgroup');
    }
    return divergent(category === 'Atomic' ? 'is the result of an atomic operation' : 'can differ for each invocation');
  }

  private ofLoad(value: Value, pointer: Id): Source[] {
    const { ir } = this.module;
    const storage = storageOf(ir, pointer);
    if (storage === StorageClass.Output && this.sharesOutputs)
      return [divergent('reads an output that invocations share')];
    if (!value.isOpaque) return [];
    const root = this.module.rootOf(pointer);
    switch (storage) {
      case StorageClass.Input:
        return this.ofInput(value, root, pointer);
      case StorageClass.UniformConstant:
      case StorageClass.PushConstant:
        return [];
      case StorageClass.Uniform:
      case StorageClass.StorageBuffer:
      case StorageClass.PhysicalStorageBuffer:
      case StorageClass.CrossWorkgroup:
        if (isVolatileAccess(ir, value.inst)) return [racing('is a volatile load')];
        return this.usages.mayWrite(root) ? [racing('reads a buffer that the shader writes')] : [];
      case StorageClass.Workgroup:
      case StorageClass.TaskPayloadWorkgroupEXT:
        return [racing('reads workgroup memory')];
      case StorageClass.Function:
      case StorageClass.Private:
        return [divergent('reads a variable whose writes cannot be followed')];
      default:
        return [divergent(`reads ${enumerantName(Kind.StorageClass, storage)} memory`)];
    }
  }

  private ofInput(value: Value, root: Id, pointer: Id): Source[] {
    const { ir } = this.module;
    const isFragment = this.entry.model === ExecutionModel.Fragment;
    const builtIn: BuiltIn | undefined = decorationValue(ir, root, Decoration.BuiltIn);
    if (builtIn === undefined) {
      const isFlat = [Decoration.Flat, Decoration.PerPrimitiveEXT].some((flat) => hasDecoration(ir, root, flat));
      return [
        isFragment && isFlat ? { level: Level.Quad, note: 'reads a flat input' } : divergent('reads a stage input'),
      ];
    }
    const name = enumerantName(Kind.BuiltIn, builtIn);
    const note = `reads the built-in ${name}`;
    if (isFragment && PER_PRIMITIVE.test(name)) return [{ level: Level.Quad, note }];
    const level = BUILT_IN_LEVELS.find(([pattern]) => pattern.test(name))?.[1] ?? Level.Divergent;
    const lanes = this.varyingLanes(builtIn, pointer) ?? value.lanes;
    const sources: Source[] = level > Level.Uniform && lanes ? [{ level, note, lanes }] : [];
    return builtIn === BuiltIn.GlobalInvocationId ? [...sources, { level: Level.Workgroup, note }] : sources;
  }

  /** An invocation's id does not vary in a dimension in which the workgroup is one wide. */
  private varyingLanes(builtIn: BuiltIn, pointer: Id): Lanes | undefined {
    const { ir } = this.module;
    if (!this.workgroup) return undefined;
    const { size, specIds } = this.workgroup;
    const wide = size.reduce(
      (lanes, count, i) => (count === 1 && specIds[i] === null ? lanes : lanes | (1n << BigInt(i))),
      0n,
    );
    if (builtIn === BuiltIn.LocalInvocationIndex) return wide ? 1n : 0n;
    if (builtIn !== BuiltIn.LocalInvocationId && builtIn !== BuiltIn.GlobalInvocationId) return undefined;
    const def = ir.def(pointer);
    if (ir.op(def) === Op.Variable) return wide;
    const dimension =
      ir.op(def) === Op.AccessChain && ir.argCount(def) === 2 ? integerValue(ir, ir.arg(def, 1)) : undefined;
    return dimension === undefined ? undefined : (wide >> BigInt(dimension)) & 1n;
  }
}

function divergent(note: string): Source {
  return { level: Level.Divergent, note };
}

function racing(note: string): Source {
  return { level: Level.Memory, note };
}
