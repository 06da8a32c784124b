import { beforeAll, describe, expect, test } from 'vitest';
import {
  coreOperation,
  EVALUATED_GLSL,
  EVALUATED_OPS,
  glslOperation,
} from '../../../../../src/core/semantics/constants/evaluator';
import { isDenormal, signBit } from '../../../../../src/core/semantics/values/floats';
import { Accuracy } from '../../../../../src/core/semantics/operations/operation';
import { Domain } from '../../../../../src/core/semantics/values/values';
import { Glsl } from '../../../../../src/core/spirv/generated/enums';
import { INSTRUCTIONS, opName } from '../../../../../src/core/spirv/grammar';
import { spirvValComplaint } from '../../../../support/spirv-val';
import { hasCpuDriver, runOnCpuDriver } from '../../../../support/vulkan';
import type { Case } from './case';
import { COMPOSITE_CASES } from './composite-cases';
import { DRIVER_FAULTS } from './driver-faults';
import { rowsFor } from './edge-values';
import { FLOAT_CASES } from './float-cases';
import { GEOMETRY_CASES } from './geometry-cases';
import { INTEGER_CASES } from './integer-cases';
import { Kernel, WORKGROUP_SIZE } from './kernel';
import { exactly, isBounded, Precision } from './precision';
import { bitsOf, leavesOf, numberOf, valueFrom, type Type } from './types';

const CASES = [...INTEGER_CASES, ...FLOAT_CASES, ...GEOMETRY_CASES, ...COMPOSITE_CASES];

const isCore = ({ name }: Case) => name.startsWith('Op');
const titleOf = ({ name, type, operands, instead }: Case) =>
  `${name} ${type.name} (${operands.map((operand) => operand.name).join(', ')})${instead ? ' by other instructions' : ''}`;
const operationOf = (c: Case) =>
  (isCore(c) ? coreOperation(INSTRUCTIONS.named(c.name)!.value) : glslOperation(Glsl[c.name as keyof typeof Glsl]))!;

test('each operation of the evaluator has a case', () => {
  const names = [...EVALUATED_OPS.map(opName), ...EVALUATED_GLSL.map((instruction) => Glsl[instruction])];
  expect(new Set(CASES.map(({ name }) => name))).toEqual(new Set(names));
});

function emit(kernel: Kernel, c: Case, operands: string[]) {
  if (c.instead) return c.instead(kernel, operands);
  if (!isCore(c)) return kernel.op('ExtInst', c.type, '%glsl', c.name, ...operands);
  const literals = c.literals ?? [];
  return kernel.op(c.name.slice('Op'.length), c.type, ...operands, ...literals.map((literal) => `!${literal}`));
}

/** One shader for cases with the same operands, which it loads from the buffer so that the driver cannot fold them. */
function prepare(batch: Case[]) {
  const kernel = new Kernel();
  const operands = batch[0].operands.map((type) => kernel.load(type));
  const places = batch.map((c) => {
    const start = kernel.slots;
    kernel.store(c.type, emit(kernel, c, operands));
    return { c, start, end: kernel.slots };
  });
  const rows = rowsFor(batch[0].operands.flatMap(leavesOf));
  const workgroups = Math.ceil(rows.length / WORKGROUP_SIZE);
  const buffer = new BigUint64Array(workgroups * WORKGROUP_SIZE * kernel.slots);
  rows.forEach((row, i) => buffer.set(row, i * kernel.slots));
  return { dispatch: { words: kernel.assemble(), buffer, workgroups }, places, rows, stride: kernel.slots };
}

interface Trials {
  rows: bigint[][];
  resultOf: (row: number) => bigint[];
}

function runAll() {
  const batches = new Map<string, Case[]>();
  for (const c of CASES) {
    const key = c.operands.map(({ name, values = [] }) => [name, ...values].join()).join(' ');
    batches.set(key, [...(batches.get(key) ?? []), c]);
  }
  const prepared = [...batches.values()].map(prepare);
  for (const { dispatch, places } of prepared) {
    expect(spirvValComplaint(dispatch.words, 'vulkan1.3'), titleOf(places[0].c)).toBeUndefined();
  }
  const buffers = runOnCpuDriver(prepared.map(({ dispatch }) => dispatch));
  const trials = new Map<Case, Trials>();
  prepared.forEach(({ places, rows, stride }, i) => {
    for (const { c, start, end } of places) {
      trials.set(c, { rows, resultOf: (row) => [...buffers[i].subarray(row * stride + start, row * stride + end)] });
    }
  });
  return trials;
}

