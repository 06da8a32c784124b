import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Kind, Op } from '../../../src/core/spirv/generated/enums';
import { EXTENDED_SET_ROWS } from '../../../src/core/spirv/generated/tables';
import { extendedSet, INSTRUCTIONS, OPERAND_KINDS, type GrammarEntry } from '../../../src/core/spirv/grammar';
import { TARGET_ENV_NAMES } from '../../../src/core/spirv/target-env';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { hasTool } from '../../support/tools';
import { expectSameText, expectSameWords, SHADER, spirvAs, spirvDis } from './support';

const ours = (text: string) => assemble(text, { targetEnv: 'spv1.6' }).words;

/** Both assemblers give the same words, both disassemblers the same text, and both read that text alike. */
function expectInterchange(text: string) {
  const words = ours(text);
  expectSameWords(words, spirvAs(text));
  const printed = disassemble(words);
  expectSameText(printed, spirvDis(words));
  expectSameWords(ours(printed), spirvAs(printed));
}

const PRELUDE = '%glsl = OpExtInstImport "GLSL.std.450" %type = OpTypeInt 32 1 %value = OpConstant %type -3\n';

const SAMPLES: Partial<Record<Kind, string>> = {
  [Kind.LiteralInteger]: '32',
  [Kind.LiteralFloat]: '0.1',
  [Kind.LiteralString]: '"a b"',
  [Kind.LiteralContextDependentNumber]: '-5',
  [Kind.LiteralSpecConstantOpInteger]: 'CompositeExtract %value 1 2',
};

/** Text for all operands of an entry, with `chosen` wherever its kind is asked for. */
function sampleOperands(entry: GrammarEntry, chosen?: { kind: Kind; entry: GrammarEntry }): string {
  const sample = (kind: Kind): string => {
    const { category, bases, enumerants } = OPERAND_KINDS[kind];
    if (category === 'Id') return '%value';
    if (category === 'Composite') return bases.map(sample).join(' ');
    const enumerant = chosen?.kind === kind ? chosen.entry : enumerants.all()[0];
    return SAMPLES[kind] ?? `${enumerant.name} ${sampleOperands(enumerant)}`;
  };
  return entry.operands.map(({ kind }) => sample(kind)).join(' ');
}

