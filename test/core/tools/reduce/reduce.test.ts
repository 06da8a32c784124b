import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { runShader, Undefined } from '../../../../src/core/exec';
import { Editor } from '../../../../src/core/ir/editor';
import { parseModule } from '../../../../src/core/ir/parse';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { disassemble } from '../../../../src/core/spirv/text/disassembler';
import { compareRuns } from '../../../../src/core/tools/equivalence';
import { reduce, type Case, type ReduceOptions, type Sighting } from '../../../../src/core/tools/reduce';
import { verify } from '../../../../src/core/verifier';
import { SUMS } from '../../../main/bisection/planted';
import { shader } from '../../../support/passes';
import { randomProgram, randomSource } from '../../../support/random-program';

const VULKAN = { verifier: { targetEnv: 'vulkan1.1' } };
const wordsOf = (source: string) => assemble(source, { targetEnv: 'spv1.3' }).words;
const textOf = ({ words }: Case) => disassemble(words, { header: false, indent: false });

/** With a fault that shows in the text of a module. */
async function shrunk(source: string, pattern: RegExp, options: ReduceOptions<Sighting> = {}) {
  const start = { words: wordsOf(source), flags: [] };
  expect(textOf(start)).toMatch(pattern);
  const result = await reduce(start, {}, (candidate) => (pattern.test(textOf(candidate)) ? {} : undefined), options);
  return { ...result, text: textOf(result.best) };
}

describe('any control flow', () => {
  const LOOP_AND_CALL = /^(?=[^]*OpLoopMerge)[^]*OpFunctionCall/;

  it.each([1, 5])('shrinks through valid candidates, each tested once: seed %i', async (seed) => {
    const start = { words: wordsOf(randomProgram(seed)), flags: [] };
    const seen: string[] = [];
    const shows = (candidate: Case) => LOOP_AND_CALL.test(textOf(candidate));
    expect(shows(start)).toBe(true);
    const { best, instructions } = await reduce(start, {}, (candidate) => {
      expect(verify(parseModule(candidate.words))).toEqual([]);
      seen.push(String(candidate.words));
      return shows(candidate) ? {} : undefined;
    });
    expect(new Set(seen).size).toBe(seen.length);
    expect(shows(best)).toBe(true);
    expect(instructions).toBeLessThanOrEqual(26);
  });

  it('gives the same module whatever the number of lanes and the order of the answers', async () => {
    const { best: alone } = await shrunk(randomProgram(4), LOOP_AND_CALL);
    const random = randomSource(7);
    let [running, most] = [0, 0];
    const slowly = async (candidate: Case) => {
      most = Math.max(most, ++running);
      await setTimeout(random(4));
      running--;
      return LOOP_AND_CALL.test(textOf(candidate)) ? {} : undefined;
    };
    const { best } = await reduce({ words: wordsOf(randomProgram(4)), flags: [] }, {}, slowly, { lanes: 5 });
    expect(best.words).toEqual(alone.words);
    expect([running, most > 1, most <= 5]).toEqual([0, true, true]);
  });
});

describe('a change of behaviour', () => {
  /** An optimizer that takes subtraction to commute. */
  function commuted({ words, input }: Case) {
    const ir = parseModule(words);
    const editor = new Editor(ir);
    for (const inst of ir.instructions().filter((inst) => ir.op(inst) === Op.ISub)) {
      editor.step({ name: 'commute', reason: '' }, inst);
      editor.rewrite(inst, Op.ISub, ir.args(inst).reverse());
    }
    const verdict = compareRuns(parseModule(words), ir, { input, inputs: 1 });
    return verdict.verdict === 'differs' ? { focus: verdict.difference.a.inst } : undefined;
  }

  it('never offers a candidate that does anything undefined, and shrinks the input', async () => {
    // Without its store the variable is undefined, without the mask the index is out of range, and 0 cannot divide.
    const source = SUMS.replace('%src = OpVariable', '%to_own = OpTypePointer Function %uint %src = OpVariable')
      .replace('%from =', '%own = OpVariable %to_own Function OpStore %own %c2 %by = OpLoad %uint %own %from =')
      .replace('%term = OpISub %uint %x', '%half = OpUDiv %uint %x %by %term = OpISub %uint %half')
      .replace('%first = OpAccessChain %to_word %dst %c0 %c0', '%at = OpBitwiseAnd %uint %x %c0 $&')
      .replace('%dst %c0 %c0', '%dst %c0 %at');
    const values = [{ at: 'set 0 binding 0', offset: 0, name: 'secret', type: 'u32', value: 987_654 }] as const;
    const start = { words: wordsOf(source), flags: [], input: { values } };
    let tests = 0;
    const oracle = (candidate: Case) => {
      const { status, findings, outputs } = runShader(parseModule(candidate.words), candidate.input);
      expect({ status, findings }).toEqual({ status: 'finished', findings: [] });
      expect(outputs.filter(({ value }) => value instanceof Undefined)).toEqual([]);
      tests++;
      return commuted(candidate);
    };
    const { best, instructions, flaws } = await reduce(start, commuted(start)!, oracle, VULKAN);
    expect(commuted(best)).toBeDefined();
    expect([instructions <= 25, tests < 60, flaws]).toEqual([true, true, {}]);
    expect(JSON.stringify(best.input) + textOf(best)).not.toMatch(/secret|987654|493827/);
    expect(textOf(best)).toContain('Binding 1');
  });

  it('makes the values of an input that must stay as plain as it can', async () => {
    const values = [{ at: 'set 0 binding 0', offset: 0, type: 'u32', value: 987_654 }] as const;
    const start = { words: wordsOf(SUMS), flags: [], input: { values } };
    const { best } = await reduce<Sighting>(start, {}, (candidate) =>
      textOf(candidate).includes('OpLoad') ? commuted(candidate) : undefined,
    );
    expect(best.input?.values?.map(({ value }) => Number(value) <= 1)).toEqual([true]);
  });
});

