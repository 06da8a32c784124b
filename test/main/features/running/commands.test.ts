import { describe, expect, it } from 'vitest';
import { INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';
import { kernel } from '../../../core/exec/support';

const storing = (op: string) => kernel({ main: `%r = ${op} %uint %m %u3  OpStore %out %r  OpReturn` });

describe('run and verify', () => {
  it('save the input on which two modules differ, and run on it after an edit', () => {
    const { run, succeed, read } = workspace({ a: storing('OpIAdd'), b: storing('OpIMul') });
    const { status, text } = run('verify a b --save-input input.json');
    expect([status, text]).toEqual([
      1,
      expect.stringMatching(/^differs: ints\.at\[0\] \(set 0 binding 0 byte 0\)\n +a +\d+\n +b +\d+\n/),
    ]);
    const edited = read('input.json')
      .toString()
      .replace(/("offset": 8,.*"value": )\d+/, '$139');
    expect(succeed('run a --input -', edited).text).toMatch(/ints\.at\[0\] +42 /);
  });

  it('exit with 0 for the same and 3 for inconclusive', () => {
    const { run, succeed } = workspace({ a: storing('OpIAdd'), idle: VALID_TEXT });
    expect(JSON.parse(succeed('verify a a --json --inputs 5').text)).toMatchObject({
      verdict: 'same',
      inputs: 5,
      coverage: { a: { covered: 1, blocks: 1 } },
    });
    expect(run('verify idle idle')).toMatchObject({
      status: 3,
      text: 'inconclusive: the shader has no output and no effect\n',
    });
  });

  it('name what did not run, and exit with 3', () => {
    const thin = kernel({
      main: `OpStore %out %n  %square = OpIMul %uint %m %m  %rest = OpBitwiseAnd %uint %square %u3
        OpSelectionMerge %end None  OpSwitch %rest %end 3 %then  %then = OpLabel  OpBranch %end  %end = OpLabel  OpReturn`,
    });
    const { status, text } = workspace({ a: thin, b: thin }).run('verify a b --inputs 12');
    expect(status).toBe(3);
    expect(text).toMatch(/^inconclusive: only 2 of the 3 blocks .*\n +a +not reached +block %\d+ .*\n +b +not reached/);
  });

  it('refuse an invalid module and a wrong input', () => {
    const { refuse } = workspace({
      a: VALID_TEXT,
      bad: INVALID_TEXT,
      'input.json': '{"values": [{"at": "x", "type": "f8", "value": 1}]}',
    });
    expect(refuse(1, 'verify a bad')).toContain('bad: the module is invalid: line 10');
    expect(refuse(1, 'run a --input input.json')).toContain("input.json: not a shader's input: values[0].type");
  });
});