describe.skipIf(!hasTool('spirv-as') || !hasTool('spirv-dis'))('interchange with spirv-as and spirv-dis', () => {
  const NEED_CONTEXT = [Op.ExtInst, Op.ExtInstWithForwardRefsKHR, Op.ExtInstImport, Op.TypeFloat];
  const instructions = INSTRUCTIONS.all().filter(({ value }) => !NEED_CONTEXT.includes(value));
  const line = (entry: GrammarEntry, index: number, operands: string) =>
    `${entry.hasResult ? `%r${index} =` : ''} ${entry.name} ${entry.hasType ? '%type' : ''} ${operands}`;

  test('every opcode', () => {
    expectInterchange(PRELUDE + instructions.map((entry, i) => line(entry, i, sampleOperands(entry))).join('\n'));
  });

  test('every enumerant that an instruction takes', () => {
    const uses = OPERAND_KINDS.flatMap(({ enumerants }, kind: Kind) => {
      const user = instructions.find(({ operands }) => operands.some((operand) => operand.kind === kind));
      return user ? enumerants.all().map((entry) => ({ user, operands: sampleOperands(user, { kind, entry }) })) : [];
    });
    // spirv-dis stops with an internal error at InitModeALTERA.
    const lines = uses
      .map(({ user, operands }, i) => line(user, i, operands))
      .filter((text) => !text.includes('InitModeALTERA'));
    expectInterchange(`${PRELUDE}${lines.join('\n')}\nOpFunctionEnd`);
  });

  test('every built-in', () => {
    const builtIns = OPERAND_KINDS[Kind.BuiltIn].enumerants.all();
    expectInterchange(builtIns.map(({ name }) => `OpDecorate %${name} BuiltIn ${name}`).join('\n'));
  });

  test.each(EXTENDED_SET_ROWS.map(([name]) => name.replace('*', '100')))('every instruction of %s', (name) => {
    const entries = extendedSet(name)?.all() ?? [];
    const lines = entries.map((entry, i) => `%r${i} = OpExtInst %type %set ${entry.name} ${sampleOperands(entry)}`);
    expect(lines).not.toEqual([]);
    expectInterchange(`${PRELUDE} %set = OpExtInstImport "${name}"\n${lines.join('\n')}`);
  });

  test.each([
    ['OpTypeFloat 16', 16],
    ['OpTypeFloat 16 BFloat16KHR', 16],
    ['OpTypeFloat 8 Float8E4M3EXT', 8],
    ['OpTypeFloat 8 Float8E5M2EXT', 8],
    ['OpTypeFloat 32', 32],
    ['OpTypeFloat 64', 64],
    ['OpTypeInt 8 0', 8],
    ['OpTypeInt 32 1', 32],
    ['OpTypeInt 64 0', 64],
    ['OpTypeInt 64 1', 64],
  ])('random constants of %s', (type, width) => {
    // Short fractions bring out ties in decimal printing, and the extreme exponents denormals and NaNs.
    const parts = fc.tuple(fc.noBias(fc.bigInt(0n, 2n ** BigInt(width) - 1n)), fc.nat(width), fc.nat(7));
    const constants = fc.sample(parts, { seed: 1, numRuns: 3000 }).map(([random, zeros, shape], i) => {
      const top = 0xfffn << BigInt(width - 12);
      const short = (random >> BigInt(zeros)) << BigInt(zeros);
      const bits = [random | top, random & ~top, random, random].at(shape) ?? short;
      return `%c${i} = OpConstant %t !${bits & 0xffffffffn} ${width > 32 ? `!${bits >> 32n}` : ''}`;
    });
    expectInterchange(`%t = ${type}\n${constants.join('\n')}`);
  });

  test.each([32, 64])('random decimals of %i bits', (width) => {
    const parts = fc.tuple(fc.bigInt(-(10n ** 20n), 10n ** 20n), fc.integer({ min: -70, max: 17 }));
    const constants = fc
      .sample(parts, { seed: 1, numRuns: 2000 })
      .map(([digits, exponent], i) => `%c${i} = OpConstant %t ${digits}e${exponent}`);
    expectInterchange(`%t = OpTypeFloat ${width}\n${constants.join('\n')}`);
  });

  test.each([
    ['strings', String.raw`OpName %a "é\\ \"x\" \y;" OpName %b "" OpName %c "${'\t\n😀'}" %d = OpTypeOpaque ""`],
    [
      'clashing names',
      '%s = OpString "" OpName %a "1" OpName %b "int" OpName %c "6" %d = OpTypeInt 32 1 %e = OpLabel %f = OpLabel',
    ],
    ['long names', `OpName %a "${'a'.repeat(256)}" OpName %b "${'b'.repeat(257)}" %p = OpTypePointer Input %a`],
    ['odd widths', '%a = OpTypeInt 48 1 %b = OpTypeInt 24 0 %c = OpConstant %a -2 %d = OpConstant %b 0xffffff'],
    [
      'switches',
      '%c = OpTypeInt 8 1 %l = OpTypeInt 64 0 %x = OpUndef %c %y = OpUndef %l OpSwitch %x %d -1 %e 0x80 %e OpSwitch %y %d 0x100000000 %e',
    ],
    [
      'masks',
      '%x = OpImageSampleExplicitLod %t %i %c ConstOffset|Grad %dx %dy %o OpCopyMemory %a %b Aligned|Volatile 4 None',
    ],
    ['immediates', '!0x20011 1 OpCapability !2 OpSource !1 1.5 %f "x" %v = OpVariable %p !7 %init OpLine %f !1 -2'],
    ['OpUnknown', 'OpUnknown(17, 2) 1 OpUnknown(5,3) %a "x" OpUnknown(19, 2) %a'],
    ['non-semantic sets without a grammar', '%s = OpExtInstImport "NonSemantic.DebugBreak" %x = OpExtInst %t %s 1 %a'],
  ])('%s', (_, text) => {
    expectInterchange(text);
  });

  test('an unknown opcode', () => {
    const words = ours('OpCapability Shader OpUnknown(9999, 3) 1 2');
    expectSameText(disassemble(words), spirvDis(words, '--handle-unknown-opcodes').replace(/ +; note.*/, ''));
  });

  test('the options of the disassembler', () => {
    const words = ours(SHADER);
    const plain = disassemble(words, { rawIds: true, header: false, indent: false });
    expectSameText(plain, spirvDis(words, '--raw-id', '--no-header', '--no-indent'));
  });

  test('preserved numeric ids', () => {
    const text = SHADER.replaceAll('%fn', '%2').replaceAll('%entry', '%40');
    const { words } = assemble(text, { targetEnv: 'spv1.6', preserveNumericIds: true });
    expectSameWords(words, spirvAs(text, '--preserve-numeric-ids'));
  });

  test.each(['--offsets', '--comment', '--raw-id', '--no-header', '--nested-indent'])('reads spirv-dis %s', (flag) => {
    const { words } = assemble(SHADER);
    expectSameWords(assemble(spirvDis(words, flag)).words, words);
  });

  test.each(TARGET_ENV_NAMES)('the version of %s', (targetEnv) => {
    expectSameWords(assemble(SHADER, { targetEnv }).words, spirvAs(SHADER, '--target-env', targetEnv));
  });
});
