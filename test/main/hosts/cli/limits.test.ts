import { truncateSync } from 'node:fs';
import { Readable } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import {
  doublingCalls,
  doublingStructs,
  longLoops,
  nestedArrays,
  nestedIfs,
} from '../../../../bench/extreme-modules.js';
import { assemble, optimize, parse, verify } from '../../../../src/core';
import { MAX_INPUT_BYTES } from '../../../../src/core/base/limits';
import { readInputFile, readWhole } from '../../../../src/main/platform/files';
import { workspace } from '../../../support/spirscope';

// Reaching the real limit on growth takes many seconds; bench/limits.js does that.
vi.mock(import('../../../../src/core/base/limits'), async (original) => ({
  ...(await original()),
  MAX_GROWTH: 2000 as never,
}));

const withBound = (bound: number) => new Uint32Array(assemble(nestedIfs(1)).buffer).with(3, bound);

function countAfter(text: string, flag: string, opcode: string) {
  const { binary } = optimize(text, [flag]);
  expect(verify(binary)).toEqual([]);
  return parse(binary).instructions.filter((instruction) => instruction.opcode === opcode).length;
}

describe('past a limit', () => {
  test('a file is refused, and so is a stream without end', async () => {
    const path = workspace().path('in.spv');
    truncateSync(path, MAX_INPUT_BYTES + 1);
    await expect(readInputFile(path)).rejects.toThrow('over the limit of 256 MB');
    const part = Buffer.alloc(1 << 20);
    const endless = new Readable({ read: () => void endless.push(part) });
    await expect(readWhole(endless)).rejects.toThrow('over the limit of 256 MB');
  });

  test('nesting is refused', () => {
    expect(verify(nestedIfs(1023))).toEqual([]);
    expect(() => optimize(nestedIfs(1024), ['-O'])).toThrow('nested deeper than the limit of 1023');
  });

  test('an id bound is refused, unless the limit is raised', () => {
    expect(verify(withBound(4_194_303))).toEqual([]);
    expect(() => optimize(withBound(4_194_304), [])).toThrow('over the limit of 4194303');
    expect(
      parse(optimize(withBound(4_194_304), ['--max-id-bound=5000000', '--compact-ids']).binary).bound,
    ).toBeLessThan(30);
    expect(() => optimize(withBound(2 ** 32 - 1), ['--max-id-bound=4294967295'])).toThrow('the most that can be held');
  });
});

describe('a tiny module stays small', () => {
  test('if its inlining would explode', () => {
    expect(countAfter(doublingCalls(6), '-O', 'OpFunctionCall')).toBe(0);
    expect(countAfter(doublingCalls(60), '-O', 'OpFunctionCall')).toBe(120);
  });

  test('if its loops together are too long to unroll', () => {
    expect(countAfter(longLoops(1, 4e9), '--loop-unroll', 'OpLoopMerge')).toBe(1);
    // A trip has 9 instructions, so two of these fit.
    expect(countAfter(longLoops(5, 100), '--loop-unroll', 'OpLoopMerge')).toBe(3);
  });

  test.each([
    ['array', nestedArrays(1, 2 ** 31)],
    ['array of arrays', nestedArrays(6, 90)],
    ['struct', doublingStructs(60)],
  ])('if it has a huge %s', (_, text) => {
    expect(countAfter(text, '-Os', 'OpVariable')).toBeLessThan(200);
  });
});
