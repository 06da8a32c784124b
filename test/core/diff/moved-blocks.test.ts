import { describe, expect, it } from 'vitest';
import { diffModules, type ModuleDiff } from '../../../src/core/diff/diff';
import { editsBetween } from '../../../src/core/diff/edits';
import { Lineage } from '../../../src/core/diff/lineage';
import { unifiedListing } from '../../../src/core/diff/listing';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { seeded } from './variants';

const CASES = [0, 1, 2, 3, 4, 5, 6, 7];

/** A switch whose cases are empty, equal, or differ only in what they load, and a phi of them all. */
function shader(order: readonly number[], { targets = CASES, edit = (text: string) => text } = {}) {
  const bodies = ['', '', '%x', '%x', '%y', '%y', '%x', '%y'].map(
    (source, index) => source && `%v${index} = OpLoad %int ${source} OpStore %z %v${index}`,
  );
  bodies[7] += ' %twice = OpIAdd %int %v7 %v7 OpStore %y %twice';
  const text = `OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
    OpName %x "x" OpName %y "y" OpName %z "z"
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %int = OpTypeInt 32 1  %ptr = OpTypePointer Private %int
    %x = OpVariable %ptr Private  %y = OpVariable %ptr Private  %z = OpVariable %ptr Private
    %main = OpFunction %void None %fn  %entry = OpLabel  %selector = OpLoad %int %x
    OpSelectionMerge %merge None  OpSwitch %selector %merge ${targets.map((to, value) => `${value} %case${to}`).join(' ')}
    ${order.map((index) => `%case${index} = OpLabel ${bodies[index]} OpBranch %merge`).join('\n')}
    %merge = OpLabel
    %phi = OpPhi %int %selector %entry ${CASES.map((index) => `${index < 2 ? '%selector' : `%v${index}`} %case${index}`).join(' ')}
    OpStore %x %phi  OpReturn OpFunctionEnd`;
  return assemble(edit(text)).words;
}

const orders = Array.from({ length: 30 }, (_, seed) => {
  const random = seeded(seed);
  return CASES.map((index) => [random(1000), index])
    .sort((x, y) => x[0] - y[0])
    .map(([, index]) => index);
});

const changedOps = (diff: ModuleDiff) =>
  diff.rows().flatMap(({ b, change }) => (b && change === 'changed' ? diff.b.operationName(b) : []));

describe('blocks in another order', () => {
  it('have only moved', () => {
    for (const order of orders) {
      const diff = diffModules(shader(CASES), shader(order));
      expect(diff.counts(), String(order)).toMatchObject({ added: 0, removed: 0, changed: 0 });
      expect([diff.identical, diff.counts().moved > 0]).toEqual([false, true]);
    }
  });

  it('are steps that move, in the recording of another optimizer', () => {
    for (const order of orders.slice(0, 10)) {
      const lineage = new Lineage(shader(CASES));
      lineage.add({ words: shader(order), isTrueId: () => false, isRenumbered: false });
      const [before, after] = lineage.modules();
      expect(editsBetween(before, after).rules.map(({ name }) => name)).toEqual(['observed-move']);
    }
  });

  it('still show the one instruction that changed', () => {
    for (const order of orders) {
      const diff = diffModules(shader(CASES), shader(order, { edit: (text) => text.replace('OpIAdd', 'OpISub') }));
      expect(diff.counts(), String(order)).toMatchObject({ added: 0, removed: 0 });
      expect(changedOps(diff)).toEqual(['OpISub']);
    }
  });
});

it('a branch that leads elsewhere has changed, and no block has moved', () => {
  const diff = diffModules(shader(CASES), shader(CASES, { targets: [0, 1, 2, 3, 4, 5, 7, 6] }));
  expect(diff.counts()).toMatchObject({ added: 0, removed: 0, changed: 1, moved: 0 });
  expect(unifiedListing(diff, 0).slice(1)).toEqual([
    expect.stringMatching(/^-OpSwitch/),
    expect.stringMatching(/^\+OpSwitch/),
  ]);
});
