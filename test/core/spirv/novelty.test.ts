import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analyze, assemble, disassemble, optimize, verify } from '../../../src/core';
import { diffModules } from '../../../src/core/diff/diff';
import { HEADER_WORDS, readBinary, writeBinary } from '../../../src/core/spirv/binary';
import { assemble as assembleText } from '../../../src/core/spirv/text/assembler';
import { shader, type ShaderParts } from '../../support/passes';
import { refusal } from './support';

const NEW_CAPABILITY = 'OpCapability !60000';
const LOAD = '%x = OpLoad %float %in_float';
const FINISH = 'OpStore %out_float %y\n%dead = OpFMul %float %x %x\nOpReturn';
const computing = (code: string, parts: Partial<ShaderParts> = {}) => ({
  main: `${LOAD}\n${code}\n${FINISH}`,
  ...parts,
});
const declaring = (parts: Partial<ShaderParts>) => computing('%y = OpFNegate %float %x', parts);

/** Each number after a ! is made up. 900 is no id, and %seven is used by nothing else. */
function binaryOf(parts: ShaderParts) {
  const text = shader({ ...parts, globals: `%seven = OpConstant %uint 7\n${parts.globals ?? ''}` });
  const { words, ids } = assembleText(text, { targetEnv: 'spv1.3' });
  return { binary: writeBinary(words), words, ids };
}

/** Where no word says which operands are ids. */
const HIDDEN: Record<string, ShaderParts> = {
  'an operand of a core instruction': computing('OpUnknown(127, 6) %float %y %x %seven 900', {
    header: NEW_CAPABILITY,
  }),
  'an operand of an instruction that had none': computing('%y = OpFNegate %float %x OpUnknown(0, 2) %seven', {
    header: 'OpExtension "SPV_NEW_thing"',
  }),
  "an operand of an extension's instruction": computing('%y = OpFNegate %float %x OpUnknown(5380, 2) !900', {
    header: 'OpCapability DemoteToHelperInvocation\nOpExtension "SPV_EXT_demote_to_helper_invocation"',
  }),
  'an operand after a string': declaring({ header: NEW_CAPABILITY, debug: 'OpName %main !0x6e69616d !0 !900' }),
  'a flag with parameters': computing('%y = OpLoad %float %in_float !0x40000002 4 %seven !900'),
  'a built-in with a parameter': declaring({ decorations: 'OpDecorate %in_int BuiltIn !60000 !900' }),
  'a set with literals': computing('%y = OpExtInst %float %set 3 %x !900 %seven', {
    header: '%set = OpExtInstImport "Vendor.New.1"',
  }),
  'an operand in a known set': computing('%y = OpExtInst %float %set FMin3AMD %x %x %x !900', {
    header: '%set = OpExtInstImport "SPV_AMD_shader_trinary_minmax"',
  }),
  'an instruction of a known set': computing('%y = OpExtInst %float %glsl 500 %x !900'),
  'an instruction of a known set without operands': computing('%y = OpExtInst %float %glsl 500'),
};

const MODES: Record<string, ShaderParts> = {
  'an execution mode with a literal': declaring({ debug: 'OpExecutionMode %main !60000 !900' }),
  'an execution mode with an id': declaring({ debug: 'OpExecutionModeId %main !60000 %seven' }),
};

/** With what must be left after -O. */
const PLAIN: Record<string, [ShaderParts, RegExp]> = {
  'a capability': [declaring({ header: NEW_CAPABILITY }), /OpCapability !60000/],
  'what a capability may enable': [
    computing(
      '%wide = OpFConvert %double %x\n%d = OpDPdxFine %float %x\n%n = OpFConvert %float %wide\n%y = OpFAdd %float %n %d',
      {
        header: NEW_CAPABILITY,
        globals: '%double = OpTypeFloat 64',
      },
    ),
    /OpDPdxFine/,
  ],
  'a decoration with a literal': [
    declaring({ decorations: 'OpDecorate %y !60000 !900' }),
    /OpDecorate %\w+ !60000 !900/,
  ],
  'a decoration with an id': [
    declaring({ decorations: 'OpDecorateId %y !60000 %seven' }),
    /OpDecorateId %\w+ !60000 (%\w+)\n[^]*\1 = OpConstant %\w+ 7/,
  ],
  'a storage class': [
    computing('%y = OpFNegate %float %x\nOpStore %new %x', {
      globals: '%pointer = OpTypePointer !60000 %float\n%new = OpVariable %pointer !60000',
    }),
    /(%\w+) = OpVariable %\w+ !60000[^]*OpStore \1 /,
  ],
  'a last flag': [computing('%y = OpFNegate %float %x\nOpStore %out_int %int_1 !0x40000000'), /OpStore .* !1073741824/],
  'a non-semantic set': [
    computing('%y = OpFNegate %float %x\n%note = OpExtInst %void %set 3 %seven', {
      header: 'OpExtension "SPV_KHR_non_semantic_info"\n%set = OpExtInstImport "NonSemantic.New"',
    }),
    /(%\w+) = OpConstant %\w+ 7[^]*OpExtInst %\w+ %\w+ 3 \1\n/,
  ],
  'an operand in a non-semantic set': [
    computing('%y = OpFNegate %float %x\n%note = OpExtInst %void %set DebugGraph %uint_1 %uint_1 %seven', {
      header: 'OpExtension "SPV_KHR_non_semantic_info"\n%set = OpExtInstImport "NonSemantic.Graph.DebugInfo.2"',
    }),
    /(%\w+) = OpConstant %\w+ 7[^]*DebugGraph %\w+ %\w+ \1\n/,
  ],
};

