import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Editor } from '../../../../src/core/ir/editor';
import type { Id } from '../../../../src/core/ir/handles';
import { perModule } from '../../../../src/core/ir/module-cache';
import { parseModule } from '../../../../src/core/ir/parse';
import { verify } from '../../../../src/core/verifier';
import { loadWords } from '../../../../src/core/spirv/loading/load';
import { runPasses, type DriverOptions } from '../../../../src/core/pipeline/driver';
import { compactIds } from '../../../../src/core/passes/globals/compact-ids';
import { parsePipeline } from '../../../../src/core/pipeline/pipelines';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { Replay } from '../../../../src/core/ir/replay';
import { snapshotOf } from '../../../../src/core/ir/snapshot';

/** Its literals equal some of its ids, and its ids come in the order of `names`. */
const moduleWith = (...names: number[]) => {
  const [set, main, unit, fn, S, int, ptr, variable, two, entry, abs, exit] = names.map((id) => `%${id}`);
  const text = `
    OpCapability Shader
    ${set} = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute ${main} "main"
    OpExecutionMode ${main} LocalSize 20 30 1
    ${unit} = OpTypeVoid
    ${fn} = OpTypeFunction ${unit}
    ${S} = OpTypeStruct
    ${int} = OpTypeInt 32 1
    ${ptr} = OpTypePointer Private ${int}
    ${variable} = OpVariable ${ptr} Private
    ${two} = OpConstant ${int} 20
    ${main} = OpFunction ${unit} None ${fn}
    ${entry} = OpLabel
    ${abs} = OpExtInst ${int} ${set} SAbs ${two}
    OpSelectionMerge ${exit} None
    OpSwitch ${abs} ${exit} 30 ${exit}
    ${exit} = OpLabel
    OpReturn
    OpFunctionEnd`;
  return assemble(text, { preserveNumericIds: true }).words;
};
const SPARSE = moduleWith(30, 20, 1, 99, 7, 2, 3, 50, 4, 12, 11, 10);
const DENSE = moduleWith(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);

function run(words: Uint32Array, flags: string[], options?: DriverOptions) {
  const ir = parseModule(words);
  runPasses(ir, parsePipeline(flags), options);
  expect(verify(ir)).toEqual([]);
  return ir;
}

const sample = (name: string) => loadWords(readFileSync(`resources/samples/${name}.spv`)).words;

describe('compact-ids', () => {
  it('numbers ids by first appearance, and leaves literals alone', () => {
    expect(run(SPARSE, ['--compact-ids']).toWords()).toEqual(DENSE);
  });

  it('takes no step in a compact module', () => {
    const steps: number[] = [];
    run(DENSE, ['--compact-ids'], { afterPass: (result) => steps.push(result.steps) });
    expect(steps).toEqual([0]);
  });

  it('keeps every uid, and replays both ways', () => {
    const before = snapshotOf(parseModule(SPARSE));
    let entries: Uint32Array = new Uint32Array();
    const ir = run(SPARSE, ['--compact-ids'], {
      record: true,
      afterPass: ({ journal }) => (entries = journal!.entries),
    });
    const replay = new Replay(before);
    replay.seek(entries, 0, entries.length);
    expect(replay.snapshot()).toEqual({ words: ir.toWords(), uids: before.uids });
    replay.seek(entries, entries.length, 0);
    expect(replay.snapshot()).toEqual(before);
  });

  it('drops what was cached by id', () => {
    const ir = parseModule(SPARSE);
    const editor = new Editor(ir);
    const functionsOf = perModule(() => ir.functions());
    expect([functionsOf(ir), editor.declare(Op.Constant, 2 as Id, [20])]).toEqual([[20], 4]);
    compactIds.run({ ir, editor, options: {}, argument: undefined });
    expect([functionsOf(ir), editor.declare(Op.Constant, 6 as Id, [20])]).toEqual([[2], 9]);
    expect([ir.importedSet(1 as Id)?.name, ir.importedSet(30 as Id)]).toEqual(['GLSL.std.450', undefined]);
  });

  it('cures a bound that is at the limit', () => {
    const words = sample('lighting.frag').slice();
    const maxIdBound = (words[3] = 5000);
    expect(() => run(words, ['-O'], { maxIdBound })).toThrow(/out of ids/);
    expect(run(words, ['--compact-ids', '-O'], { maxIdBound }).bound).toBeLessThan(maxIdBound);
  });

  it.each(['lighting.frag', 'particles.comp', 'raymarch.frag', 'skinning.vert'])(
    'leaves nothing stale for later passes in %s',
    (name) => {
      const first = ['--inline-entry-points-exhaustive', '--ssa-rewrite', '--eliminate-dead-code-aggressive'];
      const reloaded = run(sample(name), [...first, '--compact-ids']).toWords();
      expect(run(sample(name), [...first, '--compact-ids', '-O']).toWords()).toEqual(run(reloaded, ['-O']).toWords());
    },
  );
});
