import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Editor } from '../../../src/core/ir/editor';
import { NO_ID } from '../../../src/core/ir/handles';
import { parseModule } from '../../../src/core/ir/parse';
import { Section } from '../../../src/core/ir/sections';
import { readBinary } from '../../../src/core/spirv/binary';
import { Op } from '../../../src/core/spirv/generated/enums';
import { isMerge, isTerminator } from '../../../src/core/spirv/opcodes';
import { Recorder } from '../../../src/core/ir/recorder';
import { stepBoundaries } from '../../../src/core/ir/records';
import { Replay } from '../../../src/core/ir/replay';
import { countsOf, snapshotOf } from '../../../src/core/ir/snapshot';
import { SAMPLE, SAMPLE_PATHS } from '../../main/store/fixtures';
import { expectReplayToFollow, expectSame } from './expect-replay';

const RULE = { name: 'random', reason: 'A test edits {0}.' };
const pick = <T>(items: T[], choice: number) => items[choice % items.length];

/** Every kind of edit that the editor has. The results need not be valid SPIR-V. */
function editsOf(editor: Editor, a: number, b: number) {
  const { ir } = editor;
  const values = ir
    .instructions()
    .filter((inst) => ir.blockOf(inst) && ir.type(inst) && !isTerminator(ir.op(inst)) && !isMerge(ir.op(inst)));
  const [inst, other] = [pick(values, a), pick(values, b)];
  const operands = Array.from({ length: 1 + (b % 9) }, () => ir.id(other));
  const blocks = ir.blocks(ir.functionOf(inst));
  editor.step(RULE, inst);
  return [
    () => editor.emit(inst, Op.CompositeConstruct, ir.type(inst), operands),
    () => editor.remove(inst),
    () => editor.rewrite(inst, Op.CompositeConstruct, operands),
    () => editor.setType(inst, ir.type(other)),
    () => editor.replaceUses(ir.id(inst), ir.id(other)),
    () => editor.move(inst, other),
    () => pick(blocks, a) === pick(blocks, b) || editor.moveBlock(pick(blocks, a), pick(blocks, b)),
    () => editor.declare(Op.TypeInt, NO_ID, [8 << (a % 4), b % 2]),
    () => editor.emitEffect(ir.instructions()[0], Op.Capability, [1]),
    () => editor.emitEffect(ir.sectionEnd(Section.Processes), Op.ModuleProcessed, [0]),
  ];
}

describe('replay', () => {
  it('reaches any step of random edits, from any other', () => {
    const numbers = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { minLength: 1, maxLength: 60, size: 'max' });
    const property = fc.property(numbers, fc.array(fc.nat(), { minLength: 10 }), (edits, jumps) => {
      const ir = parseModule(readBinary(SAMPLE));
      const recorder = new Recorder(ir);
      const editor = new Editor(ir, { recorder });
      const held = [snapshotOf(ir)];
      for (const [kind, a, b] of edits) {
        pick(editsOf(editor, a, b), kind)();
        held[editor.stepCount] = snapshotOf(ir);
      }
      const { entries } = recorder.finishPass();
      const boundaries = stepBoundaries(entries);
      expect(boundaries).toHaveLength(held.length);

      // From the end, so that undoing has to bring back instructions that this replay never saw.
      let step = held.length - 1;
      const replay = new Replay(held[step]);
      for (const target of [0, ...jumps.map((jump) => jump % held.length)]) {
        replay.seek(entries, boundaries[step], boundaries[target]);
        expectSame(replay.snapshot(), held[target], `from step ${step} to ${target}`);
        step = target;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  for (const path of SAMPLE_PATHS) {
    it.each(['-O', '-Os'])(`follows %s on ${basename(path)}, which recording does not change`, (flag) => {
      expect(expectReplayToFollow(readBinary(readFileSync(path)), [flag])).toBeGreaterThan(0);
    });
  }

  it('leaves the snapshot that it starts from alone', () => {
    const ir = parseModule(readBinary(SAMPLE));
    const recorder = new Recorder(ir);
    const editor = new Editor(ir, { recorder });
    const start = snapshotOf(ir);
    editor.step(RULE, ir.instructions()[0]);
    editor.newId();
    const { entries } = recorder.finishPass();
    new Replay(start).seek(entries, 0, entries.length);
    expect(start.words).toEqual(readBinary(SAMPLE));
  });

  it('refuses a record of an unknown kind', () => {
    expect(() => stepBoundaries(Uint32Array.of(99, 0, 0))).toThrow('unknown kind 99');
  });
});

describe('counts', () => {
  it('agree with the binary', () => {
    const words = readBinary(SAMPLE);
    const ops: Op[] = [];
    for (let at = 5; at < words.length; at += words[at] >>> 16) ops.push(words[at] & 0xffff);
    expect(countsOf(parseModule(words))).toEqual({
      instructions: ops.length,
      words: words.length,
      blocks: ops.filter((op) => op === Op.Label).length,
      functions: ops.filter((op) => op === Op.Function).length,
    });
  });
});
