import { mixHash } from '../../../base/hash';
import type { Input } from '../../../exec';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Op } from '../../../spirv/generated/enums';
import { isSpecConstant } from '../../../spirv/opcodes';
import { hasOwnText } from './texts';

/** All that it takes to show a fault. Plain data. */
export interface Case {
  readonly words: Uint32Array;
  readonly flags: readonly string[];
  /** For a change of behaviour: what the shader reads when it shows. */
  readonly input?: Input;
}

/** Compared from the left. Only a lighter case takes the place of another, so a reduction ends. */
export type Weight = readonly number[];

/** A constant in the place of a computation is a gain, but two are not. */
const [CODE_WEIGHT, GLOBAL_WEIGHT] = [5, 4];

export function weightOf(ir: Module, { words, flags, input }: Case): Weight {
  let [texts, size, oddity] = [0, 0, 0];
  for (const inst of ir.instructions()) {
    if (hasOwnText(ir, inst)) texts++;
    size += ir.functionOf(inst) ? CODE_WEIGHT : GLOBAL_WEIGHT;
    oddity += oddityOf(ir, inst);
  }
  const ofInput = (input?.values ?? []).reduce((sum, { value }) => sum + oddityOfLiteral(value), 0);
  return [
    texts,
    size,
    flags.filter(Boolean).length,
    oddity,
    words.length,
    Number(Boolean(input?.resources)),
    input?.invocations ?? 0,
    ofInput,
  ];
}

/** How far an instruction is from the plainest of its kind. */
function oddityOf(ir: Module, inst: Inst): number {
  const op = ir.op(inst);
  if (op === Op.Undef) return 9;
  if (op === Op.ExecutionMode) return ir.args(inst, 2).filter((word) => word > 1).length;
  const ofKind = isSpecConstant(op) ? 3 : 0;
  if (op !== Op.Constant && op !== Op.SpecConstant) return ofKind;
  const top = ir.literal(inst, ir.argCount(inst) - 1);
  const isOne = ir.opOf(ir.type(inst)) === Op.TypeFloat ? [0x3c00, 0x3f800000, 0x3ff00000].includes(top) : top === 1;
  return ofKind + (isOne ? 1 : ir.args(inst).some(Boolean) ? 2 : 0);
}

export function oddityOfLiteral(value: unknown): number {
  return Number(value) === 0 ? 0 : Number(value) === 1 ? 1 : 2;
}

export function isLighter(a: Weight, b: Weight): boolean {
  const at = a.findIndex((part, index) => part !== b[index]);
  return at >= 0 && a[at] < b[at];
}

/** The same for equal cases, and in practice for no others. */
export function keyOf({ words, flags, input }: Case): string {
  let [first, second] = [0, words.length];
  for (const word of words) [first, second] = [mixHash(first, word), mixHash(second, ~word ^ first)];
  return JSON.stringify([
    first,
    second,
    flags.filter(Boolean),
    input && { ...input, resources: Boolean(input.resources) },
  ]);
}
