// What an invocation takes from the pipeline, and what it leaves there.
import type { Id } from '../../../../ir/handles';
import { BuiltIn, Op } from '../../../../spirv/generated/enums';
import { stageInput } from '../../../interpreter/state/built-ins';
import type { DataType } from '../../../shader/types';
import { partLayoutOf, pathTo } from '../../../shader/layout';
import { Ending } from '../../engine';
import type { PlacedSlot } from '../../stage';
import { bitsOfWord, numberOf, wordOf } from '../../words';
import { NotCompiled, type Atom } from '../code/code';
import { fromScalar } from '../runtime/leaves';
import { read, write } from './access';
import type { Address, Context, Translate, TranslateTable, Value } from './context';

function addressOfSlot(cx: Context, { variable, offset }: PlacedSlot): Address {
  const whole = cx.addresses.get(variable)!;
  const layout = pathTo(whole.layout, offset).reduce((part, { index }) => partLayoutOf(part, index), whole.layout);
  return { ...whole, layout, offset: whole.offset + offset };
}

/** The running lane's word for an input that is fed, or the float that it is. */
export function fedWord({ code, lanes, stage: { fed } }: Context, index: number): string {
  const word = `${code.constant(lanes.inputWords)}[l*${fed.length}+${index}]|0`;
  return fed[index].type === 'f32' ? `floatOfWord(${word})` : `(${word})`;
}

function fedValue(cx: Context, index: number, type: DataType): Atom {
  const { code } = cx;
  const [word, kind] = [fedWord(cx, index), cx.kindOf(type)];
  if (kind === 'o')
    return code.let(kind, `${code.constant((bits: number) => bitsOfWord(bits >>> 0, type.name!))}(${word})`);
  return code.let(kind, type.name === 'bool' ? `${word}!==0?1:0` : word);
}

/** The host stands in the first workgroup of one. `grid` has the id of the one that runs, and then their number. */
function unfedValue(cx: Context, slot: PlacedSlot, type: DataType, grid: Int32Array): Atom {
  const { code, host, stage } = cx;
  const { builtIn, component: axis, place } = slot;
  const [leaf] = cx.formOf(type).leaves;
  if (builtIn === BuiltIn.HelperInvocation) return code.let('i', `${code.constant(host.helpers)}[l]`);
  const values = host.invocations.map((at) =>
    fromScalar(
      leaf,
      stageInput(place, slot.type, () => '', at),
    ),
  );
  const isCommon = values.every((value) => value === values[0]);
  const own = isCommon ? cx.literal(values[0]) : code.let(leaf.kind, `${code.constant(values)}[l]`);
  const inGrid = (index: number): string => {
    if (leaf.kind !== 'i') throw new NotCompiled('its workgroup ids are not of 32 bits');
    return `${code.constant(grid)}[${index}]`;
  };
  if (builtIn === BuiltIn.WorkgroupId) return code.let('i', inGrid(axis));
  if (builtIn === BuiltIn.NumWorkgroups) return code.let('i', inGrid(3 + axis));
  if (builtIn === BuiltIn.GlobalInvocationId)
    return code.let('i', `imul(${inGrid(axis)},${stage.size[axis]})+${own}|0`);
  return own;
}

export function takeInputs(cx: Context, grid: Int32Array): void {
  const { fed, unfed } = cx.stage;
  [...fed, ...unfed].forEach((slot, i) => {
    if (!slot.variable) return;
    const address = addressOfSlot(cx, slot);
    const { type } = address.layout;
    if (slot.type === 'address') throw new NotCompiled('it takes a pointer as an input');
    write(cx, address, [i < fed.length ? fedValue(cx, i, type) : unfedValue(cx, slot, type, grid)]);
  });
}

export function giveOutputs(cx: Context): void {
  const { code, lanes, stage } = cx;
  stage.outputs.forEach((slot, i) => {
    if (slot.type === 'address') throw new NotCompiled('it gives a pointer as an output');
    const address = addressOfSlot(cx, slot);
    const [atom] = read(cx, address);
    const kind = cx.kindOf(address.layout.type);
    const toWord =
      kind === 'o' ? code.constant((bits: bigint) => wordOf(bits, slot.type)) : kind === 'f' ? 'wordOfFloat' : '';
    code.emit(`${code.constant(lanes.outputWords)}[l*${stage.outputs.length}+${i}]=${toWord}(${atom});`);
  });
}

export function noteProbed(cx: Context, id: Id, value: Value): void {
  const { code, lanes } = cx;
  const leaves = cx.formOf(cx.typeOf(id)).leaves.slice(0, 4);
  if (leaves.length === 0 || leaves.some(({ type }) => !type.name || type.name === 'address')) return;
  leaves.forEach(({ type: { name }, kind }, i) => {
    const toNumber = (bits: bigint): number => numberOf(bits, name!);
    const number = kind === 'o' ? `${code.constant(toNumber)}(${value[i]})` : value[i] + (name === 'u32' ? '>>>0' : '');
    code.emit(`${code.constant(lanes.probed)}[l*4+${i}]=${number};`);
  });
  code.emit(`${code.constant(lanes.isProbed)}[l]=1;`);
}

export function markDiscarded({ code, lanes }: Context): void {
  code.emit(`${code.constant(lanes.endings)}[l]=${Ending.Discarded};`);
}

const demote: Translate = (_, cx) => {
  const { code, host, stage } = cx;
  markDiscarded(cx);
  code.emit(`${code.constant(host.helpers)}[l]=1;`);
  for (const slot of stage.unfed)
    if (slot.builtIn === BuiltIn.HelperInvocation) write(cx, addressOfSlot(cx, slot), [code.constant(1)]);
  return [];
};

export const PIPELINE: TranslateTable = [
  [Op.DemoteToHelperInvocation, demote],
  [Op.IsHelperInvocationEXT, (_, { code, host }) => [code.let('i', `${code.constant(host.helpers)}[l]`)]],
  ...[Op.MemoryBarrier, Op.BeginInvocationInterlockEXT, Op.EndInvocationInterlockEXT].map(
    (op) => [op, () => []] as const,
  ),
];
