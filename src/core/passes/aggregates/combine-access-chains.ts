import { integerValue } from '../../ir/constants';
import { decorationValue } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { bitWidthOf, elementTypeOf, isLogicalPointerType, pointeeOf } from '../../ir/types';
import { forwardValue, passOnNonUniform } from '../../semantics/inheritance';
import { isArrayType } from '../../semantics/pointers';
import { Decoration, Op } from '../../spirv/generated/enums';
import { ACCESS_CHAINS } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';
import { MAX_INDEXES } from './local-access-chains';

const COMBINE: Rule = {
  name: 'combine-chains',
  reason: '{0} goes on where {1} ends, so one chain can go the whole way.',
};
const EMPTY_CHAIN: Rule = { name: 'empty-chain', reason: '{0} has no index, so it gives the pointer that it takes.' };
const OTHER_STEP: Rule = {
  name: 'offset-not-addable',
  reason: '{0} stays apart from {1}: its element offset cannot be shown to add to the last index there.',
};

interface Form {
  readonly op: Op;
  readonly isUntyped: boolean;
  /** Its first index steps over whole objects, as in an array of them. */
  readonly hasElement: boolean;
  readonly isInBounds: boolean;
}

const FORMS: readonly Form[] = ACCESS_CHAINS.map((op, i) => ({
  op,
  isUntyped: i >= 4,
  hasElement: i % 4 >= 2,
  isInBounds: i % 2 === 1,
}));

const FORM_BY_OP = new Map(FORMS.map((form) => [form.op, form]));

interface Chain extends Form {
  readonly inst: Inst;
  readonly base: Id;
  /** The type that its indices start in. */
  readonly baseType: Id;
  /** The element comes first, if there is one. */
  readonly indices: readonly Id[];
}

export const combineAccessChains: Pass = {
  name: 'combine-access-chains',
  description: 'Joins an access chain that starts from another into one.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      for (let inst = ir.def(func), end = ir.functionEnd(func); inst !== end;) {
        const form = FORM_BY_OP.get(ir.op(inst));
        const current = inst;
        inst = ir.next(inst);
        if (form) shorten(editor, current, form);
        // Debug info about a pointer goes with it.
        while (!ir.isAttached(inst)) inst = ir.next(inst);
      }
    }
  },
};

function readChain(ir: Module, inst: Inst, form: Form): Chain {
  const base = ir.arg(inst, form.isUntyped ? 1 : 0);
  const baseType = form.isUntyped ? ir.arg(inst, 0) : pointeeOf(ir, ir.typeOf(base));
  return { inst, base, baseType, indices: ir.args(inst, form.isUntyped ? 2 : 1), ...form };
}

function shorten(editor: Editor, inst: Inst, form: Form): void {
  const { ir } = editor;
  const baseIndex = form.isUntyped ? 1 : 0;
  const base = ir.arg(inst, baseIndex);
  // Unreachable code may start a chain from itself.
  if (base === ir.id(inst)) return;
  const innerForm = FORM_BY_OP.get(ir.opOf(base));
  if (ir.argCount(inst) === baseIndex + 1 && ir.typeOf(base) === ir.type(inst)) {
    editor.step(EMPTY_CHAIN, inst);
    forwardValue(editor, inst, base);
  } else if (innerForm?.isUntyped === form.isUntyped) {
    combine(editor, readChain(ir, ir.def(base), innerForm), readChain(ir, inst, form));
  }
}

function combine(editor: Editor, inner: Chain, outer: Chain): void {
  const { ir } = editor;
  if (inner.indices.length + outer.indices.length > MAX_INDEXES) return;
  if (typeAfter(ir, inner, inner.indices.length) !== outer.baseType) return;
  editor.step(COMBINE, outer.inst, inner.inst);
  const indices = [...inner.indices];
  if (outer.hasElement && integerValue(ir, outer.indices[0]) !== 0) {
    const sum = hasSameStride(ir, inner) && addIndices(editor, outer, indices[indices.length - 1], outer.indices[0]);
    if (!sum) return editor.remark(OTHER_STEP, outer.inst, inner.inst);
    indices[indices.length - 1] = sum;
  }
  const isInBounds = inner.isInBounds && outer.isInBounds;
  const { op } =
    FORMS.find(
      (f) => f.isUntyped === inner.isUntyped && f.hasElement === inner.hasElement && f.isInBounds === isInBounds,
    ) ?? inner;
  const start = inner.isUntyped ? [inner.baseType, inner.base] : [inner.base];
  editor.rewrite(outer.inst, op, [...start, ...indices, ...outer.indices.slice(outer.hasElement ? 1 : 0)]);
  passOnNonUniform(editor, outer.base, ir.id(outer.inst));
  if (!ir.isUsed(outer.base)) editor.remove(inner.inst);
}

/** The type that a chain has reached after some of its indices. */
function typeAfter(ir: Module, { baseType, indices, hasElement }: Chain, count: number): Id {
  const steps = indices.slice(hasElement ? 1 : 0, count);
  return steps.reduce((type, index) => elementTypeOf(ir, type, integerValue(ir, index) ?? 0), baseType);
}

/** Whether a step of a chain's last index goes as far as an element step from its result does. */
function hasSameStride(ir: Module, chain: Chain): boolean {
  const { inst, base, indices, hasElement } = chain;
  const strideOf = (type: Id): number | undefined => decorationValue(ir, type, Decoration.ArrayStride);
  if (indices.length === 0) return false;
  if (hasElement && indices.length === 1) return strideOf(ir.typeOf(base)) === strideOf(ir.type(inst));
  const array = typeAfter(ir, chain, indices.length - 1);
  // A physical pointer may step out of its array, which an index may not.
  const mayLeave = ir.opOf(array) === Op.TypeArray && !isLogicalPointerType(ir, ir.type(inst));
  return isArrayType(ir, array) && !mayLeave && strideOf(array) === strideOf(ir.type(inst));
}

/** NO_ID where the sum might wrap although the address does not. */
function addIndices(editor: Editor, outer: Chain, a: Id, b: Id): Id {
  const { ir } = editor;
  const type = ir.typeOf(a);
  const width = bitWidthOf(ir, type);
  const [x, y] = [integerValue(ir, a), integerValue(ir, b)];
  if (x === 0 && (y ?? 0) >= 0) return b;
  if (x !== undefined && y !== undefined && Math.min(x, y, x + y) >= 0 && x + y < 2 ** (Math.min(width, 32) - 1)) {
    return editor.declare(Op.Constant, type, width > 32 ? [x + y, 0] : [x + y]);
  }
  const isWideEnough = width >= (isLogicalPointerType(ir, ir.type(outer.inst)) ? 32 : 64);
  if (!isWideEnough || width !== bitWidthOf(ir, ir.typeOf(b))) return NO_ID;
  const sum = editor.emit(outer.inst, Op.IAdd, type, [a, b]);
  for (const term of [a, b]) passOnNonUniform(editor, term, sum);
  return sum;
}
