import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Op } from '../../spirv/generated/enums';
import { formatValue } from '../interpreter/state/format';
import { build } from '../interpreter/state/values';
import { leafCountOf, scalarAt, shownAt, storedAt, type StoredScalar } from './scalars';
import { IS_WRITE, type FollowedScalar, type ScalarRef, type Spot, type Trace } from './trace';

export const NO_POSITION = -1;

/** For each number in a column, the positions that hold it. */
class Occurrences {
  private readonly starts: Uint32Array;
  private readonly positions: Uint32Array;

  constructor(column: Uint32Array) {
    const starts = (this.starts = new Uint32Array(column.reduce((most, key) => Math.max(most, key), 0) + 2));
    for (const key of column) starts[key + 1]++;
    for (let key = 1; key < starts.length; key++) starts[key] += starts[key - 1];
    const next = starts.slice();
    this.positions = new Uint32Array(column.length);
    column.forEach((key, position) => (this.positions[next[key]++] = position));
  }

  /** In order, up to and including `last`. */
  of(key: number, last = Infinity): Uint32Array {
    const { starts, positions } = this;
    if (key + 1 >= starts.length) return positions.subarray(0, 0);
    let [low, high] = [starts[key], starts[key + 1]];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (positions[middle] <= last) low = middle + 1;
      else high = middle;
    }
    return positions.subarray(starts[key], low);
  }
}

/** A trace that can be searched. It holds no module, so it outlasts one that is recycled. */
export class IndexedTrace {
  readonly executions: Occurrences;
  readonly definitions: Occurrences;

  constructor(readonly trace: Trace) {
    this.executions = new Occurrences(trace.insts);
    this.definitions = new Occurrences(trace.results);
  }
}

/** A value as an instruction saw it. */
export interface Value {
  readonly id: Id;
  /** Where it was computed. NO_POSITION for a constant. */
  readonly position: number;
  readonly count: number;
}

/** Answers questions about a trace of a module. */
export class TraceReader {
  readonly trace: Trace;
  readonly length: number;

  constructor(
    readonly ir: Module,
    private readonly index: IndexedTrace,
  ) {
    this.trace = index.trace;
    this.length = index.trace.insts.length;
  }

  instAt(position: number): Inst {
    return this.trace.insts[position] as Inst;
  }

  opAt(position: number): Op {
    return this.ir.op(this.instAt(position));
  }

  /** The positions at which an instruction ran, up to and including `last`. */
  executionsOf(inst: Inst, last?: number): Uint32Array {
    return this.index.executions.of(inst, last);
  }

  latestOf(inst: Inst, last: number): number {
    return this.executionsOf(inst, last).at(-1) ?? NO_POSITION;
  }

  /** Where the function of a position was last entered. Its call is just before. */
  entryOf(position: number): number {
    const { ir } = this;
    return this.latestOf(ir.def(ir.entryBlock(ir.functionOf(this.instAt(position)))), position);
  }

  /** The position itself, and then the calls that are under way, from the inside out. */
  stackAt(position: number): number[] {
    const stack: number[] = [];
    for (let at = position; at >= 0; at = this.entryOf(at) - 1) stack.push(at);
    return stack;
  }

  /** The latest value of an id. Undefined if it has none yet, and for a global variable. */
  valueOf(id: Id, last: number): Value | undefined {
    const constant = this.trace.constants.get(id);
    if (constant) return { id, position: NO_POSITION, count: constant.scalars.length };
    const position = this.index.definitions.of(id, last).at(-1);
    return position === undefined ? undefined : this.resultAt(position);
  }

  resultAt(position: number): Value | undefined {
    const { results, valueStarts } = this.trace;
    const count = valueStarts[position + 1] - valueStarts[position];
    return results[position] ? { id: results[position] as Id, position, count } : undefined;
  }

  /** Of a phi, only the operand that it took has a value. */
  operandAt(position: number, operand: number): Value | undefined {
    const { ir } = this;
    const inst = this.instAt(position);
    if (operand >= ir.argCount(inst) || !ir.isIdArg(inst, operand)) return undefined;
    if (ir.op(inst) !== Op.Phi) return this.valueOf(ir.arg(inst, operand), position - 1);
    const branch = this.latestOf(ir.def(ir.blockOf(inst)), position) - 1;
    const isTaken = operand % 2 === 0 && ir.arg(inst, operand + 1) === ir.blockOf(this.instAt(branch));
    return isTaken ? this.valueOf(ir.arg(inst, operand), branch) : undefined;
  }

