import { isCounterBufferNote } from '../../analysis/liveness';
import { append } from '../../base/maps';
import { integerValue } from '../../ir/constants';
import { copyDecorations, decorate, decorationValue, memberDecorationsOf, nameOrNumberOf } from '../../ir/decorations';
import { linkageOf } from '../../ir/entry-points';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { elementCountOf, elementTypeOf, isPlainDataType, pointeeOf, pointerType } from '../../ir/types';
import { mustHappen } from '../../semantics/accesses';
import { CLAIMS, forwardValue, inheritAllBut } from '../../semantics/inheritance';
import { storageOf, withoutArrays } from '../../semantics/pointers';
import { isOpaque } from '../../semantics/stated';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import { isPointerCopy } from '../aggregates/split-variable';
import type { Pass, PassContext, Refusal } from '../utils/pass';
import { BindingLayout, hasBinding, isResourceStruct } from './descriptor-shapes';
import { isListing, nameAfter, retireVariables } from './replaced-variables';

const SPLIT: Rule = {
  name: 'split-descriptors',
  reason: 'Every access to {0} names a fixed part, so the parts become variables, with bindings from {#1} on.',
};
const COUNTER: Rule = { name: 'pair-counters', reason: 'Each part of {0} has its counter in the same part of {1}.' };
const DYNAMIC_INDEX: Rule = {
  name: 'dynamic-index',
  reason: '{0} is not split, because {1} picks an element at run time.',
};
const OUT_OF_RANGE: Rule = { name: 'index-out-of-range', reason: '{0} is not split, because {1} points outside it.' };
const NEEDED_WHOLE: Rule = { name: 'needed-whole', reason: '{0} is not split, because {1} needs all of it.' };
const OPEN_LENGTH: Rule = {
  name: 'length-not-fixed',
  reason: '{0} is not split, because the number of bindings in {1} is not fixed, or too large.',
};

/** What a warning says after the name of a variable that is not split. */
const COMPLAINTS = new Map([
  [DYNAMIC_INDEX, 'it is indexed at run time'],
  [OUT_OF_RANGE, 'an index is out of range'],
  [NEEDED_WHOLE, 'it is used as a whole'],
  [OPEN_LENGTH, 'its length is not fixed, or too large'],
]);

/** Of a variable with more bindings, no unused part is declared. */
const MAX_UNUSED_PARTS = 4096;

function descriptorPass(name: string, description: string, splits: (ir: Module, type: Id) => boolean): Pass {
  const run = (context: PassContext): void => new DescriptorSplitter(context).run((type) => splits(context.ir, type));
  return { name, description, changesBehaviour: true, run };
}

const isArray = (ir: Module, type: Id): boolean => ir.opOf(type) === Op.TypeArray;

export const descriptorScalarReplacement = descriptorPass(
  'descriptor-scalar-replacement',
  'Splits arrays and structs of resources into variables with consecutive bindings.',
  (ir, type) => isArray(ir, type) || isResourceStruct(ir, type),
);

export const descriptorArrayScalarReplacement = descriptorPass(
  'descriptor-array-scalar-replacement',
  'Splits arrays of resources into variables with consecutive bindings.',
  isArray,
);

export const descriptorCompositeScalarReplacement = descriptorPass(
  'descriptor-composite-scalar-replacement',
  'Splits structs of resources, and arrays of those, into variables with consecutive bindings.',
  (ir, type) => ir.opOf(type) !== Op.TypeRuntimeArray && isResourceStruct(ir, withoutArrays(ir, type)),
);

/** The instructions that name one part of a variable, and those that lead to them. */
interface PartAccesses {
  /** By index: access chains, and extracts from a load of the whole. */
  readonly byPart: Map<number, Inst[]>;
  /** Copies of the pointer and loads of the whole, each after its operand. */
  readonly wholes: Inst[];
}

class DescriptorSplitter {
  private readonly ir: Module;
  private readonly layout: BindingLayout;
  /** By variable that was split, its parts by index. */
  private readonly parts = new Map<Id, Map<number, Id>>();
  /** The variables whose unused parts are declared too. */
  private readonly complete = new Set<Id>();

  constructor(private readonly context: PassContext) {
    this.ir = context.ir;
    this.layout = new BindingLayout(context.ir);
  }

  run(splits: (type: Id) => boolean): void {
    const { ir, editor, options, warn } = this.context;
    const pending = ir.section(Section.Globals).flatMap((inst) => (hasBinding(ir, inst) ? ir.id(inst) : []));
    for (const variable of pending) {
      const isShown = options.preserveBindings || ir.hasUsers(variable, (user) => isListing(ir, user));
      if (isShown && this.layout.countOf(this.typeOf(variable)) <= MAX_UNUSED_PARTS) this.complete.add(variable);
    }
    for (const variable of pending) {
      if (!splits(this.typeOf(variable))) continue;
      const accesses = this.accessesOf(variable);
      if ('rule' in accesses) {
        editor.remark(accesses.rule, ir.def(variable), accesses.cause);
        warn?.(`${nameOrNumberOf(ir, variable)} keeps its one binding, because ${COMPLAINTS.get(accesses.rule)}`);
      } else {
        for (const part of this.split(variable, accesses)) pending.push(part);
      }
    }
    for (const note of ir.section(Section.Decorations)) if (isCounterBufferNote(ir, note)) this.pairCounters(note);
    retireVariables(editor, new Map([...this.parts].map(([variable, parts]) => [variable, [...parts.values()]])));
  }

  private typeOf(variable: Id): Id {
    return pointeeOf(this.ir, this.ir.typeOf(variable));
  }

  private bindingOf(variable: Id): number {
    return decorationValue(this.ir, variable, Decoration.Binding) ?? 0;
  }

