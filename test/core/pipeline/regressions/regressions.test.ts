import { describe, expect, it } from 'vitest';
import { rootOf } from '../../../../src/core/semantics/pointers';
import { integerValue, uintConstant } from '../../../../src/core/ir/constants';
import { decorationValue } from '../../../../src/core/ir/decorations';
import { Editor } from '../../../../src/core/ir/editor';
import type { Module } from '../../../../src/core/ir/module';
import { runPasses } from '../../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../../src/core/pipeline/pipelines';
import { Decoration, Op } from '../../../../src/core/spirv/generated/enums';
import { disassemble } from '../../../../src/core/spirv/text/disassembler';
import { casesIn } from '../../../support/cases';

// Each module here is one that some spirv-opt release gets wrong. Its header gives the flags and the right result.
const { names, load } = casesIn(import.meta.dirname);

describe.each(names)('%s', (name) => {
  const { field, patterns, run } = load(name);

  it.each([field('flags')[0], '-O', '-Os'])('stays valid with %s, and still writes its output', (flags) => {
    expect(run(flags).count('OpStore')).toBeGreaterThan(0);
  });

  it.each(patterns)('matching /%s/ is %s', (pattern, isWanted) => {
    expect(new RegExp(pattern).test(disassemble(run().words))).toBe(isWanted);
  });
});

/** What a module stores last, found by making constants of its reads from binding 0 and folding. */
function resultFor(ir: Module, input: number[]) {
  // The second round is for a load whose address depends on the input.
  for (let round = 0; round < 2; round++) {
    const editor = new Editor(ir);
    for (const load of ir.instructions().filter((inst) => ir.op(inst) === Op.Load)) {
      const pointer = ir.arg(load, 0);
      if (decorationValue(ir, rootOf(ir, pointer), Decoration.Binding) !== 0 || input.length === 0) continue;
      editor.step({ name: 'input', reason: '' }, load);
      editor.replace(load, uintConstant(editor, input[integerValue(ir, ir.arg(ir.def(pointer), 2))!]));
    }
    runPasses(ir, parsePipeline(['-O']));
  }
  return integerValue(
    ir,
    ir.arg(
      ir.instructions().findLast((inst) => ir.op(inst) === Op.Store)!,
      1,
    ),
  );
}

const round = (v: number) => Math.fround(Math.fround(v * Math.fround(0.7)) + Math.fround(0.7));
const bitsOf = (v: number) => new Uint32Array(Float32Array.of(v).buffer)[0];

it.each([
  ['bitcast-short2-to-uint', [5], 5 ^ 0x0003fffe],
  ['insert-into-null-struct', [3], 9],
  ['insert-into-null-struct', [4], 0],
  ['insert-into-spec-sized-array', [17], 17],
  ['load-through-stored-pointer', [1, 10, 20], 30],
  ['load-through-stored-pointer', [2, 10, 20], 60],
  ['merge-return-debug-definition', [0], 1],
  ['merge-return-debug-definition', [21], 42],
  ['negate-of-udiv', [100], 4294967282],
  ['scale-by-selected-scalar', [1], 12],
  ['scale-by-selected-scalar', [2], 20],
  ['unroll-drops-nocontraction', [11], bitsOf(round(round(round(11))))],
  ['unroll-postincrement-exit', [], 2],
])('%s with input %j gives %i', (name, input, expected) => {
  expect(resultFor(load(`${name}.spvasm`).run().ir, input)).toBe(expected);
});

it('call-returning-buffer-pointer keeps the whole round trip', () => {
  const { def } = load('call-returning-buffer-pointer.spvasm').run();
  expect([def('%ptr'), def('%cast'), def('%back')]).toEqual([
    'OpFunctionCall %p_phys %to_ptr %addr',
    'OpConvertUToPtr %p_phys %raw',
    'OpConvertPtrToU %ulong %ptr',
  ]);
});
