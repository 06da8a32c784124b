// Puts other values of the module in the place of results.
import { cfgOf } from '../../../analysis/cfg';
import { append } from '../../../base/maps';
import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { isPointerType } from '../../../ir/types';
import { rootOf, storageOf } from '../../../semantics/pointers';
import { Op } from '../../../spirv/generated/enums';
import type { Draft, Step, Unit, View } from '../cases/step';
import { OWN_STORAGE } from '../cases/sweep';

/** How far back a search for an operand of some type goes, in instructions. */
const MAX_ANCESTORS = 64;

export function resultsIn({ ir, code }: View): Inst[] {
  return code.filter((inst) => ir.type(inst) && ir.isUsed(ir.id(inst)));
}

/** Whether `user` may take the result of `inst`. The handles of a view count in file order. */
export function isAvailable(ir: Module, inst: Inst, user: Inst): boolean {
  if (!ir.functionOf(inst)) return true;
  if (ir.functionOf(inst) !== ir.functionOf(user) || inst >= user) return false;
  if (!ir.blockOf(inst)) return true;
  if (ir.op(user) === Op.Phi && ir.blockOf(inst) === ir.blockOf(user)) return ir.op(inst) === Op.Phi;
  const cfg = cfgOf(ir, ir.functionOf(user));
  return cfg.dominators.dominates(cfg.node(ir.blockOf(inst)), cfg.node(ir.blockOf(user)));
}

/** Gives the computed values that a result is made from, through memory too, nearest first. */
export function ancestryIn({ ir, code }: View): (start: Inst, limit: number) => Inst[] {
  const stored = new Map<Id, Id[]>();
  for (const inst of code) if (ir.op(inst) === Op.Store) append(stored, rootOf(ir, ir.arg(inst, 0)), ir.arg(inst, 1));
  return (start, limit) => {
    const found = new Set([start]);
    for (const inst of found) {
      const written = ir.op(inst) === Op.Load ? (stored.get(rootOf(ir, ir.arg(inst, 0))) ?? []) : [];
      for (const source of [...ir.idArgs(inst), ...written].map((id) => ir.def(id)))
        if (found.size <= limit && ir.type(source) && ir.functionOf(source) === ir.functionOf(start)) found.add(source);
    }
    return [...found].slice(1);
  };
}

function giveUses({ ir, editor }: Draft, { inst, other }: Required<Unit>): void {
  editor.replaceUses(ir.id(inst), ir.id(other));
}

function operandStep(name: string, rank: number): Step {
  return {
    name,
    units(view) {
      const { ir } = view;
      const ancestry = ancestryIn(view);
      return resultsIn(view).flatMap((inst) => {
        const fits = (source: Inst): boolean => ir.type(source) === ir.type(inst) && isAvailable(ir, source, inst);
        const other = ancestry(inst, MAX_ANCESTORS).filter(fits).at(rank);
        return other ? { inst, other } : [];
      });
    },
    apply: giveUses,
  };
}

export const firstOperands = operandStep('first operands for results', 0);
export const secondOperands = operandStep('second operands for results', 1);

/** So that one input, or one variable, serves for many. */
export const sharedValues: Step = {
  name: 'shared values',
  units({ ir, instructions, mustStayDefined }) {
    const earlier = new Map<string, Inst[]>();
    // A shader that writes to its input cannot be run by the harness of the original.
    const resourceOf = (id: Id): Id =>
      mustStayDefined && isPointerType(ir, ir.typeOf(id)) && !OWN_STORAGE.includes(storageOf(ir, id))
        ? rootOf(ir, id)
        : NO_ID;
    return instructions.flatMap((inst) => {
      const isValue = ir.functionOf(inst) ? ir.op(inst) !== Op.Function : ir.op(inst) === Op.Variable;
      if (!isValue || !ir.type(inst) || !ir.isUsed(ir.id(inst))) return [];
      const kind = `${ir.type(inst)} ${resourceOf(ir.id(inst))}`;
      const other = earlier.get(kind)?.find((source) => isAvailable(ir, source, inst));
      if (!other) append(earlier, kind, inst);
      return other ? { inst, other } : [];
    });
  },
  apply(draft, unit) {
    const { ir, editor } = draft;
    for (const use of ir.uses(ir.id(unit.inst)))
      if (ir.op(ir.user(use)) !== Op.EntryPoint) editor.setUse(use, ir.id(unit.other));
  },
};