  /** The operands that have a value. */
  operandsAt(position: number): { operand: number; value: Value }[] {
    return this.ir.args(this.instAt(position)).flatMap((_, operand) => {
      const value = this.operandAt(position, operand);
      return value ? { operand, value } : [];
    });
  }

  /** The operand of a call that a parameter took. Undefined in the entry point. */
  argumentAt(position: number): { position: number; operand: number } | undefined {
    const [{ ir }, inst, call] = [this, this.instAt(position), this.entryOf(position) - 1];
    const operand = 1 + ir.parameters(ir.functionOf(inst)).indexOf(ir.id(inst));
    return call < 0 ? undefined : { position: call, operand };
  }

  /** The executions that made the operands of one, and wrote what it read. */
  sourcesAt(position: number): Spot[] {
    const { invocation, accesses, accessStarts } = this.trace;
    const argument = this.opAt(position) === Op.FunctionParameter && this.argumentAt(position);
    const values = argument
      ? [this.operandAt(argument.position, argument.operand)]
      : this.operandsAt(position).map(({ value }) => value);
    const sources = values.map((value) => ({ invocation, position: value?.position ?? NO_POSITION }));
    for (let at = accessStarts[position]; at < accessStarts[position + 1]; at++)
      sources.push({ invocation: accesses.writers[at], position: accesses.writerPositions[at] });
    return sources.filter((source) => source.invocation >= 0 && source.position !== NO_POSITION);
  }

  /** The scalars that an execution gave, or else wrote. */
  scalarsAt(position: number): StoredScalar[] {
    const { values, valueStarts, accesses, accessStarts, texts } = this.trace;
    const result = this.resultAt(position);
    const indices = [...new Array(result?.count ?? this.accessCountAt(position)).keys()];
    if (result) return indices.map((index) => storedAt(values, valueStarts[position] + index, texts));
    return indices
      .filter((index) => this.isWrite(position, index))
      .map((index) => storedAt(accesses.scalars, accessStarts[position] + index, texts));
  }

  /** On one line. */
  textOf({ id, position, count }: Value): string {
    const { constants, types, values, valueStarts, texts } = this.trace;
    if (position === NO_POSITION) return constants.get(id)!.text;
    const [type, start] = [types.get(this.ir.typeOf(id)), valueStarts[position]];
    if (!type || leafCountOf(type) !== count) return count > 0 ? shownAt(values, start, texts).text : '';
    const value = build(type, (_, index) => scalarAt(values, start + index, texts));
    return formatValue(value, type);
  }

  scalarOf({ id, position }: Value, index: number): FollowedScalar {
    const { constants, values, valueStarts, texts, invocation } = this.trace;
    if (position === NO_POSITION) return constants.get(id)!.scalars[index];
    const from: ScalarRef = { invocation, position, part: 'result', index };
    return { ...shownAt(values, valueStarts[position] + index, texts), from };
  }

  accessCountAt(position: number): number {
    return this.trace.accessStarts[position + 1] - this.trace.accessStarts[position];
  }

  isWrite(position: number, index: number): boolean {
    return this.trace.accesses.writers[this.trace.accessStarts[position] + index] === IS_WRITE;
  }

  accessedScalar(position: number, index: number): FollowedScalar {
    const { accesses, accessStarts, texts, invocation } = this.trace;
    const from: ScalarRef = { invocation, position, part: 'access', index };
    return { ...shownAt(accesses.scalars, accessStarts[position] + index, texts), from };
  }

  /** As source would write it. */
  accessedName(position: number, index: number): string {
    const { accesses, accessStarts, places } = this.trace;
    const access = accessStarts[position] + index;
    const { root, path, lanes } = places[accesses.places[access]];
    return nameWith(root, path + (lanes > 1 ? `.${'xyzw'[accesses.lanes[access]]}` : ''));
  }
}

/** The members of a block without a name stand alone. */
export function nameWith(root: string, path: string): string {
  return (root + path).replace(/^\./, '');
}
