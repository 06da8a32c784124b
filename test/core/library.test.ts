import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as library from '../../src/core';
import { packageRoot } from '../../src/main/platform/paths';
import { INVALID_TEXT, VALID_TEXT } from '../support/spirscope';
import { SAMPLE } from '../main/store/fixtures';

const { assemble, disassemble, InputError, optimize, parse, passes, verify } = library;
const manual = readFileSync(join(packageRoot, 'docs', 'library.md'), 'utf8');

describe('the library', () => {
  it("runs the manual's example, as the built package, and prints what the manual says", () => {
    const [, code, output] = /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(manual)!;
    const result = spawnSync(process.execPath, ['--input-type=module'], {
      input: code,
      cwd: packageRoot,
      encoding: 'utf8',
    });
    expect(result).toMatchObject({ status: 0, stderr: '', stdout: output });
  });

  it('exports only what the manual describes', () => {
    for (const name of Object.keys(library)) expect(manual).toMatch(new RegExp(`^\\| \`${name}\\b`, 'm'));
  });

  it('takes bytes, words and text alike, and leaves them alone', () => {
    const binary = assemble(VALID_TEXT);
    const unaligned = Uint8Array.of(0, ...binary).subarray(1);
    const expected = optimize(VALID_TEXT, ['-O']).binary;
    for (const input of [binary, unaligned, new Uint32Array(binary.buffer), Buffer.from(VALID_TEXT)]) {
      expect(optimize(input, ['-O']).binary).toEqual(expected);
      expect(disassemble(input)).toBe(disassemble(VALID_TEXT));
    }
    expect(binary).toEqual(assemble(VALID_TEXT));
  });

  it('parses into plain data', () => {
    const { instructions, ...header } = parse(assemble(VALID_TEXT, { targetEnv: 'vulkan1.1' }));
    expect(header).toMatchObject({ version: '1.3', bound: 10 });
    expect(instructions[0]).toEqual({ opcode: 'OpCapability', operands: [1], wordOffset: 5 });
    expect(instructions.find(({ opcode }) => opcode === 'OpIAdd')).toMatchObject({
      resultType: 4,
      resultId: 9,
      operands: [5, 5],
    });
  });

  it('returns problems, and throws for what it cannot read', () => {
    expect(verify(SAMPLE)).toEqual([]);
    expect(verify(INVALID_TEXT)).toMatchObject([{ line: 10, instruction: '%sum = OpIAdd %int %one %half' }]);
    expect(() => verify(SAMPLE.subarray(0, 12))).toThrow(InputError);
    expect(() => optimize(INVALID_TEXT, ['-O'])).toThrow(InputError);
  });

  it('calls a binary truncated wherever it is cut, and only then', () => {
    for (let length = 4; length < SAMPLE.length; length += 4) {
      expect(() => optimize(SAMPLE.subarray(0, length), [])).toThrow(/^word \d+: .*truncated.*$/);
    }
    expect(() => optimize(assemble(INVALID_TEXT), [])).toThrow(/^(?!.*truncated)/);
  });

  it('runs no pass over an id that is defined twice, even without validation', () => {
    const twice = VALID_TEXT.replace('OpReturn', 'OpBranch %entry\n%entry = OpLabel\nOpReturn');
    expect(() => optimize(twice, ['--skip-validation', '-O'])).toThrow(/^word \d+: %8 is defined twice/);
    expect(optimize(twice, ['--skip-validation']).warnings).toEqual([]);
  });

  it('lists passes as plain data, and each can be run', () => {
    expect(structuredClone(passes)).toEqual(passes);
    const names = passes.filter(({ parameter }) => !parameter?.isRequired).map(({ name }) => name);
    expect(
      optimize(
        SAMPLE,
        names.map((name) => `--${name}`),
      ).passes.map(({ name }) => name),
    ).toEqual(names);
    expect(names).toContain('merge-return');
  });
});
