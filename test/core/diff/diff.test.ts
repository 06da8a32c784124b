import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { areIdentical, diffModules, ModuleDiff } from '../../../src/core/diff/diff';
import { longestIncreasingRun } from '../../../src/core/diff/increasing-run';
import { IndexedModule } from '../../../src/core/diff/indexed-module';
import { unifiedListing } from '../../../src/core/diff/listing';
import { optimizeBytes } from '../../../src/core/pipeline/optimize';
import { HeaderWord, readBinary, Version } from '../../../src/core/spirv/binary';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { SAMPLE, SAMPLE_PATHS } from '../../main/store/fixtures';
import { mutated, MUTATIONS, scrambled, seeded } from './variants';

const ONE_CHANGE = { added: 0, removed: 0, changed: 1, moved: 0 };

function shader({ notes = '', globals = '', body = '', functions = '' }) {
  const text = `OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" ${notes}
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %int = OpTypeInt 32 1  %ptr = OpTypePointer Private %int
    %one = OpConstant %int 1  %two = OpConstant %int 2  ${globals}
    %main = OpFunction %void None %fn  %entry = OpLabel ${body} OpReturn OpFunctionEnd ${functions}`;
  return assemble(text, { targetEnv: 'spv1.5', preserveNumericIds: true }).words;
}

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Rings of structs that point to the next. Every struct looks like every other. */
function rings(...lengths: number[]) {
  const each = (line: (name: string, next: string) => string) =>
    lengths.map((length, ring) => times(length, (i) => line(`${ring}_${i}`, `${ring}_${(i + 1) % length}`))).join('\n');
  const globals = [
    each((name) => `OpTypeForwardPointer %p${name} PhysicalStorageBuffer`),
    each((name, next) => `%s${name} = OpTypeStruct %p${next}`),
    each((name) => `%p${name} = OpTypePointer PhysicalStorageBuffer %s${name}`),
  ];
  return shader({ globals: globals.join('\n') });
}

const changedLines = (a: Uint32Array, b: Uint32Array) =>
  unifiedListing(diffModules(a, b), 0).filter((line) => !line.startsWith('@@'));

describe('a renumbered and reordered copy is identical', () => {
  it.each<[string, Uint32Array]>([
    ...SAMPLE_PATHS.map((path): [string, Uint32Array] => [path.split(/[\\/]/).at(-1)!, readBinary(readFileSync(path))]),
    [
      'equal constants, some of them used',
      shader({
        globals: `${times(40, (i) => `%c${i} = OpConstant %int 7`)} %pair = OpTypeVector %int 2
          ${times(10, (i) => `%v${i} = OpConstantComposite %pair %c${i} %c${(i * 3) % 10}`)}`,
        body: '%sum = OpIAdd %int %c30 %c31',
      }),
    ],
    [
      'look-alike structs and variables',
      shader({
        notes: times(6, (i) => `OpMemberDecorate %s${i} 0 Offset 0`),
        globals: times(
          12,
          (i) => `%s${i} = OpTypeStruct %int %p${i} = OpTypePointer Private %s${i}
            %x${i} = OpVariable %p${i} Private %y${i} = OpVariable %p${i} Private`,
        ),
        body: '%a = OpLoad %s3 %y3 %b = OpLoad %s9 %x9',
      }),
    ],
    [
      'equal functions',
      shader({
        body: '%r0 = OpFunctionCall %void %f4 %r1 = OpFunctionCall %void %f1',
        functions: times(6, (i) => `%f${i} = OpFunction %void None %fn %l${i} = OpLabel OpReturn OpFunctionEnd`),
      }),
    ],
    ['rings of forward pointers', rings(3, 6, 3, 2, 1, 6)],
    ['ids that nothing defines', shader({ body: '%a = OpIAdd %int %lost %gone %b = OpIAdd %int %gone %a' })],
  ])('%s', (_, words) => {
    for (let seed = 0; seed < 12; seed++) {
      const copy = scrambled(words, seeded(seed));
      const diff = diffModules(words, copy);
      expect([diff.identical, areIdentical(copy, words)], `seed ${seed}`).toEqual([true, true]);
      expect(diff.counts().same).toBe(diff.a.size);
    }
  });
});

