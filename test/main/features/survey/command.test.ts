import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeBinary } from '../../../../src/core/spirv/binary';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';
import { SAMPLE } from '../../store/fixtures';
import { writeStandIn } from '../../toolchains/spirv-opt/stand-in';
import { plainRun } from '../../toolchains/spirv-opt/support';
import { hasTool, toolPath } from '../../../support/tools';

const DEAD_CODE = '--eliminate-dead-code-aggressive';
/** The first has six dead instructions among 16, and the second none. */
const FOLDER = {
  'shaders/dead.spvasm': VALID_TEXT.replace('%sum =', '%extra = OpUndef %int %sum ='),
  'shaders/sub/lean.spvasm': VALID_TEXT.replace(/^%(int|float|sum) .*\n/gm, ''),
  'shaders/junk\x1b.spv': 'junk',
};

it('counts what the optimizer helped, and a broken file does not stop it', () => {
  const { text, stderr } = workspace(FOLDER).succeed(`survey ${DEAD_CODE} shaders --against builtin --against-flags=`);
  expect(text).toMatch(/^dead\.spvasm +16 +10 +-37\.50%$/m);
  expect(text).toMatch(/^junk\\x1b\.spv +both +.*not SPIR-V/m);
  expect(text).toContain('1 helped, 0 hurt, 1 same (1 identical), 1 failed\n');
  expect(stderr).toContain('3 of 3 modules');
});

it('fails a build on a regression above the threshold', () => {
  const { run } = workspace(FOLDER);
  const survey = (options: string) => run(`survey shaders --against builtin --against-flags=${DEAD_CODE} ${options}`);
  const strict = survey('--threshold 59% --total-threshold 29 --csv');
  expect(strict.status).toBe(1);
  expect(strict.stderr.match(/^regression.*/gm)).toEqual([
    'regression: dead.spvasm: totalInstructions +60.00%',
    'regression: the total of totalInstructions +30.00%',
  ]);
  expect(strict.text).toContain('\ndead.spvasm,hurt,6,60,false,10,16,');
  expect(survey('--threshold 60 --total-threshold 30').status).toBe(0);
  expect(survey('--threshold 1000 --metric arithmetic').stderr).toContain('dead.spvasm: arithmetic up from 0');
});

it('refuses wrong usage, and fails if nothing could be compared', () => {
  const { refuse, run } = workspace({ 'shaders/junk.spv': 'junk' });
  expect(refuse(2, 'survey -O --against builtin')).toContain('no folder');
  expect(refuse(2, 'survey --cpp shaders --against builtin')).toContain('unknown flag --cpp');
  expect(refuse(1, 'survey -O shaders --against old')).toContain('old: no such file or optimizer');
  expect(run('survey -O shaders --against builtin')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('every module failed') as string,
  });
});

describe.runIf(hasTool('spirv-opt') && process.platform !== 'win32')('with a spirv-opt', () => {
  it('measures what a plain run of it writes, and takes its name from the settings', () => {
    const path = toolPath('spirv-opt');
    const { succeed, refuse } = workspace({
      'shaders/a.spv': SAMPLE,
      'settings.json': JSON.stringify({ optimizers: [{ name: 'sdk', path }] }),
    });
    const { text } = succeed(
      '--db history.db survey -O shaders --optimizer sdk --against builtin --against-flags= --json',
    );
    const bytes = plainRun(path, SAMPLE, ['-O']).byteLength;
    expect(JSON.parse(text)).toMatchObject({
      optimizer: { name: 'sdk', path, flags: ['-O'] },
      rows: [{ file: 'a.spv', optimizer: { metrics: { bytes } }, against: { metrics: { bytes: SAMPLE.length } } }],
    });
    expect(refuse(2, '--db history.db survey --cpp shaders --optimizer sdk --against sdk')).toContain(
      "Unknown flag '--cpp'",
    );
  });

  it('counts a crash, a missing output and an invalid one as failures and regressions', () => {
    const faults = ['crash', 'nothing', 'invalid', 'none'];
    const { run, path } = workspace(
      Object.fromEntries(
        faults.map((fault) => [`shaders/${fault}.spvasm`, VALID_TEXT.replace('"main"', `"${fault}"`)]),
      ),
    );
    const body = `if grep -q crash "$2"; then kill -SEGV $$; elif grep -q invalid "$2"; then cp "$0.spv" "$OUT"
      elif ! grep -q nothing "$2"; then exec "$REAL" "$@"; fi`;
    writeFileSync(`${writeStandIn(path('faulty'), body)}.spv`, writeBinary(assemble(INVALID_TEXT).words));
    const { status, text, stderr } = run(
      'survey --merge-blocks shaders --optimizer ./faulty --against builtin --threshold 100 --json',
    );
    expect([status, JSON.parse(text)]).toMatchObject([1, { helped: 0, hurt: 0, same: 1, failed: 3 }]);
    expect(stderr.match(/(?<=^regression: ).*/gm)).toEqual([
      'crash.spvasm: spirv-opt crashed with SIGSEGV',
      expect.stringMatching(/^invalid.spvasm: the output is invalid: .*OpIAdd/),
      'nothing.spvasm: spirv-opt wrote no module',
    ]);
  });
});
