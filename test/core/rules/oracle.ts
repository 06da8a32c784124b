import { expect } from 'vitest';
import { NO_ID, type Id } from '../../../src/core/ir/handles';
import type { Rule } from '../../../src/core/ir/journal';
import type { Module } from '../../../src/core/ir/module';
import { parseModule } from '../../../src/core/ir/parse';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../src/core/pipeline/pipelines';
import { ConstantPool } from '../../../src/core/semantics/constants/constant-pool';
import { coreOperation, glslOperation } from '../../../src/core/semantics/constants/evaluator';
import { floatsIn } from '../../../src/core/semantics/constants/folder';
import { decodeFloat } from '../../../src/core/semantics/values/floats';
import {
  Domain,
  partOf,
  partTypeOf,
  Shape,
  type TypedValue,
  type Value,
  type ValueType,
} from '../../../src/core/semantics/values/values';
import { Op } from '../../../src/core/spirv/generated/enums';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { verify } from '../../../src/core/verifier';
import { edgeFloat, edgeInteger, moderateFloat, type Random } from './expressions';

/** Stands for a scalar of an OpUndef. No number has these bits, and expressions only move it. */
const UNDEFINED = -1n;
const FRACTION_BITS: Record<number, number> = { 16: 10, 32: 23, 64: 52 };

function build(type: ValueType, scalar: (type: ValueType) => Value): Value {
  if (type.shape === Shape.Scalar) return scalar(type);
  return Array.from({ length: type.count! }, (_, i) => build(partTypeOf(type, i), scalar));
}

function leavesOf({ type, value }: TypedValue): TypedValue[] {
  if (type.shape === Shape.Scalar) return [{ type, value }];
  return Array.from({ length: type.count! }, (_, i) =>
    leavesOf({ type: partTypeOf(type, i), value: partOf(type, value, i)! }),
  ).flat();
}

/** Runs a module's one function with the evaluator. Undefined if any step is. */
function execute(ir: Module, inputs: readonly Value[]) {
  const pool = new ConstantPool(ir);
  const [func] = ir.functions();
  const values = new Map(ir.parameters(func).map((id, i) => [id, inputs[i]]));
  const seen: TypedValue[] = [];
  const read = (id: Id) => {
    const type = pool.types.of(ir.typeOf(id))!;
    const typed = { type, value: values.get(id) ?? pool.constantOf(id)?.value ?? build(type, () => UNDEFINED) };
    seen.push(typed);
    return typed;
  };
  for (let [previous, block] = [NO_ID, ir.entryBlock(func)]; ;) {
    for (const inst of ir.body(block)) {
      const [op, args] = [ir.op(inst), ir.args(inst)];
      if (op === Op.ReturnValue) return { result: read(args[0]), seen };
      if (op === Op.Branch) [previous, block] = [block, args[0]];
      else if (op === Op.BranchConditional) [previous, block] = [block, args[read(args[0]).value ? 1 : 2]];
      else if (op === Op.Phi) values.set(ir.id(inst), read(args[args.indexOf(previous) - 1]).value);
      else if (op !== Op.SelectionMerge) {
        const operation = op === Op.ExtInst ? glslOperation(args[1]) : coreOperation(op);
        const operands = ir.idArgs(inst).slice(op === Op.ExtInst ? 1 : 0);
        const value = operation!.compute(
          pool.types.of(ir.type(inst))!,
          operands.map(read),
          args.slice(operands.length),
        );
        if (value === undefined) return undefined;
        values.set(ir.id(inst), value);
      }
    }
  }
}

function simplify(ir: Module) {
  const fired: Rule[] = [];
  runPasses(ir, parsePipeline(['--simplify-instructions']), {
    record: true,
    afterPass: ({ journal }) =>
      fired.push(...journal!.rules.filter((_, i) => !journal!.remarks.some(({ rule }) => rule === i))),
  });
  return fired;
}

function agrees(expected: TypedValue, actual: Value, tolerance: number | undefined) {
  if (expected.value === UNDEFINED || expected.value === actual) return true;
  if (expected.type.domain !== Domain.Float || actual === UNDEFINED) return false;
  const { width } = expected.type;
  const [a, b] = [expected.value, actual].map((bits) => decodeFloat(bits as bigint, width));
  if (tolerance === undefined) return Number.isNaN(a) && Number.isNaN(b);
  return Math.abs(a - b) <= tolerance * 2 ** -FRACTION_BITS[width];
}

/**
 * Simplifies a module, and holds the result to the original on random inputs: bit for bit, or after an inexact rule
 * within `lastPlaces` units of rounding of its largest number, wherever the original stays finite.
 */
export function checkAgainstEvaluator(source: string, random: Random, lastPlaces = 4) {
  const { words } = assemble(source, { targetEnv: 'spv1.4' });
  const [before, after] = [parseModule(words), parseModule(words)];
  const fail = (why: string) => expect.fail(`${why}\n${disassemble(words)}\nbecame\n${disassemble(after.toWords())}`);
  for (const { message } of verify(before)) fail(`the case is invalid: ${message}`);
  const fired = simplify(after);
  for (const { message } of verify(after)) fail(message);
  for (const { name } of simplify(after)) fail(`${name} fires only in a second run`);

  const isInexact = fired.some((rule) => rule.inexact);
  const { types } = new ConstantPool(before);
  const scalar = ({ domain, width }: ValueType) => {
    if (domain === Domain.Boolean) return random.below(2) === 0;
    return (domain === Domain.Integer ? edgeInteger : isInexact ? moderateFloat : edgeFloat)(random, width);
  };
  let comparisons = 0;
  for (let trial = 0; trial < 12 && fired.length > 0; trial++) {
    const inputs = before.parameters(before.functions()[0]).map((id) => build(types.of(before.typeOf(id))!, scalar));
    const expected = execute(before, inputs);
    const tolerance = isInexact
      ? lastPlaces * Math.max(0, ...(expected?.seen.flatMap(floatsIn).map(Math.abs) ?? []))
      : undefined;
    if (!expected || !Number.isFinite(tolerance ?? 0)) continue;
    const actual = execute(after, inputs);
    const leaves = actual && leavesOf(actual.result);
    if (!leaves || !leavesOf(expected.result).every((leaf, i) => agrees(leaf, leaves[i].value, tolerance))) {
      fail(
        `${fired.map(({ name }) => name).join(', ')} changed the result for the inputs ${inputs.map(String).join(' / ')}`,
      );
    }
    comparisons++;
  }
  const lines = fired.map(({ line }) => line);
  return { rules: fired.map(({ name }) => name), lines, comparisons, words: after.toWords() };
}
