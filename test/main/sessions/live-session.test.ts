import { describe, expect, it } from 'vitest';
import { JournalWriter } from '../../../src/core/diff/journal-writer';
import { Entry } from '../../../src/core/ir/journal';
import { parseModule } from '../../../src/core/ir/parse';
import { resultIdAt } from '../../../src/core/ir/records';
import { Replay } from '../../../src/core/ir/replay';
import { snapshotOf, type Snapshot } from '../../../src/core/ir/snapshot';
import { Comparison } from '../../../src/core/session/comparison';
import { LiveCursor } from '../../../src/core/session/live-cursor';
import { PassSteps } from '../../../src/core/session/pass-steps';
import { Stage } from '../../../src/core/session/stage';
import { HeaderWord, writeBinary } from '../../../src/core/spirv/binary';
import { Op } from '../../../src/core/spirv/generated/enums';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { Printer } from '../../../src/core/spirv/text/printer';
import { ByteCache } from '../../../src/main/sessions/byte-cache';
import { OpenSessions } from '../../../src/main/sessions/open-sessions';
import type { Recording } from '../../../src/main/store/history/session';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { randomProgram, randomSource } from '../../support/random-program';
import { hasTool, toolPath } from '../../support/tools';
import { openHistory, SAMPLE } from '../store/fixtures';
import { recordWith } from '../toolchains/spirv-opt/support';
import { portraitOfModule, portraitOfViews } from './portraits';

const FLAGS = ['-O', '--compact-ids', '--strip-debug'];

const wordsOf = (text: string) => assemble(text, { targetEnv: 'spv1.3' }).words;

/** `stageOf` builds a module from nothing but its words. */
function expectAsRebuilt(
  live: Comparison,
  snapshots: Snapshot[],
  stageOf: (snapshot: Snapshot) => Stage,
  when: string,
): void {
  const [before, after] = snapshots.map(stageOf);
  for (const [index, stage] of [live.before, live.after].entries()) {
    expect(stage.snapshot().uids.join(), when).toBe(snapshots[index].uids.join());
    expect(stage.ir.instructions().join(), when).toBe(snapshots[index].uids.join());
    // These are the snapshot's words, unless it defines an id twice.
    const parsed = parseModule([before, after][index].ir.toWords());
    expect(stage.snapshot().words.join(), when).toBe(snapshots[index].words.join());
    expect(portraitOfModule(stage.ir), when).toEqual(portraitOfModule(parsed));
  }
  expect(portraitOfViews(live), when).toEqual(portraitOfViews(new Comparison(before, after)));
}

/** Mostly a step or a few either way, at times a jump. Some stops are looked at, and others only passed. */
function walk(seed: number, length: number, stops: number, visit: (index: number, isChecked: boolean) => void): void {
  const below = randomSource(seed);
  for (let stop = 0, index = length - 1, direction = -1; stop < stops; stop++) {
    visit(index, below(3) === 0);
    if (below(8) === 0) direction = -direction;
    const distance = below(12) === 0 ? below(length) : below(6) === 0 ? below(20) : 1;
    index = (((index + direction * distance) % length) + length) % length;
  }
}

function walkSession(recording: Recording, seed: number, stops: number, cache?: ByteCache): void {
  const { history } = openHistory();
  const id = history.save(recording);
  const [live, oracle] = [new OpenSessions(history, cache), new OpenSessions(history).open(id)];
  const { names } = oracle.stageAfter(0);
  // The ends of the passes weigh more than their middles, so that the walk often crosses from one to the next.
  const places = recording.passes.flatMap(({ steps }, index) =>
    Array.from({ length: steps }, (_, done) => ({ id, pass: index + 1, step: done + 1 })).filter(
      ({ step }) => step <= 15 || step > steps - 15,
    ),
  );
  let followed = 0;
  let latest: unknown;
  walk(seed, places.length, stops, (index, isChecked) => {
    const { pass, step } = places[index];
    const comparison = live.at(places[index]);
    if (comparison.after.ir === latest) followed++;
    latest = comparison.after.ir;
    if (!isChecked) return;
    const stageOf = (snapshot: Snapshot) => {
      const stage = new Stage(snapshot, names);
      if (!oracle.steps(pass).renumbers) stage.printWith(oracle.passNaming(pass).printer);
      return stage;
    };
    const snapshots = [step - 1, step].map((done) => history.snapshot(id, pass, done));
    expectAsRebuilt(comparison, snapshots, stageOf, `step ${step} of pass ${pass}`);
  });
  expect(followed, 'moves that kept the module').toBeGreaterThan(stops / 2);
}

describe('a live session shows what a rebuild does', () => {
  const record = (bytes: Uint8Array) => builtInOptimizer.record({ fileName: 'a.spv', bytes, flags: FLAGS });

  it('for a shader with debug info', () => walkSession(record(SAMPLE), 1, 60));

  it.each([1, 2, 3])('for random program %i', (seed) =>
    walkSession(record(writeBinary(wordsOf(randomProgram(seed)))), seed, 120),
  );

  it('with no room in the cache', () =>
    walkSession(record(writeBinary(wordsOf(randomProgram(4)))), 4, 60, new ByteCache(0)));

  it.runIf(hasTool('spirv-opt')).each([5, 6])("for spirv-opt's journal of random program %i", async (seed) =>
    walkSession(await recordWith(toolPath('spirv-opt'), writeBinary(wordsOf(randomProgram(seed))), FLAGS), seed, 120),
  );
});

