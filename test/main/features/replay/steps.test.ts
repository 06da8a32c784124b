import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { snapshotOf } from '../../../../src/core/ir/snapshot';
import { readBinary, writeBinary } from '../../../../src/core/spirv/binary';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { lifeViewOf } from '../../../../src/main/features/replay/life';
import { OpenSessions } from '../../../../src/main/sessions/open-sessions';
import { History } from '../../../../src/main/store/history/history';
import { builtInOptimizer } from '../../../../src/main/toolchains/optimizers/built-in';
import { expectSame } from '../../../core/session/expect-replay';
import { randomProgram, randomSource } from '../../../support/random-program';
import { modulesAtEachStep, SAMPLE, scratchFolder } from '../../store/fixtures';

const FLAGS = ['-O', '--compact-ids', '--strip-debug'];
const SEEDS = [0, 1, 2, 3, 4];
const JUMPS = 12;
const STEPS_PER_JUMP = 8;

/** Seed 0 stands for a real shader, with debug info. */
const programOf = (seed: number) =>
  seed === 0 ? readBinary(SAMPLE) : assemble(randomProgram(seed), { targetEnv: 'spv1.3' }).words;

function recorded(words: Uint32Array) {
  const history = new History(join(scratchFolder(), 'history.db'));
  onTestFinished(() => history.close());
  const id = history.save(builtInOptimizer.record({ fileName: 'a.spv', bytes: writeBinary(words), flags: FLAGS }));
  return { history, id, replay: new OpenSessions(history).open(id) };
}

describe.each(SEEDS)('the stored session of seed %i', (seed) => {
  it('gives the module that the optimizer held at any step, forward or backward', () => {
    const held = modulesAtEachStep(programOf(seed), FLAGS);
    const { history, id, replay } = recorded(programOf(seed));
    const places = held.flatMap((steps, pass) => steps.slice(1).map((_, index) => ({ pass, step: index + 1 })));
    const below = randomSource(seed);
    for (let jump = 0; jump < JUMPS; jump++) {
      const start = jump === 0 ? places.length - 1 : below(places.length);
      const direction = jump % 2 === 0 ? -1 : 1;
      for (let distance = 0; distance < STEPS_PER_JUMP; distance++) {
        const { pass, step } = places.at((start + direction * distance) % places.length)!;
        const when = `at step ${step} of pass ${pass}`;
        const { before, after } = replay.comparison(pass, step);
        expectSame(history.snapshot(id, pass, step), held[pass][step], when);
        expectSame(before.snapshot(), held[pass][step - 1], `before step ${step} of pass ${pass}`);
        expectSame(snapshotOf(after.ir), held[pass][step], `the IR ${when}`);
      }
    }
  });

  it('tells of each instruction the steps at which the optimizer made, changed and removed it', () => {
    const held = modulesAtEachStep(programOf(seed), FLAGS);
    const { replay } = recorded(programOf(seed));
    const below = randomSource(seed);
    const everUsed = [...new Set(held.flat().flatMap(({ uids }) => [...uids]))];
    for (let round = 0; round < 6; round++) {
      const uid = everUsed[below(everUsed.length)];
      const formOf = ({ words, uids }: (typeof held)[0][0]) => {
        const index = uids.indexOf(uid);
        let at = 5;
        for (let skipped = 0; skipped < index; skipped++) at += words[at] >>> 16;
        return index < 0 ? undefined : words.subarray(at, at + (words[at] >>> 16)).join();
      };
      const expected = held.flatMap((steps, pass) => {
        const forms = steps.map(formOf);
        return forms.flatMap((form, step) => (step > 0 && form !== forms[step - 1] ? [`${pass}.${step} ${form}`] : []));
      });
      let form = formOf(held[0][0]);
      const told = replay.provenance.lifeOf(uid)!.events.flatMap((event) => {
        const next = event.kind === 'removed' ? undefined : event.words.join();
        if (event.uid !== uid || event.kind === 'copied' || next === form) return [];
        return [`${event.pass}.${event.step} ${(form = next)}`];
      });
      expect(told).toEqual(expected);
      expect(JSON.stringify(lifeViewOf(replay, uid))).not.toMatch(/an instruction"|\{#?\d\}/);
    }
  });
});
