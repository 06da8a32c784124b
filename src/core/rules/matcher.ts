import { cfgOf, type Cfg } from '../analysis/cfg';
import { isKnownOnEntry } from '../analysis/precedence';
import { fewUsersOf } from '../ir/few-users';
import { NO_ID, NO_INST, type Block, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { codeOf, FIRST_GLSL_CODE, operandOf, type Code } from '../semantics/codes';
import { asScalar, floatsIn, type Constant, type ConstantFolder } from '../semantics/constants/folder';
import { CLAIMS } from '../semantics/inheritance';
import { Obligation } from '../semantics/obligation';
import { statedOn } from '../semantics/stated';
import { decodeFloat, signBit } from '../semantics/values/floats';
import { scalarsOf, Shape, splat, type Value, type ValueType } from '../semantics/values/values';
import { Version } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { InsertChains } from './insert-chains';
import { expression, type Expression, type Term } from './simplification';

/** These permit or forbid liberties, and do not change what an instruction computes. */
export const UNDERSTOOD =
  Obligation.Relaxed | Obligation.Precise | Obligation.FastMath | CLAIMS | Obligation.Convergent;

/** As many times as one vector instruction can name a value. */
const MAX_USES_BY_ONE_USER = 16;

/** What rules ask about one function. It notes each instruction that a rule looks through, for the rewriter to judge. */
export class Matcher {
  readonly lookedThrough: Inst[] = [];
  /** No rule adds or removes an edge, so the first graph serves to the end. */
  private cfg: Cfg | undefined;
  readonly insertChains: InsertChains = new InsertChains(this);

  constructor(
    readonly ir: Module,
    readonly folder: ConstantFolder,
  ) {}

  // Instructions

  code(inst: Inst): Code {
    return codeOf(this.ir, inst);
  }

  operand(inst: Inst, index: number): Id {
    return operandOf(this.ir, inst, index);
  }

  /** Whether a rule may use its operands in place of its result: no decoration, such as NonUniform, would be lost. */
  isTransparent(inst: Inst): boolean {
    return (statedOn(this.ir, this.ir.id(inst)) & ~UNDERSTOOD) === 0;
  }

  /** The definition of a value if it has that code and may be looked through, or else NO_INST. */
  def(id: Id, code: Code): Inst {
    const def = this.ir.def(id);
    if (this.code(def) !== code || !this.isTransparent(def)) return NO_INST;
    this.lookedThrough.push(def);
    return def;
  }

  /** As `def`, for a definition that goes away once `user` stops using it. */
  soleDef(id: Id, code: Code, user: Inst): Inst {
    return this.code(this.ir.def(id)) === code && this.isOnlyUsedBy(id, user) ? this.def(id, code) : NO_INST;
  }

  isOnlyUsedBy(id: Id, user: Inst): boolean {
    return fewUsersOf(this.ir, id, MAX_USES_BY_ONE_USER)?.every((other) => other === user) ?? false;
  }

  isKnownOnEntry(value: Id, block: Block): boolean {
    const { ir } = this;
    return isKnownOnEntry(ir, (this.cfg ??= cfgOf(ir, ir.functionOf(ir.def(block)))), value, block);
  }

  /** The operand of a value that a unary operation defines, or NO_ID. */
  under(id: Id, code: Code): Id {
    const def = this.def(id, code);
    return def ? this.operand(def, 0) : NO_ID;
  }

  /** Tries the operands of a commutative operation both ways round. */
  eitherWay<T>(inst: Inst, match: (a: Id, b: Id) => T | undefined): T | undefined {
    const a = this.operand(inst, 0);
    const b = this.operand(inst, 1);
    return match(a, b) || match(b, a);
  }

  /** An operation with the result type of `like`, which also supplies the set for an extended instruction. */
  build(code: Code, like: Inst, ...args: Term[]): Expression {
    const type = this.ir.type(like);
    if (code < FIRST_GLSL_CODE) return expression(code, type, ...args);
    return expression(Op.ExtInst, type, this.ir.arg(like, 0), code - FIRST_GLSL_CODE, ...args);
  }

  // Types and constants

  typeIdOf(value: Id | Constant): Id {
    return typeof value === 'number' ? this.ir.typeOf(value) : value.type;
  }

  typeOf(value: Id | Constant): ValueType | undefined {
    return this.folder.types.of(this.typeIdOf(value));
  }

  /** Of a scalar or its components; 0 for a type that is not modelled. */
  widthOf(value: Id | Constant): number {
    return this.typeOf(value)?.width ?? 0;
  }

  /** The narrowest floats in which a device may compute `inst`. */
  workingWidth(inst: Inst): number {
    const id = this.ir.id(inst);
    return statedOn(this.ir, id) & Obligation.Relaxed ? 16 : this.widthOf(id);
  }

  constant(value: Id | Constant): Constant | undefined {
    return typeof value === 'number' ? this.folder.constantOf(value) : value;
  }

  /** A constant scalar, or what all components of a constant vector are. */
  scalar(value: Id | Constant): bigint | boolean | undefined {
    const constant = this.constant(value);
    return constant && asScalar(constant);
  }

  /** As `scalar`, for the bits of a number. */
  bits(value: Id | Constant): bigint | undefined {
    const scalar = this.scalar(value);
    return typeof scalar === 'bigint' ? scalar : undefined;
  }

  /** As `scalar`, for a float. */
  float(id: Id): number | undefined {
    const bits = this.bits(id);
    return bits === undefined ? undefined : decodeFloat(bits, this.widthOf(id));
  }

  /** The numbers in a constant float scalar, vector or matrix. */
  floats(constant: Constant): number[] {
    return floatsIn({ type: this.folder.types.of(constant.type)!, value: constant.value });
  }

  /** Whether a value is a float constant with nothing but zeros of either sign. */
  isFloatZero(id: Id): boolean {
    const constant = this.constant(id);
    if (!constant) return false;
    const sign = signBit(this.widthOf(id));
    return scalarsOf(constant.value).every((bits) => bits === 0n || bits === sign);
  }

  /** A scalar, vector or matrix constant with the same scalar everywhere. */
  filled(type: Id, scalar: Value): Constant | undefined {
    const valueType = this.folder.types.of(type);
    return valueType && valueType.shape <= Shape.Matrix ? { type, value: splat(valueType, scalar) } : undefined;
  }

  /** A scalar as a constant of `type`; any other as it is. */
  spread(type: Id, constant: Constant): Constant {
    const isSpread = typeof constant.value !== 'object' && this.folder.types.of(type)?.shape !== Shape.Scalar;
    return isSpread ? this.filled(type, constant.value)! : constant;
  }

  /** Whether one boolean may choose between composites. */
  allowsScalarCondition(): boolean {
    return this.ir.version >= (Version.V1_4 as number);
  }
}
