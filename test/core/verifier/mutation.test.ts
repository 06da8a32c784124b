import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/core/base/errors';
import { parseModule } from '../../../src/core/ir/parse';
import { verify } from '../../../src/core/verifier';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { spirvValComplaint } from '../../support/spirv-val';
import { hasTool } from '../../support/tools';
import { diagnose, sourceOf } from './faults';

const LINES = sourceOf({
  globals: `%pair = OpTypeStruct %int %v4float; %local_pair = OpTypePointer Function %pair; %zero = OpConstantNull %pair
    %signature = OpTypeFunction %int %local_pair`,
  main: `%p = OpVariable %local_pair Function %zero; OpBranch %header
    %header = OpLabel; %i = OpPhi %int %int_0 %entry %next %latch; %more = OpSLessThan %bool %i %int_4
    OpLoopMerge %done %latch None; OpBranchConditional %more %body %done
    %body = OpLabel; OpSelectionMerge %join None; OpSwitch %i %join 0 %first 1 %second
    %first = OpLabel; %color = OpLoad %v4float %in_v4float; %slot = OpAccessChain %local_v4float %p %int_1
    OpStore %slot %color; OpBranchConditional %true %second %latch
    %second = OpLabel; %n = OpFunctionCall %int %callee %p; OpStore %out_int %n; OpBranch %join
    %join = OpLabel; OpBranch %latch
    %latch = OpLabel; %next = OpIAdd %int %i %int_1; OpBranch %header
    %done = OpLabel; OpReturn`,
  functions: `%callee = OpFunction %int None %signature; %q = OpFunctionParameter %local_pair; %start = OpLabel
    %whole = OpLoad %pair %q; %part = OpCompositeExtract %int %whole 0; %size = OpExtInst %int %glsl SAbs %part
    OpReturnValue %size; OpFunctionEnd`,
})
  .split('\n')
  .filter((line) => line.trim() !== '');

const IDS = [...new Set(LINES.join().match(/%\w+/g))];
const FIRST_OWN_LINE = LINES.findIndex((line) => line.startsWith('%pair'));

const mutation = fc.record({
  kind: fc.constantFrom('drop', 'move', 'swap'),
  line: fc.integer({ min: FIRST_OWN_LINE, max: LINES.length - 4 }),
  place: fc.nat(LINES.length),
  id: fc.constantFrom(...IDS),
});

/** The module after a few slips, if it still assembles. */
const mutant = fc.array(mutation, { minLength: 1, maxLength: 3 }).map((mutations) => {
  const lines = [...LINES];
  for (const { kind, line, place, id } of mutations) {
    const [text] = lines.splice(line, 1);
    const operands = [...text.matchAll(/%\w+\b(?! =)/g)];
    const operand = operands.at(place % operands.length);
    if (kind === 'move') lines.splice(place, 0, text);
    if (kind === 'swap' && operand) {
      lines.splice(line, 0, text.slice(0, operand.index) + id + text.slice(operand.index + operand[0].length));
    }
  }
  try {
    const { words } = assemble(lines.join('\n'), { targetEnv: 'spv1.3' });
    return { words, ir: parseModule(words) };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
});

describe('broken modules', () => {
  it('get diagnostics that point at their instructions, and never an exception', () => {
    const modules = fc.sample(mutant, { seed: 1, numRuns: 1500 }).filter((sample) => sample !== undefined);
    let rejected = 0;
    for (const { ir } of modules) {
      const diagnostics = verify(ir);
      expect(diagnostics.filter(({ inst }) => !ir.isAttached(inst))).toEqual([]);
      if (diagnostics.length > 0) rejected++;
    }
    expect(rejected).toBeGreaterThan(1000);
  });

  it.skipIf(!hasTool('spirv-val'))('are rejected only if spirv-val rejects them', () => {
    for (const sample of fc.sample(mutant, { seed: 2, numRuns: 150 })) {
      const message = sample && verify(sample.ir).at(0)?.message;
      if (message) expect(spirvValComplaint(sample.words, 'spv1.3'), message).toBeDefined();
    }
  });

  it('start from one that is sound', () => {
    expect(diagnose(LINES.join('\n'))).toEqual([]);
  });
});
