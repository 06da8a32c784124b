import { expect, it } from 'vitest';
import { createProgram } from '../../../../src/main/hosts/cli/program';
import { COUNTED_LOOP } from '../../../support/counted-loop';
import { VALID_TEXT, workspace } from '../../../support/spirscope';

interface Row {
  file: string;
  verdict: string;
  identical: boolean;
  specialization?: object;
  metrics: { longestPath: number };
}
const rowsOf = ({ text }: { text: string }) => JSON.parse(text) as Row[];

it('analyses a folder for each value, and keeps its baseline safe', () => {
  const { run, refuse } = workspace({
    'fx/loop.spvasm': COUNTED_LOOP,
    'fx/plain.spvasm': VALID_TEXT,
    'base.json': '[]',
  });
  const result = run('analyze fx --spec COUNT=2,40 --budget longestPath=100 --json --no-save');
  expect(
    rowsOf(result).map(({ file, specialization, metrics }) => [file, specialization, metrics.longestPath]),
  ).toEqual([
    ['loop.spvasm#COUNT=2', { COUNT: '2' }, 10],
    ['loop.spvasm#COUNT=40', { COUNT: '40' }, 162],
    ['plain.spvasm', undefined, 1],
  ]);
  expect(result.status).toBe(1);
  expect(result.stderr.match(/^error: .*/gm)).toEqual([
    'error: loop.spvasm#COUNT=40: main: longestPath is 162, over its budget of 100',
  ]);
  expect(refuse(2, 'analyze fx/loop.spvasm fx/plain.spvasm --spec CUONT=1')).toContain(
    'no module has the specialization constant CUONT; did you mean COUNT?',
  );
  expect(refuse(2, 'analyze in.spv --baseline base.json -o base.json')).toContain('base.json is an input');
});

it('runs and draws for each value, over what --set gives', () => {
  const { succeed, read } = workspace({ 'loop.spvasm': COUNTED_LOOP });
  expect(succeed('run loop.spvasm --set COUNT=9 --spec 7=1,3').text).toMatch(
    /^== 7=1\n[^=]* 0\.25 [^]*== 7=3\n[^=]* 0\.75 /,
  );
  succeed('render loop.spvasm --size 1x1 --spec COUNT=2,4 -o out.raw');
  expect([2, 4].map((count) => read(`out.COUNT=${count}.raw`).readFloatLE())).toEqual([0.5, 1]);
});

it('compares two folders, and clears neither a lone module nor a broken one', () => {
  const { run } = workspace({
    ...{ 'a/s/same.spvasm': COUNTED_LOOP, 'b/s/same.spv': COUNTED_LOOP, 'b/lone.spvasm': VALID_TEXT },
    ...{ 'a/junk.spv': 'junk', 'b/junk.spv': 'junk' },
    ...{ 'a/other.spvasm': COUNTED_LOOP, 'b/other.spvasm': COUNTED_LOOP.replace('0.25', '0.5') },
  });
  const [verified, diffed] = [run('verify a b --json'), run('diff a b --json')];
  expect([verified.status, diffed.status]).toEqual([1, 1]);
  expect(rowsOf(verified).map(({ file, verdict }) => `${file} ${verdict}`)).toEqual([
    'junk.spv error',
    'lone.spvasm missing',
    'other.spvasm differs',
    's/same.spvasm same',
  ]);
  expect(rowsOf(diffed).map(({ identical }) => identical)).toEqual([false, false, false, true]);
});

it.each([
  ['bisect -O in.spv --against X', /^unknown flag --against$/],
  ['bisect in.spv -O --optimizer spirv-opt --against X', /^unknown flag --against$/],
  ['record in.spv --optimizer spirv-opt --jsno', 'unknown flag --jsno; did you mean --json?'],
  ['survey -O dir --agianst X', 'unknown flag --agianst; did you mean --against?'],
  ['render in.spv --outptu a.png', "unknown option '--outptu'; did you mean --output?"],
  ['opt --code-sink in.spv -o -', 'spirscope record --optimizer spirv-opt'],
])('names the unknown option of `%s`', async (line, message) => {
  await expect((await createProgram()).parseAsync(line.split(' '), { from: 'user' })).rejects.toThrow(message);
});

it('answers a probe for spirv-opt', () => {
  expect(workspace().succeed('opt --version').text).toMatch(/^SPIRV-Tools v\d{4}\.\d .*SpirScope \d/);
});
