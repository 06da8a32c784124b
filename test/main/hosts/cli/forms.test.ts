import { chmodSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { assemble, disassemble, optimize, parse, verify } from '../../../../src/core';
import { areIdentical } from '../../../../src/core/diff/diff';
import { loadWords } from '../../../../src/core/spirv/loading/load';
import { writeBinary } from '../../../../src/core/spirv/binary';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { openWorkbench, textOf, upload } from '../../../support/api';
import { VALID_TEXT, workspace } from '../../../support/spirscope';
import { SAMPLE, SAMPLE_PATH } from '../../store/fixtures';
import { refusal } from '../../../core/spirv/support';
import { byteArray } from '../../../support/c-arrays';
import { hasTool, runTool } from '../../../support/tools';

const isSame = (a: Uint8Array, b: Uint8Array) => areIdentical(loadWords(a).words, loadWords(b).words);

describe.skipIf(!hasTool('spirv-dis') || !hasTool('glslangValidator'))('what other tools write', () => {
  test.each(['--offsets', '--comment', '--raw-id', '--no-header', '--nested-indent'])('spirv-dis %s', (flag) => {
    const { stdout } = runTool('spirv-dis', [flag, '-'], SAMPLE);
    const flags = flag === '--no-header' ? ['-O', `--target-env=spv${parse(SAMPLE).version}`] : ['-O'];
    expect(isSame(optimize(stdout, flags).binary, optimize(SAMPLE, flags).binary)).toBe(true);
  });

  const compile = (...flags: string[]) => {
    const output = workspace().path('out');
    const { stdout } = runTool('glslangValidator', ['-V', ...flags, SAMPLE_PATH.replace(/\.spv$/, ''), '-o', output]);
    return { stdout, file: readFileSync(output) };
  };

  test('glslangValidator -x, --vn and -H', () => {
    const { file, stdout: listing } = compile('-H');
    for (const flags of [['-x'], ['--vn', 'shader']])
      expect(loadWords(compile(...flags).file)).toEqual(loadWords(file));
    expect(refusal(() => loadWords(listing))).toContain("glslang's -H listing");
  });
});

describe('the commands', () => {
  test('take a C array, with no extension, from a read-only folder with spaces and accents', () => {
    const name = 'größe é/a shader';
    const { succeed, read, path } = workspace({ [name]: byteArray(SAMPLE) });
    chmodSync(path('größe é'), 0o555);
    onTestFinished(() => chmodSync(path('größe é'), 0o755));
    expect(succeed(['dis', name]).text).toBe(disassemble(SAMPLE));
    expect(succeed(['as', name, '-o', '-']).stdout).toEqual(read('in.spv'));
    succeed(['diff', '-', 'in.spv'], read(name));
    succeed(['record', '-O', name]);
    expect(succeed('show 1 -o -').stdout).toEqual(Buffer.from(optimize(SAMPLE, ['-O']).binary));
  });
});

describe('the app', () => {
  const { record } = openWorkbench();

  test.each([
    ['a.h', byteArray(SAMPLE)],
    ['a.frag', disassemble(SAMPLE)],
    ['a', Buffer.from(SAMPLE).swap32()],
  ])('opens %s as it opens the binary', async (name, content) => {
    const opcodes = async (...file: Parameters<typeof upload>) =>
      (await (await record(upload(...file), ['-O']))(1).lines()).map((line) => /Op\w+/.exec(textOf(line))![0]);
    expect(await opcodes(content, name)).toEqual(await opcodes(Buffer.from(SAMPLE), 'a.spv'));
  });
});

describe('an opcode newer than the grammar', () => {
  const NEW_OPCODE = 65000;
  // Its words are the ids of %int, of a result that a known instruction uses, and of %one. None is in file order.
  const { words } = loadWords(
    Buffer.from(
      VALID_TEXT.replace('%sum = OpIAdd %int %one %one', '%sum = OpSNegate %int %one\n%next = OpNot %int %sum')
        .replaceAll('%int', '%90')
        .replaceAll('%sum', '%70')
        .replaceAll('%one', '%80'),
    ),
    { preserveNumericIds: true },
  );
  words[words.indexOf(0x40000 + Op.SNegate)] = 0x40000 + NEW_OPCODE;
  const binary = writeBinary(words);

  test('is shown as words, is valid, and passes through with a warning', () => {
    expect(disassemble(binary)).toContain(`OpUnknown(${NEW_OPCODE}, 4) 90 70 80`);
    expect(verify(binary)).toEqual([]);
    expect(optimize(binary, ['-O'])).toMatchObject({ binary, warnings: [expect.stringContaining('newer')] });
  });

  test.each([{}, { header: false }, { rawIds: true }])(
    'names the same values after a trip through text, %j',
    (form) => {
      const { instructions } = parse(optimize(assemble(disassemble(binary, form)), ['-O']).binary);
      const find = (opcode: string) => instructions.find((instruction) => instruction.opcode === opcode)!;
      expect(find(`opcode ${NEW_OPCODE}`).operands).toEqual([
        find('OpTypeInt').resultId,
        find('OpNot').operands[0],
        find('OpConstant').resultId,
      ]);
    },
  );
});
