import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { aggregateShader, OPENCL_DEBUG_INFO, SHADER_DEBUG_INFO } from './support';

const GLOBALS = `
  %private_float = OpTypePointer Private %float
  %private_float3 = OpTypePointer Private %float3
  %g = OpVariable %private_float3 Private %floats`;
const READ = '%p = OpAccessChain %private_float %g %int_1\n%old = OpLoad %float %p\nOpStore %out_float %old';
const COUNT = `${READ}\n%new = OpFAdd %float %old %float_1\nOpStore %p %new`;

const func = (name: string, body: string) =>
  `%${name} = OpFunction %void None %fn_void\n%${name}_entry = OpLabel\n${body}\nOpReturn\nOpFunctionEnd\n`;
const call = (name: string, result = 'call') => `%${result} = OpFunctionCall %void %${name}`;
const loop = (body: string) => `
  OpBranch %header
  %header = OpLabel
  ${body}
  %again = OpSLessThan %bool %i %int_1
  OpLoopMerge %merge %header None
  OpBranchConditional %again %header %merge
  %merge = OpLabel`;
const TWICE = `${call('f')}\n${call('f', 'second')}`;

const move = (main: string, functions = '') =>
  optimized('--private-to-local', aggregateShader({ globals: GLOBALS, main, functions }));

describe('private-to-local', () => {
  it('moves a variable with its initializer, retypes its chains, and takes it off the interface', () => {
    const source = aggregateShader({ globals: GLOBALS, main: loop(COUNT), interface: '%g' });
    const result = optimized('--private-to-local', source, { env: 'spv1.4' });
    expect(result.block('%entry')[0]).toBe('%g = OpVariable %local_float3 Function %floats');
    expect(result.def('%p')).toBe('OpAccessChain %local_float %g %int_1');
    expect(result.text).not.toMatch(/OpEntryPoint.*%g\b/);
  });

  it('moves it into a function that is called once', () => {
    expect(move(call('outer'), func('outer', call('f', 'inner')) + func('f', COUNT)).rules).toEqual([
      'private-in-one-call',
    ]);
  });

  it.each([
    ['twice', TWICE, ''],
    ['in a loop', loop(call('f')), ''],
    ['by a function in a loop', loop(call('outer')), func('outer', call('f', 'inner'))],
    ['along two ways', `${call('f')}\n${call('outer', 'second')}`, func('outer', call('f', 'inner'))],
  ])('keeps a counter whose function is called %s', (_, main, functions) => {
    const result = move(main, functions + func('f', COUNT));
    expect([result.changed, result.remarks]).toEqual([false, ['private-carries-over']]);
  });

  it.each([
    ['never written', READ, true],
    ['reset first', `OpStore %g %floats\n${COUNT}`, true],
    ['reset afterwards', `${COUNT}\nOpStore %g %floats`, false],
    [
      'reset on one path',
      `OpSelectionMerge %join None\nOpBranchConditional %true %then %join\n%then = OpLabel\nOpStore %g %floats\nOpBranch %join\n%join = OpLabel\n${COUNT}`,
      false,
    ],
  ])('with two calls, and the variable %s', (_, body, changed) => {
    expect(move(TWICE, func('f', body)).changed).toBe(changed);
  });

  it('keeps a variable that two functions use, or that is read as volatile', () => {
    expect(move(`OpStore %g %floats\n${call('f')}`, func('f', READ)).remarks).toEqual(['private-shared']);
    expect(move('%all = OpLoad %float3 %g Volatile').remarks).toEqual(['private-escapes']);
  });

  it.each([
    [SHADER_DEBUG_INFO, '%uint_2 %uint_3', '%uint_4'],
    [OPENCL_DEBUG_INFO, '2 3', 'FlagIsDefinition'],
  ])('declares the source variable as a local', (debugInfo, position, flags) => {
    const shared = `%text %basic %source ${position} %unit`;
    const globals = `${GLOBALS}\n${debugInfo.globals}\n%described = OpExtInst %void %dbg DebugGlobalVariable ${shared} %text %g ${flags}`;
    const result = optimized('--private-to-local', aggregateShader({ ...debugInfo, globals, main: COUNT }));
    expect(result.def('%described')).toBe(`OpExtInst %void %dbg DebugLocalVariable ${shared} ${flags}`);
    expect(result.block('%entry')[1]).toContain('DebugDeclare %described %g %plain');
  });
});
