import { expect, test } from 'vitest';
import type { Pass } from '../../../src/core/passes/utils/pass';
import { Op } from '../../../src/core/spirv/generated/enums';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { hasTool } from '../../support/tools';
import { hasCpuDriver } from '../../support/vulkan';
import { generate } from './generator';
import { times } from './generator/types';
import { driverVerdicts, spirvValComplaints } from './judges';
import { Net } from './net';
import { optimize } from './trial';

const SLICE = 30;
const seeds = (count: number) => times(count, (i) => i + 1);

/** Removes the last instruction of a kind, whatever depends on it. */
function planted(op: Op) {
  const run: Pass['run'] = ({ ir, editor }) => {
    const victim = ir.instructions().findLast((inst) => ir.op(inst) === op)!;
    editor.step({ name: 'planted', reason: '' }, victim);
    editor.remove(victim);
  };
  return () => [{ pass: { name: 'planted', description: '', run }, argument: undefined }];
}

test('generated modules pass every judge after random passes', () => {
  const net = new Net({ driverStride: 10 });
  expect(net.cast(seeds(SLICE)).map(({ seed, judge, message }) => `${seed}, ${judge}: ${message}`)).toEqual([]);
  expect(net.answers.get('verify: same')).toBeGreaterThan(SLICE / 3);
  if (hasTool('spirv-val')) expect(net.answers.get('spirv-val: valid')).toBe(SLICE);
  if (hasCpuDriver()) expect(net.answers.get('driver: same')).toBeGreaterThan(0);
  expect(net.rules.size).toBeGreaterThan(SLICE);
});

test('a seed decides its module', () => {
  expect(generate(1).words).toEqual(generate(1).words);
  expect(generate(1).words).not.toEqual(generate(2).words);
});

test('a pass that loses a store is caught by verify, and the module is shrunk', async () => {
  const net = new Net({ driverStride: Infinity, plan: planted(Op.Store) });
  const [failure] = net.cast(seeds(3));
  expect(failure.judge).toBe('verify');
  const { words } = await net.shrink(failure);
  expect(words.length).toBeLessThan(failure.words.length / 3);
  expect(disassemble(words).match(/OpStore/g)).toHaveLength(1);
});

test('a pass that loses a terminator is caught by the verifier', () => {
  expect(new Net({ driverStride: Infinity, plan: planted(Op.Return) }).cast([1])).toMatchObject([
    { judge: 'verifier' },
  ]);
});

test.skipIf(!hasTool('spirv-val'))('spirv-val tells which of a batch is invalid', () => {
  const { words } = generate(1);
  const broken = optimize({ words, flags: [] }, planted(Op.Return)).words;
  expect(spirvValComplaints([words, broken, words]).map(Boolean)).toEqual([false, true, false]);
});

test.skipIf(!hasCpuDriver())('the driver tells a lost store', () => {
  const module = seeds(SLICE)
    .map(generate)
    .find(({ suitsDriver, isFragment }) => suitsDriver && !isFragment)!;
  const after = optimize({ words: module.words, flags: [] }, planted(Op.Store)).words;
  expect(driverVerdicts([{ module, before: module.words, after }])).toEqual(['differs']);
});
