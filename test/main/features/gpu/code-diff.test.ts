import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { instructionOf, shapeOf } from '../../../../src/core/tools/gpu/machine-code';
import { alignCode } from '../../../../src/main/features/gpu/code-diff';
import { changeStarts, following, listingOf, rowsWith } from '../../../../src/renderer/features/gpu/rows';

const diffOf = (a: string[], b: string[], isBeside = false) =>
  listingOf(a.join('\n'), b.join('\n'), alignCode(a.join('\n'), b.join('\n')), isBeside);

describe('a line of machine code', () => {
  it.each([
    ['\tv_fma_f32 v3, v2, v2, 1.0    ; d54b0003 03ca0502', '\tv_fma_f32 v3, v2, v2, 1.0'],
    ['  s_mov_b32 m0, s2   // 000000000010: BEFC0302', '  s_mov_b32 m0, s2'],
    ['/*0010*/ MOV R1, R2 ; /* 0x00000a0000017a02 */', ' MOV R1, R2 ;'],
    ['\ts_nop 0 ; a remark', '\ts_nop 0 ; a remark'],
  ])('%j loses only its address and encoding', (line, rest) => expect(instructionOf(line)).toBe(rest));

  it.each([
    ['v_mov_b32 v1, s2', 'v_mov_b32 v17, s0', true],
    ['s_mov_b64 s[0:1], exec', 's_mov_b64 s[10:11], exec', true],
    ['s_branch BB4', 's_branch BB12', true],
    ['v_mov_b32 v1, s2', 'v_mov_b32 v1, v2', false],
    ['v_mov_b32 v1, 1', 'v_mov_b32 v1, 2', false],
    ['image_load v[0:1], v2', 'image_load v[0:3], v2', false],
    ['v_interp_p1_f32 v2, v0, attr0.y', 'v_interp_p1_f32 v2, v0, attr1.y', false],
    ['r1 = i2f.s16 r0', 'r1 = i2f.s32 r0', false],
  ])('%j is a renumbered %j: %s', (a, b, isAlike) => expect(shapeOf(a) === shapeOf(b)).toBe(isAlike));
});

it('tells changes from renumbering, and finds both', () => {
  const before = ['BB0:', ' mov v0, 1 ; 00000001', ' add v1, v0, v0 ; 00000002', ' end ; 00000003'];
  const after = ['BB0:', ' mov v2, 1 ; 00000004', ' shl v1, v2, 1 ; 00000005', ' end ; 00000006'];
  const { rows, counts } = diffOf(before, after);
  expect(rows.map(({ change }) => change)).toEqual(['same', 'renumbered', 'removed', 'added', 'same']);
  expect(counts).toEqual({ removed: 1, added: 1, renumbered: 1 });
  expect([changeStarts(rows, false), changeStarts(rows, true)]).toEqual([[2], [1]]);
  expect([rowsWith(rows, 'V0', false), rowsWith(rows, '0000', false)]).toEqual([[2], []]);
  expect([following([1, 3], 3, 1), following([1, 3], 1, -1), following([1, 3], 2, -1)]).toEqual([1, 3, 1]);
  expect(diffOf(before, after, true).rows[2]).toMatchObject({
    change: 'changed',
    before: { number: 3 },
    after: { number: 3 },
  });
});

it('shows every line of both sides in order, and pairs only those that are alike', () => {
  const code = fc.array(
    fc.nat(8).map((op) => `op${op}`),
    { minLength: 1, maxLength: 900, size: 'max' },
  );
  const property = fc.property(code, code, (a, b) => {
    const { rows } = diffOf(a, b);
    expect(rows.flatMap(({ before }) => before?.text ?? [])).toEqual(a);
    expect(rows.flatMap(({ after }) => after?.text ?? [])).toEqual(b);
    expect(rows.filter(({ change }) => change === 'renumbered')).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

it('finds just the edits in long code without one unique line', () => {
  const ops = fc.sample(fc.noBias(fc.nat(20)), { seed: 1, numRuns: 30_000 });
  const before = ops.map((op, at) => `op${op} v${at % 7}`);
  const after = ops.flatMap((op, at) => [
    ...(at % 50 === 9 ? [] : [`op${op} v${at % 5}`]),
    ...(at % 30 === 0 ? ['new'] : []),
  ]);
  expect(diffOf(before, after).counts).toMatchObject({ removed: 600, added: 1000 });
});