describe('modules differ', () => {
  const variables = '%x = OpVariable %ptr Private %y = OpVariable %ptr Private';
  const line = (first: string, second: string) =>
    shader({
      notes: '%file = OpString "a"',
      globals: `${first} %c = OpConstant %int 3 ${second} %d = OpConstant %int 4`,
    });
  const source = (first: string, second: string) =>
    shader({ notes: `OpSource GLSL 450 OpSourceContinued "${first}" OpSourceContinued "${second}"` });
  const unknown = (five: number, six: number) =>
    shader({ globals: `%5 = OpConstant %int ${five} %6 = OpConstant %int ${six}`, body: 'OpNop !0x0002fff0 !5' });

  it.each([
    ['in the length of their rings', rings(6), rings(3, 3)],
    [
      'in which of two look-alikes is used',
      shader({ globals: variables, body: 'OpStore %x %one OpStore %y %two' }),
      shader({ globals: variables, body: 'OpStore %x %one OpStore %x %two' }),
    ],
    [
      'in the order of their code',
      shader({ globals: variables, body: 'OpStore %x %one OpStore %x %two' }),
      shader({ globals: variables, body: 'OpStore %x %two OpStore %x %one' }),
    ],
    ['in a name', shader({ notes: 'OpName %one "a"' }), shader({ notes: 'OpName %one "b"' })],
    ['in which global has a line', line('OpLine %file 1 1', ''), line('', 'OpLine %file 1 1')],
    ['in the order of a continued source', source('a', 'b'), source('b', 'a')],
    ['in what an unknown instruction may name', unknown(5, 6), unknown(6, 5)],
    ['in their version', shader({}), shader({}).with(HeaderWord.Version, Version.V1_4)],
  ])('%s', (_, a, b) => {
    expect([diffModules(a, b).identical, areIdentical(b, a)]).toEqual([false, false]);
    expect(changedLines(a, b)).not.toEqual([]);
  });
});

describe('one change reads as one', () => {
  it.each(Object.entries(MUTATIONS))('a changed %s in a scrambled sample', (_, mutation) => {
    const words = readBinary(SAMPLE);
    for (let seed = 0; seed < 20; seed++) {
      const random = seeded(seed);
      const diff = diffModules(words, mutated(scrambled(words, random), mutation, random)!);
      expect(diff.counts(), `seed ${seed}`).toMatchObject(ONE_CHANGE);
    }
  });

  it.each([2, 500])('a type that %i operations use', (count) => {
    const words = shader({ body: times(count, (i) => `%v${i + 1} = OpIAdd %int %one %${i ? `v${i}` : 'two'}`) });
    const module = new IndexedModule(words);
    const width = words.findIndex((word, at) => word === 32 && module.refs[at] === 0);
    expect(changedLines(words, words.with(width + 1, 0))).toEqual(['-%int = OpTypeInt 32 1', '+%int = OpTypeInt 32 0']);
  });

  it('a load added beside its twin', () => {
    const code = (extra: string) =>
      shader({ globals: '%x = OpVariable %ptr Private', body: `${extra} %a = OpLoad %int %x %b = OpIAdd %int %a %a` });
    expect(diffModules(code(''), code('%c = OpLoad %int %x')).counts()).toMatchObject({ added: 1, changed: 0 });
  });

  it('one operation in a long chain of equal ones', () => {
    const chain = (odd: number) =>
      shader({
        body: times(5000, (i) => `%v${i + 1} = ${i === odd ? 'OpISub' : 'OpIAdd'} %int %${i ? `v${i}` : 'one'} %two`),
      });
    expect(diffModules(chain(-1), chain(2500)).counts()).toMatchObject(ONE_CHANGE);
  });

  it('an instruction that moved', () => {
    const [first, rest] = ['%a = OpIAdd %int %one %two', '%b = OpIMul %int %one %one %c = OpISub %int %b %two'];
    const diff = diffModules(shader({ body: `${first} ${rest}` }), shader({ body: `${rest} ${first}` }));
    expect(diff.counts()).toMatchObject({ added: 0, removed: 0, changed: 0, moved: 1 });
  });
});

