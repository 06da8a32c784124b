import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readBinary, writeBinary } from '../../../../src/core/spirv/binary';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { parseScene } from '../../../../src/main/scenes/schema';
import { EXTERNAL_SYNTAX } from '../../../../src/main/toolchains/optimizers/external-optimizer';
import { readOptimizerArguments } from '../../../../src/main/toolchains/optimizers/optimizer-arguments';
import { runPlainly } from '../../../../src/main/toolchains/spirv-opt/plain-run';
import { workspace } from '../../../support/spirscope';
import { hasTool, toolPath } from '../../../support/tools';
import { recordWith, replayed } from './support';

/** One input is never read, and another only in a dead branch. */
const SHADER = writeBinary(
  assemble(
    `OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %unused %late %out  OpExecutionMode %main OriginUpperLeft
    OpDecorate %unused Location 0  OpDecorate %late Location 1  OpDecorate %out Location 0
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32  %bool = OpTypeBool
    %false = OpConstantFalse %bool  %in = OpTypePointer Input %float  %to = OpTypePointer Output %float
    %unused = OpVariable %in Input  %late = OpVariable %in Input  %out = OpVariable %to Output
    %main = OpFunction %void None %fn  %entry = OpLabel
    OpSelectionMerge %end None  OpBranchConditional %false %dead %end
    %dead = OpLabel  %value = OpLoad %float %late  OpStore %out %value  OpBranch %end
    %end = OpLabel  OpReturn OpFunctionEnd`,
    { targetEnv: 'spv1.0' },
  ).words,
);
const DCE = '--eliminate-dead-code-aggressive';
const KEEP = '--preserve-interface';

describe.runIf(hasTool('spirv-opt'))('a run with -Oconfig has the bytes of that very command', () => {
  it.each([
    [DCE, `FILE ${KEEP}`],
    [`${KEEP} ${DCE}`, 'FILE'],
    [KEEP, `FILE ${DCE}`],
    [DCE, `${KEEP} FILE --eliminate-dead-branches ${DCE}`],
    [`${KEEP} -Os`, `FILE --ccp`],
    [`${KEEP} ${DCE}`, `FILE --eliminate-dead-branches ${DCE}`],
    [`--target-env=vulkan1.1 ${DCE}`, '--target-env=opencl1.2 FILE'],
  ])('%s in the file, and %s', async (config, line) => {
    const { path, read } = workspace({ config: config.replaceAll(' ', '\n'), 'in.spv': SHADER });
    const args = [...line.split(' ').map((arg) => arg.replace('FILE', `-Oconfig=${path('config')}`)), path('in.spv')];
    const program = toolPath('spirv-opt');
    expect(spawnSync(program, [...args, '-o', path('real.spv')]).status).toBe(0);
    const real = readBinary(read('real.spv'));
    const { flags } = await readOptimizerArguments(args, EXTERNAL_SYNTAX);
    expect(replayed(await recordWith(program, SHADER, flags)).at(-1)!.words).toEqual(real);
    expect(readBinary((await runPlainly({ path: program }, flags, SHADER, undefined)).output!)).toEqual(real);
  });
});

it('for the built-in optimizer, an option of a file or the command line holds for all', async () => {
  const { path } = workspace({ config: DCE });
  const { flags } = await readOptimizerArguments([KEEP, `-Oconfig=${path('config')}`, 'in.spv']);
  expect(flags).toEqual([DCE, KEEP]);
});

it('flags and inputs may be in UTF-16', async () => {
  const { path } = workspace();
  const little = (text: string) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le');
  for (const encode of [little, (text: string) => little(text).swap16()]) {
    writeFileSync(path('config'), encode('--ccp # größer'));
    expect((await readOptimizerArguments([`-Oconfig=${path('config')}`, 'in.spv'])).flags).toEqual(['--ccp']);
    expect(parseScene(encode('{"entry": "größer"}'))).toEqual({ entry: 'größer' });
    expect(() => parseScene(encode('{\r\n"seed": 1,\r\n}'))).toThrow(/^line 3: not JSON: [^\n]+$/);
  }
});
