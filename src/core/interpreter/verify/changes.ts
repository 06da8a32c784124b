import { Effect, effectOf, isRemovableWhenUnused } from '../../analysis/effects';
import { rootOf, storageOf } from '../../analysis/memory';
import { diffModules, type Change } from '../../diff/diff';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { isDecoration, isMemberDecoration } from '../../spirv/opcodes';
import { append } from '../catalog';

/** With more changes than this, coverage alone speaks for them. */
export const FEW_CHANGES = 32;

/** One module's side of a small difference. */
export interface ChangedSide {
  /** The instructions in blocks that changed, or that use a constant, type or variable that did. Dead ones apart. */
  readonly changed: ReadonlySet<Inst>;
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
    else if (ir.op(inst) === Op.Label || !isRemovableWhenUnused(ir, inst)) live.add(inst);
  }
  for (const inst of live) {
    if (ir.op(inst) === Op.Function) continue;
    for (const id of ir.idArgs(inst)) live.add(ir.def(id));
    for (const store of stores.get(ir.id(inst)) ?? []) live.add(store);
  }
  return live;
}

function sideOf(ir: Module, instructions: readonly Inst[], changeOf: (node: number) => Change) {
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
  return { changed: new Set([...changed, ...[...globals].filter((inst) => isCode(inst) && live.has(inst))]), live };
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
