import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseModule } from '../../../src/core/ir/parse';
import { verify } from '../../../src/core/verifier';
import { findPass } from '../../../src/core/pipeline/table';
import { Section } from '../../../src/core/ir/sections';
import { Capability, Op } from '../../../src/core/spirv/generated/enums';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { joinTokens } from '../../../src/core/spirv/text/printer';
import { bisect, type Test } from '../../../src/main/bisection/bisect';
import { bisectionText } from '../../../src/main/bisection/text';
import type { Culprit } from '../../../src/main/bisection/models';
import { validatorOptions } from '../../../src/main/toolchains/spirv-val/spirv-val';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { unreadablePassWarning } from '../../../src/main/toolchains/spirv-opt/observed-run';
import { hasTool, toolPath } from '../../support/tools';
import {
  commute,
  dropStoreTo,
  harmless,
  recordPlanted,
  setOperand,
  SUMS,
  swapTargets,
  THIN,
  type Plant,
} from './planted';

const DCE = '--eliminate-dead-code-aggressive';
/** %next is defined after %term, and %c0 is no condition. */
const [breakDominance, mendDominance] = [setOperand('term', 1, 'next'), setOperand('term', 1, 'i')];
const breakTypes = setOperand('is_odd', 1, 'more');

async function culpritOf(...pipeline: Parameters<typeof recordPlanted>[0]) {
  const { culprit } = await bisect(recordPlanted(pipeline));
  expect(culprit).not.toBeNull();
  return culprit!;
}

function recordReal(source: string, ...flags: string[]) {
  const bytes = new TextEncoder().encode(source);
  return builtInOptimizer.record({ fileName: 'test.spvasm', bytes, flags: ['--target-env=spv1.3', ...flags] });
}

function firstValueOf({ firstValue }: Culprit) {
  return [firstValue!.before, firstValue!.after].map(
    ({ instruction, value }) => `${joinTokens(instruction)}: ${value}`,
  );
}

describe('a change of behaviour', () => {
  it('is traced to its step in a shader of which too little runs to clear it', async () => {
    const { culprit } = await bisect(recordPlanted([DCE, [...harmless(2), commute('term'), ...harmless(2)]], THIN));
    expect(culprit).toMatchObject({ passNumber: 2, rewrite: { step: 3, firstStep: 3 } });
  });

  it('is traced to its pass, its step and its first value', async () => {
    const culprit = await culpritOf(DCE, [...harmless(6), commute('term'), ...harmless(4)], '-O');
    expect(culprit).toMatchObject({ pass: 'planted', passNumber: 2, kind: 'behaviour', difference: { offset: 0 } });
    const { rewrite, firstValue } = culprit;
    expect(rewrite).toMatchObject({ step: 7, firstStep: 7, stepCount: 11, rule: 'commute-term' });
    expect(rewrite!.reason).toBe('A test says so of %term.');
    const edits = rewrite!.edits.map(({ change, tokens }) => `${change} ${joinTokens(tokens)}`);
    expect(edits).toEqual(['removed %term = OpISub %uint %x %i', 'added %term = OpISub %uint %i %x']);
    expect(rewrite!.expression).toEqual({ before: 'src.m0[0] - i', after: 'i - src.m0[0]' });

    const [before, after] = [firstValue!.before, firstValue!.after].map(({ value }) => Number(value));
    expect(before + after).toBe(2 ** 32);
    expect(firstValueOf(culprit)).toEqual([
      `%term = OpISub %uint %x %i: ${before}`,
      `%term = OpISub %uint %i %x: ${after}`,
    ]);
    expect([firstValue!.before.step, firstValue!.after.step]).toEqual([6, 7]);
  });

  it('names the file and the line of its first value', async () => {
    const source = SUMS.replace(/OpExecutionMode.*/, '$&\n%file = OpString "sums.comp"').replace(
      '%term =',
      'OpLine %file 7 0\n$&',
    );
    const bisection = await bisect(recordPlanted([[commute('term')]], source));
    expect(bisectionText(bisection)).toMatch(/after +%term = .* \(sums.comp:7\)/);
  });

  it('is not put down to a value that differs earlier, but that no output needs', async () => {
    const both: Plant = (editor, find) => {
      setOperand('unused', 1, 'c2')(editor, find);
      editor.setArg(find('result'), 1, editor.ir.id(find('c2')));
    };
    expect(firstValueOf(await culpritOf([both]))[1]).toMatch(/^%result = OpIAdd/);
  });

  it('is followed back through a branch to its condition', async () => {
    const [before, after] = firstValueOf(await culpritOf([setOperand('more', 1, 'c2')]));
    expect(before).toMatch(/OpULessThan %bool %i %uint_4: true$/);
    expect(after).toMatch(/OpULessThan %bool %i %uint_2: false$/);
  });

  it('may begin at the branch itself', async () => {
    const [before, after] = firstValueOf(await culpritOf([swapTargets('is_odd')]));
    expect(before).toMatch(/^OpBranchConditional .*: goes to %odd$/);
    expect(after).toMatch(/^OpBranchConditional .*: goes to %join$/);
  });

  it('may be a store that is missing', async () => {
    const [before, after] = firstValueOf(await culpritOf([dropStoreTo('second')]));
    expect(before).toMatch(/^OpStore %\d+ %x: /);
    expect(after).toMatch(/^OpReturn: .*not written/);
  });

  it('goes to the first of two faults, even if only rare inputs show it', async () => {
    const source = SUMS.replace('%bit = OpBitwiseAnd %uint %sum %c1', '%bit = OpCopyObject %uint %x');
    const { culprit } = await bisect(
      recordPlanted([DCE, [setOperand('twice', 1, 'c4')], [setOperand('result', 1, 'c2')]], source),
    );
    expect(culprit).toMatchObject({ passNumber: 2, rewrite: { rule: 'set-twice' } });
  });

  it('is found although a later pass undoes it', async () => {
    const { culprit, notes } = await bisect(recordPlanted([DCE, [commute('term')], [commute('term')]]));
    expect(culprit).toMatchObject({ passNumber: 2, kind: 'behaviour' });
    expect(notes.join()).toContain('a later pass hides this fault');
  });

  it('is not blamed on steps that the pass itself sets right', async () => {
    const steps = [...harmless(3), breakDominance, mendDominance, commute('term'), commute('term'), ...harmless(2)];
    const { rewrite } = await culpritOf([...steps, setOperand('result', 1, 'c2'), ...harmless(2)]);
    expect(rewrite).toMatchObject({ firstStep: 10, step: 10, rule: 'set-result' });
  });

  it('gets a range of steps where the modules between them are invalid', async () => {
    const { rewrite } = await culpritOf([...harmless(2), breakDominance, setOperand('result', 1, 'c2'), mendDominance]);
    expect(rewrite).toMatchObject({ firstStep: 3, step: 5, rules: ['set-term', 'set-result'] });
  });

  it('comes before a later pass that makes the module invalid', async () => {
    const { culprit, notes } = await bisect(recordPlanted([[commute('term')], [breakTypes]]));
    expect(culprit).toMatchObject({ passNumber: 1, kind: 'behaviour' });
    expect(notes).toContain('later, pass 2, --planted, leaves the module invalid');
  });
});

