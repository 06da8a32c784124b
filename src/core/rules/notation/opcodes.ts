import { append } from '../../base/maps';
import { glsl, type Code } from '../../semantics/codes';
import { Glsl, Op } from '../../spirv/generated/enums';

/**
 * The types of the components of the result and then of each operand, a letter each: `i` and `j` are integers and `f`
 * and `g` floats, each of one width; `b` is a boolean, and `a` and `c` are of any type. Signedness is no part of it.
 */
export type Signature = string;

export interface Opcode {
  readonly name: string;
  readonly code: Code;
  readonly signature: Signature;
  /** A pattern also fits with the first two operands swapped, so a proof must cover both orders. */
  readonly commutes: boolean;
  /**
   * For the result and each operand: `s`calar, `v`ector, `m`atrix, or `?` for a scalar or a vector. Undefined where all
   * have one shape and each component stands alone, but for the condition of a Select, which may be one for all, and a
   * Bitcast, which keeps the number of bits in all.
   */
  readonly shapes: string | undefined;
}

type Group = readonly [signature: Signature, codes: Readonly<Record<string, Code>>, shapes?: string];

const COMMUTING: readonly Group[] = [
  ['iii', { IAdd: Op.IAdd, IMul: Op.IMul, BitwiseAnd: Op.BitwiseAnd, BitwiseOr: Op.BitwiseOr }],
  ['iii', { BitwiseXor: Op.BitwiseXor, UMin: glsl(Glsl.UMin), UMax: glsl(Glsl.UMax) }],
  ['iii', { SMin: glsl(Glsl.SMin), SMax: glsl(Glsl.SMax) }],
  ['bii', { IEqual: Op.IEqual, INotEqual: Op.INotEqual }],
  ['bbb', { LogicalAnd: Op.LogicalAnd, LogicalOr: Op.LogicalOr }],
  ['bbb', { LogicalEqual: Op.LogicalEqual, LogicalNotEqual: Op.LogicalNotEqual }],
  ['fff', { FAdd: Op.FAdd, FMul: Op.FMul, FMin: glsl(Glsl.FMin), FMax: glsl(Glsl.FMax) }],
  ['fff', { NMin: glsl(Glsl.NMin), NMax: glsl(Glsl.NMax) }],
  ['ffff', { Fma: glsl(Glsl.Fma) }],
  ['fff', { Dot: Op.Dot }, 'svv'],
];

const ORDERED: readonly Group[] = [
  ['ii', { SNegate: Op.SNegate, Not: Op.Not, BitReverse: Op.BitReverse, SAbs: glsl(Glsl.SAbs) }],
  ['iii', { ISub: Op.ISub, UDiv: Op.UDiv, SDiv: Op.SDiv, UMod: Op.UMod, SRem: Op.SRem, SMod: Op.SMod }],
  ['iij', { ShiftLeftLogical: Op.ShiftLeftLogical, ShiftRightLogical: Op.ShiftRightLogical }],
  ['iij', { ShiftRightArithmetic: Op.ShiftRightArithmetic }],
  ['iiii', { UClamp: glsl(Glsl.UClamp), SClamp: glsl(Glsl.SClamp) }],
  ['bii', { ULessThan: Op.ULessThan, ULessThanEqual: Op.ULessThanEqual }],
  ['bii', { SLessThan: Op.SLessThan, SLessThanEqual: Op.SLessThanEqual }],
  ['bii', { UGreaterThan: Op.UGreaterThan, UGreaterThanEqual: Op.UGreaterThanEqual }],
  ['bii', { SGreaterThan: Op.SGreaterThan, SGreaterThanEqual: Op.SGreaterThanEqual }],
  ['bb', { LogicalNot: Op.LogicalNot }],
  ['ff', { FNegate: Op.FNegate, FAbs: glsl(Glsl.FAbs), Sqrt: glsl(Glsl.Sqrt), Trunc: glsl(Glsl.Trunc) }],
  ['ff', { Round: glsl(Glsl.Round), RoundEven: glsl(Glsl.RoundEven), Floor: glsl(Glsl.Floor), Ceil: glsl(Glsl.Ceil) }],
  ['fff', { FSub: Op.FSub, FDiv: Op.FDiv, Pow: glsl(Glsl.Pow) }],
  ['ffff', { FClamp: glsl(Glsl.FClamp), NClamp: glsl(Glsl.NClamp), FMix: glsl(Glsl.FMix) }],
  ['bf', { IsNan: Op.IsNan, IsInf: Op.IsInf }],
  ['bff', { FOrdEqual: Op.FOrdEqual, FOrdNotEqual: Op.FOrdNotEqual }],
  ['bff', { FUnordEqual: Op.FUnordEqual, FUnordNotEqual: Op.FUnordNotEqual }],
  ['bff', { FOrdLessThan: Op.FOrdLessThan, FOrdLessThanEqual: Op.FOrdLessThanEqual }],
  ['bff', { FUnordLessThan: Op.FUnordLessThan, FUnordLessThanEqual: Op.FUnordLessThanEqual }],
  ['bff', { FOrdGreaterThan: Op.FOrdGreaterThan, FOrdGreaterThanEqual: Op.FOrdGreaterThanEqual }],
  ['bff', { FUnordGreaterThan: Op.FUnordGreaterThan, FUnordGreaterThanEqual: Op.FUnordGreaterThanEqual }],
  ['ij', { UConvert: Op.UConvert, SConvert: Op.SConvert }],
  ['fg', { FConvert: Op.FConvert }],
  ['if', { ConvertFToS: Op.ConvertFToS, ConvertFToU: Op.ConvertFToU }],
  ['fi', { ConvertSToF: Op.ConvertSToF, ConvertUToF: Op.ConvertUToF }],
  ['ac', { Bitcast: Op.Bitcast }],
  ['aa', { CopyObject: Op.CopyObject }],
  ['abaa', { Select: Op.Select }],
  ['bb', { Any: Op.Any, All: Op.All }, 'sv'],
  ['ff', { Length: glsl(Glsl.Length) }, 's?'],
  ['fff', { Distance: glsl(Glsl.Distance) }, 's??'],
  ['ff', { Transpose: Op.Transpose }, 'mm'],
  ['fff', { VectorTimesScalar: Op.VectorTimesScalar }, 'vvs'],
  ['fff', { MatrixTimesScalar: Op.MatrixTimesScalar }, 'mms'],
  ['fff', { VectorTimesMatrix: Op.VectorTimesMatrix }, 'vvm'],
  ['fff', { MatrixTimesVector: Op.MatrixTimesVector }, 'vmv'],
  ['fff', { MatrixTimesMatrix: Op.MatrixTimesMatrix }, 'mmm'],
  ['fff', { OuterProduct: Op.OuterProduct }, 'mvv'],
  // The notation's own: a Bitcast between integers of one width, and a vector built by repeating one scalar.
  ['ii', { SignCast: Op.Bitcast }],
  ['aa', { Splat: Op.CompositeConstruct }, 'vs'],
];

const opcodes = new Map<string, Opcode>();
const names = new Map<Code, string[]>();
for (const groups of [COMMUTING, ORDERED]) {
  for (const [signature, codes, shapes] of groups) {
    for (const name in codes) {
      opcodes.set(name, { name, code: codes[name], signature, commutes: groups === COMMUTING, shapes });
      append(names, codes[name], name);
    }
  }
}

/** What a rule may name. GLSL.std.450 needs no prefix. */
export const OPCODES: ReadonlyMap<string, Opcode> = opcodes;

export function namesOf(code: Code): readonly string[] {
  return names.get(code) ?? [];
}
