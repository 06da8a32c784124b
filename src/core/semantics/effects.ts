import { integerValue } from '../ir/constants';
import { SetKind } from '../ir/extended-sets';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { isPointerType } from '../ir/types';
import { Glsl, Op } from '../spirv/generated/enums';
import { INSTRUCTIONS, opName, type GrammarEntry } from '../spirv/grammar';
import { MUST_HAPPEN, obligationsOfAccess } from './accesses';
import { isReadOnlyMemory } from './constant-memory';
import { Obligation } from './obligation';
import { isOpaque } from './stated';

/** What an instruction does besides turning operands into a result. Each kind allows less than those before it. */
export enum Effect {
  /** Nothing. It may run anywhere that its operands are known. */
  None = 1,
  /** Nothing where it stands, but it may fault if it runs when the program would have skipped it. */
  Guarded,
  /** Takes differences across its quad, so it needs the invocations that run beside it. */
  Derivative,
  /** Exchanges values with the invocations that run beside it. */
  Subgroup,
  /** Its result depends on when it runs: it reads what can change, or is a variable or a phi. */
  Varying,
  /** Writes, synchronizes, calls or branches, or is not known not to. */
  Observable,
  /** Describes the source and does nothing. */
  Debug,
}

const BY_CATEGORY: Readonly<Partial<Record<string, Effect>>> = {
  Arithmetic: Effect.None,
  Bit: Effect.None,
  Composite: Effect.None,
  Conversion: Effect.None,
  Relational_and_Logical: Effect.None,
  Image: Effect.Guarded,
  Derivative: Effect.Derivative,
  'Non-Uniform': Effect.Subgroup,
};

/** By the grammar's name, so that the many variants of one idea need no list. The first match counts. */
const BY_NAME: readonly (readonly [RegExp, Effect])[] = [
  [/^Op(Line|NoLine)$/, Effect.Debug],
  [/^Op(Undef|Nop|SizeOf|ExpectKHR|CooperativeMatrixLength(KHR|NV)|Ptr(Equal|NotEqual))$/, Effect.None],
  [/^Op(Untyped)?(InBounds)?(Ptr)?AccessChain(KHR)?$/, Effect.None],
  [/^Op(Untyped)?(ArrayLength|ImageTexelPointer)(KHR|EXT)?$/, Effect.Guarded],
  [
    /^Op(PtrDiff|BufferPointerEXT|RawAccessChainNV|ConvertUToAccelerationStructureKHR|Fragment(Mask)?FetchAMD)$/,
    Effect.Guarded,
  ],
  [/^Op([US](Div|Mod)|SRem|Vector(Extract|Insert)Dynamic|[US]+DotAccSat|ConvertFTo[US])$/, Effect.Guarded],
  [/ImplicitLod$|^OpImage(QueryLod|SampleFootprintNV|(Sparse)?Gather(QCOM)?)$/, Effect.Derivative],
  [/^OpSubgroup\w+KHR$|^OpGroupNonUniformRotateKHR$|NonUniformAMD$/, Effect.Subgroup],
  [/^OpCooperative\w+(MulAdd|Reduce|Convert|Transpose)|CoopMatQCOM$/, Effect.Observable],
  [
    /^Op(Variable|UntypedVariableKHR|Phi|Load|Image(Sparse)?Read|IsHelperInvocationEXT)$|AttachmentReadEXT$/,
    Effect.Varying,
  ],
  [/^Op(RayQuery|HitObject)(Get|Is)/, Effect.Varying],
];

function classify(entry: GrammarEntry | undefined): Effect {
  if (!entry) return Effect.Observable;
  const effect = BY_NAME.find(([pattern]) => pattern.test(entry.name))?.[1] ?? BY_CATEGORY[entry.category];
  const isSilent = entry.hasResult || effect === Effect.Debug || entry.value === Op.Nop;
  return effect && isSilent ? effect : Effect.Observable;
}

const effectByOpcode = new Uint8Array(0x10000);

/** What holds for an opcode, whatever is stated about one instruction. */
export function effectOfOpcode(op: Op): Effect {
  return (effectByOpcode[op] ||= classify(INSTRUCTIONS.get(op)));
}

const TEXEL_READS = /^Op(Image(Sparse)?(Sample(?!d)|Fetch|(Dref)?Gather|Read|Box|BlockMatch)|Fragment(Mask)?Fetch)/;

/** By opcode: 1 for no and 2 for yes, once it is known. */
const texelReads = new Uint8Array(0x10000);

export function readsTexels(op: Op): boolean {
  return (texelReads[op] ||= TEXEL_READS.test(opName(op)) ? 2 : 1) === 2;
}

export function effectOf(ir: Module, inst: Inst): Effect {
  const op = ir.op(inst);
  if (isOpaque(ir, ir.id(inst)) && op !== Op.Label) return Effect.Observable;
  switch (op) {
    case Op.Load:
      return effectOfRead(ir, inst, isReadOnlyMemory(ir, ir.arg(inst, 0)) ? Effect.Guarded : Effect.Varying);
    case Op.ExtInst:
    case Op.ExtInstWithForwardRefsKHR:
      return effectOfExtended(ir, inst);
    case Op.UDiv:
    case Op.UMod:
    case Op.SDiv:
    case Op.SRem:
    case Op.SMod:
      return isSafeDivisor(ir, ir.arg(inst, 1)) ? Effect.None : Effect.Guarded;
    default:
      return readsTexels(op) ? effectOfRead(ir, inst, effectOfOpcode(op)) : effectOfOpcode(op);
  }
}

function effectOfRead(ir: Module, read: Inst, ifNothingIsStated: Effect): Effect {
  const stated = obligationsOfAccess(ir, read);
  if (stated & MUST_HAPPEN) return Effect.Observable;
  const mayChange = stated & (Obligation.Coherent | Obligation.Aliased);
  return mayChange && ifNothingIsStated === Effect.Guarded ? Effect.Varying : ifNothingIsStated;
}

/** Neither zero nor, whatever its type says of its sign, minus one. */
function isSafeDivisor(ir: Module, divisor: Id): boolean {
  const value = integerValue(ir, divisor) ?? 0;
  return value > 0 && value !== 2 ** ir.literal(ir.def(ir.typeOf(divisor)), 0) - 1;
}

function effectOfExtended(ir: Module, inst: Inst): Effect {
  if (ir.isDebugInfo(inst)) return Effect.Debug;
  switch (ir.setKind(inst)) {
    case SetKind.Glsl: {
      const which: Glsl = ir.literal(inst, 1);
      if (which === Glsl.Modf || which === Glsl.Frexp) return Effect.Observable;
      return which >= Glsl.InterpolateAtCentroid && which <= Glsl.InterpolateAtOffset ? Effect.Derivative : Effect.None;
    }
    case SetKind.OpenCl:
      // All that read, write or print take a pointer.
      return ir.idArgs(inst).some((id) => isPointerType(ir, ir.typeOf(id))) ? Effect.Observable : Effect.Guarded;
    case SetKind.Amd:
      return Effect.Varying;
    default:
      return Effect.Observable;
  }
}
