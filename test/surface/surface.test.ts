// What other programs are written against. A line may be added to these files with `vitest -u`, but never taken out.
import { expect, test } from 'vitest';
import * as library from '../../src/core';
import { OPTIMIZER_OPTIONS } from '../../src/core/pipeline/flags';
import { PASSES } from '../../src/core/pipeline/table';
import { createProgram } from '../../src/main/hosts/cli/program';
import { hasRadv } from '../support/gpu';
import { VALID_TEXT, workspace } from '../support/spirscope';
import { SAMPLE } from '../main/store/fixtures';

const expectListed = (name: string, lines: string[]) =>
  expect(`${[...new Set(lines)].sort().join('\n')}\n`).toMatchFileSnapshot(`${name}.txt`);

test("the library's exports", () => expectListed('exports', Object.keys(library)));

test('the commands and their flags', async () => {
  const program = await createProgram();
  return expectListed('flags', [
    ...[program, ...program.commands].flatMap((command) =>
      ['', ...command.options.map(({ flags }) => flags)].map((flags) => `${command.name()} ${flags}`.trim()),
    ),
    ...[
      ...PASSES.flatMap(({ name, aliases = [] }) => [name, ...aliases]),
      ...OPTIMIZER_OPTIONS.map(({ name }) => name),
    ].map((name) => `FLAGS --${name}`),
  ]);
});

function fieldsOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((element) => fieldsOf(element, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [`${path}.${key}`, ...fieldsOf(inner, `${path}.${key}`)]);
}

test('the fields of --json', () => {
  const { run, succeed } = workspace({ 'folder/a.spv': SAMPLE, 'folder/notes': 'none', 'small.spvasm': VALID_TEXT });
  const fieldsAfter = (...commands: string[]) =>
    commands.flatMap((command) => fieldsOf(JSON.parse(run(`${command} --json`).text), `${command.split(' ')[0]} `));
  const recorded = fieldsAfter('record -O in.spv', 'record -O small.spvasm');
  succeed('export 1 -o session');
  const others = fieldsAfter(
    'val small.spvasm',
    'sessions',
    'import session',
    'why 2 sum',
    'diff in.spv small.spvasm',
    'compare 1 2',
    'survey -O folder --against builtin',
    'run small.spvasm',
    'verify in.spv in.spv --inputs 1',
    'verify small.spvasm small.spvasm --inputs 1 --prove',
    'bisect --merge-blocks small.spvasm',
    'render in.spv --size 2x2 -o picture.raw',
    'reduce --ccp small.spvasm --against builtin --against-flags -O -o small.spv',
    'analyze in.spv',
    'analyze folder',
    'sessions --folders',
    'delete 1 2',
    'sessions --deleted',
    'restore 1',
    'purge',
  );
  return expectListed('json-fields', [...recorded, ...others]);
});

test.runIf(hasRadv())('the fields of isa --json', () => {
  const { succeed } = workspace();
  const fieldsAfter = (args: string) => fieldsOf(JSON.parse(succeed(`isa ${args} --json`).text), 'isa ');
  return expectListed('isa-fields', [...fieldsAfter('--list'), ...fieldsAfter('in.spv --gpu navi21')]);
});
