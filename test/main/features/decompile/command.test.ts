import { expect, it } from 'vitest';
import { decompile } from '../../../../src/core';
import { ADDS_ZERO } from '../../../support/shaders';
import { workspace } from '../../../support/spirscope';
import { hasTool } from '../../../support/tools';
import { SAMPLE } from '../../store/fixtures';

it('decompile writes GLSL, and refuses to replace a module', () => {
  const { succeed, refuse, read } = workspace();
  succeed('decompile - -o out.frag', SAMPLE);
  expect(read('out.frag').toString()).toBe(decompile(SAMPLE));
  expect(refuse(2, 'decompile in.spv -o in.spv')).toContain('in.spv');
  expect(refuse(2, 'decompile in.spv --entry other')).toContain('the module has main');
});

it.skipIf(!hasTool('spirv-cross'))('decompile --as runs spirv-cross', () => {
  const { succeed, refuse } = workspace({ 'broken.spvasm': ADDS_ZERO.replace(/OpEntryPoint.*/, '') });
  expect(succeed('decompile in.spv --as hlsl').text).toContain('SV_Target');
  expect(succeed('decompile in.spv --as msl').text).toContain('using namespace metal');
  expect(refuse(1, 'decompile broken.spvasm --as msl')).toMatch(/broken.spvasm: spirv-cross .*entry point/);
});

it.skipIf(process.platform === 'win32')('decompile --as says what to install', () => {
  const { status, stderr } = workspace().shell('PATH= VULKAN_SDK= spirscope decompile in.spv --as hlsl');
  expect([status, stderr]).toEqual([1, expect.stringContaining('HLSL needs spirv-cross')]);
});

it('diff --source lists lines and tokens, under the names of A', () => {
  const changed = ADDS_ZERO.replace('OpIAdd', 'OpISub').replace('OpName %out "out"', '');
  const { run } = workspace({ 'a.spvasm': ADDS_ZERO, 'b.spvasm': changed });
  expect(run('diff a.spvasm b.spvasm --source -U 0')).toMatchObject({
    status: 1,
    text: '--- a.spvasm\n+++ b.spvasm\n@@ void main() @@\n-    out_ = in_ + 0;\n+    out_ = in_ - 0;\n',
  });
  expect(JSON.parse(run('diff a.spvasm b.spvasm --source -U 0 --json').text)).toMatchObject({
    hunks: [
      {
        lines: [
          { sign: '-', edits: [[15, 16]] },
          { sign: '+', edits: [[15, 16]] },
        ],
      },
    ],
  });
});
