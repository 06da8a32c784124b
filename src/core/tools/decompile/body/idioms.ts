// What compilers spell in several instructions, and people in one expression.
import { integerValue } from '../../../ir/constants';
import { hasDecoration, nameOf } from '../../../ir/decorations';
import { NO_ID, NO_INST, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Decoration, Op } from '../../../spirv/generated/enums';
import { vectorBehind } from '../expressions/composites';
import { Behaviour, behaviourOf } from '../module/behaviour';
import type { Context } from '../module/context';

const MAX_ARGUMENT_DISTANCE = 256;

export function isPrecise(ir: Module, id: Id): boolean {
  return hasDecoration(ir, id, Decoration.NoContraction);
}

/** The call for which a store fills a temporary that is only there to be passed, or NO_INST. */
export function callFedBy(cx: Context, store: Inst): Inst {
  const { ir } = cx;
  const variable = ir.arg(store, 0);
  const def = ir.def(variable);
  const isLocal = ir.op(def) === Op.Variable && ir.functionOf(def) !== 0 && ir.argCount(def) === 1;
  if (!isLocal || ir.argCount(store) !== 2 || ir.hasDebugUses(variable) || ir.hasUsers(variable, () => true, 3))
    return NO_INST;
  const use = ir.uses(variable).find((each) => ir.op(ir.user(each)) === Op.FunctionCall);
  if (!use || !/^(param(\W|_|$)|$)/.test(nameOf(ir, variable) ?? '')) return NO_INST;
  const call = ir.user(use);
  if (cx.calls.signatureOf(ir.arg(call, 0))?.passing[ir.argIndex(use) - 1] !== 'in') return NO_INST;
  let inst = store;
  for (let distance = 0; distance < MAX_ARGUMENT_DISTANCE && inst !== call; distance++) inst = ir.next(inst);
  return inst === call && ir.blockOf(call) === ir.blockOf(store) ? call : NO_INST;
}

/** A store of a vector to some lanes of another, which glslang writes as one store for each. */
export interface LaneStore {
  readonly value: Id;
  readonly lanes: readonly number[];
  /** All its instructions but the last store and its access chain. */
  readonly parts: readonly Inst[];
}

function previousShown(ir: Module, inst: Inst): Inst {
  let previous = ir.previous(inst);
  while (ir.op(previous) !== Op.Label && previous && behaviourOf(ir, previous) === Behaviour.Silent)
    previous = ir.previous(previous);
  return previous;
}

export function laneStoreEndingIn(cx: Context, last: Inst): LaneStore | undefined {
  const { ir } = cx;
  const value = vectorBehind(cx, ir.arg(last, 1));
  const lastChain = ir.def(ir.arg(last, 0));
  if (value === NO_ID || ir.op(lastChain) !== Op.AccessChain || ir.argCount(lastChain) < 2) return undefined;
  const path = ir.args(lastChain).slice(0, -1);
  const target = path.slice(1).reduce((type, index) => type.part(integerValue(ir, index) ?? 0), cx.pointeeOf(path[0]));
  // GLSL may give a built-in another signedness.
  if (!target.isVector || (target.isInteger && !ir.functionOf(ir.def(path[0])) && path.length === 1)) return undefined;
  const [lanes, parts]: [number[], Inst[]] = [[], []];
  for (let lane = cx.typeOf(value).count - 1, store = last; lane >= 0; lane--) {
    const extract = previousShown(ir, store);
    const chain = previousShown(ir, extract);
    const isTriple = ir.op(store) === Op.Store && ir.argCount(store) === 2 && ir.op(chain) === Op.AccessChain;
    if (!isTriple || ir.arg(store, 0) !== ir.id(chain) || ir.arg(store, 1) !== ir.id(extract)) return undefined;
    if (vectorBehind(cx, ir.id(extract)) !== value || ir.literal(extract, 1) !== lane) return undefined;
    const into = integerValue(ir, ir.arg(chain, path.length)) ?? -1;
    const isSame = ir.argCount(chain) === path.length + 1 && path.every((id, i) => ir.arg(chain, i) === id);
    if (!isSame || into < 0 || into >= target.count || lanes.includes(into)) return undefined;
    if (!ir.hasOneUse(ir.id(chain)) || !ir.hasOneUse(ir.id(extract))) return undefined;
    lanes.unshift(into);
    parts.push(extract, ...(store === last ? [] : [store, chain]));
    store = previousShown(ir, chain);
  }
  return { value, lanes, parts };
}
