// What the interpreter tells a reduction: whether a candidate is still defined, and what happened in the run.
import { getOrAdd } from '../../../base/maps';
import {
  isComposite,
  leavesOf,
  Machine,
  Shader,
  Undefined,
  type Datum,
  type Input,
  type InputValue,
  type Output,
} from '../../../exec';
import { isPlain } from '../../../exec/interpreter/state/values';
import type { Block, Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import type { Value } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { isBranch } from '../../../spirv/opcodes';

/** For each kind of undefined behaviour in a run, how many instructions show it. */
export type Flaws = Readonly<Record<string, number>>;

export interface Conduct {
  readonly flaws: Flaws;
  readonly steps: number;
  /** All that it read, without the module's names. */
  readonly input: Input;
}

/** These only pass an undefined value on, as in the SSA form of a variable that is set on one path. */
const CARRIERS = [Op.Undef, Op.Phi, Op.CopyObject];

const MAX_SEEN_SCALARS = 16;

function isUndefined(value: Datum): boolean {
  return isComposite(value) ? value.length > 0 && value.every(isUndefined) : value instanceof Undefined;
}

/** Whether a value was made up for a buffer that the run writes, and that the input otherwise fills with zeros. */
function stalenessIn(input: Input, outputs: readonly Output[]): (value: InputValue) => boolean {
  const fresh = new Set(outputs.map(({ at }) => at));
  for (const { at, value } of input.values ?? []) if (Number(value) !== 0) fresh.delete(at);
  return ({ at, offset, type, value }) =>
    offset !== undefined && /^[iuf]/.test(type) && fresh.has(at) && Number(value) !== 0;
}

/** With `keepsOutputsFresh`, a fault does not come to depend on what a buffer held before the shader wrote to it. */
export function conductOf(ir: Module, input: Input, maxSteps: number, keepsOutputsFresh = false): Conduct {
  const blank = new Set<Inst>();
  const machine = new Machine(new Shader(ir, input.entry), input, {
    maxSteps,
    intercept: (_, { inst }, value) => {
      if (isUndefined(value) && !CARRIERS.includes(ir.op(inst))) blank.add(inst);
      return value;
    },
  }).run();
  const outputs = [...machine.memory.outputs(), ...machine.effects.flatMap(({ operands }) => operands)];
  const undefinedWrites = new Set(outputs.filter(({ value }) => value instanceof Undefined).map(({ inst }) => inst));
  const flaws: Record<string, number> = {};
  const note = (kind: string, count: number): void => {
    if (count > 0) flaws[kind] = (flaws[kind] ?? 0) + count;
  };
  note(machine.status!, Number(machine.status !== 'finished'));
  note('undefined-value', blank.size);
  note('undefined-output', undefinedWrites.size);
  note('aliasing', Number(machine.hasAliasing));
  for (const { kind } of machine.findings) note(kind, Number(kind !== 'approximate'));
  const read = machine.inputRead();
  const values = read.values.map((value) => ({ ...value, name: undefined }));
  const isStale = keepsOutputsFresh ? stalenessIn(input, outputs) : undefined;
  if (isStale && values.some(isStale)) {
    const fresh = values.map((value) => (isStale(value) ? { ...value, value: 0 } : value));
    return conductOf(ir, { ...input, values: fresh }, maxSteps);
  }
  return { flaws, steps: machine.steps, input: { ...input, ...read, values } };
}

export function addsFlaws(flaws: Flaws, allowed: Flaws): boolean {
  return Object.entries(flaws).some(([kind, count]) => count > (allowed[kind] ?? 0));
}

/** One run, by instruction. */
export class Observation {
  /** The first value of each result, where a constant could have it. */
  readonly values = new Map<Id, Value>();
  /** Likewise the last two. */
  readonly recent = new Map<Id, readonly Value[]>();
  /** The results that had more than one. */
  readonly varying = new Set<Id>();
  /** For each branch that ran, where it went. */
  readonly ways = new Map<Inst, Set<Block>>();
  /** For each read, the writes that it saw. */
  readonly writers = new Map<Inst, Set<Inst>>();
  readonly ran = new Set<Inst>();
  /** The places of its outputs. */
  readonly written: ReadonlySet<string>;

  constructor(ir: Module, input: Input, maxSteps: number) {
    const latest = new Map<number, Inst>();
    const cells = new Map<number, Map<number, Inst>>();
    const machine = new Machine(new Shader(ir, input.entry), input, {
      maxSteps,
      observer: ({ inst, invocation, result, value, accesses }) => {
        const before = latest.get(invocation);
        if (before && isBranch(ir.op(before))) getOrAdd(this.ways, before, () => new Set()).add(ir.blockOf(inst));
        latest.set(invocation, inst);
        this.ran.add(inst);
        if (value !== undefined) this.see(result, value);
        for (const { space, offset, isWrite } of accesses) {
          const writers = getOrAdd(cells, space, () => new Map<number, Inst>());
          if (isWrite) writers.set(offset, inst);
          else if (writers.has(offset)) getOrAdd(this.writers, inst, () => new Set()).add(writers.get(offset)!);
        }
      },
    }).run();
    this.written = new Set(machine.memory.outputs().map(({ at }) => at));
  }

  private see(result: Id, value: Datum): void {
    if (!isPlain(value) || leavesOf(value).length > MAX_SEEN_SCALARS) return;
    this.recent.set(result, [...(this.recent.get(result)?.slice(-1) ?? []), value as Value]);
    const first = getOrAdd(this.values, result, () => value as Value);
    const [old, now] = [leavesOf(first as Datum), leavesOf(value)];
    if (old.some((leaf, index) => leaf !== now[index])) this.varying.add(result);
  }
}