const TO_BREAK = `
  OpCapability Shader  OpCapability Int64
  %glsl = OpExtInstImport "GLSL.std.450"
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpName %main "main"  OpName %sum "sum"  OpDecorate %sum RelaxedPrecision
  %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %yes = OpConstantTrue %bool  %no = OpConstantFalse %bool
  %int = OpTypeInt 32 1  %long = OpTypeInt 64 1  %one = OpConstant %int 1  %wide = OpConstant %long 1
  %main = OpFunction %void None %fn
  %entry = OpLabel  %abs = OpExtInst %int %glsl SAbs %one  OpBranch %head
  %head = OpLabel  %phi = OpPhi %int %abs %entry %sum %latch  OpLoopMerge %exit %latch None  OpBranchConditional %yes %body %exit
  %body = OpLabel  %sum = OpIAdd %int %phi %one  OpSelectionMerge %join None  OpSwitch %sum %join 1 %arm
  %arm = OpLabel  %call = OpFunctionCall %void %other  OpBranch %join
  %join = OpLabel  OpBranch %latch
  %latch = OpLabel  OpBranch %head
  %exit = OpLabel  OpReturn
  OpFunctionEnd
  %other = OpFunction %void None %fn
  %start = OpLabel  %twice = OpIAdd %long %wide %wide  OpSelectionMerge %end None  OpSwitch %twice %end 1 %one_case 2 %end
  %one_case = OpLabel  %a = OpIMul %int %one %one  %b = OpIMul %int %a %a  OpBranch %end
  %end = OpLabel  OpReturn
  OpFunctionEnd`;

/** Edits without any sense, as an imported session may hold them. */
function scrambled(input: Snapshot, seed: number, stepCount: number): PassSteps {
  const below = randomSource(seed);
  const writer = new JournalWriter(input.uids, 1000);
  const replay = new Replay(input);
  let [bound, nextUid, applied] = [input.words[HeaderWord.Bound], input.uids.length + 1, 0];
  const edit = (uids: Uint32Array) => {
    const at = below(uids.length);
    const [uid, other] = [uids[at], uids[below(uids.length)]];
    const words = replay.wordsOf(uid).slice();
    const copy = replay.wordsOf(other).slice();
    const run = [...uids.subarray(at, at + 1 + below(6))];
    const kind = below(6);
    const isBranch = [Op.Branch, Op.BranchConditional].includes(words[0] & 0xffff);
    if (kind === 0) writer.remove(uid, words);
    else if (kind === 1) {
      if (!run.includes(other)) writer.move(uid, run.at(-1)!, below(30) ? other : 0);
    } else if (isBranch) {
      const index = 1 + below(words.length - 1);
      writer.record(Entry.SetWord, uid, index, words[index], 1 + below(bound - 1));
    } else {
      // Now and then the copy defines its id a second time.
      if (resultIdAt(copy) && below(30)) {
        copy[copy.indexOf(resultIdAt(copy), 1)] = bound;
        writer.record(Entry.Bound, bound, ++bound);
      }
      if (kind === 2) writer.rewrite(uid, words, copy);
      else writer.insert(nextUid++, uid, 0, copy);
    }
  };
  for (let step = 0; step < stepCount; step++) {
    writer.step({ name: 'scramble', reason: '' }, 0, 0);
    for (let count = 1 + below(3); count > 0; count--) {
      edit(replay.snapshot().uids);
      const { entries } = writer.finish();
      replay.seek(entries, applied, (applied = entries.length));
    }
  }
  return new PassSteps(writer.finish());
}

it('follows edits that break blocks, functions and sections, and that define ids twice', () => {
  const input = snapshotOf(parseModule(wordsOf(TO_BREAK)));
  const printer = new Printer(input.words);
  const outcomes = { followed: 0, rebuilt: 0, refused: 0 };
  for (let seed = 1; seed <= 40; seed++) {
    const steps = scrambled(input, seed, 12);
    const snapshotAfter = (done: number) => {
      const replay = new Replay(input);
      replay.seek(steps.entries, 0, steps.endOf(done));
      return replay.snapshot();
    };
    const stageOf = (snapshot: Snapshot) => {
      const stage = new Stage(snapshot);
      stage.printWith(printer);
      return stage;
    };
    let cursor: LiveCursor | undefined;
    let latest: unknown;
    walk(seed, steps.count, 20, (index) => {
      const snapshots = [index, index + 1].map(snapshotAfter);
      const go = () =>
        (cursor ??= new LiveCursor(1, steps, new Stage(input), index + 1, new Map())).at(index + 1, printer);
      try {
        snapshots.forEach(stageOf);
      } catch {
        expect(go).toThrow(/^at word|word \d+/);
        cursor = undefined;
        return outcomes.refused++;
      }
      const comparison = go();
      outcomes[comparison.after.ir === latest ? 'followed' : 'rebuilt']++;
      latest = comparison.after.ir;
      return expectAsRebuilt(comparison, snapshots, stageOf, `step ${index + 1} of seed ${seed}`);
    });
  }
  expect(outcomes.followed).toBeGreaterThan(outcomes.rebuilt);
  expect(outcomes.refused).toBeGreaterThan(0);
});
