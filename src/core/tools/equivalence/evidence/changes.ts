import { branchTargets } from '../../../analysis/cfg';
import { append } from '../../../base/maps';
import { diffModules, type Change } from '../../../diff/diff';
import { isComparison } from '../../../exec/search/dependence';
import { NO_INST, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Effect, effectOf } from '../../../semantics/effects';
import { rootOf, storageOf } from '../../../semantics/pointers';
import { Op, StorageClass } from '../../../spirv/generated/enums';
import { isDecoration, isMemberDecoration, isTerminator } from '../../../spirv/opcodes';

/** With more changes than this, coverage alone speaks for them. */
const FEW_CHANGES = 32;
/** In instructions. */
const [NEAR, MAX_COMPARISONS] = [40, 6];

/** One module's side of a small difference. */
export interface ChangedSide {
  /** The instructions in blocks that changed, or that use a constant, type or variable that did. Dead ones apart. */
  readonly changed: ReadonlySet<Inst>;
  /** Those, and the label of each block that one of them may choose. */
  readonly required: ReadonlySet<Inst>;
  /** Whether a branch changed, or an instruction moved. */
  readonly isRestructured: boolean;
  /** The instructions in blocks that an effect may depend on. */
  readonly live: ReadonlySet<Inst>;
}

export interface Changes {
  readonly sides: readonly [ChangedSide, ChangedSide];
  /** By instruction of the first module. */
  readonly counterparts: ReadonlyMap<Inst, Inst>;
}

/** Simpler than the optimizer's own analysis, so that a fault in that one cannot hide here. */
function liveCodeOf(ir: Module, code: readonly Inst[]): Set<Inst> {
  const live = new Set<Inst>();
  const stores = new Map<Id, Inst[]>();
  for (const inst of code) {
    const root = ir.op(inst) === Op.Store ? rootOf(ir, ir.arg(inst, 0)) : undefined;
    const isOwn = root && [StorageClass.Function, StorageClass.Private].includes(storageOf(ir, root));
    if (isOwn && ir.opOf(root) === Op.Variable) append(stores, root, inst);
    else if (ir.op(inst) === Op.Label || effectOf(ir, inst) >= Effect.Observable) live.add(inst);
  }
  for (const inst of live) {
    if (ir.op(inst) === Op.Function) continue;
    for (const id of ir.idArgs(inst)) live.add(ir.def(id));
    for (const store of stores.get(ir.id(inst)) ?? []) live.add(store);
  }
  return live;
}

/** The labels of the blocks between which some instructions choose, as branches or as parts of their conditions. */
function outcomesOf(ir: Module, insts: ReadonlySet<Inst>): Inst[] {
  const deciding = new Set(insts);
  for (const inst of deciding)
    if (ir.opOf(ir.type(inst)) === Op.TypeBool) for (const user of ir.users(ir.id(inst))) deciding.add(user);
  return [...deciding].flatMap((inst) => branchTargets(ir, inst)).map((block) => ir.def(block));
}

function sideOf(
  ir: Module,
  instructions: readonly Inst[],
  changeOf: (node: number) => Change,
): ChangedSide | undefined {
  const isCode = (inst: Inst): boolean => ir.blockOf(inst) !== 0 && effectOf(ir, inst) !== Effect.Debug;
  const live = liveCodeOf(ir, instructions.filter(isCode));
  const changes = new Map(instructions.map((inst, i) => [inst, changeOf(i + 1)]));
  const [own, globals] = [new Set<Inst>(), new Set<Inst>()];
  for (const [inst, change] of changes) {
    const op = ir.op(inst);
    if (change === 'same' || ir.isDebugInfo(inst)) continue;
    if (isCode(inst)) own.add(inst);
    // What was added or removed has changed its users already.
    else if (change === 'changed' && ir.id(inst) && !ir.functionOf(inst)) globals.add(inst);
    else if (isDecoration(op) || isMemberDecoration(op)) {
      const target = ir.def(ir.arg(inst, 0));
      if (changes.get(target) === 'same') globals.add(target);
    }
  }
  const changed = [...own].filter((inst) => live.has(inst));
  if (changed.length > FEW_CHANGES) return undefined;
  if (globals.size > FEW_CHANGES) globals.clear();
  for (const inst of globals)
    if (!ir.functionOf(inst) && ir.id(inst)) for (const user of ir.users(ir.id(inst))) globals.add(user);
  const all = new Set([...changed, ...[...globals].filter((inst) => isCode(inst) && live.has(inst))]);
  const isRestructured = changed.some((inst) => isTerminator(ir.op(inst)) || changes.get(inst) === 'moved');
  return { changed: all, live, isRestructured, required: new Set([...all, ...outcomesOf(ir, all)]) };
}

/** Undefined unless the modules differ in a few instructions. */
export function changesBetween(a: Module, b: Module): Changes | undefined {
  const diff = diffModules(a.toWords(), b.toWords());
  if (diff.identical) return undefined;
  const [inA, inB] = [a.instructions(), b.instructions()];
  const first = sideOf(a, inA, (node) => diff.changeOfA(node));
  const second = first && sideOf(b, inB, (node) => diff.changeOfB(node));
  if (!second || first.changed.size + second.changed.size === 0) return undefined;
  return {
    sides: [first, second],
    counterparts: new Map(inA.map((inst, i) => [inst, inB[diff.toB[i + 1] - 1] ?? NO_INST])),
  };
}

/** The comparisons that are a few steps from some instructions. One that always goes the same way can hide a change. */
export function comparisonsAround(ir: Module, insts: readonly Inst[]): Inst[] {
  const near = new Set(insts);
  for (const inst of near) {
    if (near.size > NEAR || !ir.blockOf(inst) || ir.op(inst) === Op.Label) continue;
    for (const id of ir.idArgs(inst)) near.add(ir.def(id));
    if (ir.id(inst)) for (const user of ir.users(ir.id(inst))) near.add(user);
  }
  return [...near].filter((inst) => isComparison(ir.op(inst))).slice(0, MAX_COMPARISONS);
}
