import { expect, it } from 'vitest';
import { moduleFlowOf } from '../../../src/core/analysis/flow/module-flow';
import { tripCountsOf } from '../../../src/core/analysis/flow/trip-counts';
import type { Module } from '../../../src/core/ir/module';
import { parseModule } from '../../../src/core/ir/parse';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../src/core/pipeline/pipelines';
import { analyzeModule } from '../../../src/core/tools/report/analyze';
import { readModule } from '../../../src/core/verifier/read-module';
import { shader } from '../../support/passes';
import { randomProgram } from '../../support/random-program';

const read = (text: string) => readModule(Buffer.from(text), {}).ir;

/** Without uids, which a fresh parse gives anew. */
function factsOf(ir: Module) {
  const { metrics, entryPoints } = analyzeModule(ir);
  const trips = [...moduleFlowOf(ir).flows.values()].map((flow) => tripCountsOf(flow));
  return { metrics, trips, values: entryPoints.map(({ uniformity }) => uniformity.divergentValues) };
}

/** What the cached analyses say at the start and after each pass that edits. */
function factsAlong(ir: Module, flags: string[]) {
  const facts = [factsOf(ir)];
  runPasses(ir, parsePipeline(flags), {
    afterPass({ steps, invocation }) {
      if (steps === 0) return;
      facts.push(factsOf(ir));
      expect(facts.at(-1), invocation.pass.name).toEqual(factsOf(parseModule(ir.toWords())));
    },
  });
  return facts;
}

it.each([1, 2, 3])('after each pass, cached analyses equal fresh ones, on random program %i', (seed) => {
  const facts = factsAlong(read(randomProgram(seed)), ['-O', '--compact-ids']);
  expect(facts.at(-1)).not.toEqual(facts[0]);
});

it('follows an edit to the globals alone', () => {
  const text = shader({
    decorations: 'OpDecorate %length SpecId 1',
    globals: `%length = OpSpecConstant %int 2 %row = OpTypeArray %int %length
      %to_row = OpTypePointer Workgroup %row %cells = OpVariable %to_row Workgroup`,
    main: '%all = OpLoad %row %cells OpReturn',
  });
  const facts = factsAlong(read(text), ['--set-spec-const-default-value=1:5']);
  expect(facts.map(({ metrics }) => metrics.sharedBytes)).toEqual([8, 20]);
});

it('keeps an analysis while nothing is edited', () => {
  const ir = read(randomProgram(1));
  const flow = moduleFlowOf(ir);
  runPasses(ir, parsePipeline(['--freeze-spec-const']));
  expect(moduleFlowOf(ir)).toBe(flow);
});
