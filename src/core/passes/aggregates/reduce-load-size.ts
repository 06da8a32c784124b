import { uintConstant } from '../../ir/constants';
import { decorate, hasDecoration } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementCountOf, pointerType, typeAtPath } from '../../ir/types';
import { isPlainAccess } from '../../semantics/accesses';
import { CLAIMS, forwardValue, inheritAllBut } from '../../semantics/inheritance';
import { storageOf } from '../../semantics/pointers';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';
import { MAX_INDEXES } from './local-access-chains';
import { portableHintsOf } from './memory-operands';
import { removeOrphans } from '../utils/orphans';
import { placeOf } from './places';

const NARROW: Rule = {
  name: 'load-used-parts',
  reason: 'The code uses {#1} of the members that {0} loads, so it loads just those.',
};
const EXACT_ACCESS: Rule = {
  name: 'load-must-stay-whole',
  reason: '{0} stays whole: it is volatile, or takes part in synchronization.',
};
const OTHER_STORAGE: Rule = {
  name: 'load-from-other-storage',
  reason: '{0} stays whole: only loads of inputs, uniforms and buffers are narrowed.',
};
const USED_WHOLE: Rule = { name: 'load-used-whole', reason: '{0} stays whole, because {1} uses all of it.' };
const MOSTLY_USED: Rule = {
  name: 'load-mostly-used',
  reason: '{0} stays whole: the code uses {#1} of its {#2} members.',
};

const DEFAULT_THRESHOLD = 0.9;

export const reduceLoadSize: Pass = {
  name: 'reduce-load-size',
  description: `Loads only the used members of a struct or array, if their share is below X (${DEFAULT_THRESHOLD} by default).`,
  parameter: {
    placeholder: 'X',
    isRequired: false,
    complaint: (argument) =>
      /^(\d+\.?\d*|\.\d+)$/.test(argument) ? undefined : `needs a number such as 0.5, not "${argument}"`,
  },
  run({ ir, editor, argument }) {
    const threshold = Number(argument ?? DEFAULT_THRESHOLD);
    const loads: Inst[] = [];
    for (const func of ir.definedFunctions()) {
      for (let inst = ir.def(func), end = ir.functionEnd(func); inst !== end; inst = ir.next(inst)) {
        if (isAggregateLoad(ir, inst)) loads.push(inst);
      }
    }
    for (const load of loads) {
      if (!ir.isAttached(load)) continue;
      for (const narrower of tryNarrowing(editor, load, threshold))
        if (isAggregateLoad(ir, narrower)) loads.push(narrower);
    }
  },
};

function isAggregateLoad(ir: Module, inst: Inst): boolean {
  if (ir.op(inst) !== Op.Load) return false;
  const kind = ir.opOf(ir.type(inst));
  return kind === Op.TypeStruct || kind === Op.TypeArray;
}

/** A part to load, and the extracts that take it or one of its components. */
interface Part {
  readonly path: readonly number[];
  readonly extracts: readonly Inst[];
}

/** Returns the loads that have taken its place. */
function tryNarrowing(editor: Editor, load: Inst, threshold: number): Inst[] {
  const { ir } = editor;
  const pointer = ir.arg(load, 0);
  const place = placeOf(ir, pointer);
  const storage = storageOf(ir, pointer);
  const isInput =
    storage === StorageClass.Uniform || storage === StorageClass.UniformConstant || storage === StorageClass.Input;
  const isBuffer = storage === StorageClass.StorageBuffer || storage === StorageClass.PushConstant;
  if (!place || storage === StorageClass.Function) return [];
  const users = ir.users(ir.id(load)).reverse();
  const extracts = users.filter((user) => ir.op(user) === Op.CompositeExtract);
  if (extracts.length === 0) return [];
  const decline = (rule: Rule, second = 0, third = 0): Inst[] => {
    editor.remark(rule, load, second, third);
    return [];
  };
  if (!isInput && !isBuffer) return decline(OTHER_STORAGE);
  if (!isPlainAccess(ir, load)) return decline(EXACT_ACCESS);
  const wholeUser = users.find((user) => ir.op(user) !== Op.CompositeExtract);
  if (wholeUser) return decline(USED_WHOLE, wholeUser);
  const used = new Set(extracts.map((extract) => ir.literal(extract, 1))).size;
  const count = elementCountOf(ir, ir.type(load)) ?? Infinity;
  if (threshold < 1 && used / count >= threshold) return decline(MOSTLY_USED, used, count);
  const parts = partsOf(ir, ir.type(load), extracts);
  // One load of a buffer is often the cheaper way, so it is narrowed only where the code does not grow.
  if (isBuffer && parts.length > (isPlainAccessChain(ir.opOf(pointer)) && ir.hasOneUse(pointer) ? 2 : 1)) return [];

  editor.step(NARROW, load, used);
  const isNonUniform = place.isNonUniform || hasDecoration(ir, ir.id(load), Decoration.NonUniform);
  const loads = parts.map((part) => loadPart(editor, load, part, isNonUniform));
  removeOrphans(editor, [ir.id(load)]);
  return loads;
}

/** Equal extracts share a load, and so do those that take several components of one vector. */
function partsOf(ir: Module, type: Id, extracts: readonly Inst[]): Part[] {
  const compare = (a: readonly number[], b: readonly number[]): number => {
    const at = a.findIndex((index, i) => index !== b[i]);
    return at < 0 || at >= b.length ? a.length - b.length : a[at] - b[at];
  };
  const sorted = extracts
    .map((extract) => ({ extract, path: ir.args(extract, 1) }))
    .sort((a, b) => compare(a.path, b.path));
  const parts: { path: readonly number[]; extracts: Inst[] }[] = [];
  for (const { extract, path } of sorted) {
    const outer = path.slice(0, -1);
    const last = parts.at(-1);
    const isComponent = ir.opOf(typeAtPath(ir, type, outer)) === Op.TypeVector;
    if (last && compare(last.path, path.slice(0, last.path.length)) === 0) {
      last.extracts.push(extract);
    } else if (last && isComponent && compare(last.path.slice(0, -1), outer) === 0) {
      last.path = outer;
      last.extracts.push(extract);
    } else {
      parts.push({ path, extracts: [extract] });
    }
  }
  return parts;
}

/** The part is loaded where the whole was, so it does not matter what is written later. */
function loadPart(editor: Editor, whole: Inst, { path, extracts }: Part, isNonUniform: boolean): Inst {
  const { ir } = editor;
  const type = typeAtPath(ir, ir.type(whole), path);
  const base = ir.def(ir.arg(whole, 0));
  const start =
    isPlainAccessChain(ir.op(base)) && ir.argCount(base) + path.length <= MAX_INDEXES ? ir.args(base) : [ir.id(base)];
  const indices = path.map((index) => uintConstant(editor, index));
  const partPointer = pointerType(editor, storageOf(ir, ir.id(base)), type);
  const pointer = editor.emit(whole, Op.AccessChain, partPointer, [...start, ...indices]);
  const part = editor.emit(whole, Op.Load, type, [pointer, ...portableHintsOf(ir, whole)]);
  if (isNonUniform) for (const id of [pointer, part]) decorate(editor, id, Decoration.NonUniform);
  if (extracts.length === 1 && ir.type(extracts[0]) === type) inheritAllBut(editor, ir.id(extracts[0]), part, CLAIMS);
  for (const extract of extracts) {
    const rest = ir.args(extract, 1 + path.length);
    if (rest.length === 0) forwardValue(editor, extract, part);
    else editor.rewrite(extract, Op.CompositeExtract, [part, ...rest]);
  }
  return ir.def(part);
}