describe('after much has changed', () => {
  const after = (...flags: string[]) => readBinary(optimizeBytes(SAMPLE, flags).binary);

  it('the rows hold each instruction of both modules once', () => {
    const diff = diffModules(readBinary(SAMPLE), scrambled(after('-O'), seeded(1)));
    for (const side of ['a', 'b'] as const) {
      const listed = diff.rows().flatMap((row) => row[side] || []);
      expect(listed.toSorted((x, y) => x - y)).toEqual(Array.from({ length: diff[side].size }, (_, i) => i + 1));
    }
  });

  it.each(['--inline-entry-points-exhaustive', '--ssa-rewrite'])(
    'most of what %s kept is found without ids',
    (flag) => {
      const a = new IndexedModule(after('--merge-return'));
      const b = new IndexedModule(after('--merge-return', flag));
      const kept = Array.from({ length: a.size }, (_, i) => i + 1).filter((inst) => b.nodeOf(a.id(inst)));
      const found = ({ toB }: ModuleDiff) => kept.filter((inst) => toB[inst] === b.nodeOf(a.id(inst))).length;
      expect(found(new ModuleDiff(a, b)) / kept.length).toBeGreaterThan(0.95);
      expect(found(new ModuleDiff(a, b, { inA: () => true, inB: () => true }))).toBe(kept.length);
    },
  );
});

it('the listing names the function, and keeps a new id apart from an old one', () => {
  const code = (body: string) => shader({ notes: 'OpName %main "main"', body });
  const a = code('%20 = OpIAdd %int %one %two %21 = OpIMul %int %20 %20');
  const b = code('%21 = OpIAdd %int %one %two %20 = OpSNegate %int %21 %22 = OpIMul %int %20 %21');
  expect(unifiedListing(diffModules(a, b), 1)).toEqual([
    '@@ -13,3 +13,4 @@ %main',
    ' %20 = OpIAdd %int %int_1 %int_2',
    '-%21 = OpIMul %int %20 %20',
    '+%20_new = OpSNegate %int %20',
    '+%21 = OpIMul %int %20_new %20',
    ' OpReturn',
  ]);
});

it('the listing reads the cases of a switch by the width of its selector', () => {
  const code = (value: string) =>
    shader({
      globals: '%long = OpTypeInt 64 0',
      body: `%30 = OpUndef %long  OpSwitch %30 %31 ${value} %31  %31 = OpLabel`,
    });
  expect(changedLines(code('5000000000'), code('7'))).toEqual([
    '-OpSwitch %30 %31 5000000000 %31',
    '+OpSwitch %30 %31 7 %31',
  ]);
});

it('the listing keeps a value apart from a name that is its number', () => {
  const code = (op: string) => shader({ notes: 'OpName %one "30"', body: `%30 = ${op} %int %one %one` });
  expect(changedLines(code('OpIAdd'), code('OpISub'))).toEqual([
    '-%30_0 = OpIAdd %int %30 %30',
    '+%30_0 = OpISub %int %30 %30',
  ]);
});

it('an increasing run is as long as any, and keeps to its limits', () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const values = Array.from({ length: random(25) }, (_, index) => (random(3) ? index : random(25)));
    const isAllowed = (value: number) => value >= 2 && value < 20;
    const longest: number[] = [];
    for (const value of values) {
      longest.push(isAllowed(value) ? 1 + Math.max(0, ...longest.filter((_, index) => values[index] < value)) : 0);
    }
    const run = longestIncreasingRun(values, 2, 20);
    expect(run).toHaveLength(Math.max(0, ...longest));
    const follows = (index: number, at: number) =>
      at === 0 || (index > run[at - 1] && values[index] > values[run[at - 1]]);
    expect(run.every((index, at) => isAllowed(values[index]) && follows(index, at))).toBe(true);
  }
});