describe('text', () => {
  const MARKED = shader({
    header: 'OpExtension "SPV_KHR_non_semantic_info" %own = OpExtInstImport "NonSemantic.SECRET"',
    debug: `%file = OpString "SECRET.frag" OpSource GLSL 450 %file "// SECRET" OpSourceExtension "SECRET"
      OpName %sum "SECRET_sum" OpModuleProcessed "SECRET"`,
    main: `OpLine %file 1 1 %x = OpLoad %int %in_int %note = OpExtInst %void %own 1 %file
      %sum = OpIAdd %int %x %x OpStore %out_int %sum OpReturn`,
  }).replace('"main"', '"SECRET_main"');

  it('is gone from the first result on', async () => {
    const texts: string[] = [];
    const { text } = await shrunk(MARKED, /OpIAdd/, { onBetter: ({ best }) => texts.push(textOf(best)) });
    expect(texts.filter((each) => each.includes('SECRET'))).toEqual([]);
    expect(text.match(/".*"/g)).toEqual(['"main"']);
  });

  it('becomes a placeholder where the fault needs only that there is some', async () => {
    const { text } = await shrunk(MARKED, /OpName[^]*OpExtInst /);
    expect(text).toMatch(/OpName %\w+ "n\d+"/);
    expect(text).not.toMatch(/SECRET|OpLine|OpModuleProcessed/);
  });

  it('stays only where the fault needs those very words', async () => {
    const { text } = await shrunk(MARKED, /"SECRET_sum"/);
    expect(text.match(/".*"/g)).toEqual(['"main"', '"SECRET_sum"']);
  });
});

it('keeps unused code, and the numbers of ids, for a fault that needs them', async () => {
  expect((await shrunk(SUMS, /OpIMul %uint %\w+ %uint_4/)).instructions).toBeLessThanOrEqual(14);
  const spread = SUMS.replaceAll('%twice', '%900');
  const start = { words: assemble(spread, { targetEnv: 'spv1.3', preserveNumericIds: true }).words, flags: [] };
  const shows = ({ words }: Case) => disassemble(words, { rawIds: true }).includes('%900 = OpIMul');
  const { best, instructions } = await reduce(start, {}, (candidate) => (shows(candidate) ? {} : undefined));
  expect([shows(best), instructions < 30]).toEqual([true, true]);
});

it('drops entry points, members, elements and capabilities', async () => {
  const source = SUMS.replace('OpCapability Shader', '$& OpCapability Int64 OpCapability Float64')
    .replace('OpExecutionMode', 'OpEntryPoint GLCompute %main "other" $&')
    .replace('OpDecorate %src DescriptorSet', 'OpMemberDecorate %Buffer 1 Offset 8 $&')
    .replace('OpTypeStruct %words', '$& %uint');
  const { text } = await shrunk(source, /OpStore/, VULKAN);
  expect(text.match(/OpEntryPoint|OpCapability \w+|OpTypeArray|OpTypeStruct.*/g)).toEqual([
    'OpCapability Shader',
    'OpEntryPoint',
    'OpTypeStruct %uint',
  ]);
});

it('shrinks the flags, by way of a shortcut, and keeps the last', async () => {
  const words = wordsOf(SUMS);
  const oracle = ({ flags }: Case) => (flags.includes('-b') && flags.includes('-d') ? {} : undefined);
  const shortcuts = [['-f'], ['-b', '-c', '-d', '-e', '-f']].map((flags) => ({ words, flags }));
  const start = { words, flags: ['-a', '-b', '-c', '-d', '-e', '-f'] };
  expect((await reduce(start, {}, oracle, { shortcuts, keepsLastFlag: true })).best.flags).toEqual(['-b', '-d', '-f']);
  expect((await reduce(start, {}, oracle)).best.flags).toEqual(['-b', '-d']);
});

it('stops with the best so far, and passes on an error of the oracle', async () => {
  const sizes: number[] = [];
  const options = {
    onBetter: ({ instructions }: { instructions: number }) => sizes.push(instructions),
    isStopped: () => sizes.length === 2,
  };
  expect((await shrunk(SUMS, /OpISub/, options)).instructions).toBe(sizes[1]);
  expect(sizes).toHaveLength(2);
  const failing = () => Promise.reject(new Error('no room'));
  await expect(reduce({ words: wordsOf(SUMS), flags: [] }, {}, failing, { lanes: 3 })).rejects.toThrow('no room');
});
