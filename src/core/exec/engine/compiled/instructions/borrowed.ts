// An instruction without a fast form runs as the interpreter's own step, on operands that are handed over.
import { getOrAdd } from '../../../../base/maps';
import { NO_INST, type Id, type Inst } from '../../../../ir/handles';
import { Op, StorageClass } from '../../../../spirv/generated/enums';
import { isPlainAccessChain } from '../../../../spirv/opcodes';
import type { Invocation } from '../../../interpreter/state/invocation';
import type { Execute, Site, Step } from '../../../interpreter/state/site';
import type { Datum } from '../../../interpreter/state/values';
import { BOOL, type DataType } from '../../../shader/types';
import { fromDatum, toData } from '../runtime/leaves';
import type { Meeting } from '../runtime/scheduler';
import type { Context, Value } from './context';

const MAX_REMEMBERED = 2 ** 14;
const OF_HANDLES = [
  Op.SampledImage,
  Op.Image,
  Op.ImageQuerySize,
  Op.ImageQuerySizeLod,
  Op.ImageQueryLevels,
  Op.ImageQuerySamples,
];

interface Operand {
  readonly type: DataType;
  readonly value: Value;
}

interface Call {
  readonly inst: Inst;
  readonly operands: readonly Operand[];
  readonly results: readonly DataType[];
  /** Whether the same operands always give the same results. */
  readonly isTimeless?: boolean;
  readonly run: (operands: Datum[], at: Invocation) => readonly (Datum | undefined)[];
}

type Run = (lane: number, held: readonly unknown[]) => readonly unknown[];

interface Memo {
  readonly after: Map<unknown, Memo>;
  results?: readonly unknown[];
}

/** A remembered handle is the same object each time, so what is made from it is remembered too. */
function remembering(run: Run): Run {
  let size = 0;
  const newMemo = (): Memo => (size++, { after: new Map() });
  let root = newMemo();
  return (lane, held) => {
    if (size > MAX_REMEMBERED) [size, root] = [0, newMemo()];
    let memo = root;
    for (const key of held) memo = getOrAdd(memo.after, key, newMemo);
    return (memo.results ??= run(lane, held));
  };
}

/** Takes the scalars of all operands in one list, and gives those of all results. */
function runOf({ host, formOf }: Context, { inst, operands, results, run }: Call): Run {
  const [given, taken] = [operands.map(({ type }) => formOf(type)), results.map(formOf)];
  return (lane, held) => {
    const at = host.at(lane, inst);
    const values = run(toData(given, held), at);
    // A later fault is not this instruction's.
    at.inst = NO_INST;
    return taken.length === 1 ? fromDatum(taken[0], values[0]) : taken.flatMap((form, i) => fromDatum(form, values[i]));
  };
}

export function callHost(cx: Context, description: Call): Value {
  const { code } = cx;
  const { operands, results, isTimeless } = description;
  const call = runOf(cx, description);
  const atoms = operands.flatMap(({ value }) => value);
  const known = atoms.map((atom) => code.valueOf(atom));
  if (isTimeless && !known.includes(undefined)) return call(0, known).map((held) => code.constant(held));
  const list = code.let('o', `${code.constant(isTimeless ? remembering(call) : call)}(l,[${atoms.join()}])`);
  return results.flatMap((type) => cx.formOf(type).leaves).map(({ kind }, i) => code.let(kind, `${list}[${i}]`));
}

/** The operands that have values. */
export function valueIdsOf(site: Site): Id[] {
  return site.operands().flatMap((position) => (site.slot(position) ? site.id(position) : []));
}

export function setRegisters(at: Invocation, ids: readonly Id[], values: readonly Datum[]): void {
  const { slots } = at.machine.shader;
  for (let i = 0; i < ids.length; i++) at.registers[slots[ids[i]]] = values[i];
}

export function operandOf(cx: Context, id: Id): Operand {
  return { type: cx.typeOf(id), value: cx.valueOf(id) };
}

function isTimeless(site: Site, cx: Context): boolean {
  const { op } = site;
  if (op !== Op.Load && !isPlainAccessChain(op)) return OF_HANDLES.includes(op);
  return (
    site.typeAt(0).op === Op.TypePointer && cx.residence.storageOf(site.typeAt(0)) === StorageClass.UniformConstant
  );
}

/** Of an instruction that waits for no other lane. */
function callOf(site: Site, execute: Execute, cx: Context): Call {
  const ids = valueIdsOf(site);
  return {
    inst: site.inst,
    operands: ids.map((id) => operandOf(cx, id)),
    results: [site.type],
    isTimeless: isTimeless(site, cx),
    run: (values, at) => (setRegisters(at, ids, values), [execute(at)]),
  };
}

export function borrow(site: Site, { execute, collective }: Step, cx: Context): Value {
  const { inst, type } = site;
  const { host } = cx;
  if (!collective) return callHost(cx, callOf(site, execute, cx));
  const { alone, scope } = collective;
  if (alone && !host.hasTextures) return callHost(cx, callOf(site, alone.execute, cx));
  const arrive: Execute = (at) => {
    if (!alone || alone.waits(at)) return true;
    at.received = alone.execute(at);
    return false;
  };
  const [waits] = callHost(cx, { ...callOf(site, arrive, cx), results: [BOOL] });
  const resolve: Meeting['resolve'] = (lanes, count) => {
    const group = Array.from(lanes.subarray(0, count), (lane) => host.at(lane, inst));
    const results = collective.resolve(group);
    group.forEach((at, i) => (at.received = results[i]));
  };
  cx.meet({ isOfSubgroup: scope === 'subgroup', resolve }, waits);
  return callHost(cx, { inst, operands: [], results: [type], run: (_, at) => [at.received] });
}