describe('an invalid module', () => {
  it('is traced to the step whose damage lasts', async () => {
    const culprit = await culpritOf(DCE, [breakDominance, mendDominance, breakTypes, ...harmless(3)]);
    expect(culprit).toMatchObject({ passNumber: 2, kind: 'invalid', rewrite: { firstStep: 3, step: 3 } });
    expect(culprit.message).toContain('OpIEqual');
  });

  it('counts although a later pass mends it', async () => {
    const { culprit, notes } = await bisect(recordPlanted([[breakDominance], [mendDominance]]));
    expect(culprit).toMatchObject({ passNumber: 1, kind: 'invalid' });
    expect(notes.join()).toContain('a later pass makes the module valid again');
  });

  describe.runIf(hasTool('spirv-val'))('by spirv-val alone', () => {
    const options = () => ({ spirvVal: { path: toolPath('spirv-val'), version: '2026.4' } });
    const addLinkage: Plant = (editor, find) => {
      editor.step({ name: 'add-linkage', reason: '' }, find('src'));
      editor.emitEffect(editor.ir.sectionEnd(Section.Capabilities), Op.Capability, [Capability.Linkage]);
    };

    it("is found under the run's target environment", async () => {
      const recording = {
        ...recordPlanted([[...harmless(1), addLinkage, ...harmless(1)]]),
        flags: ['--target-env=vulkan1.1'],
      };
      const { culprit } = await bisect(recording, options());
      expect(culprit).toMatchObject({ kind: 'invalid', rewrite: { firstStep: 2, rule: 'add-linkage' } });
      expect(culprit!.message).toMatch(/^spirv-val 2026.4: .*Linkage/);
    });

    it('is no fault of a pass if the input was so too', async () => {
      const recording = recordPlanted([DCE], `OpCapability Linkage ${SUMS}`);
      const { verdict, notes } = await bisect({ ...recording, flags: ['--target-env=vulkan1.1'] }, options());
      expect(verdict).toBe('cleared');
      expect(notes.join()).toContain('refuses the input');
    });
  });

  it('gives spirv-val only the options that say how to validate', () => {
    const flags = [
      '-O',
      '--target-env=vulkan1.2',
      '--target-env=../x',
      '--scalar-block-layout',
      '--help',
      '--legalize-hlsl',
    ];
    expect(validatorOptions(flags).join(' ')).toBe(
      '--target-env vulkan1.2 --scalar-block-layout --before-hlsl-legalization',
    );
  });
});

