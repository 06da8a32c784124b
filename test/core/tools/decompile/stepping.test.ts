import { describe, expect, it } from 'vitest';
import { assemble } from '../../../../src/core';
import { Editor } from '../../../../src/core/ir/editor';
import type { Inst } from '../../../../src/core/ir/handles';
import { parseModule } from '../../../../src/core/ir/parse';
import { Recorder } from '../../../../src/core/ir/recorder';
import { stepBoundaries } from '../../../../src/core/ir/records';
import { snapshotOf } from '../../../../src/core/ir/snapshot';
import { Stage } from '../../../../src/core/session/stage';
import { loadWords } from '../../../../src/core/spirv/loading/load';
import { steppedSourceOf } from '../../../../src/core/tools/decompile';
import { randomProgram } from '../../../support/random-program';
import { SAMPLE } from '../../../main/store/fixtures';
import { differenceFromWhole, optionsOf, walkSteps } from './stepping';

const SEEDS = Number(process.env.SPIRSCOPE_SEEDS ?? 2);

describe('a source that follows the steps of a journal, forward and back', { timeout: 30_000 * SEEDS }, () => {
  it('is the whole decompilation, with debug info', () => {
    expect(walkSteps(SAMPLE, ['-O'], 1, 6).kept).toBeGreaterThan(0);
  });

  it('is so for random programs', () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      expect(walkSteps(assemble(randomProgram(seed)), ['-O'], seed, 10).kept).toBeGreaterThan(0);
    }
  });

  it('is so while a value is gone and its users are not, and once it is back', () => {
    const edited = parseModule(loadWords(assemble(randomProgram(1))).words);
    const stage = new Stage(snapshotOf(edited));
    const recorder = new Recorder(edited);
    const editor = new Editor(edited, { recorder });
    const isUsedElsewhere = (inst: Inst) =>
      edited.hasUsers(edited.id(inst), (user) => edited.blockOf(user) !== edited.blockOf(inst));
    const values = edited.instructions().filter((inst) => edited.blockOf(inst) && edited.type(inst));
    for (const inst of values.filter(isUsedElsewhere).slice(-5)) {
      editor.step({ name: 'remove', reason: 'A test says so.' }, inst);
      editor.remove(inst);
    }
    const { entries } = recorder.finishPass();
    const ends = stepBoundaries(entries);
    const source = steppedSourceOf(stage.ir, optionsOf(stage.ir));
    [1, 2, 3, 4, 5, 4, 3, 2, 1, 0].reduce((from, to) => {
      stage.seek(entries, ends[from], ends[to]);
      expect(differenceFromWhole(stage.ir, source)).toBeUndefined();
      return to;
    }, 0);
  });

  it('keeps most assignments from one step to the next', () => {
    const { kept, written } = walkSteps(assemble(randomProgram(1)), ['--ssa-rewrite'], 1);
    expect(kept).toBeGreaterThan(written);
  });
});
