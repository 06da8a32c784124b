import { cfgOf } from '../../../analysis/cfg';
import { append } from '../../../base/maps';
import { undefinedValue } from '../../../ir/constants';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { elementCountOf, isChoosableType, scalarTypeOf } from '../../../ir/types';
import { rootOf } from '../../../semantics/pointers';
import { encodeFloat } from '../../../semantics/values/floats';
import { Domain, Shape, type Value, type ValueType } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { isFixedConstant, isSpecConstant } from '../../../spirv/opcodes';
import { constantFor, makeConstant, seen, type Draft, type Step, type Unit, type View } from '../step';

/** How far back a search for an operand of some type goes, in instructions. */
const MAX_ANCESTORS = 64;
/** Shortcuts are for the last few stores, and try this many values in each. */
const [MAX_SHORTCUT_STORES, SHORTCUTS] = [3, 12];

function resultsIn({ ir, code }: View): Inst[] {
  return code.filter((inst) => ir.type(inst) && ir.isUsed(ir.id(inst)));
}

function plainResultsIn(view: View): Inst[] {
  return resultsIn(view).filter((inst) => view.pool.canDeclare(view.ir.type(inst)));
}

function oneOf(type: ValueType): Value | undefined {
  const { shape, domain, width, count } = type;
  const one = domain === Domain.Boolean ? true : domain === Domain.Float ? encodeFloat(1, width) : 1n;
  return shape === Shape.Scalar ? one : shape === Shape.Vector ? new Array<Value>(count!).fill(one) : undefined;
}

function constantStep(name: string, units: Step['units']): Step {
  return { name, units, apply: (draft, { inst, value }) => void makeConstant(draft, inst, value) };
}

export const seenValues = constantStep('the values of the run', (view) => {
  const run = view.run();
  const isSteady = (id: Id): boolean => run!.values.has(id) && !run!.varying.has(id);
  return run ? plainResultsIn(view).flatMap((inst) => (isSteady(view.ir.id(inst)) ? seen(view, inst) : [])) : [];
});

export const zeros = constantStep('zeros', (view) => plainResultsIn(view).map((inst) => ({ inst })));

export const ones = constantStep('ones', (view) =>
  plainResultsIn(view)
    .map((inst) => ({ inst, value: oneOf(view.pool.types.of(view.ir.type(inst))!) }))
    .filter(({ value }) => value !== undefined),
);

/** An optimizer folds a constant away, and often not these. */
export const undefinedValues: Step = {
  name: 'undefined values',
  units: (view) =>
    (view.mustStayDefined ? [] : resultsIn(view))
      .filter((inst) => isChoosableType(view.ir, view.ir.type(inst)))
      .map((inst) => ({ inst })),
  apply: ({ ir, editor }, { inst }) => editor.replaceUses(ir.id(inst), undefinedValue(editor, ir.type(inst))),
};

/** Whether `user` may take the result of `inst`. The handles of a view count in file order. */
function isAvailable(ir: Module, inst: Inst, user: Inst): boolean {
  if (!ir.functionOf(inst)) return true;
  if (ir.functionOf(inst) !== ir.functionOf(user) || inst >= user) return false;
  if (!ir.blockOf(inst)) return true;
  if (ir.op(user) === Op.Phi && ir.blockOf(inst) === ir.blockOf(user)) return ir.op(inst) === Op.Phi;
  const cfg = cfgOf(ir, ir.functionOf(user));
  return cfg.dominators.dominates(cfg.node(ir.blockOf(inst)), cfg.node(ir.blockOf(user)));
}

/** Gives the computed values that a result is made from, through memory too, nearest first. */
function ancestryIn({ ir, code }: View): (start: Inst, limit: number) => Inst[] {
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
  units({ ir, instructions }) {
    const earlier = new Map<Id, Inst[]>();
    return instructions.flatMap((inst) => {
      const isValue = ir.functionOf(inst) ? ir.op(inst) !== Op.Function : ir.op(inst) === Op.Variable;
      if (!isValue || !ir.type(inst) || !ir.isUsed(ir.id(inst))) return [];
      const other = earlier.get(ir.type(inst))?.find((source) => isAvailable(ir, source, inst));
      if (!other) append(earlier, ir.type(inst), inst);
      return other ? { inst, other } : [];
    });
  },
  apply(draft, unit) {
    const { ir, editor } = draft;
    for (const use of ir.uses(ir.id(unit.inst))) if (ir.op(ir.user(use)) !== Op.EntryPoint) editor.setUse(use, ir.id(unit.other));
  },
};