it('names a built-in pass that throws, with its argument', async () => {
  const spy = vi.spyOn(findPass('scalar-replacement')!, 'run').mockImplementation(() => {
    throw new TypeError('planted');
  });
  onTestFinished(() => spy.mockRestore());
  const { culprit } = await bisect(recordReal(SUMS, DCE, '--scalar-replacement=7'));
  expect(culprit).toMatchObject({
    pass: 'scalar-replacement',
    passNumber: 2,
    flag: '--scalar-replacement=7',
    kind: 'crash',
  });
});

describe('nobody is blamed', () => {
  const WITH_MAGIC = SUMS.replace('OpMemoryModel', '%magic = OpExtInstImport "Vendor.magic"  OpMemoryModel');
  const useMagic: Plant = (editor, find) => {
    editor.step({ name: 'magic', reason: '' }, find('result'));
    const [set, operand] = ['magic', 'chosen'].map((name) => editor.ir.id(find(name)));
    editor.rewrite(find('result'), Op.ExtInst, [set, 9999, operand]);
  };

  it('for a right pipeline', async () => {
    const bisection = await bisect(recordReal(SUMS, '-O'));
    expect(bisection).toMatchObject({ verdict: 'cleared', culprit: null });
    expect(bisection.verdict === 'cleared' && bisection.reason).toMatch(/\d+ inputs gave the same outputs/);
  });

  it('but no pass is cleared, or suspected, where too little of the shader ran', async () => {
    const bisection = await bisect(recordReal(THIN, '-O'));
    expect(bisection).toMatchObject({ verdict: 'inconclusive', suspect: undefined });
    expect(bisection).toHaveProperty('gaps.0', expect.objectContaining({ kind: 'block', module: 'a' }));
  });

  it('for a change that was asked for', async () => {
    const source = SUMS.replace('%c1 = OpConstant', '%one = OpSpecConstant %uint 1  %c1 = OpConstant')
      .replace('OpDecorate %words', 'OpDecorate %one SpecId 5  OpDecorate %words')
      .replace('%chosen %c1', '%chosen %one');
    const { verdict, notes } = await bisect(recordReal(source, DCE, '--set-spec-const-default-value=5:9', '-O'));
    expect(verdict).toBe('cleared');
    expect(notes.join()).toContain('is meant to change behaviour');
  });

  it.each([
    [
      'an invalid input',
      () => recordPlanted([harmless(1)], SUMS.replace('%bit %c1', '%bit %more')),
      /input is invalid/,
    ],
    ['a shader without outputs', () => recordReal(SUMS.replace(/OpStore.*/g, ''), '-O'), /no output and no effect/],
    [
      'a pass that brings in what cannot be run',
      () => recordPlanted([harmless(1), [useMagic]], WITH_MAGIC),
      /across pass 2/,
    ],
    [
      'a pass after one whose module was never seen',
      () => ({ ...recordPlanted([[], [breakTypes]]), warnings: [unreadablePassWarning(1)] }),
      /anywhere from there to pass 2/,
    ],
  ])('but the answer is inconclusive for %s', async (_, record, reason) => {
    expect(await bisect(record())).toMatchObject({
      verdict: 'inconclusive',
      culprit: null,
      reason: expect.stringMatching(reason) as string,
    });
  });
});

describe("with the user's test", () => {
  const subtracts: Test = (words) => {
    expect(verify(parseModule(words))).toEqual([]);
    const text = disassemble(words);
    const mark = text.includes('%sum %uint_4') ? 'skip' : text.includes('%i %x') ? 'bad' : 'good';
    return Promise.resolve({ mark, message: `says ${mark}` });
  };

  it('it alone judges, and sees no module that is invalid between steps', async () => {
    const steps = [breakDominance, mendDominance, commute('term'), ...harmless(1)];
    const { culprit } = await bisect(recordPlanted([[setOperand('result', 1, 'c2')], steps, DCE]), { test: subtracts });
    expect(culprit).toMatchObject({ passNumber: 2, kind: 'test', message: 'the test says bad', rewrite: { step: 3 } });
  });

  it('a skipped pass beside the fault leaves it open', async () => {
    const pipeline = [[setOperand('twice', 1, 'c4')], [setOperand('twice', 1, 'c2'), commute('term')]];
    expect(await bisect(recordPlanted(pipeline), { test: subtracts })).toMatchObject({ verdict: 'inconclusive' });
  });
});