  private accessesOf(variable: Id): PartAccesses | Refusal {
    const { ir } = this;
    const type = this.typeOf(variable);
    const fits = this.bindingOf(variable) + this.layout.countOf(type) <= 2 ** 32;
    if (!fits) return { rule: OPEN_LENGTH, cause: ir.def(type) };
    const def = ir.def(variable);
    if (ir.argCount(def) > 1 || isOpaque(ir, variable) || linkageOf(ir, variable) !== undefined)
      return { rule: NEEDED_WHOLE, cause: def };
    const byPart = new Map<number, Inst[]>();
    const wholes = [def];
    for (const whole of wholes) {
      for (const user of ir.users(ir.id(whole)).reverse()) {
        const op = ir.op(user);
        if (isListing(ir, user) || isCounterBufferNote(ir, user)) continue;
        if (isPointerCopy(ir, user) || (op === Op.Load && !mustHappen(ir, user))) {
          wholes.push(user);
          continue;
        }
        if (op !== Op.CompositeExtract && !isPlainAccessChain(op)) return { rule: NEEDED_WHOLE, cause: user };
        const index = op === Op.CompositeExtract ? ir.literal(user, 1) : integerValue(ir, ir.arg(user, 1));
        if (index === undefined) return { rule: DYNAMIC_INDEX, cause: user };
        if (index < 0 || index >= (elementCountOf(ir, type) ?? 0)) return { rule: OUT_OF_RANGE, cause: user };
        append(byPart, index, user);
      }
    }
    return { byPart, wholes: wholes.slice(1) };
  }

  private split(variable: Id, { byPart, wholes }: PartAccesses): Iterable<Id> {
    const { ir, editor } = this.context;
    editor.step(SPLIT, ir.def(variable), this.bindingOf(variable));
    const parts = this.declareParts(variable, byPart);
    for (const copy of wholes) if (isPointerCopy(ir, copy)) editor.replace(copy, ir.arg(copy, 0));
    for (const [index, part] of parts) {
      for (const access of byPart.get(index) ?? []) {
        const start = ir.op(access) === Op.CompositeExtract ? this.loadInstead(ir.def(ir.arg(access, 0)), part) : part;
        if (ir.argCount(access) === 2) forwardValue(editor, access, start);
        else editor.rewrite(access, ir.op(access), [start, ...ir.args(access, 2)]);
      }
    }
    for (const load of wholes) if (ir.isAttached(load)) editor.remove(load);
    this.parts.set(variable, parts);
    return parts.values();
  }

  private loadInstead(load: Inst, part: Id): Id {
    const { ir, editor } = this.context;
    const value = editor.emit(load, Op.Load, this.typeOf(part), [part, ...ir.args(load, 1)], load);
    inheritAllBut(editor, ir.id(load), value, CLAIMS);
    return value;
  }

  private declareParts(variable: Id, used: ReadonlyMap<number, unknown>): Map<number, Id> {
    const { ir, editor } = this.context;
    const type = this.typeOf(variable);
    const storage = storageOf(ir, variable);
    const isData = (index: number): boolean =>
      storage === StorageClass.UniformConstant && isPlainDataType(ir, elementTypeOf(ir, type, index));
    const indices = this.complete.has(variable)
      ? [...Array(elementCountOf(ir, type)).keys()].filter((index) => used.has(index) || !isData(index))
      : [...used.keys()].sort((a, b) => a - b);
    const memberNames = memberNamesOf(ir, type);
    const parts = new Map<number, Id>();
    for (const index of indices) {
      const pointer = pointerType(editor, storage, elementTypeOf(ir, type, index));
      const part = editor.emit(ir.sectionEnd(Section.Globals), Op.Variable, pointer, [storage]);
      nameAfter(editor, variable, part, isArray(ir, type) ? `[${index}]` : `.${memberNames.get(index) ?? index}`);
      decorate(editor, part, Decoration.Binding, [this.bindingOf(variable) + this.layout.offsetOf(type, index)]);
      copyDecorations(editor, variable, part, (decoration) => decoration !== Decoration.CounterBuffer);
      if (this.complete.has(variable)) this.complete.add(part);
      parts.set(index, part);
    }
    for (const { member, decoration, parameters } of memberDecorationsOf(ir, type)) {
      const part = parts.get(member);
      if (part && !MATRIX_LAYOUT.includes(decoration)) decorate(editor, part, decoration, parameters);
    }
    return parts;
  }

  private pairCounters(note: Inst): void {
    const { ir, editor } = this.context;
    const pairs = [[ir.arg(note, 0), ir.arg(note, 2)]];
    editor.step(COUNTER, ir.def(pairs[0][0]), ir.def(pairs[0][1]));
    for (const [buffer, counter] of pairs) {
      const [buffers, counters] = [this.parts.get(buffer), this.parts.get(counter)];
      for (const [index, part] of buffers ?? [])
        if (counters?.has(index)) pairs.push([part, counters.get(index) ?? NO_ID]);
      if (buffers || counters || buffer === pairs[0][0]) continue;
      // What a decoration names must come before its target.
      editor.move(ir.def(buffer), ir.sectionEnd(Section.Globals));
      editor.emitEffect(note, Op.DecorateId, [buffer, Decoration.CounterBuffer, counter], note);
    }
  }
}

const MATRIX_LAYOUT: readonly Decoration[] = [Decoration.RowMajor, Decoration.ColMajor, Decoration.MatrixStride];

function memberNamesOf(ir: Module, type: Id): Map<number, string> {
  const names = ir.annotations(type).filter((inst) => ir.op(inst) === Op.MemberName);
  return new Map(names.map((inst) => [ir.literal(inst, 1), ir.string(inst, 2)]));
}
