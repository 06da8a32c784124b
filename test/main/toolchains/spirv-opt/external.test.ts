import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { InputError, UsageError } from '../../../../src/core/base/errors';
import { IndexedModule } from '../../../../src/core/diff/indexed-module';
import { writeBinary } from '../../../../src/core/spirv/binary';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { probeOptimizer } from '../../../../src/main/toolchains/spirv-opt/probe';
import { TraceReader } from '../../../../src/main/toolchains/spirv-opt/trace-reader';
import { INVALID_TEXT, VALID_TEXT } from '../../../support/spirscope';
import { hasTool, runTool, toolPath } from '../../../support/tools';
import { SAMPLE, SAMPLE_PATH, scratchFolder } from '../../store/fixtures';
import { assertFaithful, olderOptimizer, plainRun, recordWith, replayed } from './support';
import { LongStrings } from '../../../../src/main/toolchains/spirv-opt/long-strings';

const older = olderOptimizer();
const hasBoth = hasTool('spirv-opt') && hasTool('glslangValidator') && older !== undefined;
const SHORT_PIPELINE = [
  '--eliminate-local-single-block',
  '--ssa-rewrite',
  '--reduce-load-size',
  '--ccp',
  '--merge-blocks',
];
const binaryOf = (text: string) => writeBinary(assemble(text).words);

function compiled(...debugFlags: string[]) {
  const output = join(scratchFolder(), 'out.spv');
  runTool('glslangValidator', ['-V', ...debugFlags, SAMPLE_PATH.replace(/\.spv$/, ''), '-o', output]);
  return readFileSync(output);
}

describe.runIf(hasBoth).each([
  { version: '2026.4', limit: '0', debugFlags: ['-O'], pathOf: () => toolPath('spirv-opt') },
  // Its -O crashes on the debug info of today's glslang.
  { version: '2024.3', limit: '100', debugFlags: SHORT_PIPELINE, pathOf: () => older! },
])('spirv-opt $version', ({ version, limit, debugFlags, pathOf }) => {
  it('tells its version, hash, flags and pass lists', async () => {
    const probe = await probeOptimizer(pathOf());
    expect(probe).toMatchObject({ version, hash: createHash('sha256').update(readFileSync(pathOf())).digest('hex') });
    const flag = (name: string) => probe.flags.find((known) => known.flag === name)!;
    expect([flag('-O').passes.length, flag('-Os').passes.length]).toEqual([44, 33]);
    expect(flag('-O').passes).toContain(`scalar-replacement=${limit}`);
    expect(flag('--legalize-hlsl').passes).toContain('fix-storage-class');
    expect(flag('--loop-unroll').description).toMatch(/unroll/i);
  });

  it('is recorded as its plain runs are, with one id for each value throughout', async () => {
    const { recording, snapshots } = await assertFaithful(pathOf(), compiled('-g'), ['-O'], [3, 4, 11, 16, 24, 40]);
    expect(recording).toMatchObject({ optimizer: { name: 'spirv-opt', version }, failure: undefined });
    expect(recording.passes[10]).toMatchObject({ name: 'scalar-replacement', argument: limit });
    const ids = new Map<number, number>();
    snapshots.forEach(({ words, uids }, pass) => {
      const module = new IndexedModule(words);
      const isKnown = (uid: number) => pass > 0 && ids.has(uid);
      const before = new Set(snapshots[Math.max(0, pass - 1)].uids);
      expect(
        uids.filter((uid, i) => isKnown(uid) && (ids.get(uid) !== module.id(i + 1) || !before.has(uid))),
      ).toHaveLength(0);
      uids.forEach((uid, i) => ids.set(uid, module.id(i + 1)));
    });
    // No value was lost sight of and taken for a new one.
    const results = [...ids.values()].filter(Boolean);
    expect(new Set(results).size).toBe(results.length);
    const rulesOf = (name: string) =>
      recording.passes.find((pass) => pass.name === name)!.rules.map((rule) => rule.name);
    expect(rulesOf('eliminate-dead-functions')).toEqual(['observed-removed-function']);
    expect(rulesOf('ssa-rewrite')).toContain('observed-replacement');
  });

  it('gives the same bytes with debug info, and no steps to a pass that did nothing', async () => {
    const { recording } = await assertFaithful(pathOf(), compiled('-gVS'), debugFlags, [1, 2, 4]);
    expect(recording.passes.find(({ name }) => name === 'reduce-load-size')!.steps).toBe(0);
  });

  it.each([
    [['--legalize-hlsl']],
    [['--merge-return', '--compact-ids', '--inline-entry-points-exhaustive', '--strip-debug']],
    [['--loop-peeling-threshold=5', '--relax-float-ops', '--loop-unroll-partial=2']],
    [[]],
  ])('takes %j', async (flags) => {
    await assertFaithful(pathOf(), compiled('-g'), flags, flags.length > 0 ? [1, 2] : []);
  });

  it('names a pass by its flag', async () => {
    const flags = ['--relax-float-ops', '--remove-unused-interface-variables', '--eliminate-local-multi-store'];
    const { passes } = await recordWith(pathOf(), SAMPLE, flags);
    expect(passes.map(({ name }) => name)).toEqual([
      'relax-float-ops',
      'remove-unused-interface-variables',
      'ssa-rewrite',
    ]);
  });

  it('keeps a string that looks like its own output, or is not UTF-8', async () => {
    const withSource = (source: string) =>
      Buffer.from(
        binaryOf(VALID_TEXT.replace('%void =', `%file = OpString "a" OpSource GLSL 450 %file "${source}" %void =`)),
      );
    const latin1 = withSource('caf~');
    latin1[latin1.indexOf('caf~') + 3] = 0xe9;
    for (const bytes of [withSource('\\"\n\n; IR before pass ccp\r\nOpNop\n\\\\'), latin1]) {
      const { recording } = await assertFaithful(pathOf(), bytes, ['--ccp', '--vector-dce', '--merge-blocks'], [1, 2]);
      expect([recording.passes.length, recording.warnings]).toEqual([3, []]);
    }
  });

  it('keeps long strings exact through passes that renumber and remove them, even those that print alike', async () => {
    const long = (mark: string) => `"${mark} é \\"\n\n; IR before pass ccp\r\nOpNop\n\\\\${' source'.repeat(50)}"`;
    const debug = `%file = OpString "a" %x = OpString ${long('one')} %y = OpString ${long('one')}
      OpSource GLSL 450 %file ${long('two')} OpSourceContinued ${long('<~')} OpSourceContinued ${long('(~')}`;
    const unique = Buffer.from(binaryOf(VALID_TEXT.replace('%void =', `${debug} %void =`)));
    const alike = Buffer.from(unique);
    unique[unique.indexOf('<~') + 1] = 0xe9;
    alike.set([0x3c, 0xe9], alike.indexOf('<~'));
    alike.set([0x3c, 0xe8], alike.indexOf('(~'));
    for (const bytes of [unique, alike]) {
      const flags = ['--ccp', '--compact-ids', '--strip-debug', '--merge-blocks'];
      const { recording, snapshots } = await assertFaithful(pathOf(), bytes, flags, [1, 2, 3]);
      expect(recording.warnings).toEqual([]);
      expect(recording.passes.map(({ counts }) => counts.words)).toEqual(
        snapshots.slice(1).map(({ words }) => words.length),
      );
    }
  });

  it('refuses a wrong flag or input in its own words', async () => {
    await expect(recordWith(pathOf(), SAMPLE, ['--nonsense'])).rejects.toThrow(UsageError);
    await expect(recordWith(pathOf(), SAMPLE, ['--nonsense'])).rejects.toThrow(/Unknown flag '--nonsense'/);
    await expect(recordWith(pathOf(), SAMPLE, ['-o'])).rejects.toThrow(UsageError);
    await expect(recordWith(pathOf(), binaryOf(INVALID_TEXT), ['-O'])).rejects.toThrow(InputError);
  });
});

