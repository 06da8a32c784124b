import { Precedence } from '../../analysis/precedence';
import {
  confinedAccessesOf,
  initializerOf,
  localVariablesOf,
  readsOf,
  writesOf,
  type ConfinedAccesses,
} from '../../analysis/variable-accesses';
import { uintConstant } from '../../ir/constants';
import { decorate } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { linkageOf } from '../../ir/entry-points';
import { NO_ID, NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { pointeeOf, pointerType, typeAtPath } from '../../ir/types';
import { isInterpolation } from '../../semantics/codes';
import { isReadOnlyMemory } from '../../semantics/constant-memory';
import { passOnNonUniform } from '../../semantics/inheritance';
import { storageOf } from '../../semantics/pointers';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import { retireWrite } from '../utils/debug-values';
import { haveSameShape, isConvertible, mayCopyLogically, retypeBehindUsers } from '../utils/look-alikes';
import { removeOrphans } from '../utils/orphans';
import type { Pass } from '../utils/pass';
import { scalarCountsOf } from '../utils/scalar-counts';
import { copySourceOf, type CopySource } from './copy-source';
import { MAX_INDEXES } from './local-access-chains';
import { forgetAlignment } from './memory-operands';
import { placeOf, typeOfPlace, type Place } from './places';

const PROPAGATE: Rule = {
  name: 'read-original',
  reason: '{0} is a copy of memory in {1} that does not change afterwards, so its loads read the original.',
};
const ESCAPES: Rule = { name: 'copy-escapes', reason: '{0} stays, because {1} is no plain load or store of it.' };
const NEVER_READ: Rule = {
  name: 'copy-never-read',
  reason: 'Nothing reads {0}, so it is left to dead-code elimination.',
};
const EARLY_READ: Rule = {
  name: 'read-before-copy',
  reason: '{0} stays, because {1} may run before it has been filled.',
};
const MAY_CHANGE: Rule = {
  name: 'original-may-change',
  reason: '{0} stays, because {1} may change after it is copied.',
};
const OTHER_TYPE: Rule = {
  name: 'original-has-other-type',
  reason: '{0} stays, because {1} needs its type, and converting the original to that would cost more than the copy.',
};
const UNIFORM_INDEX: Rule = {
  name: 'index-must-be-uniform',
  reason:
    '{0} stays: {1} picks an element at run time, and in push constants or among buffers that index must be uniform.',
};

/** Only HLSL that is yet to be legalized copies a runtime array. */
const AGGREGATES: readonly Op[] = [Op.TypeArray, Op.TypeRuntimeArray, Op.TypeStruct, Op.TypeMatrix];

/** Without OpCopyLogical, a value that is needed in the copy's type is rebuilt: up to this many times the copy in all. */
const MAX_REBUILDS = 2;

export const copyPropagateArrays: Pass = {
  name: 'copy-propagate-arrays',
  description: 'Reads the original instead of a local copy of an input, or of an array or struct that does not change.',
  run({ ir, editor }) {
    const propagation = new Propagation(editor);
    for (const func of ir.definedFunctions()) {
      for (const variable of localVariablesOf(ir, func)) {
        if (!initializerOf(ir, variable)) propagation.attempt(confinedAccessesOf(ir, variable));
      }
    }
  },
};

/** A load or an interpolation of the copy, and where it can read instead. */
interface Redirection {
  readonly load: Inst;
  readonly place: Place;
}

/**
 * All of it rests on one fact. If A strictly dominates B, and B strictly dominates C, then A cannot run between the
 * last B and a C. So what is written or computed before a copy is still the same at each load that follows the copy.
 */
class Propagation {
  private readonly ir: Module;
  private readonly precedence: Precedence;
  /** By variable: its last write, NO_INST if it has none, and undefined if it has no last one. */
  private readonly lastWrites = new Map<Id, Inst | undefined>();
  private scalarCounts: Float64Array | undefined;

  constructor(private readonly editor: Editor) {
    this.ir = editor.ir;
    this.precedence = new Precedence(editor.ir);
  }

  attempt(copy: ConfinedAccesses): void {
    const { editor, ir, precedence } = this;
    const def = ir.def(copy.variable);
    const loads = readsOf(copy);
    const writes = writesOf(copy);
    const filled = precedence.lastOf(writes);
    if (!filled || !precedence.isReachable(filled)) return;
    const source = copySourceOf(ir, writes);
    const type = pointeeOf(ir, ir.type(def));
    if (!source || !haveSameShape(ir, typeOfPlace(ir, source.place), type)) return;
    const isInput = storageOf(ir, source.place.variable) === StorageClass.Input;
    // A scalar or a vector is better kept as a value than loaded again, but an input costs nothing to read.
    if (!isInput && !AGGREGATES.includes(ir.opOf(type))) return;
    if (loads.length === 0 && !copy.obstacle) return editor.remark(NEVER_READ, def);
    const obstacle = copy.obstacle || copy.otherReads.find((read) => !isInput || !isInterpolation(ir, read));
    if (obstacle) return editor.remark(ESCAPES, def, obstacle);
    const early = loads.find((load) => !precedence.precedes(filled, load));
    if (early) return editor.remark(EARLY_READ, def, early);
    const original = ir.def(source.place.variable);
    if (!this.isSettled(source)) return editor.remark(MAY_CHANGE, def, original);

    const redirections: Redirection[] = [];
    let rebuilt = 0;
    for (const load of loads) {
      const own = placeOf(ir, ir.arg(load, pointerIndexOf(ir, load)));
      if (!own || own.path.length + source.place.path.length > MAX_INDEXES) return editor.remark(ESCAPES, def, load);
      const place = {
        variable: source.place.variable,
        path: [...source.place.path, ...own.path],
        isNonUniform: source.place.isNonUniform || own.isNonUniform,
      };
      if (needsUniformIndex(ir, place, source.place.path.length)) return editor.remark(UNIFORM_INDEX, def, load);
      for (const { inst, type: found, isCopied } of retypingsOf(ir, load, typeOfPlace(ir, place))) {
        if (!isCopied || mayCopyLogically(ir, found, ir.type(inst))) continue;
        this.scalarCounts ??= scalarCountsOf(ir);
        rebuilt += isConvertible(ir, found, ir.type(inst)) ? this.scalarCounts[ir.type(inst)] : NaN;
        if (!(rebuilt <= MAX_REBUILDS * this.scalarCounts[type])) return editor.remark(OTHER_TYPE, def, inst);
      }
      redirections.push({ load, place });
    }
    editor.step(PROPAGATE, def, original);
    let whole = NO_ID;
    for (const { load, place } of redirections) {
      const isWhole = place.path.length === source.place.path.length;
      const pointer = isWhole
        ? (whole ||= emitPointer(editor, source.place, filled))
        : emitPointer(editor, place, load);
      redirect(editor, load, pointer);
    }
    removeCopy(editor, copy);
  }

  /** Whether nothing writes the source once it has been read. */
  private isSettled({ place: { variable }, reads }: CopySource): boolean {
    if (isReadOnlyMemory(this.ir, variable)) return true;
    if (!this.lastWrites.has(variable)) this.lastWrites.set(variable, this.lastWriteTo(variable));
    const last = this.lastWrites.get(variable);
    return last === NO_INST || (last !== undefined && reads.every((read) => this.precedence.precedes(last, read)));
  }

  private lastWriteTo(variable: Id): Inst | undefined {
    const { ir } = this;
    const storage = storageOf(ir, variable);
    const isOwn = storage === StorageClass.Function || storage === StorageClass.Private;
    if (!isOwn || linkageOf(ir, variable) !== undefined) return undefined;
    const accesses = confinedAccessesOf(ir, variable);
    if (accesses.obstacle) return undefined;
    const writes = writesOf(accesses);
    return writes.length === 0 ? NO_INST : this.precedence.lastOf(writes) || undefined;
  }
}

/** Whether one of a place's indices from `first` on is chosen at run time where Vulkan wants it uniform. */
function needsUniformIndex(ir: Module, { variable, path }: Place, first: number): boolean {
  const dynamic = path.findIndex(({ value }, i) => i >= first && value === undefined);
  const storage = storageOf(ir, variable);
  if (storage === StorageClass.PushConstant) return dynamic >= 0;
  return dynamic === 0 && (storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer);
}

interface Retyping {
  readonly inst: Inst;
  readonly type: Id;
  /** Something besides extracts uses it, and needs a copy in the old type. */
  readonly isCopied: boolean;
}

/** What changes if a load gives the same value in another layout. */
function retypingsOf(ir: Module, load: Inst, loadedType: Id): Retyping[] {
  const retypings: Retyping[] = [];
  const pending = [{ inst: load, type: loadedType }];
  for (const { inst, type } of pending) {
    if (ir.type(inst) === type) continue;
    const users = ir.users(ir.id(inst));
    const isCopied = users.some((user) => ir.op(user) !== Op.CompositeExtract);
    retypings.push({ inst, type, isCopied });
    for (const user of isCopied ? [] : users)
      pending.push({ inst: user, type: typeAtPath(ir, type, ir.args(user, 1)) });
  }
  return retypings;
}

function pointerIndexOf(ir: Module, read: Inst): number {
  return ir.op(read) === Op.Load ? 0 : 2;
}

function emitPointer(editor: Editor, place: Place, before: Inst): Id {
  const { ir } = editor;
  const { variable, path, isNonUniform } = place;
  if (path.length === 0) return variable;
  const indices = path.map(({ id, value }) => id || uintConstant(editor, value ?? 0));
  const type = pointerType(editor, storageOf(ir, variable), typeOfPlace(ir, place));
  const pointer = editor.emit(before, Op.AccessChain, type, [variable, ...indices], before);
  if (isNonUniform) decorate(editor, pointer, Decoration.NonUniform);
  return pointer;
}

function redirect(editor: Editor, load: Inst, pointer: Id): void {
  const { ir } = editor;
  const loadedType = pointeeOf(ir, ir.typeOf(pointer));
  editor.setArg(load, pointerIndexOf(ir, load), pointer);
  if (ir.op(load) === Op.Load) forgetAlignment(editor, load);
  passOnNonUniform(editor, pointer, ir.id(load));
  for (const { inst, type, isCopied } of retypingsOf(ir, load, loadedType)) {
    if (isCopied) retypeBehindUsers(editor, inst, type);
    else editor.setType(inst, type);
  }
}

function removeCopy(editor: Editor, copy: ConfinedAccesses): void {
  const { ir } = editor;
  const writes = writesOf(copy);
  for (const write of writes) retireWrite(editor, write);
  for (const chain of copy.chains.toReversed()) editor.remove(chain);
  editor.remove(ir.def(copy.variable));
  const stored = writes.map((write) => ir.arg(write, 1));
  removeOrphans(editor, stored);
}
