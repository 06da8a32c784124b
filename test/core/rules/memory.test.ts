import { describe, expect, it } from 'vitest';
import { optimized, shader } from '../../support/passes';
import { MEMORY_CASES } from './memory-cases';

describe.each(Object.entries(MEMORY_CASES))('%s', (rule, { parts, fires, nearMisses }) => {
  const simplified = (main: string) =>
    optimized('--simplify-instructions', shader({ ...parts, main: `${main}\nOpReturn` }), { env: 'spv1.4' });

  it('fires', () => {
    for (const [main, result] of fires) {
      const { rules, text } = simplified(main);
      expect(rules).toContain(rule);
      expect(text).toMatch(result);
    }
  });

  it('leaves its near misses', () => {
    for (const main of nearMisses) expect(simplified(main).rules).not.toContain(rule);
  });
});
