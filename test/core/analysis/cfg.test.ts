import { describe, expect, test } from 'vitest';
import { branchTargets, cfgOf, NO_NODE, predecessorsOf } from '../../../src/core/analysis/cfg';
import { NO_ID } from '../../../src/core/ir/handles';
import { Op } from '../../../src/core/spirv/generated/enums';
import { editable, func, TYPES } from '../ir/support';

function flow(blocks: string) {
  const other = func('other', '%elsewhere = OpLabel OpReturn');
  const parsed = editable(`${TYPES} %long = OpTypeInt 64 0 %wide = OpUndef %long ${func('main', blocks)} ${other}`);
  const cfg = cfgOf(parsed.ir, parsed.id('main'));
  return {
    ...parsed,
    cfg,
    node: (name: string) => cfg.node(parsed.id(name)),
    labels: (nodes: readonly number[]) => nodes.map((node) => parsed.name(cfg.block(node))).join(' '),
  };
}

describe('Cfg', () => {
  test('lists each neighbour once, and takes no switch literal for a target', () => {
    const { ir, id, name, cfg, node, labels } = flow(`
      %entry = OpLabel OpSelectionMerge %b None OpSwitch %wide %b 12 %a 0x100000000 %b 13 %a
      %a = OpLabel OpBranchConditional %true %b %b 1 12
      %b = OpLabel %x = OpPhi %int %one %entry %two %a OpReturn`);
    expect(branchTargets(ir, ir.terminator(id('entry'))).map(name)).toEqual(['b', 'a', 'b', 'a']);
    expect(cfg.successors.map(labels)).toEqual(['b a', 'b', '']);
    expect(labels(cfg.predecessors[node('b')])).toBe('entry a');
    expect(predecessorsOf(ir, id('b')).map(name).sort()).toEqual(['a', 'entry']);
  });

  test('leaves out a target in another function', () => {
    const { cfg, node } = flow('%entry = OpLabel OpBranch %elsewhere');
    expect([cfg.successors, node('elsewhere'), cfg.block(NO_NODE)]).toEqual([[[]], NO_NODE, NO_ID]);
  });

  test('reaches a merge block and a continue target without branches only structurally', () => {
    const { cfg, node, labels } = flow(`
      %entry = OpLabel OpBranch %loop
      %loop = OpLabel OpLoopMerge %merge %continue None OpBranch %body
      %merge = OpLabel OpUnreachable
      %continue = OpLabel OpBranch %loop
      %dead = OpLabel OpBranch %merge
      %body = OpLabel OpReturn`);
    const nodes = [...cfg.blocks.keys()];
    expect(labels([cfg.merge[node('loop')], cfg.continueTarget[node('loop')]])).toBe('merge continue');
    expect(labels(nodes.filter((each) => cfg.isReachable(each)))).toBe('entry loop body');
    expect(labels(cfg.structuralDominators.children(node('loop')))).toBe('merge continue body');
    expect(labels(cfg.structuredOrder)).toBe('entry loop body continue merge');
  });

  test('is cached until the control flow of its own function changes', () => {
    const { ir, editor, id, cfg } = flow('%entry = OpLabel OpBranchConditional %true %a %a %a = OpLabel OpReturn');
    const branch = ir.terminator(id('entry'));
    editor.setArg(branch, 0, editor.emit(branch, Op.LogicalNot, id('bool'), [id('true')]));
    editor.rewrite(ir.terminator(id('elsewhere')), Op.Unreachable, []);
    expect(cfgOf(ir, id('main'))).toBe(cfg);
    editor.setArg(branch, 2, id('entry'));
    expect([cfg.successors[0], cfgOf(ir, id('main')).successors[0]]).toEqual([[1], [1, 0]]);
  });

  test('expires when a merge instruction is rewritten into something else', () => {
    const { ir, editor, id } = flow('%entry = OpLabel OpSelectionMerge %a None OpBranch %a %a = OpLabel OpReturn');
    editor.rewrite(ir.mergeInst(id('entry')), Op.Nop, []);
    expect(cfgOf(ir, id('main')).merge[0]).toBe(NO_NODE);
  });
});
