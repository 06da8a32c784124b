import { chmodSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseModule } from '../../../../src/core/ir/parse';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { describeChecks, judge } from '../../../../src/main/toolchains/spirv-val/verdict';
import { INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';
import { hasTool, toolPath } from '../../../support/tools';

const moduleOf = (text: string) => parseModule(assemble(text, { targetEnv: 'spv1.3' }).words);
const UNKNOWN_CAPABILITY = `OpCapability !60000\n${VALID_TEXT}`;
const UNKNOWN_OPCODE = INVALID_TEXT.replace('OpReturn', 'OpNop\n!0x0001ea60\nOpReturn');

it.each([
  [VALID_TEXT, /^accepted by the built-in checks; not checked by spirv-val: it was not found$/],
  [INVALID_TEXT, /^refused by the built-in checks; not checked/],
  [UNKNOWN_CAPABILITY, /^only partly checked by the built-in checks: a capability is unknown/],
  [UNKNOWN_OPCODE, /^only partly checked by the built-in checks: opcode 60000 is unknown/],
])('says what was checked without spirv-val: %#', (text, said) => {
  expect(describeChecks(judge(moduleOf(text), {}, undefined, []).checks)).toMatch(said);
});

describe.skipIf(!hasTool('spirv-val'))('with spirv-val', () => {
  const verdictOn = (text: string, ...flags: string[]) =>
    judge(moduleOf(text), {}, { path: toolPath('spirv-val'), version: '1.2' }, flags);

  it('needs both to accept', () => {
    expect(describeChecks(verdictOn(VALID_TEXT).checks)).toBe('accepted by the built-in checks and spirv-val 1.2');
    const text = VALID_TEXT.replace('OpMemoryModel', 'OpCapability ImageRect\nOpMemoryModel');
    const { diagnostics, checks } = verdictOn(text, '--target-env', 'vulkan1.1');
    expect(describeChecks(checks)).toBe('refused by spirv-val 1.2; accepted by the built-in checks');
    expect(diagnostics).toEqual([{ inst: 2, message: expect.stringMatching(/^spirv-val: .*ImageRect/) as string }]);
  });

  it.each([
    [UNKNOWN_CAPABILITY, [], 'the module'],
    [UNKNOWN_OPCODE, [], 'the module'],
    [VALID_TEXT, ['--target-env', 'vulkan9.9'], '--target-env vulkan9.9'],
    [VALID_TEXT, ['--newer-flag'], '--newer-flag'],
  ])('takes no verdict from one that is too old: %#', (text, flags, what) => {
    const { diagnostics, checks } = verdictOn(text, ...flags);
    expect(diagnostics).toEqual([]);
    expect(describeChecks(checks)).toContain(`not checked by spirv-val 1.2: it is too old for ${what}`);
  });
});

describe.skipIf(process.platform === 'win32')('val', () => {
  const valWith = (script: string, flags: string) => {
    const tool = `#!/bin/sh\n[ "$1" = --version ] && echo SPIRV-Tools v2030.1 && exit\n${script}`;
    const { path, shell } = workspace({ 'tools/spirv-val': tool, text: VALID_TEXT });
    chmodSync(path('tools/spirv-val'), 0o755);
    return shell(`export PATH="$PWD/tools"; spirscope val ${flags} text`);
  };

  it('passes its flags on, and fails on what only spirv-val finds', () => {
    const flags = '--target-env vulkan1.2 --scalar-block-layout --allow-localsizeid';
    const { status, text, stderr } = valWith('echo "error: line 2: got $*" >&2; exit 1', flags);
    expect({ status, text }).toEqual({ status: 1, text: '' });
    expect(stderr).toContain(`error: text: line 2: spirv-val: got ${flags} -`);
    expect(stderr).toContain('[refused by spirv-val 2030.1; accepted by the built-in checks]');
  });

  it('takes a crash for no verdict', () => {
    const { status, text } = valWith('kill -SEGV $$', '--json');
    expect(status).toBe(0);
    expect(JSON.parse(text)).toEqual({
      valid: true,
      problems: [],
      checks: [
        { name: 'built-in', version: null, verdict: 'valid', reason: null },
        { name: 'spirv-val', version: '2030.1', verdict: 'none', reason: 'it crashed or ran out of time' },
      ],
    });
  });
});
