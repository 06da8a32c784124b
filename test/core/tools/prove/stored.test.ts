// Without the solver. `npm run prove` mends a stale proof.
import { expect, it } from 'vitest';
import { hashOf, readProofs } from '../../../../scripts/prove/stored';
import { LINES } from '../../../../src/core/rules/table/lines';
import { proofOfRule } from '../../../../src/core/tools/prove/rules/lookup';
import { basisOf, dutiesOf, linesByName } from '../../../../src/core/tools/prove/rules/prover';
import { trialsOf } from '../../../../src/core/tools/prove/rules/trials';

const proofs = new Map(readProofs().map((proof) => [proof.name, proof]));

it('every rule has a current proof, or else passes on edge values, and none is refuted', () => {
  const table = linesByName(LINES);
  expect([...proofs.keys()]).toEqual([...table.keys()]);
  for (const [name, lines] of table) {
    const [duties, { widths }] = [dutiesOf(lines.flat()), proofs.get(name)!];
    expect(Object.keys(widths), name).toEqual([...duties.keys()]);
    for (const [width, own] of duties) {
      const { hash, status } = widths[width];
      expect(hash, `the proof of ${name} at ${width} is stale`).toBe(hashOf(basisOf(lines.flat(), own)));
      expect(status, `${name} at ${width}`).not.toBe('refuted');
      const trials = status === 'unknown' ? own.map(({ claim }) => trialsOf(claim, 150)) : undefined;
      expect(
        trials?.find(({ counterexample }) => counterexample),
        `${name} at ${width}`,
      ).toBeUndefined();
      expect(
        trials?.every(({ count }) => count === 0),
        `${name} at ${width} was not tested`,
      ).toBeFalsy();
    }
  }
}, 60_000);

it('a step gets the proof of its rule only if that form is still in the table', () => {
  expect(proofOfRule('xor-cancels int: (BitwiseXor y (BitwiseXor x y)) => x')?.status).toBe('proved');
  expect(proofOfRule('xor-cancels int: (BitwiseXor y (BitwiseXor x y)) => y')).toBeUndefined();
});

it('75 rules are proved at some width, and 60 at every width', () => {
  const statuses = [...proofs.values()].map(({ widths }) =>
    Object.values(widths).map(({ status }) => status === 'proved'),
  );
  expect(statuses.filter((each) => each.some(Boolean)).length).toBeGreaterThanOrEqual(75);
  expect(statuses.filter((each) => each.every(Boolean)).length).toBeGreaterThanOrEqual(60);
});