const ALL = [
  ...Object.entries({ ...HIDDEN, ...MODES }),
  ...Object.entries(PLAIN).map(([name, [parts]]) => [name, parts] as const),
];

describe('what is newer than the grammar', () => {
  test.each(ALL)('%s is valid, analysed, compared and kept through text', (_, parts) => {
    const { binary, words } = binaryOf(parts);
    expect(verify(binary)).toEqual([]);
    expect(analyze(binary).entryPoints).toHaveLength(1);
    expect(diffModules(words, words).identical).toBe(true);
    expect(diffModules(words, binaryOf(declaring({})).words).identical).toBe(false);
    for (const rawIds of [false, true]) {
      const again = readBinary(assemble(disassemble(binary, { rawIds })));
      const text = (of: Uint32Array) => disassemble(writeBinary(of), { header: false, indent: false });
      if (rawIds) expect(again.slice(HEADER_WORDS)).toEqual(words.slice(HEADER_WORDS));
      else expect(text(again).replace(/%\d+/g, '%')).toBe(text(words).replace(/%\d+/g, '%'));
    }
  });

  test.each(Object.entries({ ...HIDDEN, ...MODES }))('%s stops every pass, with a warning', (_, parts) => {
    const { binary } = binaryOf(parts);
    expect(optimize(binary, ['-O', '--compact-ids'])).toMatchObject({
      binary,
      warnings: [expect.stringContaining('left as it is')],
    });
  });

  test.each(Object.entries(PLAIN))('%s is kept, and the rest is optimized', (_, [parts, kept]) => {
    const { binary, warnings } = optimize(binaryOf(parts).binary, ['-O', '--compact-ids']);
    const text = disassemble(binary);
    expect(text).toMatch(kept);
    expect(text).not.toContain('OpFMul');
    expect([warnings, verify(binary)]).toEqual([[], []]);
  });

  test('an id among raw words keeps its number through text', () => {
    const { binary, ids } = binaryOf(HIDDEN['a set with literals']);
    const text = disassemble(assemble(disassemble(binary)), { rawIds: true });
    expect(text).toContain(`%${ids.get('seven')} = OpConstant`);
    expect(text).toContain(`!900 !${ids.get('seven')}\n`);
  });
});

describe('faults are still found', () => {
  const problems = (parts: ShaderParts) => verify(binaryOf(parts).binary).map(({ message }) => message);

  test.each([
    ['OpFNegate', '%y = OpFNegate %float !1 %x'],
    ['OpExtInst', '%y = OpExtInst %float %glsl Sin !1 %x'],
  ])('an extra operand of %s, where nothing new is declared', (name, code) => {
    expect(refusal(() => problems(computing(code)))).toContain(`${name} has more operands than it takes`);
  });

  test('a missing capability, where all are known', () => {
    expect(problems(computing('%y = OpDPdxFine %float %x'))).toEqual([expect.stringContaining('DerivativeControl')]);
  });

  test('a wrong type beside a new capability', () => {
    expect(problems(computing('%y = OpFNegate %float %int_1', { header: NEW_CAPABILITY }))).toHaveLength(1);
  });

  test('an undefined id beside new operands', () => {
    expect(problems(computing('%y = OpExtInst %float %glsl 500 !900\n%z = OpFNegate %float %nowhere'))).toEqual([
      expect.stringContaining('is not defined'),
    ]);
  });

  test('an undefined id after a raw word in text', () => {
    const text = shader({
      main: 'OpSelectionMerge %end None\nOpSwitch %int_1 %end !1 %nowhere\n%end = OpLabel\nOpReturn',
    });
    expect(refusal(() => assemble(text))).toContain("undefined id '%nowhere'");
  });
});

const FIXTURES = new URL('fixtures/', import.meta.url);

test.each(readdirSync(FIXTURES))('%s is read, and valid after -O', (name) => {
  const { binary, warnings } = optimize(assemble(readFileSync(new URL(name, FIXTURES), 'utf8')), ['-O']);
  expect([warnings, verify(binary)]).toEqual([[], []]);
});
