import type { Id } from '../../../../ir/handles';
import { Domain, Shape } from '../../../../semantics/values/values';
import { Glsl, Op } from '../../../../spirv/generated/enums';
import { load, store } from '../../../interpreter/state/access';
import { SlotRegion } from '../../../interpreter/state/regions';
import type { Site, Step } from '../../../interpreter/state/site';
import { Pointer } from '../../../interpreter/state/values';
import { offsetOf, Packing, partLayoutOf } from '../../../shader/layout';
import { isPointer } from '../../../shader/types';
import type { Atom } from '../code/code';
import type { PagedBuffer } from '../runtime/paged-buffer';
import { addressOf, loadFrom, read, storeTo, write } from './access';
import { CORE_FORMULAS, GLSL_FORMULAS, type Formula } from './arithmetic';
import { callHost, operandOf, setRegisters, valueIdsOf } from './borrowed';
import type { Address, Context, Translate, TranslateTable, Value } from './context';
import { createOwn } from './variables';

/** Indices are signed. */
const NO_BOUND = 2 ** 31;

function lengthOf({ code }: Context, { home, layout }: Address): Atom {
  if (layout.type.count !== undefined || home.kind !== 'buffer') return code.constant(layout.type.count ?? NO_BOUND);
  const buffer = code.valueOf(home.buffer) as PagedBuffer | undefined;
  return buffer ? code.constant(buffer.length) : `${home.buffer}.length`;
}

function partAt(cx: Context, address: Address, index: Atom): Address {
  const { code } = cx;
  const { home, layout, offset, shift } = address;
  const length = lengthOf(cx, address);
  const [known, bound] = [code.valueOf(index) as number, code.valueOf(length) as number];
  if (known >= 0 && known < bound)
    return { home, layout: partLayoutOf(layout, known), offset: offset + offsetOf(layout, known), shift };
  const isInRange = `${shift ? `${shift}>=0&&` : ''}${index}>=0&&${index}<${length}`;
  // An offset into a buffer may not fit 32 bits.
  const kind = home.kind === 'frame' || home.kind === 'words' ? 'i' : 'o';
  const moved = code.let(kind, `${isInRange}?${shift ? `${shift}+` : ''}${index}*${layout.stride}:-1`);
  return { home, layout: partLayoutOf(layout, 0), offset, shift: moved };
}

/** Leaves an array of buffers for the one that has been picked. */
function enterBuffer({ code, program }: Context, address: Address): Address {
  const { home, layout, offset, shift } = address;
  if (home.kind !== 'descriptors' || layout.type.shape === Shape.Array) return address;
  const buffer = shift
    ? code.let('o', `${code.constant(home.element)}(max(${shift},0)+${offset})`)
    : code.constant(home.element(offset));
  return {
    home: { kind: 'buffer', buffer },
    layout: program.layouts.of(layout.type, Packing.Bytes),
    offset: 0,
    shift: shift && code.let('o', `min(${shift},0)`),
  };
}

const accessChain: Translate = (site, cx) => {
  let address = addressOf(cx, site.id(0));
  if (!address) return undefined;
  for (const position of site.operands(1)) address = enterBuffer(cx, partAt(cx, address, cx.indexAt(site, position)));
  cx.addresses.set(site.ir.id(site.inst), address);
  return [];
};

/** For an instruction whose first operand points into memory that compiled code holds. */
function onAddress(translate: (address: Address, site: Site, cx: Context) => Value | undefined): Translate {
  return (site, cx) => {
    const address = addressOf(cx, site.id(0));
    return address && translate(address, site, cx);
  };
}

const arrayLength = onAddress(({ home }, site, cx) =>
  home.kind === 'buffer' && cx.isPlain(site.type) ? [cx.code.let('i', `${home.buffer}.length|0`)] : undefined,
);

const copyMemory: Translate = (site, cx) => {
  const [to, from] = [site.id(0), site.id(1)];
  if ([to, from].every((id) => cx.residence.of(cx.typeOf(id)) === 'host')) return undefined;
  const type = site.pointeeAt(site.typeAt(0).op === Op.TypePointer ? 0 : 1);
  storeTo(cx, site.inst, to, type, loadFrom(cx, site.inst, from, type));
  return [];
};

