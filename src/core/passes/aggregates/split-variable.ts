import { initializerOf, type ConfinedAccesses } from '../../analysis/variable-accesses';
import { memoized } from '../../base/maps';
import { integerValue, undefinedValue } from '../../ir/constants';
import { describeValue } from '../../ir/debug-variables';
import { copyDecorations, decorate, hasDecoration, memberDecorationsOf } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementTypeOf, isPointerType, pointeeOf, pointerType, storageClassOf } from '../../ir/types';
import { CLAIMS, forwardValue, inheritAllBut, passOnNonUniform } from '../../semantics/inheritance';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import { removeOrphans } from '../utils/orphans';
import { describePieces } from './debug-info';
import { forgetAlignment, portableHintsOf } from './memory-operands';

/** By member index, in ascending order. */
type Pieces = ReadonlyMap<number, Id>;

/** Whether it gives the pointer that it takes. */
export function isPointerCopy(ir: Module, inst: Inst): boolean {
  return ir.op(inst) === Op.CopyObject || (isPlainAccessChain(ir.op(inst)) && ir.argCount(inst) === 1);
}

/** Replaces a variable by one for each of `members`, which must be all that are read or pointed to. Returns those. */
export function splitVariable(editor: Editor, accesses: ConfinedAccesses, members: readonly number[]): Id[] {
  const { ir } = editor;
  const { variable } = accesses;
  for (const chain of accesses.chains) if (isPointerCopy(ir, chain)) editor.replace(chain, ir.arg(chain, 0));
  for (const user of new Set(ir.users(variable))) if (ir.op(user) === Op.CopyMemory) expandCopy(editor, user);
  for (const access of [...accesses.partialLoads, ...accesses.partialStores]) forgetAlignment(editor, access);

  const pieces = declarePieces(editor, variable, members);
  describePieces(editor, variable, pieces);
  const users = ir.users(variable).reverse();
  const orphans: Id[] = [];
  // Loads go first, so that a store of what was loaded finds its members at hand.
  for (const load of users) if (ir.op(load) === Op.Load) splitLoad(editor, load, pieces);
  for (const user of users) {
    if (ir.op(user) === Op.Store) orphans.push(splitStore(editor, user, pieces));
    else if (isPlainAccessChain(ir.op(user))) redirectChain(editor, user, pieces);
  }
  editor.remove(ir.def(variable));
  removeOrphans(editor, orphans);
  return [...pieces.values()];
}

function expandCopy(editor: Editor, copy: Inst): void {
  const { ir } = editor;
  const [target, source] = ir.args(copy);
  const value = editor.emit(copy, Op.Load, pointeeOf(ir, ir.typeOf(source)), [source], copy);
  editor.rewrite(copy, Op.Store, [target, value]);
}

function declarePieces(editor: Editor, variable: Id, members: readonly number[]): Pieces {
  const { ir } = editor;
  const type = pointeeOf(ir, ir.typeOf(variable));
  const initializer = initializerOf(ir, variable);
  const pieces = new Map<number, Id>();
  for (const member of members) {
    const pieceType = elementTypeOf(ir, type, member);
    const start = initializer && knownPart(editor, initializer, member);
    const args = start && ir.opOf(start) !== Op.Undef ? [StorageClass.Function, start] : [StorageClass.Function];
    const piece = editor.emit(
      ir.def(variable),
      Op.Variable,
      pointerType(editor, StorageClass.Function, pieceType),
      args,
    );
    copyDecorations(editor, variable, piece, holdsForEachMember);
    const mustStateAliasing =
      holdsBufferPointers(ir, pieceType) && !hasDecoration(ir, piece, Decoration.RestrictPointer);
    if (mustStateAliasing) decorate(editor, piece, Decoration.AliasedPointer);
    pieces.set(member, piece);
  }
  for (const { member, decoration } of memberDecorationsOf(ir, type)) {
    const piece = pieces.get(member);
    if (piece && decoration === Decoration.RelaxedPrecision) decorate(editor, piece, decoration);
  }
  return pieces;
}

