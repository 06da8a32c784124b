import { expect, it } from 'vitest';
import { CUSTOM, flagsOf, passesOf, withMove, withPass } from '../../src/renderer/platform/runs/draft';

const draft = {
  optimizer: 'builtin',
  timeLimit: '',
  preset: CUSTOM,
  passes: [],
  targetEnv: '',
  skipsValidation: false,
  otherFlags: '',
};

it('turns flags into passes and back, with their arguments', () => {
  const flags = ['--ccp', '--scalar-replacement=0', '--odd=a=b'];
  expect(flagsOf({ ...draft, passes: passesOf(flags) })).toEqual(flags);
});

it('runs a preset in place of the chosen passes, with the options', () => {
  const flags = flagsOf({
    ...draft,
    preset: '-Os',
    passes: passesOf(['--ccp']),
    targetEnv: 'vulkan1.2',
    skipsValidation: true,
  });
  expect(flags).toEqual(['-Os', '--target-env=vulkan1.2', '--skip-validation']);
});

it('splits the other flags as a shell would', () => {
  const otherFlags = ` --preserve-bindings  --set-spec-const-default-value "1:2 3:4"`;
  expect(flagsOf({ ...draft, otherFlags })).toEqual([
    '--preserve-bindings',
    '--set-spec-const-default-value',
    '1:2 3:4',
  ]);
});

it('moves a pass no further than the ends, and tells two of one name apart', () => {
  const passes = withPass(passesOf(['--a', '--b']), 'a');
  expect(withMove(passes, 2, 0).map(({ key }) => key)).toEqual([2, 0, 1]);
  expect(withMove(passes, 0, -1)).toEqual(passes);
  expect(withMove(passes, 2, 3)).toEqual(passes);
});
