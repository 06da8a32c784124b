// Puts constants in the place of results, and plainer constants in the place of others.
import { literalBits, undefinedValue } from '../../../ir/constants';
import type { Id, Inst } from '../../../ir/handles';
import { Section } from '../../../ir/sections';
import { isChoosableType } from '../../../ir/types';
import { encodeFloat } from '../../../semantics/values/floats';
import { Domain, Shape, type Value, type ValueType } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { isFixedConstant, isSpecConstant } from '../../../spirv/opcodes';
import { constantFor, makeConstant, seen, type Draft, type Step, type Unit, type View } from '../cases/step';
import { unify } from './types';
import { resultsIn } from './values';

const SPECIALIZED = new Map([
  [Op.Constant, Op.SpecConstant],
  [Op.ConstantTrue, Op.SpecConstantTrue],
  [Op.ConstantFalse, Op.SpecConstantFalse],
  [Op.ConstantComposite, Op.SpecConstantComposite],
]);

function plainResultsIn(view: View): Inst[] {
  return resultsIn(view).filter((inst) => view.pool.canDeclare(view.ir.type(inst)));
}

export function oneOf(type: ValueType): Value | undefined {
  const { shape, domain, width, count } = type;
  const one = domain === Domain.Boolean ? true : domain === Domain.Float ? encodeFloat(1, width) : 1n;
  return shape === Shape.Scalar ? one : shape === Shape.Vector ? new Array<Value>(count!).fill(one) : undefined;
}

function constantStep(name: string, units: Step['units']): Step {
  return { name, units, apply: (draft, { inst, value }) => void makeConstant(draft, inst, value) };
}

/** The same value, as a specialization constant. */
export function disguised(draft: Draft, constant: Id): Id {
  const { ir, editor } = draft;
  const inst = ir.def(constant);
  const op = SPECIALIZED.get(ir.op(inst));
  if (!op) return constant;
  const args = op === Op.SpecConstantComposite ? ir.args(inst).map((part) => disguised(draft, part)) : ir.args(inst);
  return editor.declare(op, ir.type(inst), args);
}

/** An optimizer folds a plain constant away before the faulty pass sees it. This it must treat like any input. */
export const opaqueValues: Step = {
  name: 'specialization constants for values',
  units(view) {
    const { ir, pool } = view;
    const run = view.run();
    return plainResultsIn(view)
      .filter((inst) => !run?.varying.has(ir.id(inst)))
      .map((inst) => ({ inst, value: run?.values.get(ir.id(inst)) ?? oneOf(pool.types.of(ir.type(inst))!) }));
  },
  apply: (draft, { inst, value }) =>
    draft.editor.replaceUses(draft.ir.id(inst), disguised(draft, constantFor(draft, draft.ir.type(inst), value))),
};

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

/** For the types that have no constants, and as a last resort for others. */
export const undefinedValues: Step = {
  name: 'undefined values',
  units: (view) =>
    (view.mustStayDefined ? [] : resultsIn(view))
      .filter((inst) => isChoosableType(view.ir, view.ir.type(inst)))
      .map((inst) => ({ inst })),
  apply: ({ ir, editor }, { inst }) => editor.replaceUses(ir.id(inst), undefinedValue(editor, ir.type(inst))),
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

export const plainConstants = literalStep('plain constants', ({ ir, pool }, inst) => {
  const op = ir.op(inst);
  if (op === Op.SpecConstant) return { inst, value: literalBits(ir, inst, 0, pool.types.of(ir.type(inst))!.width) };
  return op === Op.SpecConstantTrue || op === Op.SpecConstantFalse
    ? { inst, value: op === Op.SpecConstantTrue }
    : undefined;
});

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

/** Those that must stay opaque need not keep the original's numbers. */
export const opaqueOnes: Step = {
  name: 'one for specialization constants',
  units: ({ ir }) => ir.section(Section.Globals).flatMap((inst) => (ir.op(inst) === Op.SpecConstant ? { inst } : [])),
  apply(draft, { inst }) {
    const { ir, editor, pool } = draft;
    const one = ir.def(constantFor(draft, ir.type(inst), oneOf(pool.types.of(ir.type(inst))!)));
    editor.rewrite(inst, Op.SpecConstant, ir.args(one));
  },
  finish: unify,
};
