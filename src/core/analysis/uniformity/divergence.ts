import { append, memoized } from '../../base/maps';
import type { Module } from '../../ir/module';
import { derived } from '../../ir/module-cache';
import { Op } from '../../spirv/generated/enums';
import type { Node } from '../cfg';
import type { Context, Contexts } from '../flow/contexts';
import { isInLoop, type Loop } from '../flow/flow-graph';
import type { Call, FunctionFlow } from '../flow/function-flow';
import { NO_CAUSE, Propagation } from '../flow/propagation';
import type { Lanes } from '../flow/shapes';
import { Role, type Link, type Value } from '../flow/values';
import { changedLanes, reconvergenceOf } from './reconvergence';
import { Level, type Source, type Sources } from './sources';

/** Why invocations may not run an instruction together. */
export interface Parting {
  readonly level: Level;
  /** The state of the branch at which they part. */
  readonly branch: number;
}

/**
 * How far each value and each block of an entry point varies. It spreads the sources of one level at a time, the
 * narrowest first, so a value's level is the round that first reaches it and no round repeats another's work.
 */
export class Divergence extends Propagation {
  readonly levels: Uint8Array;
  private level = Level.Divergent;
  /** By a block plus its context's `firstBlock`. */
  private readonly partings: (Parting | undefined)[];
  private readonly isJoined: Uint8Array;
  private readonly isLoopSplit: Uint8Array;
  private readonly isAfterHalt: Uint8Array;
  /** For a block with a call that can end some invocations: from which value on they are missing. */
  private readonly halts = new Map<number, (Parting & { readonly index: number })[]>();
  private readonly halted = new Set<Context>();
  private readonly entered = new Set<Context>();
  private readonly tasks: (() => void)[] = [];
  private held: { context: Context; link: Link }[] = [];

  constructor(
    private readonly ir: Module,
    contexts: Contexts,
    readonly origins: Sources,
  ) {
    super(contexts);
    this.levels = new Uint8Array(contexts.valueCount);
    this.partings = new Array<Parting | undefined>(contexts.blockCount).fill(undefined);
    [this.isJoined, this.isLoopSplit, this.isAfterHalt] = [0, 1, 2].map(() => new Uint8Array(contexts.blockCount));
    const seedsOf = memoized((flow: FunctionFlow) => {
      const seeds: { value: Value; source: Source }[] = [];
      for (const value of flow.values) for (const source of origins.of(value)) seeds.push({ value, source });
      return seeds;
    });
    for (; this.level > Level.Uniform; this.level--) {
      for (const context of contexts.all) {
        for (const { value, source } of seedsOf(context.flow)) {
          if (source.level === this.level) this.give(context, value, source.lanes ?? value.lanes, NO_CAUSE);
        }
      }
      this.runRound();
    }
  }

  levelOf(context: Context, value: Value): Level {
    return this.levels[context.firstValue + value.index];
  }

  partingOf(context: Context, block: Node, index = -1): Parting | undefined {
    const parting = this.partings[context.firstBlock + block];
    const halt = this.halts.get(context.firstBlock + block)?.find((earlier) => earlier.index < index);
    return halt && halt.level > (parting?.level ?? Level.Uniform) ? halt : parting;
  }

  protected crosses(link: Link, _: Lanes, context: Context): boolean {
    if (this.isWithinLimit(link.to)) return true;
    this.held.push({ context, link });
    return false;
  }

  protected onReach(context: Context, value: Value): void {
    const state = context.firstValue + value.index;
    this.levels[state] = this.level;
    const op = this.ir.op(value.inst);
    if ((op === Op.BranchConditional || op === Op.Switch) && context.flow.graph.successors[value.block].length > 1) {
      this.tasks.push(() => this.split(context, value.block, { level: this.level, branch: state }));
    }
  }

  private isWithinLimit({ inst }: Value): boolean {
    return this.level <= Level.Subgroup || this.origins.limitOf(inst) >= this.level;
  }

  private runRound(): void {
    const { held } = this;
    this.held = [];
    for (const { context, link } of held) {
      const state = context.firstValue + link.from.index;
      if (this.crosses(link, 0n, context)) this.give(context, link.to, link.to.lanes, state);
    }
    do {
      this.settle();
      for (const task of this.tasks) task();
      this.tasks.length = 0;
    } while (!this.isSettled);
  }

