import { branchTargets, predecessorsOf } from '../../analysis/cfg';
import { booleanConstant, literalBits } from '../../ir/constants';
import { locationAt, NOWHERE, restateLocation } from '../../ir/debug-locations';
import { withdrawDescription } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import type { Block, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { emitPhi, phiOperands, phisOf } from '../../ir/phis';
import { bitWidthOf } from '../../ir/types';
import type { ConstantPool } from '../../semantics/constants/constant-pool';
import { declareConstant } from '../../semantics/constants/declare';
import { dropClaims, inherit, OF_VALUE } from '../../semantics/inheritance';
import { Op, SelectionControl } from '../../spirv/generated/enums';
import { cutBlock, emitLabel, insertPreheader } from '../utils/blocks';
import { Cloner } from '../utils/cloner';
import { removeOrphans } from '../utils/orphans';
import type { Unswitching } from './unswitch-plan';

/**
 * Makes a copy of the loop for each target of the branch but one, which the original serves, and chooses between them
 * in front. In each the branch is left with a constant, for the caller to fold.
 */
export function makeVersions(editor: Editor, pool: ConstantPool, plan: Unswitching): void {
  const { ir } = editor;
  const { header, branch } = plan;
  const inLoop = new Set(plan.blocks);
  const { exit, join } = isolateExit(editor, header, inLoop);
  const blocks = [...plan.blocks, exit];
  const code = blocks.flatMap((block) => [ir.def(block), ...ir.body(block)]);
  inLoop.add(exit);

  const condition = ir.arg(branch, 0);
  const [own, ...others] = choicesOf(editor, pool, branch);
  const dispatch = ir.terminator(insertPreheader(editor, header, (block) => !inLoop.has(block)));
  const selector = computeCondition(editor, plan, dispatch, own.value);
  // A default target stands for many numbers, so only the switch itself may be told one.
  const isSettled = (user: Inst): boolean =>
    user === branch ||
    (ir.op(branch) !== Op.Switch && inLoop.has(ir.blockOf(user)) && plan.isSettledIn(ir.blockOf(user)));
  const settled = new Set(code.filter((inst) => ir.idArgs(inst).includes(condition) && isSettled(inst)));
  const settledArgs = (inst: Inst, args: Id[], value: Id): Id[] =>
    args.map((arg, i) => (ir.isIdArg(inst, i) && ir.arg(inst, i) === condition ? value : arg));

  const headers = new Map([[own.target, header]]);
  const cloners = others.map(({ target, value }) => {
    const cloner = new Cloner(editor);
    cloner.reserve(code);
    for (const inst of code) {
      const args = cloner.mappedArgs(inst);
      cloner.copy(inst, ir.def(header), settled.has(inst) ? settledArgs(inst, args, value) : args);
    }
    headers.set(target, cloner.mapped(header));
    return cloner;
  });
  for (const inst of settled) {
    settledArgs(inst, ir.args(inst), own.value).forEach((arg, i) => editor.setArg(inst, i, arg));
  }
  const choice = ir
    .args(branch)
    .map((arg, i) => (i === 0 ? selector : ir.isIdArg(branch, i) ? headers.get(arg)! : arg));
  editor.emitEffect(dispatch, Op.SelectionMerge, [join, SelectionControl.None], branch);
  editor.insert(dispatch, ir.op(branch), ir.type(branch), ir.id(branch), choice, branch);
  editor.remove(dispatch);
  joinValues(editor, code, exit, join, cloners);
  const copiesOfCondition = cloners.map((cloner) => cloner.mapped(condition));
  removeOrphans(editor, [condition, ...copiesOfCondition]);
}

/** Gives the loop an empty merge block of its own, from which alone a block for all versions to meet in is reached. */
function isolateExit(editor: Editor, header: Block, inLoop: ReadonlySet<Block>): { exit: Block; join: Block } {
  const { ir } = editor;
  const isInLoop = (block: Block): boolean => inLoop.has(block);
  const merge = ir.arg(ir.mergeInst(header), 0);
  const isShared = !predecessorsOf(ir, merge).every(isInLoop);
  const join = isShared ? insertPreheader(editor, merge, isInLoop) : merge;
  return { exit: insertPreheader(editor, join, isInLoop), join };
}

/** For each target, a constant that leads there. */
function choicesOf(editor: Editor, pool: ConstantPool, branch: Inst): { target: Block; value: Id }[] {
  const { ir } = editor;
  if (ir.op(branch) !== Op.Switch)
    return [false, true].map((value) => ({
      target: ir.arg(branch, value ? 1 : 2),
      value: booleanConstant(editor, value),
    }));
  const type = ir.typeOf(ir.arg(branch, 0));
  const width = bitWidthOf(ir, type);
  const cases = casesOf(ir, branch, width);
  let unlisted = 0n;
  while (cases.has(unlisted)) unlisted++;
  const numbers = new Map([...cases].map(([number, target]) => [target, number]));
  return [...new Set(branchTargets(ir, branch))].map((target) => ({
    target,
    value: declareConstant(editor, pool, { type, value: numbers.get(target) ?? BigInt.asUintN(width, unlisted) })!,
  }));
}

function casesOf(ir: Module, branch: Inst, width: number): Map<bigint, Block> {
  const words = Math.ceil(width / 32);
  const cases = new Map<bigint, Block>();
  for (let at = 2; at < ir.argCount(branch); at += words + 1)
    cases.set(literalBits(ir, branch, at, width), ir.arg(branch, at + words));
  return cases;
}

/** Under a guard, those who will not get to the branch take `otherwise`, and do not compute the condition. */
function computeCondition(editor: Editor, { branch, slice, guard }: Unswitching, before: Inst, otherwise: Id): Id {
  const { ir } = editor;
  const condition = ir.arg(branch, 0);
  if (!guard) return recompute(editor, condition, slice, before);
  const start = ir.blockOf(before);
  const join = cutBlock(editor, before);
  const end = ir.def(join);
  const enters = recompute(editor, ir.arg(guard.branch, 0), guard.slice, end, guard.firstValues);
  editor.emitEffect(end, Op.SelectionMerge, [join, SelectionControl.None], guard.branch);
  const test = editor.emitEffect(end, Op.BranchConditional, [enters, join, join], guard.branch);
  const entered = emitLabel(editor, end);
  editor.setArg(test, ir.arg(guard.branch, 1) === guard.stay ? 1 : 2, entered);
  const value = recompute(editor, condition, slice, editor.emitEffect(end, Op.Branch, [join]));
  return emitPhi(editor, join, ir.typeOf(condition), [
    { value: otherwise, from: start },
    { value, from: entered },
  ]);
}

function recompute(editor: Editor, id: Id, slice: readonly Inst[], before: Inst, given?: ReadonlyMap<Id, Id>): Id {
  const cloner = new Cloner(editor);
  given?.forEach((value, phi) => cloner.substitute(phi, value));
  cloner.reserve(slice);
  let current = NOWHERE;
  for (const inst of slice) {
    const location = locationAt(editor.ir, inst);
    restateLocation(editor, before, location, current);
    current = location;
    dropClaims(editor, cloner.copy(inst, before));
  }
  return cloner.mapped(id);
}

/** Gives later code the values of the version that ran. */
function joinValues(editor: Editor, code: readonly Inst[], exit: Block, join: Block, cloners: readonly Cloner[]): void {
  const { ir } = editor;
  const entriesFor = (value: Id): { value: Id; from: Block }[] => [
    { value, from: exit },
    ...cloners.map((cloner) => ({ value: cloner.mapped(value), from: cloner.mapped(exit) })),
  ];
  const phis = phisOf(ir, join);
  for (const phi of phis) editor.rewrite(phi, Op.Phi, phiOperands(entriesFor(ir.arg(phi, 0))));
  const served = new Set([...code, ...phis]);
  for (const inst of code) {
    const id = ir.id(inst);
    if (!ir.type(inst)) continue;
    const uses = ir.uses(id).filter((use) => !served.has(ir.user(use)));
    const debugUses = ir.debugUses(id).filter((use) => !served.has(ir.user(use)));
    if (uses.length === 0) {
      for (const user of new Set(debugUses.map((use) => ir.user(use)))) withdrawDescription(editor, user, id);
      continue;
    }
    const phi = emitPhi(editor, join, ir.type(inst), entriesFor(id));
    inherit(editor, id, phi, OF_VALUE);
    for (const use of [...uses, ...debugUses]) editor.setUse(use, phi);
  }
}
