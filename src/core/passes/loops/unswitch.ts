import { branchTargets, cfgOf } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { append } from '../../base/maps';
import type { Editor } from '../../ir/editor';
import type { Block, Func, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { ConstantFolder } from '../../semantics/constants/folder';
import { Effect, effectOf } from '../../semantics/effects';
import { eliminateDeadBranchesIn } from '../flow/dead-branches';
import { restoreBlockOrder } from '../utils/blocks';
import type { Pass, Refusal } from '../utils/pass';
import { removeUnreachableCode } from '../utils/unreachable';
import { makeVersions } from './loop-versions';
import { LoopSurvey, type Unswitching } from './unswitch-plan';

const UNSWITCH: Rule = {
  name: 'unswitch-loop',
  reason:
    '{0} goes the same way on every trip of the loop of {1}, so it now chooses between {#2} versions of the loop.',
};
const TOO_LARGE: Rule = {
  name: 'growth-limit',
  reason: '{0} stays in the loop of {1}: more copies of that would pass the limit on growth.',
};
const NOTHING_INVARIANT: Rule = {
  name: 'no-invariant-branch',
  reason: 'The loop of {0} has no branch that is sure to go the same way on every trip.',
};

/** The most instructions that one step may add. A function may grow by as many, or by its own size if that is more. */
const MAX_ADDED = 2000;
/** Each takes a branch out of one loop, and looks at the whole function again. */
const MAX_ROUNDS = 8;

export const loopUnswitch: Pass = {
  name: 'loop-unswitch',
  description:
    'Moves a branch that goes the same way on every trip in front of its loop, with a copy of the loop for each way.',
  run({ ir, editor }) {
    const folder = new ConstantFolder(ir);
    for (const func of ir.definedFunctions()) unswitchIn(editor, folder, func);
  },
};

function sizeOf(ir: Module, block: Block): number {
  return ir.body(block).filter((inst) => effectOf(ir, inst) !== Effect.Debug).length + 1;
}

function unswitchIn(editor: Editor, folder: ConstantFolder, func: Func): void {
  const { ir } = editor;
  const size = ir.blocks(func).reduce((sum, block) => sum + sizeOf(ir, block), 0);
  let room = Math.max(MAX_ADDED, size);
  for (let number = 0; ; number++) {
    let round = new Round(folder, func, number < MAX_ROUNDS ? room : 0);
    if (round.choices.length === 0) {
      for (const [subject, { rule, cause }] of round.remarks) editor.remark(rule, subject, cause);
      return;
    }
    if (cfgOf(ir, func).hasUnreachableBlocks) {
      removeUnreachableCode(editor, func);
      round = new Round(folder, func, room);
    }
    room = round.room;
    // The last goes first, since it may use the values of one before it, and start at its merge block.
    for (const plan of round.choices) {
      editor.step(UNSWITCH, plan.branch, ir.mergeInst(plan.header), versionCountOf(ir, plan.branch));
      makeVersions(editor, folder, plan);
    }
    eliminateDeadBranchesIn(editor, func);
    restoreBlockOrder(editor, func);
  }
}

function versionCountOf(ir: Module, branch: Inst): number {
  return new Set(branchTargets(ir, branch)).size;
}

/** Chooses a branch in each of some loops that share no blocks, inner ones first. It edits nothing. */
class Round {
  readonly choices: Unswitching[] = [];
  readonly remarks: [Inst, Refusal][] = [];

  constructor(
    folder: ConstantFolder,
    func: Func,
    public room: number,
  ) {
    const { ir } = folder;
    const cfg = cfgOf(ir, func);
    const constructs = constructsOf(ir, cfg);
    const ownBlocks = new Map<Construct | undefined, Block[]>();
    for (const node of cfg.structuredOrder) {
      if (cfg.isReachable(node)) append(ownBlocks, constructs.innermost(node)?.loop, cfg.blocks[node]);
    }
    const innerSizes = new Map<Construct | undefined, number>();
    const changing = new Set<Construct | undefined>();
    for (const loop of [...ownBlocks.keys()].reverse()) {
      if (!loop) continue;
      const blocks = ownBlocks.get(loop)!;
      const outer = loop.parent?.loop;
      const size = blocks.reduce((sum, block) => sum + sizeOf(ir, block), innerSizes.get(loop) ?? 0);
      innerSizes.set(outer, (innerSizes.get(outer) ?? 0) + size);
      if (changing.has(loop) || this.choose(ir, new LoopSurvey(folder, cfg, loop), blocks, size)) changing.add(outer);
    }
  }

  /** `blocks` are the loop's own, its header first. */
  private choose(ir: Module, survey: LoopSurvey, blocks: readonly Block[], size: number): boolean {
    const loopMerge = ir.mergeInst(blocks[0]);
    const remarkCount = this.remarks.length;
    for (const branch of blocks.map((block) => ir.terminator(block))) {
      const slice = survey.invariantSliceOf(branch);
      if (!slice) continue;
      const added = size * (versionCountOf(ir, branch) - 1);
      const fits = added <= Math.min(this.room, MAX_ADDED);
      const plan = fits ? survey.plan(branch, slice) : { rule: TOO_LARGE, cause: loopMerge };
      if ('rule' in plan) {
        this.remarks.push([branch, plan]);
        continue;
      }
      this.room -= added;
      this.choices.push(plan);
      return true;
    }
    if (this.remarks.length === remarkCount)
      this.remarks.push([loopMerge, { rule: NOTHING_INVARIANT, cause: loopMerge }]);
    return false;
  }
}