describe.runIf(hasBoth)('an external optimizer', () => {
  it('reads assembly text', async () => {
    const recording = await recordWith(toolPath('spirv-opt'), Buffer.from(VALID_TEXT), ['-O']);
    expect(replayed(recording).at(-1)!.words).toEqual(plainRun(toolPath('spirv-opt'), binaryOf(VALID_TEXT), ['-O']));
  });

  it('follows a variable that a pass moves into a function', async () => {
    const text = VALID_TEXT.replace(
      '%main = ',
      '%ptr = OpTypePointer Private %int %x = OpVariable %ptr Private %main = ',
    )
      .replace('%void =', 'OpName %x "x" %void =')
      .replace('OpReturn', 'OpStore %x %sum OpReturn');
    const recording = await recordWith(toolPath('spirv-opt'), binaryOf(text), ['--private-to-local', '--ccp']);
    const [before, after] = replayed(recording).map(({ words, uids }) => {
      const module = new IndexedModule(words);
      return uids.filter((_, i) => module.op(i + 1) === Op.Variable);
    });
    expect([after, before.length]).toEqual([before, 1]);
  });

  it('is not taken for another program', async () => {
    await expect(probeOptimizer(toolPath('spirv-val'))).rejects.toThrow(/not spirv-opt/);
    await expect(probeOptimizer(join(scratchFolder(), 'none'))).rejects.toThrow(/none: no such file/);
  });
});

it('a trace is read in any pieces, and a pass without a dump is known by its time', () => {
  const text = [
    '   PASS name  CPU time  WALL time',
    '; IR before pass ccp\nOpString "\n\n"\nOpNop\n',
    '  ccp  0.01  0.02  0.00',
    'error: bad operand',
    '  vector-dce  0.00  0.00  0.00',
    '; IR after last pass\nOpReturn\n\n',
  ].join('\n');
  const reader = new TraceReader();
  expect(text.split('').flatMap((character) => reader.read(character))).toEqual([
    { passCount: 0, text: 'OpString "\n\n"\n' },
    { passCount: 1, text: undefined },
    { passCount: 2, text: 'OpReturn\n' },
  ]);
  expect(reader).toMatchObject({
    passes: [
      { name: 'ccp', milliseconds: 20 },
      { name: 'vector-dce', milliseconds: 0 },
    ],
    messages: ['error: bad operand'],
  });
});

it("a dump's long strings reach the assembler as the stand-ins that the input's have, in any pieces", () => {
  const dumpOf = (text: string) => `%1 = OpString "${text}"\nOpSourceContinued "${text}"\nOpName %1 "${text}"\n`;
  const text = '\\"\n\n\\\\'.repeat(100);
  const { words } = assemble(dumpOf(text));
  const strings = new LongStrings(words);
  const read = (dump: string, lineEnd = '\n') => {
    const reader = new TraceReader((line) => strings.shortenLine(line));
    const pieces = `; IR after last pass\n${dump}\n`.replaceAll('\n', lineEnd).split('');
    return assemble(pieces.flatMap((piece) => reader.read(piece))[0].text!).words;
  };
  const short = strings.shorten(words);
  expect(short.length).toBeLessThan(words.length / 2);
  expect([read(dumpOf(text)), read(dumpOf(text), '\r\n'), strings.restore(short)]).toEqual([short, short, words]);
  expect(read(dumpOf(`${text}.`))).toEqual(assemble(dumpOf(`${text}.`)).words);
});
