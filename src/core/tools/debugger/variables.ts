// The values at a position, by the names that the source gave them.
import { append, memoized } from '../../base/maps';
import { nameWith, type TraceReader, type Value } from '../../exec/traces/reader';
import type { FollowedScalar, Place } from '../../exec/traces/trace';
import { debugOpOf } from '../../ir/debug-locations';
import { DeclareOperand } from '../../ir/debug-variables';
import { nameOf } from '../../ir/decorations';
import { NO_ID, type Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { isPointerType } from '../../ir/types';
import { DebugOp, Kind, Op } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { isVariable } from '../../spirv/opcodes';
import { debugNameOf, descriptionsAt, isInMemory, labelOf } from './debug-info';
import type { ValueRow } from './outcome';

const MAX_ROW_SCALARS = 16;
const UNKNOWN: FollowedScalar = { text: '?' };

export function rowOf(reader: TraceReader, name: string, value: Value): ValueRow {
  const length = Math.min(value.count, MAX_ROW_SCALARS);
  if (length === 0) return { name, scalars: [{ text: reader.textOf(value) }] };
  const scalars = Array.from({ length }, (_, index) => reader.scalarOf(value, index));
  return { name, scalars, omitted: value.count - length || undefined };
}

interface Held {
  readonly place: Place;
  readonly scalars: FollowedScalar[];
}

/** What the positions from `first` to `last` last saw in memory. A variable that is made anew starts empty. */
export function memoryBetween(
  reader: TraceReader,
  first: number,
  last: number,
  wanted: (variable: Id) => boolean,
): Held[] {
  const { ir } = reader;
  const { accesses, accessStarts, places } = reader.trace;
  const birthOf = memoized((variable: Id) => (wanted(variable) ? reader.latestOf(ir.def(variable), last) : Infinity));
  const starts = places.map(({ variable }) => birthOf(variable));
  const held = new Map<number, Held>();
  const seenLanes = new Uint8Array(places.length);
  for (let position = last; position >= first; position--) {
    for (let access = accessStarts[position + 1] - 1; access >= accessStarts[position]; access--) {
      const [number, lane] = [accesses.places[access], accesses.lanes[access]];
      if (seenLanes[number] & (1 << lane) || position < starts[number]) continue;
      const place = places[number];
      if (!seenLanes[number])
        held.set(number, { place, scalars: new Array<FollowedScalar>(place.lanes).fill(UNKNOWN) });
      seenLanes[number] |= 1 << lane;
      held.get(number)!.scalars[lane] = reader.accessedScalar(position, access - accessStarts[position]);
    }
  }
  return [...held.values()].sort(
    ({ place: a }, { place: b }) =>
      a.variable - b.variable || a.root.localeCompare(b.root, 'en', { numeric: true }) || a.offset - b.offset,
  );
}

/** `frame` is one of the positions of the stack at `position`. Its locals come first, and then all else in memory. */
export function variablesAt(reader: TraceReader, position: number, frame: number): ValueRow[] {
  const { ir } = reader;
  const func = ir.functionOf(reader.instAt(frame));
  const entry = reader.entryOf(frame);
  const instructions = ir.functionInstructions(func);
  const locals = new Map<Id, Pick<ValueRow, 'name' | 'note'>[]>();
  const values: ValueRow[] = [];
  const addVariable = (pointer: Id, label: Pick<ValueRow, 'name' | 'note'>): void => {
    const variable = variableBehind(reader, pointer, frame);
    if (variable) append(locals, variable, label);
  };

  const described = new Set<Id>();
  for (const { description, time } of descriptionsAt(reader, instructions, entry, frame)) {
    const storage = ir.arg(description, DeclareOperand.Storage);
    const label = labelOf(ir, description);
    const value = reader.valueOf(storage, time);
    described.add(storage);
    if (isInMemory(ir, description)) addVariable(storage, label);
    else if (value && ir.opOf(storage) !== Op.Undef) values.push({ ...rowOf(reader, label.name, value), ...label });
    else values.push({ ...label, scalars: [{ text: 'optimized out' }] });
  }
  for (const inst of instructions) {
    const id = ir.id(inst);
    if (!ir.type(inst) || described.has(id)) continue;
    const name = nameOf(ir, id);
    const isPointer = isPointerType(ir, ir.type(inst));
    if (isPointer && (isVariable(ir.op(inst)) || ir.op(inst) === Op.FunctionParameter)) {
      addVariable(id, { name: name || `%${id}` });
      if (variableBehind(reader, id, frame)) continue;
    }
    const value = name ? reader.valueOf(id, frame) : undefined;
    if (value && value.position >= entry) values.push(rowOf(reader, name!, value));
  }

  const isGlobal = (variable: Id): boolean =>
    ir.opOf(variable) === Op.FunctionParameter || !ir.functionOf(ir.def(variable));
  const memory = memoryBetween(reader, 0, position, (variable) => locals.has(variable) || isGlobal(variable));
  const localRows = memory.flatMap(({ place, scalars }) =>
    (locals.get(place.variable) ?? []).map(({ name, note }) => ({ name: name + place.path, note, scalars })),
  );
  const globalRows = memory
    .filter(({ place }) => isGlobal(place.variable))
    .map(({ place, scalars }) => ({
      name: nameWith(globalNameOf(ir, place), place.path),
      note: storageNameOf(ir, place.variable),
      scalars,
    }))
    .filter(({ name, scalars }) => scalars[0].text !== name);
  const isTemporary = ({ name }: ValueRow): boolean => /^(%\d+|param)\b/.test(name);
  const own = [...localRows, ...values];
  return [...own.filter((row) => !isTemporary(row)), ...globalRows, ...own.filter(isTemporary)];
}

/** The variable that a pointer stands for as a whole, through any parameters. Otherwise NO_ID. */
function variableBehind(reader: TraceReader, pointer: Id, frame: number): Id {
  const { ir } = reader;
  for (const call of reader.stackAt(frame).slice(1)) {
    if (ir.opOf(pointer) !== Op.FunctionParameter) break;
    pointer = ir.arg(reader.instAt(call), 1 + ir.parameters(ir.functionOf(ir.def(pointer))).indexOf(pointer));
  }
  return isVariable(ir.opOf(pointer)) ? pointer : NO_ID;
}

function globalNameOf(ir: Module, { variable, root }: Place): string {
  if (root !== `%${variable}`) return root;
  const global = ir.debugUsers(variable).find((user) => debugOpOf(ir, user) === DebugOp.GlobalVariable);
  return global ? debugNameOf(ir, global) : root;
}

function storageNameOf(ir: Module, variable: Id): string | undefined {
  return isVariable(ir.opOf(variable)) ? enumerantName(Kind.StorageClass, ir.literal(ir.def(variable), 0)) : undefined;
}