function holdsForEachMember(decoration: Decoration): boolean {
  return decoration !== Decoration.MaxByteOffset && decoration !== Decoration.MaxByteOffsetId;
}

function holdsBufferPointers(ir: Module, type: Id): boolean {
  let element = type;
  while (ir.opOf(element) === Op.TypeArray) element = elementTypeOf(ir, element, 0);
  return isPointerType(ir, element) && storageClassOf(ir, element) === StorageClass.PhysicalStorageBuffer;
}

/** Whether the members of a struct or an array can be had without new code. */
export function hasKnownParts(ir: Module, value: Id): boolean {
  const op = ir.opOf(value);
  return listsParts(op) || repeatsPart(op) || op === Op.ConstantNull || op === Op.Undef;
}

function listsParts(op: Op): boolean {
  return op === Op.CompositeConstruct || op === Op.ConstantComposite || op === Op.SpecConstantComposite;
}

function repeatsPart(op: Op): boolean {
  return (
    op === Op.CompositeConstructReplicateEXT ||
    op === Op.ConstantCompositeReplicateEXT ||
    op === Op.SpecConstantCompositeReplicateEXT
  );
}

function knownPart(editor: Editor, value: Id, member: number): Id {
  const { ir } = editor;
  const def = ir.def(value);
  if (listsParts(ir.op(def))) return ir.arg(def, member);
  if (repeatsPart(ir.op(def))) return ir.arg(def, 0);
  const type = elementTypeOf(ir, ir.type(def), member);
  return ir.op(def) === Op.Undef ? undefinedValue(editor, type) : editor.declare(Op.ConstantNull, type, []);
}

function splitLoad(editor: Editor, load: Inst, pieces: Pieces): void {
  const { ir } = editor;
  const whole = ir.id(load);
  const partAt = memoized((member: number) => {
    const args = [pieces.get(member) ?? NO_ID, ...portableHintsOf(ir, load)];
    const part = editor.emit(load, Op.Load, elementTypeOf(ir, ir.type(load), member), args, load);
    inheritAllBut(editor, whole, part, CLAIMS);
    return part;
  });
  for (const extract of ir.users(whole).reverse()) {
    if (ir.op(extract) !== Op.CompositeExtract) continue;
    const part = partAt(ir.literal(extract, 1));
    if (ir.argCount(extract) === 2) forwardValue(editor, extract, part);
    else editor.rewrite(extract, Op.CompositeExtract, [part, ...ir.args(extract, 2)]);
  }
  if (ir.isUsed(whole)) editor.rewrite(load, Op.CompositeConstruct, [...pieces.keys()].map(partAt));
  else editor.remove(load);
}

/** Returns the value that was stored. */
function splitStore(editor: Editor, store: Inst, pieces: Pieces): Id {
  const { ir } = editor;
  const value = ir.arg(store, 1);
  for (const [member, piece] of pieces) {
    const part = hasKnownParts(ir, value)
      ? knownPart(editor, value, member)
      : extractPart(editor, store, value, member);
    passOnNonUniform(editor, value, part);
    editor.emitEffect(store, Op.Store, [piece, part, ...portableHintsOf(ir, store)], store);
  }
  // A description of the whole would hide the pieces, and outlast what is later stored in them.
  if (pieces.size === 0) describeValue(editor, ir.arg(store, 0), value, store);
  editor.remove(store);
  return value;
}

function extractPart(editor: Editor, before: Inst, value: Id, member: number): Id {
  const { ir } = editor;
  const def = ir.def(value);
  const from = ir.op(def) === Op.CompositeExtract ? ir.args(def) : [value];
  return editor.emit(before, Op.CompositeExtract, elementTypeOf(ir, ir.type(def), member), [...from, member], before);
}

function redirectChain(editor: Editor, chain: Inst, pieces: Pieces): void {
  const { ir } = editor;
  const piece = pieces.get(integerValue(ir, ir.arg(chain, 1)) ?? -1) ?? NO_ID;
  if (ir.argCount(chain) === 2) editor.replace(chain, piece);
  else editor.rewrite(chain, ir.op(chain), [piece, ...ir.args(chain, 2)]);
}
