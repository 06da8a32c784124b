import { memoized } from '../../base/maps';
import { uintConstant, undefinedValue } from '../../ir/constants';
import { decorate, hasDecoration, removeDecorations } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Use } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { forgetDescriptions } from '../../ir/mentions';
import { elementCountOf, elementTypeOf, isPointerType, pointeeOf, pointerType } from '../../ir/types';
import { isArrayType, storageOf } from '../../semantics/pointers';
import { Decoration, Op } from '../../spirv/generated/enums';
import type { Place } from '../aggregates/places';
import { removeOrphans } from '../utils/orphans';
import type { Pass } from '../utils/pass';
import { retypeVariable } from '../utils/retype-variable';
import { isHolderType, resourceWebsOf, type ResourceWeb } from './resource-web';

const RESOLVE: Rule = {
  name: 'hold-index',
  reason: 'All that {0} can hold comes from {1}, so it holds an index, and each use goes to {1} itself.',
};
const AMBIGUOUS: Rule = {
  name: 'several-resources',
  reason: '{0} stays illegal: it may hold {1} or {2}, and Vulkan cannot choose between bindings at run time.',
};
const UNTRACEABLE: Rule = {
  name: 'resource-not-traced',
  reason: '{0} stays illegal, because its resource cannot be followed through {1}.',
};
const UNASSIGNED: Rule = { name: 'resource-not-assigned', reason: '{0} stays illegal: it is never given a resource.' };

export const resolveLocalResources: Pass = {
  name: 'resolve-local-resources',
  description: 'Replaces the resources in a variable by indices, if all come from one binding.',
  run({ ir, editor }) {
    for (const web of resourceWebsOf(ir)) {
      const { origins } = web;
      const def = ir.def(web.start);
      if (web.obstacle) editor.remark(UNTRACEABLE, def, web.obstacle);
      else if (origins.length > 1) editor.remark(AMBIGUOUS, def, ir.def(origins[0]), ir.def(origins[1]));
      else if (origins.length === 0) editor.remark(UNASSIGNED, def);
      else {
        editor.step(RESOLVE, def, ir.def(origins[0]));
        holdIndices(editor, web, origins[0]);
      }
    }
  },
};

function holdIndices(editor: Editor, { members, entries, places, exits }: ResourceWeb, origin: Id): void {
  const { ir } = editor;
  const isNonUniform =
    [...members, ...places.keys()].some((id) => hasDecoration(ir, id, Decoration.NonUniform)) ||
    [...places.values()].some(
      ({ isNonUniform, path }) => isNonUniform || path.some(({ id }) => hasDecoration(ir, id, Decoration.NonUniform)),
    );
  const typesBefore = new Map([...members].map((id) => [id, ir.typeOf(id)]));
  for (const [member, type] of typesBefore) {
    forgetDescriptions(editor, member);
    removeDecorations(editor, member, () => true);
    const def = ir.def(member);
    const indices = indexTypeOf(editor, isHolderType(ir, type) ? pointeeOf(ir, type) : type);
    if (ir.op(def) === Op.Variable) retypeVariable(editor, member, indices);
    else if (isHolderType(ir, type)) editor.setType(def, pointerType(editor, storageOf(ir, member), indices));
    else if (ir.op(def) === Op.CopyLogical) editor.rewrite(def, Op.CopyObject, ir.args(def), indices);
    else editor.setType(def, indices);
  }
  const indexOf = memoized((value: Id) => emitIndex(editor, value, places.get(value)));
  for (const { user, index } of entries) editor.setArg(user, index, indexOf(ir.arg(user, index)));
  for (const use of exits) {
    const type = typesBefore.get(ir.arg(ir.user(use), ir.argIndex(use))) ?? NO_ID;
    fetchResource(editor, use, type, origin, isNonUniform);
  }
  removeOrphans(editor, [...places.keys()]);
}

/** An integer in the place of each resource. */
function indexTypeOf(editor: Editor, type: Id): Id {
  const { ir } = editor;
  if (ir.opOf(type) !== Op.TypeArray) return editor.declare(Op.TypeInt, NO_ID, [32, 0]);
  const [element, length] = ir.args(ir.def(type));
  return editor.declare(Op.TypeArray, NO_ID, [indexTypeOf(editor, element), length]);
}

function emitIndex(editor: Editor, value: Id, place: Place | undefined): Id {
  const { ir } = editor;
  const type = indexTypeOf(editor, ir.typeOf(value));
  if (!place) return undefinedValue(editor, type);
  if (isArrayType(ir, type)) {
    const all = Array.from({ length: elementCountOf(ir, type) ?? 0 }, (_, i) => uintConstant(editor, i));
    return editor.declare(Op.ConstantComposite, type, all);
  }
  const index = place.path.at(0) ?? { id: NO_ID, value: 0 };
  if (index.value !== undefined) return uintConstant(editor, index.value >>> 0);
  return ir.typeOf(index.id) === type ? index.id : editor.emit(ir.def(value), Op.Bitcast, type, [index.id]);
}

/** Gives an operand that was of `type`, and now is an index or points to one, the resource at that index. */
function fetchResource(editor: Editor, use: Use, type: Id, origin: Id, isNonUniform: boolean): void {
  const { ir } = editor;
  const user = ir.user(use);
  const emit = (op: Op, resultType: Id, args: Id[]): Id => {
    const id = editor.emit(user, op, resultType, args, user);
    if (isNonUniform) decorate(editor, id, Decoration.NonUniform);
    return id;
  };
  const whole = pointeeOf(ir, ir.typeOf(origin));
  let pointer = origin;
  if (isArrayType(ir, whole)) {
    const operand = ir.arg(user, ir.argIndex(use));
    const index = isHolderType(ir, type) ? emit(Op.Load, pointeeOf(ir, ir.typeOf(operand)), [operand]) : operand;
    const element = pointerType(editor, storageOf(ir, origin), elementTypeOf(ir, whole, 0));
    pointer = emit(Op.AccessChain, element, [origin, index]);
  }
  editor.setUse(use, isPointerType(ir, type) ? pointer : emit(Op.Load, type, [pointer]));
  const makesReference = ir.op(user) === Op.SampledImage || isPointerType(ir, ir.type(user));
  if (isNonUniform && makesReference) decorate(editor, ir.id(user), Decoration.NonUniform);
}