  private split(context: Context, block: Node, parting: Parting): void {
    const { graph } = context.flow;
    const reconvergence = reconvergenceOf(context.flow);
    this.join(context, reconvergence.joinsOf(graph.successors[block].filter((target) => target > block)), parting);
    let meeting = reconvergence.after(block);
    for (const target of reconvergence.successors[block]) this.part(context, target, meeting, parting);
    for (let loop = graph.loopOf[block]; loop; loop = loop.parent) {
      if (loop.latches.length > 1) this.join(context, [loop.header], parting);
      if (isInLoop(loop, meeting) || this.isLoopSplit[context.firstBlock + loop.header]) break;
      meeting = Math.max(meeting, reconvergence.afterLoop(loop));
      this.splitLoop(context, loop, parting);
    }
  }

  /** Invocations leave in different trips, each with the values of its own. */
  private splitLoop(context: Context, loop: Loop, parting: Parting): void {
    const reconvergence = reconvergenceOf(context.flow);
    this.isLoopSplit[context.firstBlock + loop.header] = 1;
    this.join(context, reconvergence.joinsOf(loop.exits.map(({ to }) => to)), parting);
    this.part(context, loop.header, reconvergence.afterLoop(loop), parting);
    for (const link of reconvergence.leaving[loop.index]) {
      const lanes = changedLanes(link.from, (block) => block < loop.header);
      if (lanes && this.crosses(link, lanes, context)) this.give(context, link.to, link.forward(lanes), parting.branch);
    }
  }

  private join(context: Context, blocks: readonly Node[], { branch }: Parting): void {
    const { graph, code } = context.flow;
    for (const block of blocks) {
      if (this.isJoined[context.firstBlock + block]) continue;
      this.isJoined[context.firstBlock + block] = 1;
      const isEarlier = (other: Node): boolean => other !== block && graph.dominators.dominates(other, block);
      for (const phi of code[block]) {
        if (phi.role !== Role.Phi || !phi.firstInput) continue;
        if (this.lanes[context.firstValue + phi.index] === phi.lanes) continue;
        const { origin } = phi.firstInput.from;
        if (phi.inputs().some(({ from }) => from.origin !== origin))
          this.give(context, phi, changedLanes(phi, isEarlier), branch);
      }
    }
  }

  /** Marks the blocks from `start` up to `meeting`, which post-dominates it. */
  private part(context: Context, start: Node, meeting: Node, parting: Parting): void {
    const reconvergence = reconvergenceOf(context.flow);
    const stretches = [[start, meeting]];
    for (const [from, end] of stretches) {
      for (let block = from; block !== end; block = reconvergence.after(block)) {
        if (!this.mark(context, block, parting)) continue;
        const targets = reconvergence.successors[block];
        if (targets.length > 1) for (const target of targets) stretches.push([target, reconvergence.after(block)]);
      }
    }
  }

  private mark(context: Context, block: Node, parting: Parting): boolean {
    if (this.partings[context.firstBlock + block]) return false;
    this.partings[context.firstBlock + block] = parting;
    for (const call of callsOf(context.flow).get(block) ?? []) this.enter(context.callees[call], parting);
    if (context.flow.halts.has(block) && !this.halted.has(context)) this.tasks.push(() => this.halt(context, parting));
    return true;
  }

  private enter(callee: Context, parting: Parting): void {
    if (this.entered.has(callee)) return;
    this.entered.add(callee);
    this.tasks.push(() => callee.flow.graph.blocks.forEach((_, block) => this.mark(callee, block, parting)));
  }

  /** Some invocations end in a function, so its callers go on without them. */
  private halt(callee: Context, parting: Parting): void {
    if (this.halted.has(callee)) return;
    this.halted.add(callee);
    for (const { context, call } of callee.callers) {
      this.continueWithout(context, call, parting);
      this.tasks.push(() => this.halt(context, parting));
    }
  }

  private continueWithout(context: Context, { value: { block, index } }: Call, parting: Parting): void {
    const { graph, calls } = context.flow;
    const key = context.firstBlock + block;
    const earlier = this.halts.get(key) ?? [];
    if (earlier.some((halt) => halt.index < index)) return;
    this.halts.set(key, [...earlier, { ...parting, index }]);
    for (const later of callsOf(context.flow).get(block) ?? [])
      if (calls[later].value.index > index) this.enter(context.callees[later], parting);
    const pending = [...graph.successors[block]];
    for (const next of pending) {
      if (this.isAfterHalt[context.firstBlock + next]) continue;
      this.isAfterHalt[context.firstBlock + next] = 1;
      this.mark(context, next, parting);
      for (const target of graph.successors[next]) pending.push(target);
    }
  }
}

/** By block: the places of its calls among the function's. */
const callsOf = derived(({ calls }: FunctionFlow) => {
  const byBlock = new Map<Node, number[]>();
  for (const [index, { value }] of calls.entries()) append(byBlock, value.block, index);
  return byBlock;
});
