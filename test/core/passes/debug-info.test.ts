import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { Effect, effectOf } from '../../../src/core/semantics/effects';
import type { Module } from '../../../src/core/ir/module';
import { readBinary } from '../../../src/core/spirv/binary';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { packageRoot } from '../../../src/main/platform/paths';
import { optimized, shader } from '../../support/passes';
import { ifElse, leaveIf, UNKNOWNS } from '../../support/snippets';
import { spirvValComplaint } from '../../support/spirv-val';
import { hasTool, runTool } from '../../support/tools';

const opcodesOf = (ir: Module) =>
  ir
    .functions()
    .flatMap((func) => ir.functionInstructions(func))
    .filter((inst) => effectOf(ir, inst) !== Effect.Debug)
    .map((inst) => ir.op(inst));

describe.skipIf(!hasTool('glslangValidator'))('the samples as glslang compiles them', () => {
  const samples = join(packageRoot, 'resources/samples');
  const scratch = mkdtempSync(join(tmpdir(), 'spirscope-'));
  afterAll(() => rmSync(scratch, { recursive: true }));

  function compile(name: string, debugFlag: string) {
    const output = join(scratch, 'out.spv');
    expect(
      runTool('glslangValidator', ['-V', debugFlag, '--target-env', 'vulkan1.1', join(samples, name), '-o', output])
        .status,
    ).toBe(0);
    return disassemble(readBinary(readFileSync(output)));
  }

  const cases = readdirSync(samples)
    .filter((name) => /\.(frag|vert|comp)$/.test(name))
    .flatMap((name) => ['-g', '-gVS'].flatMap((debugFlag) => ['-O', '-Os'].map((flag) => [name, debugFlag, flag])));

  it.each(cases)('%s with %s gives the same code under %s as without debug info', (name, debugFlag, flag) => {
    const source = compile(name, debugFlag);
    const kept = optimized(flag, source, { env: 'vulkan1.1' });
    expect(opcodesOf(kept.ir)).toEqual(opcodesOf(optimized(`--strip-nonsemantic --strip-debug ${flag}`, source).ir));
    expect(kept.text).toMatch(debugFlag === '-g' ? /OpLine/ : /DebugValue[^]*DebugLine/);
  });

  it('gives the same valid code in halves as without debug info', () => {
    const source = compile('raymarch.frag', '-gVS');
    const flags = '--ssa-rewrite --loop-unswitch --relax-float-ops --convert-relaxed-to-half';
    const [kept, stripped] = ['', '--strip-nonsemantic --strip-debug '].map((first) =>
      optimized(first + flags, source, { env: 'vulkan1.1', skipValidation: true }),
    );
    expect(spirvValComplaint(kept.words, 'vulkan1.1')).toBeUndefined();
    expect(opcodesOf(kept.ir)).toEqual(opcodesOf(stripped.ir));
    expect(kept.rules).toContain('relaxed-to-half');
  });
});

// The two sets differ in little but how they write numbers.
describe.each([
  { set: 'OpenCL.DebugInfo.100', number: (n: number) => `${n}`, extension: '' },
  {
    set: 'NonSemantic.Shader.DebugInfo.100',
    number: (n: number) => `%uint_${n}`,
    extension: 'OpExtension "SPV_KHR_non_semantic_info"',
  },
])('$set', ({ set, number, extension }) => {
  const isOlder = extension === '';
  const debug = 'OpExtInst %void %info';
  const flags = isOlder ? 'FlagIsPublic' : '%uint_3';
  const place = `%source ${number(1)} ${number(1)}`;
  const describeFunction = (name: string) =>
    `%${name}_info = ${debug} DebugFunction %text %signature ${place} %unit %text ${flags} ${number(1)} ${isOlder ? `%${name}` : ''}`;
  const define = (name: string) =>
    isOlder ? '' : `%${name}_definition = ${debug} DebugFunctionDefinition %${name}_info %${name}`;
  const func = (name: string, body: string) => `%${name} = OpFunction %void None %fn_void
    %${name}_start = OpLabel
    %${name}_v = OpVariable %local_int Function
    ${define(name)}
    %${name}_scope = ${debug} DebugScope %${name}_info
    ${body}
    OpReturn
    OpFunctionEnd\n`;
  const source = shader({
    header: `${extension}\n%info = OpExtInstImport "${set}"`,
    debug: '%text = OpString "a"',
    globals: `%bits = OpConstant %uint 32
      %source = ${debug} DebugSource %text
      %unit = ${debug} DebugCompilationUnit ${number(1)} ${number(4)} %source ${isOlder ? 'GLSL' : '%uint_2'}
      %signature = ${debug} DebugTypeFunction ${flags} %void
      %int_info = ${debug} DebugTypeBasic %text %bits ${isOlder ? 'Signed' : '%uint_4 %uint_0'}
      ${['main', 'outer', 'inner'].map(describeFunction).join('\n')}
      %local = ${debug} DebugLocalVariable %text %int_info ${place} %inner_info ${flags}
      %plain = ${debug} DebugExpression`,
    main: `${define('main')}
      %main_scope = ${debug} DebugScope %main_info
      OpLine %text 4 0
      %call = OpFunctionCall %void %outer
      OpStore %out_float %float_1
      OpReturn`,
    functions:
      func('outer', 'OpLine %text 3 0\n%nested = OpFunctionCall %void %inner') +
      func(
        'inner',
        `%declare = ${debug} DebugDeclare %local %inner_v %plain
         ${UNKNOWNS} ${leaveIf('early', '%d', 'OpReturn')} ${ifElse('%c', 'OpStore %inner_v %n', 'OpStore %inner_v %int_2')}
         %x = OpLoad %int %inner_v
         OpStore %out_int %x`,
      ),
  });

  it('chains DebugInlinedAt through nested calls, and returns to the scope of the caller', () => {
    const { text } = optimized('--merge-return --inline-entry-points-exhaustive --eliminate-dead-functions', source);
    const chain = `(%\\d+) = .* DebugInlinedAt ${number(4)} %main_info\\n(%\\d+) = .* DebugInlinedAt ${number(3)} %outer_info \\1\\n`;
    expect(text).toMatch(new RegExp(`${chain}[^]*DebugScope %inner_info \\2\\n`));
    expect(text).toMatch(/DebugScope %main_info\nOpLine %text 4 0\nOpStore %out_float/);
  });

  it('gives a promoted variable a DebugValue for each store and phi', () => {
    const { text } = optimized('--ssa-rewrite', source);
    expect([...text.matchAll(/DebugValue %local (%\w+)/g)].map(([, value]) => value)).toEqual([
      '%n',
      '%int_2',
      /(%\d+) = OpPhi/.exec(text)?.[1],
    ]);
    expect(text).not.toContain('DebugDeclare');
  });

  it.each(['-O', '-Os'])('stays valid through %s', (flag) => {
    expect(optimized(flag, source).text).toMatch(/DebugInlinedAt[^]*DebugValue/);
  });
});
