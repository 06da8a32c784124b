import { integerValue } from '../../../ir/constants';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Op } from '../../../spirv/generated/enums';
import { isPlainAccessChain } from '../../../spirv/opcodes';
import { isReference, type Context } from '../module/context';
import { constantCode } from '../module/globals';
import { numericName, type Type } from '../module/types';
import { alias, call, Code, join, Precision, token, type Scalar } from '../text/code';
import { field, unary } from '../text/syntax';

/** Where an expression finds its operands. */
export interface Scope {
  readonly cx: Context;
  /** A name, or the expression itself if it is folded into its user. For a place in memory, that place. */
  code(id: Id): Code;
  /** Whether an instruction is written as a part of another: a lane of a swizzle, or one store of several. */
  isAbsorbed(inst: Inst): boolean;
}

/** The code for an instruction. Undefined if GLSL cannot say exactly that. */
export type Writer = (operation: Operation) => Code | undefined;

/** Whether the text has a pointer as the memory that it points to, and not as a value. */
export function isPlace(cx: Context, id: Id): boolean {
  const op = cx.ir.opOf(id);
  if (op === Op.Variable || isPlainAccessChain(op) || op === Op.ImageTexelPointer) return true;
  if (op !== Op.CopyObject && op !== Op.FunctionParameter) return false;
  const type = cx.typeOf(id);
  return op === Op.CopyObject ? type.op === Op.TypePointer && !isReference(type) : cx.isLogicalPointer(type);
}

const POINTEE = token('member', 'value');

/** The same bits with another signedness. */
export function cast(code: Code, from: Scalar | undefined, to: Scalar | undefined, { width, count }: Type): Code {
  if (from === to || (from !== 'int' && from !== 'uint') || (to !== 'int' && to !== 'uint')) return code;
  if (code.kind === 'number' && /^\d{1,9}u?$/.test(code.text))
    return token('number', `${parseInt(code.text)}${to === 'uint' ? 'u' : ''}`, code.def);
  return code.form === 'cast' ? code.left! : call(numericName(to, width, count), [code]).madeOf('cast', code);
}

/** An instruction that is being written, or the one inside an OpSpecConstantOp. */
export class Operation {
  readonly cx: Context;
  readonly ir: Module;
  readonly op: Op;
  readonly type: Type;
  readonly count: number;
  /** Makes the first operand of medium precision a high one. */
  widens = false;
  /** Writes float constants with all their digits. */
  isInFull = false;
  private readonly first: number;

  constructor(
    readonly scope: Scope,
    readonly inst: Inst,
  ) {
    const { ir } = (this.cx = scope.cx);
    const op = ir.op(inst);
    this.ir = ir;
    this.first = op === Op.SpecConstantOp ? 1 : op === Op.ExtInst ? 2 : 0;
    this.op = op === Op.SpecConstantOp ? ir.literal(inst, 0) : op;
    this.type = this.cx.type(ir.type(inst));
    this.count = ir.argCount(inst) - this.first;
  }

  id(index: number): Id {
    return (index < this.count ? this.ir.arg(this.inst, this.first + index) : 0) as Id;
  }

  literals(from: number): number[] {
    return this.ir.args(this.inst, this.first + from);
  }

  /** The value of an operand that is an integer constant. */
  constant(index: number): number | undefined {
    return integerValue(this.ir, this.id(index));
  }

  typeAt(index: number): Type {
    return this.cx.typeOf(this.id(index));
  }

  value(index: number): Code {
    const id = this.id(index);
    if (this.isInFull && this.isLiteral(id)) return constantCode(this.cx, id, { isInFull: true });
    const code = valueOf(this.scope, id);
    if (!this.widens || code.precision !== Precision.Medium) return code;
    this.widens = false;
    const type = this.cx.typeCode(this.typeAt(index));
    declareInstruction(this.cx, `id = ${Op.CopyObject}`, type, '__highp', [type]);
    return call('__highp', [code]).at(Precision.High);
  }

  values(from = 0): Code[] {
    const values: Code[] = [];
    for (let index = from; index < this.count; index++) values.push(this.value(index));
    return values;
  }

  /** An integer operand with this signedness. Any other is left as it is. */
  as(index: number, scalar: Scalar | undefined): Code {
    const type = this.typeAt(index);
    if (type.scalar === scalar || !type.isInteger || (scalar !== 'int' && scalar !== 'uint')) return this.value(index);
    if (this.isLiteral(this.id(index))) return constantCode(this.cx, this.id(index), { scalar });
    return cast(this.value(index), type.scalar, scalar, type);
  }

  /** An index or a number of bits, which may have either signedness. */
  amount(index: number): Code {
    const value = this.constant(index);
    if (value !== undefined && value >= 0 && value < 2 ** 31)
      return token('number', String(value), this.ir.def(this.id(index)));
    const code = this.value(index);
    if (code.form === 'cast' && this.typeAt(index).width === 32) return code.left!;
    return code;
  }

  /** Gives the result's type to code that GLSL computes with this signedness. */
  result(code: Code, scalar: Scalar | undefined): Code {
    return cast(code, scalar, this.type.scalar, this.type);
  }

  place(index: number): Code {
    return placeOf(this.scope, this.id(index));
  }

  private isLiteral(id: Id): boolean {
    const { ir } = this;
    const op = ir.opOf(id);
    if (op !== Op.ConstantComposite)
      return op === Op.Constant || (op === Op.ConstantNull && !!this.cx.typeOf(id).scalar);
    return this.cx.typeOf(id).isVector && ir.args(ir.def(id)).every((part) => ir.opOf(part) === Op.Constant);
  }
}

export function valueOf(scope: Scope, id: Id): Code {
  const code = scope.code(id);
  return isPlace(scope.cx, id) ? unary('&', code) : code;
}

export function placeOf(scope: Scope, id: Id): Code {
  const { cx } = scope;
  const code = scope.code(id);
  if (isPlace(cx, id)) return code;
  if (!isReference(cx.typeOf(id))) return unary('*', code);
  if (!cx.isReferencedAsBlock(cx.pointeeOf(id))) return field(code, POINTEE);
  const block = alias(code);
  block.view = { isBlock: true };
  return block;
}

/** Has the compiler turn calls of an intrinsic into the very instruction. */
export function declareInstruction(
  cx: Context,
  which: string,
  result: Code,
  name: string,
  parameters: readonly (Code | string)[],
): void {
  cx.require('EXT_spirv_intrinsics');
  cx.need(join([`spirv_instruction(${which}) `, result, ' ', call(name, parameters), ';']));
}
