import { expect, it } from 'vitest';
import type { Survey } from '../../../../src/main/features/survey/models';
import { judge } from '../../../../src/main/features/survey/report';

it('marks the side of a total that holds a loop of unknown length', () => {
  const side = (unknownLoops: number) => ({ metrics: { longestPath: 5, pressure: 2, unknownLoops } });
  const modules = [0, 1].map((loops) => ({
    file: `${loops}`,
    identical: false,
    optimizer: side(0),
    against: side(loops),
  }));
  const { totals } = judge({ modules } as unknown as Survey, 'longestPath');
  expect(totals.filter(({ unbounded }) => unbounded)).toMatchObject([
    { metric: 'longestPath', unbounded: ['against'] },
  ]);
});
