// Loads and stores. One through an index that is out of range gives zeros, or does nothing.
import type { Id, Inst } from '../../../../ir/handles';
import { load, store } from '../../../interpreter/state/access';
import { offsetOf, partLayoutOf, type Layout } from '../../../shader/layout';
import type { DataType } from '../../../shader/types';
import { inFrame, MEMORY, NotCompiled, ZERO, type Atom } from '../code/code';
import type { Leaf } from '../runtime/leaves';
import type { PagedBuffer } from '../runtime/paged-buffer';
import { callHost, operandOf } from './borrowed';
import type { Address, Context, Value } from './context';

interface Cell extends Leaf {
  readonly offset: number;
}

function offsetsOf(layout: Layout, start: number, offsets: number[] = []): number[] {
  const { count } = layout.type;
  if (count === undefined) offsets.push(start);
  else for (let i = 0; i < count; i++) offsetsOf(partLayoutOf(layout, i), start + offsetOf(layout, i), offsets);
  return offsets;
}

function cellsOf(cx: Context, { layout, offset, home }: Address): Cell[] {
  const { leaves } = cx.formOf(layout.type);
  if (home.kind === 'descriptors' || (home.kind === 'buffer' && leaves.some(({ type }) => !type.name)))
    throw new NotCompiled('it treats a descriptor as data');
  const offsets = offsetsOf(layout, offset);
  return leaves.map((leaf, i) => ({ ...leaf, offset: offsets[i] }));
}

function whereIs(cx: Context, { home, shift }: Address, { offset }: Cell): string {
  const fixed = home.kind === 'frame' ? inFrame(offset) : `${offset}`;
  return shift ? `${shift}+${fixed}` : fixed;
}

/** The end of the names of a buffer's methods for a scalar, and what they take after the offset. */
function accessorOf(cx: Context, leaf: Leaf): [suffix: string, rest: string] {
  if (leaf.kind === 'o' || leaf.type.name === 'bool') return ['Leaf', `,${cx.code.constant(leaf)}`];
  return [leaf.kind === 'f' ? 'Float' : 'Int', ''];
}

/** Undefined for a pointer that the interpreter holds. */
export function addressOf(cx: Context, pointer: Id): Address | undefined {
  const [known, type] = [cx.addresses.get(pointer), cx.typeOf(pointer)];
  if (known || cx.residence.of(type) === 'host') return known;
  if (cx.residence.of(type) === 'buffer') throw new NotCompiled('it uses a pointer into no buffer');
  const layout = cx.slotsOf(cx.program.pointeeOf(type));
  return { home: { kind: 'words' }, layout, offset: 0, shift: cx.valueOf(pointer)[0] };
}

export function read(cx: Context, address: Address): Value {
  const { code, contents } = cx;
  const { home, shift } = address;
  return cellsOf(cx, address).map((cell): Atom => {
    const { kind, offset } = cell;
    if (home.kind === 'names') {
      const name = home.names[offset];
      if (!contents.has(name)) contents.set(name, code.let(kind, name));
      return contents.get(name)!;
    }
    const [where, guard] = [whereIs(cx, address, cell), shift ? `${shift}<0?${ZERO[kind]}:` : ''];
    if (home.kind !== 'buffer') return code.let(kind, `${guard}${MEMORY[kind]}[${where}]`);
    const buffer = code.valueOf(home.buffer) as PagedBuffer | undefined;
    if (buffer?.isConstant && !shift) return cx.literal(buffer.getLeaf(offset, cell));
    const [suffix, rest] = accessorOf(cx, cell);
    return code.let(kind, `${guard}${home.buffer}.get${suffix}(${where}${rest})`);
  });
}

export function write(cx: Context, address: Address, value: Value): void {
  const { code } = cx;
  const { home, shift } = address;
  const conditions = shift ? [`${shift}>=0`] : [];
  if (cx.stage.isFragment && home.kind === 'buffer') conditions.push(`${code.constant(cx.host.helpers)}[l]===0`);
  const guard = conditions.length > 0 ? `if(${conditions.join('&&')})` : '';
  cellsOf(cx, address).forEach((cell, i) => {
    const where = whereIs(cx, address, cell);
    if (home.kind === 'names') {
      cx.contents.set(home.names[cell.offset], value[i]);
      code.emit(`${home.names[cell.offset]}=${value[i]};`);
    } else if (home.kind === 'buffer') {
      const [suffix, rest] = accessorOf(cx, cell);
      code.emit(`${guard}${home.buffer}.set${suffix}(${where}${rest},${value[i]});`);
    } else code.emit(`${guard}${MEMORY[cell.kind]}[${where}]=${value[i]};`);
  });
}

export function loadFrom(cx: Context, inst: Inst, pointer: Id, type: DataType): Value {
  const address = addressOf(cx, pointer);
  if (address) return read(cx, address);
  const operands = [operandOf(cx, pointer)];
  return callHost(cx, { inst, operands, results: [type], run: ([from], at) => [load(from, type, at)] });
}

export function storeTo(cx: Context, inst: Inst, pointer: Id, type: DataType, value: Value): void {
  const address = addressOf(cx, pointer);
  if (address) return write(cx, address, value);
  const operands = [operandOf(cx, pointer), { type, value }];
  callHost(cx, { inst, operands, results: [], run: ([to, stored], at) => (store(to, type, stored, at), []) });
}