const isTiny = (leaf: Type, bits: bigint) =>
  leaf.domain === Domain.Float && isDenormal(numberOf(leaf, bits), leaf.width);
const numbersOf = (leaves: Type[], bits: bigint[]) => bits.map((x, i) => numberOf(leaves[i], x));
const show = (leaves: Type[], bits: bigint[] | undefined) =>
  bits
    ?.map((x, i) => `0x${x.toString(16)}${leaves[i].domain === Domain.Float ? ` (${numberOf(leaves[i], x)})` : ''}`)
    .join(', ');

/** What is wrong in each row, and how many rows had a result that could have been wrong. */
function judge(c: Case, { rows, resultOf }: Trials) {
  const operation = operationOf(c);
  const [inputs, outputs] = [c.operands.flatMap(leavesOf), leavesOf(c.type)];
  const precision = new Precision((inputs[0].domain === Domain.Float ? inputs : outputs)[0].width);
  const driverFaults = DRIVER_FAULTS.filter(({ cases }) => cases.test(titleOf(c)));
  const movesBits = operation.accuracy === Accuracy.Bitwise;

  const evaluate = (row: bigint[]) => {
    const bits = [...row];
    const value = operation.compute(
      c.type,
      c.operands.map((type) => ({ type, value: valueFrom(type, bits) })),
      c.literals ?? [],
    );
    return value === undefined ? undefined : bitsOf(c.type, value);
  };
  // Any NaN will do. Lavapipe has no DenormPreserve, so it may flush a denormal result or operand.
  const agree = (leaf: Type, ours: bigint, theirs: bigint) => {
    if (ours === theirs || movesBits) return ours === theirs;
    const number = numberOf(leaf, theirs);
    return Number.isNaN(number) ? Number.isNaN(numberOf(leaf, ours)) : number === 0 && isTiny(leaf, ours);
  };
  const flushed = (row: bigint[]) =>
    row.map((x, i) => (!movesBits && isTiny(inputs[i], x) ? x & signBit(inputs[i].width) : x));

  let compared = 0;
  const faultIn = (row: bigint[], ours: bigint[] | undefined, theirs: bigint[]) => {
    const numbers = numbersOf(inputs, row);
    if (c.isUndefined?.(numbers, row)) return ours && 'the result is undefined';
    const ranges = c.allowed?.(
      precision,
      numbers.map((x, i) => (inputs[i].domain === Domain.Float ? precision.operand(x) : exactly(x))),
    );
    if (!ours) return c.mayBeUndefined && !ranges?.some(isBounded) ? undefined : 'the result is defined';
    const isAllowed = (bits: bigint[]) =>
      (c.unpack?.(bits[0]) ?? numbersOf(outputs, bits)).every(
        (x, i) => !isBounded(ranges![i]) || (x >= ranges![i][0] && x <= ranges![i][1]),
      );
    if (ranges && !isAllowed(ours)) return `ours is outside ${ranges.join(' ')}`;
    if (driverFaults.some(({ when }) => when(numbers, inputs[0].width))) return undefined;
    if (!ranges || ranges.some(isBounded)) compared++;
    if (ranges) return isAllowed(theirs) ? undefined : `the driver's is outside ${ranges.join(' ')}`;
    const matches = (bits: bigint[] | undefined) => bits?.every((x, i) => agree(outputs[i], x, theirs[i]));
    return matches(ours) || matches(evaluate(flushed(row))) ? undefined : 'they differ';
  };
  const faults = rows.flatMap((row, i) => {
    const [ours, theirs] = [evaluate(row), resultOf(i)];
    const fault = faultIn(row, ours, theirs);
    return fault
      ? `${show(inputs, row)}: ours ${show(outputs, ours)}, the driver's ${show(outputs, theirs)}: ${fault}`
      : [];
  });
  return { faults, compared };
}

describe.runIf(hasCpuDriver())('the evaluator agrees with the CPU Vulkan driver', () => {
  let trials: Map<Case, Trials>;
  beforeAll(() => {
    trials = runAll();
  });

  test.each(CASES.map((c) => [titleOf(c), c] as const))('%s', (_, c) => {
    const { rows } = trials.get(c)!;
    const { faults, compared } = judge(c, trials.get(c)!);
    expect(faults.slice(0, 5), `${faults.length} of ${rows.length} rows`).toEqual([]);
    expect(compared).toBeGreaterThanOrEqual(rows.length / 10);
  });
});
