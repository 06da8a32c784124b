import type { Id, Inst } from '../ir/handles';
import { codeOf, glsl, operandOf } from '../semantics/codes';
import type { ConstantPool } from '../semantics/constants/constant-pool';
import { asScalar } from '../semantics/constants/folder';
import { allOnes } from '../semantics/values/values';
import { Glsl, Op } from '../spirv/generated/enums';

/** How a caller sees the operands: a pass as they are declared, a report also through variables. */
type Operands = Pick<ConstantPool, 'ir' | 'types' | 'constantOf'>;

/** The least run of ones from bit 0 that covers `bits`. */
export function smear(bits: bigint): bigint {
  return bits === 0n ? 0n : allOnes(bits.toString(2).length);
}

function widthOf({ ir, types }: Operands, id: Id): number {
  return types.of(ir.typeOf(id))?.width ?? 64;
}

/** An operand's bits, if they are constant and the same in every component. */
function bitsAt(operands: Operands, inst: Inst, index: number): bigint | undefined {
  const constant = operands.constantOf(operandOf(operands.ir, inst, index));
  const scalar = constant && asScalar(constant);
  return typeof scalar === 'bigint' ? scalar : undefined;
}

/** A shift's constant amount, unless that leaves the result undefined. */
function shiftAmount(operands: Operands, shift: Inst): bigint | undefined {
  const amount = bitsAt(operands, shift, 1);
  return amount !== undefined && amount < widthOf(operands, operands.ir.id(shift)) ? amount : undefined;
}

/** The bits that an integer may have set, as far as its own instruction shows. */
export function possibleBits(operands: Operands, id: Id): bigint {
  const { ir } = operands;
  const def = ir.def(id);
  const all = allOnes(widthOf(operands, id));
  switch (codeOf(ir, def)) {
    case Op.BitwiseAnd:
      return bitsAt(operands, def, 1) ?? bitsAt(operands, def, 0) ?? all;
    case glsl(Glsl.UMin):
      return smear(bitsAt(operands, def, 1) ?? bitsAt(operands, def, 0) ?? all);
    case Op.ShiftRightLogical:
      return all >> (shiftAmount(operands, def) ?? 0n);
    case Op.ShiftLeftLogical:
      return all & (all << (shiftAmount(operands, def) ?? 0n));
    case Op.UMod:
      return smear(greatestRemainder(operands, def) ?? all);
    case Op.UConvert:
      return all & allOnes(widthOf(operands, ir.arg(def, 0)));
    case Op.BitFieldUExtract: {
      const count = bitsAt(operands, def, 2);
      return count !== undefined && count < 64n ? all & allOnes(Number(count)) : all;
    }
    case Op.Select:
      return (bitsAt(operands, def, 1) ?? all) | (bitsAt(operands, def, 2) ?? all);
    default:
      return all;
  }
}

/** Of an unsigned integer. A remainder has a closer bound than its bits give. */
export function greatestValue(operands: Operands, id: Id): bigint {
  const { ir } = operands;
  const remainder = ir.opOf(id) === Op.UMod ? greatestRemainder(operands, ir.def(id)) : undefined;
  return remainder ?? possibleBits(operands, id);
}

function greatestRemainder(operands: Operands, inst: Inst): bigint | undefined {
  const divisor = bitsAt(operands, inst, 1);
  return divisor ? divisor - 1n : undefined;
}
