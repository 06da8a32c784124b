import { describe, expect, it } from 'vitest';
import { assemble, disassemble, parse } from '../../../../src/core';
import { SAMPLE } from '../../store/fixtures';
import { INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';

describe('as and dis', () => {
  it('round-trip a module with its ids', () => {
    const { succeed, read } = workspace();
    succeed('dis --raw-id in.spv -o text');
    succeed('as --preserve-numeric-ids text');
    expect(parse(read('out.spv')).instructions).toEqual(parse(SAMPLE).instructions);
  });

  it('pass their flags on', () => {
    const { succeed } = workspace();
    expect(succeed('dis in.spv').text).toBe(disassemble(SAMPLE));
    expect(succeed('dis --no-header --no-indent --no-color -', SAMPLE).text).toMatch(/^OpCapability Shader\n/);
    expect(parse(succeed('as --target-env vulkan1.2 - -o -', VALID_TEXT).stdout).version).toBe('1.5');
  });

  it('let an undefined id through only on request', () => {
    const { succeed, refuse } = workspace({ text: INVALID_TEXT.replace('%one %half', '%one %typo') });
    expect(refuse(1, 'as text')).toMatch(/line 10.*%typo/);
    expect(succeed('as --skip-validation text -o -').stdout.length).toBe(assemble(INVALID_TEXT).length);
  });
});

describe('val', () => {
  it('says on stderr who accepts a valid module', () => {
    const { succeed } = workspace();
    const { text, stderr } = succeed('val --target-env vulkan1.3 --scalar-block-layout in.spv');
    expect(text).toBe('');
    expect(stderr).toMatch(/^in.spv: accepted by the built-in checks.*spirv-val.*\n$/);
    expect(JSON.parse(succeed('val --json in.spv').text)).toMatchObject({ valid: true, problems: [] });
  });

  it('gives the line and the names of text, and the word offset of a binary', () => {
    const { refuse } = workspace();
    const { wordOffset } = parse(INVALID_TEXT).instructions.find(({ opcode }) => opcode === 'OpIAdd')!;
    expect(refuse(1, 'val -', INVALID_TEXT)).toMatch(/^error: stdin: line 10: .*`%sum = OpIAdd %int %one %half`/);
    expect(refuse(1, 'val -', assemble(INVALID_TEXT))).toMatch(
      new RegExp(`^error: stdin: word ${wordOffset}: .*OpIAdd`),
    );
  });

  it('gives all problems with --all or --json', () => {
    const { refuse, run } = workspace({
      text: INVALID_TEXT.replace('OpReturn', '%again = OpIMul %int %half %one\nOpReturn'),
    });
    expect(refuse(1, 'val text')).toContain('(and 1 more)');
    expect(run('val --all text').stderr).toMatch(/^error: text: line 10: .*\nerror: text: line 11: .*\n$/);
    const { status, text } = run('val --json text');
    expect(status).toBe(1);
    expect(JSON.parse(text)).toMatchObject({ valid: false, problems: [{ line: 10 }, { line: 11 }] });
  });

  it('takes a higher id bound only with --max-id-bound', () => {
    const wide = Buffer.from(SAMPLE);
    wide.writeUInt32LE(0x400000, 12);
    const { refuse, succeed } = workspace({ wide });
    expect(refuse(1, 'val wide')).toContain('--max-id-bound');
    succeed('val --max-id-bound 4194304 wide');
    expect(succeed('opt --max-id-bound=0x400000 wide -o -').stdout).toEqual(wide);
  });
});