function isNumbers(type: ValueType | undefined): type is ValueType {
  return type !== undefined && type.shape <= Shape.Vector;
}

/** Makes a value of one scalar or vector type from one of another, so that it still depends on it. */
function adapt(draft: Draft, before: Inst, value: Id, type: Id): Id {
  const { ir, editor, pool } = draft;
  const source = ir.typeOf(value);
  if (source === type) return value;
  const [from, to] = [source, type].map((whole) => scalarTypeOf(ir, whole));
  const [given, wanted] = [from, to].map((scalar) => pool.types.of(scalar)!);
  let scalar = from === source ? value : editor.emit(before, Op.CompositeExtract, from, [value, 0]);
  if (given.domain === Domain.Boolean && from !== to)
    scalar = editor.emit(before, Op.Select, to, [scalar, constantFor(draft, to, oneOf(wanted)), constantFor(draft, to)]);
  else if (from !== to) scalar = editor.emit(before, conversionOf(given, wanted), to, [scalar]);
  if (to === type) return scalar;
  return editor.emit(before, Op.CompositeConstruct, type, new Array<Id>(elementCountOf(ir, type)!).fill(scalar));
}

function conversionOf(from: ValueType, to: ValueType): Op {
  if (from.width === to.width) return Op.Bitcast;
  if (from.domain === Domain.Float) return to.domain === Domain.Float ? Op.FConvert : Op.ConvertFToS;
  return to.domain === Domain.Float ? Op.ConvertSToF : Op.SConvert;
}

/** Stores an early value in the place of what was computed from it, which cuts off all that lies after the fault. */
export const shortcuts: Step = {
  name: 'earlier values as outputs',
  isOneByOne: true,
  units(view) {
    const { ir, pool } = view;
    const ancestry = ancestryIn(view);
    const stores = view.code.filter((inst) => ir.op(inst) === Op.Store && !ir.functionOf(ir.def(rootOf(ir, ir.arg(inst, 0)))));
    return (stores.length > MAX_SHORTCUT_STORES ? [] : stores).flatMap((inst) => {
      if (!isNumbers(pool.types.of(ir.typeOf(ir.arg(inst, 1))))) return [];
      const sources = ancestry(inst, Infinity)
        .filter((source) => isNumbers(pool.types.of(ir.type(source))) && isAvailable(ir, source, inst))
        .sort((a, b) => a - b);
      const stride = Math.ceil(sources.length / SHORTCUTS);
      return sources.filter((_, index) => (index + 1) % stride === 0).map((other) => ({ inst, other }));
    });
  },
  apply(draft, { inst, other }) {
    const { ir, editor } = draft;
    editor.setArg(inst, 1, adapt(draft, inst, ir.id(other), ir.typeOf(ir.arg(inst, 1))));
  },
};

function isConstant(op: Op): boolean {
  return isFixedConstant(op) || isSpecConstant(op) || op === Op.Undef;
}

function literalStep(name: string, choose: (view: View, inst: Inst) => Unit | undefined): Step {
  return {
    name,
    units: (view) =>
      view.ir
        .section(Section.Globals)
        .filter((inst) => isConstant(view.ir.op(inst)) && view.pool.canDeclare(view.ir.type(inst)))
        .flatMap((inst) => choose(view, inst) ?? []),
    apply(draft, { inst, other, value }) {
      const { ir, editor } = draft;
      const replacement = other ? ir.id(other) : constantFor(draft, ir.type(inst), value);
      // A new constant stands last, where only code can use it.
      for (const use of ir.uses(ir.id(inst)))
        if (ir.functionOf(ir.user(use)) || (ir.op(ir.user(use)) !== Op.TypeArray && ir.def(replacement) < ir.user(use)))
          editor.setUse(use, replacement);
    },
  };
}

export const zeroConstants = literalStep('zero for constants', (_, inst) => ({ inst }));

export const oneConstants = literalStep('one for constants', ({ ir, pool }, inst) => {
  const value = oneOf(pool.types.of(ir.type(inst))!);
  return value === undefined ? undefined : { inst, value };
});

export const sharedConstants = literalStep('shared constants', ({ ir }, inst) => {
  const other = ir
    .users(ir.type(inst))
    .filter((user) => user !== inst && ir.op(user) === Op.Constant && ir.literal(user, 0) > 1)
    .sort((a, b) => a - b)
    .at(0);
  return other && { inst, other };
});
