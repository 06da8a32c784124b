// Runs an entry point on symbols, down all branches at once and through its calls.
import { cfgOf, NO_NODE, type Cfg } from '../../../analysis/cfg';
import { append, memoized } from '../../../base/maps';
import { describeInstruction, type Shader } from '../../../exec';
import { literalBits } from '../../../ir/constants';
import type { Block, Func, Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { incomingValue, phisOf } from '../../../ir/phis';
import { Op } from '../../../spirv/generated/enums';
import { isMerge } from '../../../spirv/opcodes';
import { BOOL, HISTORY, IS_UNDEFINED, type Expression } from '../model/graph';
import type { Lanes } from '../model/lanes';
import type { Namer } from './declarations';
import { Declined } from './declined';
import { isFalse, type FoldingGraph } from './folding';
import { Instructions, type Frame } from './instructions';
import { choose, isLocalPointer, lanesIn, merged, type Edge, type Local, type State, type Value } from './state';
import { Summary, type Carried } from './summary';

const [MAX_EXPRESSIONS, MAX_STEPS, MAX_DEPTH] = [100_000, 200_000, 100];

/** How often a loop is unrolled for a round that it may or may not make. */
const MAX_OPEN_ROUNDS = 6;

/** `induction` runs the body of a loop once, on symbols for what it carries. */
export type LoopMode = 'induction' | 'unrolling';

interface Call extends Frame {
  readonly cfg: Cfg;
  /** In structured order, in which a loop's blocks lie between its header and its merge block. */
  readonly blocks: readonly Block[];
  readonly incoming: Map<Block, Edge[]>;
  readonly returns: Edge[];
}

class Execution {
  private readonly summary = new Summary();
  private readonly ir: Module;
  private readonly instructions: Instructions;
  private readonly endings: Edge[] = [];
  private readonly firstExpression: number;
  private steps = 0;
  private depth = 0;

  private readonly structureOf = memoized((func: Func) => {
    const { successors, merge, continueTarget } = cfgOf(this.ir, func);
    return this.name(JSON.stringify([successors, [...merge], [...continueTarget]]));
  });

  constructor(
    private readonly shader: Shader,
    private readonly graph: FoldingGraph,
    private readonly name: Namer,
    private readonly mode: LoopMode,
  ) {
    this.ir = shader.ir;
    this.instructions = new Instructions(shader, graph, name, this.summary);
    this.firstExpression = graph.size;
  }

  run(): Summary {
    const { ir, graph, summary } = this;
    const { func } = this.shader.entry;
    if (ir.unknownInstructions.length > 0) throw new Declined('an instruction is newer than the grammar');
    if (ir.parameters(func).length > 0) throw new Declined('the parameters of a kernel are not modelled');
    const last = this.call(func, [], this.instructions.start(), '');
    if (last) this.end(last);
    const ending = merged(graph, this.endings);
    summary.ends = ending?.path ?? graph.constant(BOOL, false);
    summary.history = ending?.history ?? graph.constant(HISTORY, 0);
    return summary;
  }

  private end({ path, history }: State): void {
    this.endings.push({ path, history, locals: new Map(), values: [] });
  }

  /** Undefined if it never returns. */
  private call(func: Func, operands: readonly Value[], state: State, callers: string): Edge | undefined {
    const { ir } = this;
    if (!ir.entryBlock(func)) throw new Declined('a function is imported');
    const cfg = cfgOf(ir, func);
    const blocks = cfg.structuredOrder.map((node) => cfg.block(node));
    const incoming = new Map<Block, Edge[]>([[blocks[0], [{ ...state, locals: new Map(state.locals), values: [] }]]]);
    const call: Call = {
      values: new Map(),
      structure: callers + this.structureOf(func),
      cfg,
      blocks,
      incoming,
      returns: [],
    };
    for (const [i, parameter] of ir.parameters(func).entries()) this.instructions.define(parameter, operands[i], call);
    this.runBlocks(call, 0, blocks.length);
    if (incoming.size > 0) throw new Declined('the control flow is not structured');
    const last = merged(this.graph, call.returns);
    for (const local of last?.locals.keys() ?? []) if (!state.locals.has(local)) last!.locals.delete(local);
    return last;
  }

  private take({ incoming }: Call, block: Block): Edge | undefined {
    const edges = incoming.get(block) ?? [];
    incoming.delete(block);
    return merged(this.graph, edges);
  }

  private runBlocks(call: Call, from: number, to: number): void {
    const { cfg, blocks } = call;
    if (++this.depth > MAX_DEPTH) throw new Declined('calls and loops are nested too deeply');
    for (let at = from; at < to; at++) {
      const [edge, node] = [this.take(call, blocks[at]), cfg.node(blocks[at])];
      if (!edge) continue;
      const end = cfg.continueTarget[node] === NO_NODE ? at : blocks.indexOf(cfg.block(cfg.merge[node]), at);
      if (end <= at || !this.mayRepeat(cfg, node)) {
        this.runBlock(call, blocks[at], edge);
        continue;
      }
      if (this.mode === 'induction') this.summarize(call, at, end, edge);
      else this.unroll(call, at, end, edge);
      at = end - 1;
    }
    this.depth--;
  }

  private mayRepeat(cfg: Cfg, header: number): boolean {
    return cfg.predecessors[header].some((node) => cfg.isReachable(node) && cfg.dominators.dominates(header, node));
  }

  /** Gives the way back to the header. */
  private runRound(call: Call, start: number, end: number, edge: Edge): Edge | undefined {
    this.runBlock(call, call.blocks[start], edge);
    this.runBlocks(call, start + 1, end);
    return this.take(call, call.blocks[start]);
  }

  private summarize(call: Call, start: number, end: number, entry: Edge): void {
    const { ir, graph } = this;
    const inst = ir.mergeInst(call.blocks[start]);
    const written = this.localsWrittenIn(call, call.blocks.slice(start, end), entry);
    const scalarsOf = ({ history, values, locals }: Edge): Lanes => [
      history,
      ...values.flatMap(lanesIn),
      ...written.flatMap((local) => locals.get(local)!),
    ];
    const fresh = ({ type }: Expression): Expression => graph.unknown(`carried ${graph.size}`, type);
    const locals = new Map(entry.locals);
    for (const local of written) locals.set(local, locals.get(local)!.map(fresh));
    const head = {
      path: entry.path,
      history: fresh(entry.history),
      locals,
      values: entry.values.map((value) => lanesIn(value).map(fresh)),
    };
    const [symbols, firsts] = [scalarsOf(head), scalarsOf(entry)];
    const index = this.summary.loops.length++;
    const back = this.runRound(call, start, end, head);
    for (const [local, lanes] of entry.locals)
      if (back && !written.includes(local) && lanes.some((lane, i) => lane !== back.locals.get(local)![i]))
        throw new Declined(`the loop at ${describeInstruction(ir, inst)} writes through a pointer that it chooses`);
    const carried = scalarsOf(back ?? entry).map((next, i): Carried => ({
      symbol: symbols[i],
      first: firsts[i],
      next,
    }));
    this.summary.loops[index] = {
      inst,
      isEntered: entry.path,
      repeats: back?.path ?? graph.constant(BOOL, false),
      carried,
    };
  }

  /** A guess, which the caller checks. */
  private localsWrittenIn(call: Call, blocks: readonly Block[], { locals }: State): Local[] {
    const { ir } = this;
    const written = new Set<Local>();
    const code = new Set(blocks.flatMap((block) => ir.body(block)));
    for (const inst of code) {
      const isCall = ir.op(inst) === Op.FunctionCall;
      if (isCall) for (const inner of ir.functionInstructions(ir.arg(inst, 0))) code.add(inner);
      for (let pointer of isCall ? ir.args(inst, 1) : ir.op(inst) === Op.Store ? [ir.arg(inst, 0)] : []) {
        while ([Op.AccessChain, Op.InBoundsAccessChain, Op.CopyObject].includes(ir.opOf(pointer)))
          pointer = ir.arg(ir.def(pointer), 0);
        const value = this.instructions.find(pointer, call);
        if (value && isLocalPointer(value)) for (const { local } of value.targets) written.add(local);
      }
    }
    return [...locals.keys()].filter((local) => written.has(local));
  }

  private unroll(call: Call, start: number, end: number, entry: Edge): void {
    const { ir, graph } = this;
    const inside = new Set(call.blocks.slice(start, end));
    const isOutside = (user: Inst): boolean => !inside.has(ir.blockOf(user));
    const escaping = [...inside]
      .flatMap((block) => ir.body(block).map((inst) => ir.id(inst)))
      .filter((id) => id && ir.hasUsers(id, isOutside));
    // Code after the loop sees what the last round computed.
    const latest = new Map<Id, Value>();
    let edge: Edge | undefined = entry;
    for (let openRounds = 0; edge && openRounds < MAX_OPEN_ROUNDS;) {
      const { path }: Edge = edge;
      edge = this.runRound(call, start, end, edge);
      for (const id of escaping) {
        const value = call.values.get(id);
        if (value) latest.set(id, choose(graph, path, value, latest.get(id) ?? value));
      }
      if (edge?.path !== path) openRounds++;
    }
    if (edge) this.summary.isComplete = false;
    for (const [id, value] of latest) call.values.set(id, value);
  }

  private runBlock(call: Call, block: Block, edge: Edge): void {
    const { ir, instructions, graph } = this;
    let state: State | undefined = { path: edge.path, history: edge.history, locals: new Map(edge.locals) };
    append(this.summary.paths, block, edge.path);
    for (const [i, phi] of phisOf(ir, block).entries()) instructions.define(ir.id(phi), edge.values[i], call);
    for (const inst of ir.body(block)) {
      if (++this.steps > MAX_STEPS || graph.size - this.firstExpression > MAX_EXPRESSIONS)
        throw new Declined('the shader is too large, with its calls inlined');
      const op = ir.op(inst);
      if (!state || op === Op.Phi || isMerge(op)) continue;
      if (inst === ir.terminator(block)) this.leave(call, inst, state);
      else if (op === Op.FunctionCall) {
        const operands = ir.args(inst, 1).map((id) => instructions.valueOf(id, call));
        const last = this.call(ir.arg(inst, 0), operands, state, `${call.structure} ${call.cfg.node(block)}`);
        if (last) instructions.define(ir.id(inst), last.values.at(0) ?? [], call);
        state = last && { ...last, locals: new Map(last.locals) };
      } else instructions.run(inst, call, state);
    }
  }

  private leave(call: Call, inst: Inst, state: State): void {
    const { ir, graph, instructions } = this;
    const [op, words] = [ir.op(inst), ir.args(inst)];
    const valueOf = (id: Id): Value => instructions.valueOf(id, call);
    const go = (target: Block, path: Expression): void => {
      if (isFalse(path)) return;
      const values = phisOf(ir, target).map((phi) => valueOf(incomingValue(ir, phi, ir.blockOf(inst))));
      append(call.incoming, target, { ...state, path, values });
    };
    if (op === Op.Branch) go(words[0], state.path);
    else if (op === Op.Return || op === Op.ReturnValue) call.returns.push({ ...state, values: words.map(valueOf) });
    else if (op === Op.BranchConditional || op === Op.Switch) {
      const [selector] = lanesIn(valueOf(words[0]));
      instructions.warn('branch', inst, state, graph.test(IS_UNDEFINED, selector));
      let rest = state.path;
      for (const [target, holds] of op === Op.Switch ? this.casesOf(inst, selector) : [[words[1], selector] as const]) {
        go(target, graph.all([rest, holds]));
        rest = graph.all([rest, graph.not(holds)]);
      }
      go(words[op === Op.Switch ? 1 : 2], rest);
    } else {
      instructions.record(
        inst,
        `end ${op}`,
        words.flatMap((id) => lanesIn(valueOf(id))),
        call,
        state,
      );
      this.end(state);
    }
  }

  private casesOf(inst: Inst, selector: Expression): (readonly [Block, Expression])[] {
    const { ir, graph } = this;
    const { type } = selector;
    const stride = type.width > 32 ? 3 : 2;
    return Array.from({ length: (ir.argCount(inst) - 2) / stride }, (_, i) => {
      const value = graph.constant(type, literalBits(ir, inst, 2 + i * stride, type.width));
      return [ir.arg(inst, 1 + (i + 1) * stride), graph.test(Op.IEqual, selector, value)];
    });
  }
}

/** Throws `Declined`. */
export function summaryOf(shader: Shader, graph: FoldingGraph, name: Namer, mode: LoopMode): Summary {
  return new Execution(shader, graph, name, mode).run();
}
