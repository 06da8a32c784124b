import type { Node } from '../../../analysis/cfg';
import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import { Role, type Value } from '../../../analysis/flow/values';
import { derived } from '../../../ir/module-cache';
import { storageOf } from '../../../semantics/pointers';
import { StorageClass } from '../../../spirv/generated/enums';
import { LiveSets, union, type LiveSet } from './live-set';

/**
 * What is live where in one function. Copies share a register with their origin, and variables count as their values,
 * so that unoptimized code shows about the pressure that it will have.
 */
class FunctionPressure {
  /** By value: the live components just after it. */
  readonly after: Float64Array;
  private readonly weights: Float64Array;
  /** Values are numbered in the order of the blocks, so all that a block can inherit is below its first key. */
  private readonly keys: Int32Array;
  private readonly byKey: Value[];
  private readonly sets: LiveSets;
  private readonly liveOut: LiveSet[] = [];

  constructor(private readonly flow: FunctionFlow) {
    const { values, code, incoming } = flow;
    const { ir, shapes } = flow.module;
    // An output is exported, and what a call takes is counted in the callee.
    const isFree = ({ role, cell }: Value): boolean =>
      role === Role.Global ||
      role === Role.Undefined ||
      role === Role.Argument ||
      (role !== Role.Instruction && cell !== 0 && storageOf(ir, cell) === StorageClass.Output);
    this.weights = new Float64Array(values.length);
    for (const value of values) {
      if (!isFree(value) && !value.constant) this.weights[value.index] = shapes.components(value.type);
    }
    this.byKey = [...incoming];
    for (const block of code) for (const value of block) this.byKey.push(value);
    this.keys = new Int32Array(values.length);
    this.byKey.forEach((value, key) => (this.keys[value.index] = key));
    this.sets = new LiveSets(this.byKey.length + 1);
    this.after = new Float64Array(values.length);
    this.findLiveOut();
    const seenIn = new Int32Array(values.length).fill(-1);
    code.forEach((_, block) => this.count(block, seenIn));
  }

  weightOf(value: Value): number {
    return this.weights[value.index];
  }

  liveAfter(point: Value): Value[] {
    const live = new Set(this.sets.keys(this.liveOut[point.block]).map((key) => this.byKey[key]));
    for (const value of this.flow.code[point.block].toReversed()) {
      if (value === point) break;
      live.delete(value);
      this.forEachRead(value, (read) => live.add(read));
    }
    return [...live];
  }

  private forEachRead(value: Value, visit: (read: Value) => void): void {
    const isHandedOver = value.role === Role.Argument || value.role === Role.Outgoing;
    if (value.role === Role.Phi || (value.origin !== value && !isHandedOver)) return;
    if (value.role === Role.Outgoing && value.cell && this.weights[value.index] === 0) return;
    for (let link = value.firstInput; link; link = link.nextInput) {
      if (this.weights[link.from.origin.index] > 0) visit(link.from.origin);
    }
  }

  /** One backward sweep without back edges; then what is live into a loop's header is live in all of the loop. */
  private findLiveOut(): void {
    const { sets, keys, weights, liveOut, flow } = this;
    const { graph, code } = flow;
    const add = (set: LiveSet, { index }: Value): LiveSet => sets.with(set, keys[index], weights[index]);
    const liveIn = new Array<LiveSet>(graph.size).fill(undefined);
    for (let block = 0; block < graph.size; block++) liveOut.push(undefined);
    for (const phi of flow.values) {
      if (phi.role !== Role.Phi || (phi.cell && weights[phi.index] === 0)) continue;
      for (let link = phi.firstInput; link; link = link.nextInput) {
        const { origin } = link.from;
        if (weights[origin.index] > 0) liveOut[link.via] = add(liveOut[link.via], origin);
      }
    }
    let firstKey = this.byKey.length;
    for (let block = graph.exit; block >= 0; block--) {
      firstKey -= code[block].length;
      for (const target of graph.successors[block])
        if (target > block) liveOut[block] = union(liveIn[target], liveOut[block]);
      let live = sets.below(liveOut[block], firstKey);
      const inherit = (read: Value): void => {
        if (keys[read.index] < firstKey && !sets.has(live, keys[read.index])) live = add(live, read);
      };
      for (const value of code[block]) this.forEachRead(value, inherit);
      liveIn[block] = live;
    }
    for (const { header, parent } of graph.loops)
      if (parent) liveIn[header] = union(liveIn[header], liveIn[parent.header]);
    graph.loopOf.forEach((loop, block) => {
      if (loop) liveOut[block] = union(liveIn[loop.header], liveOut[block]);
    });
  }

  private count(block: Node, seenIn: Int32Array): void {
    const { sets, keys, weights } = this;
    const out = this.liveOut[block];
    const isLive = ({ index }: Value): boolean => seenIn[index] === block || sets.has(out, keys[index]);
    let live = out?.weight ?? 0;
    const revive = (read: Value): void => {
      if (!isLive(read)) live += weights[read.index];
      seenIn[read.index] = block;
    };
    const code = this.flow.code[block];
    for (let i = code.length - 1; i >= 0; i--) {
      const value = code[i];
      this.after[value.index] = live;
      if (value.origin === value && weights[value.index] > 0 && isLive(value)) live -= weights[value.index];
      this.forEachRead(value, revive);
    }
  }
}

export const pressureOf = derived((flow: FunctionFlow) => new FunctionPressure(flow));
