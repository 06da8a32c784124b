import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { assemble, disassemble } from '../../../../src/core';
import { SourceMap } from '../../../../src/core/analysis/source/source-map';
import { parseModule } from '../../../../src/core/ir/parse';
import { readBinary } from '../../../../src/core/spirv/binary';
import { SettingsStore } from '../../../../src/main/store/settings';
import { compileIfSource, parseCompileOptions } from '../../../../src/main/toolchains/compilers/compile';
import { mendDebugInfo } from '../../../../src/main/toolchains/compilers/debug-info';
import { hasTool, runTool } from '../../../support/tools';
import { scratchFolder } from '../../store/fixtures';

describe.skipIf(!hasTool('glslangValidator') || !hasTool('spirv-val'))('what glslang compiles', () => {
  const SOURCE =
    '#version 450\nlayout(location = 0) out float c; const bool B = true;\nvoid main() {\n  float a = 2.0;\n  c = a;\n}\n';
  const compile = async (text: string) => {
    const settings = new SettingsStore(join(scratchFolder(), 'history.db'));
    const shader = { fileName: 'a.frag', bytes: Buffer.from(text) };
    return (await compileIfSource(shader, parseCompileOptions({}), { settings })).bytes;
  };

  it('is the same each time, and has the debug info that every spirv-opt knows', async () => {
    const [first, second] = [await compile(SOURCE), await compile(SOURCE)];
    expect(disassemble(first)).toBe(disassemble(second));
    expect(disassemble(first)).toMatch(/DebugInfo\.100"[^]*DebugDeclare/);
    expect(disassemble(first).match(/DebugGlobalVariable/g)).toHaveLength(1);
  });

  it('passes spirv-val and keeps its lines, whatever #line says', async () => {
    const bytes = await compile(SOURCE.replace('void', '#line 1000\nvoid'));
    const path = join(scratchFolder(), 'a.spv');
    writeFileSync(path, bytes);
    expect(runTool('spirv-val', [path])).toMatchObject({ status: 0 });
    const map = new SourceMap(parseModule(readBinary(bytes)));
    expect(map.instructionsAt({ file: 0, line: 6 })).toHaveLength(2);
  });
});

it('puts a variable of glslang 12 in the file that declares it, and starts no line 0', () => {
  const text = `OpCapability Shader  OpExtension "SPV_KHR_non_semantic_info"
    %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"  OpMemoryModel Logical GLSL450
    %a = OpString "a.frag"  %b = OpString "b.glsl"  %text = OpString "one\ntwo\n"
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0  %pointer = OpTypePointer Function %uint
    %0 = OpConstant %uint 0  %2 = OpConstant %uint 2  %none = OpExtInst %void %set DebugInfoNone
    %in_a = OpExtInst %void %set DebugSource %a %text  %in_b = OpExtInst %void %set DebugSource %b %text
    %f = OpExtInst %void %set DebugFunction %a %none %in_a %0 %0 %none %a %0 %0
    %local = OpExtInst %void %set DebugLocalVariable %a %none %in_a %2 %0 %f %0
    %main = OpFunction %void None %fn  %entry = OpLabel  %x = OpVariable %pointer Function
    %start = OpExtInst %void %set DebugLine %in_a %0 %0 %0 %0  %line = OpExtInst %void %set DebugLine %in_b %2 %2 %0 %0
    %declare = OpExtInst %void %set DebugDeclare %local %x %none
    OpReturn  OpFunctionEnd`.replace(/%(\d)/g, '%u$1');
  const ir = parseModule(readBinary(assemble(text)));
  mendDebugInfo(ir);
  const map = new SourceMap(ir);
  expect([0, 1].map((file) => map.instructionsAt({ file, line: 2 }).length)).toEqual([0, 2]);
  expect(disassemble(new Uint8Array(ir.toWords().buffer)).match(/Debug(No)?Line/g)).toEqual([
    'DebugNoLine',
    'DebugLine',
  ]);
});