/** `formula` takes the old value and the operands from `first` on. Lanes take turns, so nothing can come between. */
function atomic(formula: Formula, first = 3): Translate {
  return onAddress((address, site, cx) => {
    if (site.type.domain !== Domain.Integer || !cx.isPlain(site.type)) return undefined;
    const [old] = read(cx, address);
    write(cx, address, [cx.code.let('i', formula(old, ...cx.operands(site).slice(first).flat()))]);
    return [old];
  });
}

const [add, subtract] = [CORE_FORMULAS.get(Op.IAdd)!, CORE_FORMULAS.get(Op.ISub)!];
const loaded = onAddress((address, _, cx) => read(cx, address));
const stored = (position: number): Translate =>
  onAddress((address, site, cx) => (write(cx, address, cx.operand(site, position)), []));

/** An operand that points into memory which compiled code holds. */
export function heldPointerOf(site: Site, cx: Context): Id | undefined {
  return valueIdsOf(site).find((id) => isPointer(cx.typeOf(id)) && cx.residence.of(cx.typeOf(id)) !== 'host');
}

/** Runs the interpreter's step on a copy of what a pointer leads to, and writes the copy back. */
export function borrowWithCopy(site: Site, { execute }: Step, cx: Context, pointer: Id): Value {
  const { ir, inst } = site;
  const address = addressOf(cx, pointer)!;
  const { type } = address.layout;
  const ids = valueIdsOf(site).filter((id) => id !== pointer);
  const view = { ir, variable: pointer, layout: cx.slotsOf(type) };
  const results = callHost(cx, {
    inst,
    operands: [{ type, value: read(cx, address) }, ...ids.map((id) => operandOf(cx, id))],
    results: [type, site.type],
    run([content, ...values], at) {
      const copy = new Pointer(new SlotRegion(view, 0), 0, view.layout);
      store(copy, type, content, at);
      setRegisters(at, [pointer, ...ids], [copy, ...values]);
      const result = execute(at);
      return [load(copy, type, at), result];
    },
  });
  write(cx, address, results.slice(0, view.layout.size));
  return results.slice(view.layout.size);
}

export const MEMORY_ACCESSES: TranslateTable = [
  [Op.Variable, (site, cx) => (createOwn(cx, site.inst), [])],
  [Op.AccessChain, accessChain],
  [Op.InBoundsAccessChain, accessChain],
  [Op.ArrayLength, arrayLength],
  [Op.Load, loaded],
  [Op.Store, stored(1)],
  [Op.CopyMemory, copyMemory],
  [Op.AtomicLoad, loaded],
  [Op.AtomicStore, stored(3)],
  [Op.AtomicExchange, atomic((_, value) => value)],
  [Op.AtomicCompareExchange, atomic((old, value, expected) => `${old}===${expected}?${value}:${old}`, 4)],
  [Op.AtomicIIncrement, atomic((old) => add(old, '1'))],
  [Op.AtomicIDecrement, atomic((old) => subtract(old, '1'))],
  [Op.AtomicIAdd, atomic(add)],
  [Op.AtomicISub, atomic(subtract)],
  [Op.AtomicSMin, atomic(GLSL_FORMULAS.get(Glsl.SMin)!)],
  [Op.AtomicUMin, atomic(GLSL_FORMULAS.get(Glsl.UMin)!)],
  [Op.AtomicSMax, atomic(GLSL_FORMULAS.get(Glsl.SMax)!)],
  [Op.AtomicUMax, atomic(GLSL_FORMULAS.get(Glsl.UMax)!)],
  [Op.AtomicAnd, atomic(CORE_FORMULAS.get(Op.BitwiseAnd)!)],
  [Op.AtomicOr, atomic(CORE_FORMULAS.get(Op.BitwiseOr)!)],
  [Op.AtomicXor, atomic(CORE_FORMULAS.get(Op.BitwiseXor)!)],
];
