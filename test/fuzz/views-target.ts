import { readModule } from '../../src/core/verifier/read-module';
import { snapshotOf } from '../../src/core/ir/snapshot';
import { costsOf, outlineOf } from '../../src/main/features/source/source-view';
import { textOf } from '../../src/core/session/blocks';
import { Comparison } from '../../src/core/session/comparison';
import { DominatorViews } from '../../src/main/features/graphs/dominator-view';
import { FlowGraphs } from '../../src/main/features/graphs/flow-graph';
import { detailsOf, linesOf } from '../../src/core/session/listing';
import { neighbourhoodOf } from '../../src/main/features/graphs/neighbourhood';
import { overviewOf } from '../../src/core/session/overview';
import { Stage } from '../../src/core/session/stage';
import type { FuzzTarget } from './harness';
import { WORD_MUTATIONS } from './mutations';
import { seedModules } from './seeds';

/** The app opens whatever can be read, valid or not. */
export const views: FuzzTarget = {
  seeds: seedModules,
  mutations: WORD_MUTATIONS,
  run(input) {
    const stage = new Stage(snapshotOf(readModule(input, {}).ir));
    const comparison = new Comparison(stage, stage);
    overviewOf(comparison);
    for (const { uid } of linesOf(comparison, 0, Infinity)) detailsOf(comparison, uid);
    outlineOf(stage);
    costsOf(comparison, stage, 0);
    for (const func of stage.ir.definedFunctions()) {
      for (const depth of [undefined, 0]) new FlowGraphs().of(comparison, func, { depth, choices: [] });
      for (const block of stage.ir.blocks(func)) textOf(comparison, block);
      for (const isPost of [false, true]) new DominatorViews().of(comparison, func, isPost);
      neighbourhoodOf(comparison, { centre: 0, func, expansions: [], grouping: 'opcode' });
    }
  },
};
