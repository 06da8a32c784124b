import { expect, it } from 'vitest';
import { optimized, shader } from '../../support/passes';

const withSecond = (target: string) =>
  shader({
    decorations: `OpDecorate %group Flat\n%group = OpDecorationGroup\nOpGroupDecorate %group %in_int\nOpGroupDecorate %group ${target}`,
    main: 'OpReturn',
  });

it('drops a decoration that repeats another before the first pass, and none without a pass', () => {
  expect(optimized('--wrap-opkill', withSecond('%in_int')).count('OpGroupDecorate')).toBe(1);
  expect(optimized('--wrap-opkill', withSecond('%in_float')).changed).toBe(false);
  expect(optimized([], withSecond('%in_int')).changed).toBe(false);
});
