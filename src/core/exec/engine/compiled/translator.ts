// Turns the functions of a module into nodes, callees first. There is no recursion, so parameters, results and the
// piece to return to are names like any other.
import { cfgOf } from '../../../analysis/cfg';
import { append, memoized } from '../../../base/maps';
import { literalBits } from '../../../ir/constants';
import type { Block, Func, Id, Inst } from '../../../ir/handles';
import { incomingValue, phisOf } from '../../../ir/phis';
import { Op } from '../../../spirv/generated/enums';
import { isTerminator } from '../../../spirv/opcodes';
import { Halt } from '../../interpreter/state/results';
import { Site, type Step } from '../../interpreter/state/site';
import { DEFAULT_STEPS_EACH, type EngineOptions } from '../engine';
import { jumpTo, KILLED, leaveBy, NotCompiled, RETURNED } from './code/code';
import type { Atom, Edge, Exit, Kind, Node } from './code/code';
import { piecesOf, type Piece } from './code/pieces';
import { Context, type Value } from './instructions/context';
import { giveOutputs, markDiscarded, noteProbed, takeInputs } from './instructions/pipeline';
import { translateInstruction } from './instructions/translate';
import { createGlobals } from './instructions/variables';
import { Positions } from './positions';
import type { Pages } from './runtime/paged-buffer';
import type { Meeting } from './runtime/scheduler';

/** So that a count of steps stays within 32 bits. */
const MAX_STEPS = 2 ** 30;
const OUT_OF_STEPS = new Halt('out-of-steps', 'it did not end');

/** A function, as its callers need to know it. */
interface Routine {
  readonly entry: Node;
  readonly parameters: readonly Value[];
  readonly results: Value;
  /** Where it may wait: the piece that it returns to, and the length of its caller's position. */
  readonly link: Atom;
  readonly depth: Atom;
  waits: boolean;
  kills: boolean;
  isOnePiece: boolean;
}

interface Translation {
  readonly pieces: readonly Piece[];
  readonly entry: number;
  readonly meetings: readonly (Meeting | undefined)[];
  readonly position: number;
}

export class Translator extends Context {
  private readonly routines = new Map<Func, Routine>();
  private readonly meetings: (Meeting | undefined)[] = [];
  private readonly nodeOf = memoized<Block, Node>(() => this.code.newNode());
  private readonly phiNames = memoized((phi: Inst) => this.namesFor(this.program.types.of(this.program.ir.type(phi))));
  private readonly steps = this.code.name('i');
  private options: EngineOptions = {};
  private positionAddress = 0;
  /** Of the function that is being translated. */
  private routine!: Routine;
  private positions!: Positions;
  private returning!: Node;
  private block!: Block;
  private stepIndex = 0;

  translate(options: EngineOptions, pages: Pages, grid: Int32Array): Translation {
    const { code, program } = this;
    const { shader, ir } = program;
    const main = shader.entry.func;
    this.options = options;
    if (shader.catalog.calls.recursions([main]).size > 0) throw new NotCompiled('it is recursive');
    if (!ir.entryBlock(main)) throw new NotCompiled('its entry point has no body');

    const start = code.newNode();
    const prologue = (code.nodes = [start]);
    createGlobals(this, pages);
    takeInputs(this, grid);
    code.emit(`${this.steps}=0;`);
    if (options.probe && shader.slots[options.probe] && this.isGlobal(options.probe)) this.probe(options.probe);
    this.positionAddress = code.allocate(Positions.mostWordsIn(shader));
    const pieces = shader.functions.flatMap((func) =>
      this.translateFunction(func, func === main ? prologue : undefined),
    );
    return { pieces, entry: start.id, meetings: this.meetings, position: this.positionAddress };
  }

  meet(meeting: Meeting, condition?: string): void {
    const { code } = this;
    const resume = code.newNode();
    code.emit(this.positions.at(this.block, this.stepIndex));
    const wait = `-${resume.id}`;
    code.moveOn(leaveBy(`return ${condition ? `${condition}?${wait}:${resume.id}` : wait};`, resume), resume);
    this.meetings[resume.id] = meeting;
    this.routine.waits = true;
  }

  private translateFunction(func: Func, prologue: Node[] | undefined): Piece[] {
    const { code, program } = this;
    const { ir } = program;
    const cfg = cfgOf(ir, func);
    const routine: Routine = (this.routine = {
      entry: code.newNode(),
      parameters: ir.parameters(func).map((id) => this.namesFor(this.typeOf(id))),
      results: this.namesFor(this.typeOf(func)),
      link: code.name('i'),
      depth: prologue ? '0' : code.name('i'),
      waits: false,
      kills: false,
      isOnePiece: false,
    });
    ir.parameters(func).forEach((id, i) => this.define(id, routine.parameters[i]));
    const mayWait = ({ collective, inst }: Step): boolean =>
      collective !== undefined ||
      (ir.op(inst) === Op.FunctionCall && this.routines.get(ir.arg(inst, 0))?.waits === true);
    this.positions = new Positions(program, cfg, mayWait, this.positionAddress, routine.depth);
    this.returning = code.newNode();

    code.nodes = prologue ?? [routine.entry];
    code.node.exit = jumpTo(this.nodeOf(cfg.block(0)));
    for (const node of cfg.structuredOrder) {
      if (!cfg.isReachable(node)) continue;
      const block = cfg.block(node);
      const mayRepeat =
        node === 0 || cfg.predecessors[node].some((from) => program.rankOf(cfg.block(from)) >= program.rankOf(block));
      this.translateBlock(block, mayRepeat);
    }
    if (code.nodes.some(({ exit }) => exit!.edges.some(({ to }) => to === this.returning)))
      this.writeReturn(prologue !== undefined);
    const pieces = piecesOf(code.nodes);
    routine.isOnePiece = pieces.length === 1;
    this.routines.set(func, routine);
    return pieces;
  }

  private writeReturn(isMain: boolean): void {
    const { code, routine } = this;
    this.contents.clear();
    code.nodes.push(this.returning);
    if (isMain) {
      giveOutputs(this);
      this.endInvocation();
    }
    code.node.exit = leaveBy(`return ${routine.waits && !isMain ? routine.link : RETURNED};`);
  }

  private translateBlock(block: Block, mayRepeat: boolean): void {
    const { code, program } = this;
    const steps = program.stepsOf(block);
    this.block = block;
    this.contents.clear();
    code.nodes.push(this.nodeOf(block));
    // A call may end the invocation, so what follows one is counted after it.
    const countFrom = (first: number): void => {
      let end = first;
      while (end < steps.length - 1 && program.ir.op(steps[end].inst) !== Op.FunctionCall) end++;
      code.emit(`${this.steps}=${this.steps}+${end + 1 - first}|0;`);
    };
    countFrom(0);
    if (mayRepeat) this.checkSteps();
    steps.forEach((step, index) => {
      const site = new Site(program, step.inst);
      const id = program.ir.id(step.inst);
      this.stepIndex = index;
      if (isTerminator(site.op)) {
        const exit = this.exitOf(site);
        code.node.exit = exit;
      } else if (site.op === Op.Phi) this.define(id, this.phiNames(step.inst));
      else if (site.op === Op.FunctionCall) this.define(id, this.call(site));
      else if (site.op !== Op.Label && site.op !== Op.FunctionParameter) {
        const value = translateInstruction(site, step, this);
        if (id && site.op !== Op.Variable) this.define(id, value);
      }
      if (site.op === Op.FunctionCall) countFrom(index + 1);
      if (id && id === this.options.probe && site.op !== Op.Label) this.probe(id);
    });
  }

  private isGlobal(id: Id): boolean {
    return this.program.shader.globals.includes(this.program.ir.def(id));
  }

  private probe(id: Id): void {
    if (!this.addresses.has(id)) noteProbed(this, id, this.valueOf(id));
  }

  private checkSteps(): void {
    const limit = Math.min(this.options.maxSteps ?? DEFAULT_STEPS_EACH, MAX_STEPS);
    this.code.emit(`if(${this.steps}>${limit})throw ${this.code.constant(OUT_OF_STEPS)};`);
  }

  private endInvocation(): void {
    this.checkSteps();
    this.code.emit(`${this.code.constant(this.lanes.steps)}[l]=${this.steps};`);
  }

  private stop(inst: Inst, halt: Halt): Exit {
    const { code, host } = this;
    const note = (lane: number): Halt => (host.at(lane, inst), halt);
    return leaveBy(`throw ${code.constant(note)}(l);`);
  }

  private call(site: Site): Value {
    const { code, routine } = this;
    const callee = this.routines.get(site.id(0));
    if (!callee) throw new NotCompiled('it calls an imported function');
    callee.parameters.forEach((names, i) => this.assign(names, this.operand(site, i + 1)));
    const { id } = callee.entry;
    if (callee.waits) {
      const resume = code.newNode();
      code.emit(`${this.positions.calling(this.block, this.stepIndex, callee.depth)}${callee.link}=${resume.id};`);
      code.moveOn(leaveBy(`return ${id};`, resume), resume);
    } else {
      const call = callee.isOnePiece ? `p${id}(l)` : `drive(${id},l)`;
      code.emit(callee.kills ? `if(${call}===${KILLED})return ${KILLED};` : `${call};`);
    }
    routine.waits ||= callee.waits;
    routine.kills ||= callee.kills;
    this.contents.clear();
    return callee.results.map((name) => code.let(name[0] as Kind, name));
  }

  private assign(names: Value, value: Value): void {
    names.forEach((name, i) => this.code.emit(`${name}=${value[i]};`));
  }

  /** Phis take their values all at once. */
  private edgeTo(target: Block): Edge {
    const { code, block } = this;
    const { ir } = this.program;
    const phis = phisOf(ir, target);
    const names = phis.flatMap(this.phiNames);
    const assigned = new Set(names);
    let moves = '';
    const values = phis
      .flatMap((phi) => this.valueOf(incomingValue(ir, phi, block)))
      .map((atom, i) => {
        if (!assigned.has(atom) || atom === names[i]) return atom;
        const copy = code.name(atom[0] as Kind);
        moves += `${copy}=${atom};`;
        return copy;
      });
    moves += names.map((name, i) => (name === values[i] ? '' : `${name}=${values[i]};`)).join('');
    code.charge(moves.length);
    return { to: this.nodeOf(target), moves: moves + this.positions.along(block, target) };
  }

  private exitOf(site: Site): Exit {
    const { op, inst } = site;
    switch (op) {
      case Op.Branch: {
        const { to, moves } = this.edgeTo(site.id(0));
        return jumpTo(to, moves);
      }
      case Op.BranchConditional: {
        const [[condition], edges] = [this.operand(site, 0), [1, 2].map((i) => this.edgeTo(site.id(i)))];
        return { edges, render: (follow) => `if(${condition}!==0){${follow(edges[0])}}\n${follow(edges[1])}` };
      }
      case Op.Switch:
        return this.switchOf(site);
      case Op.ReturnValue:
        this.assign(this.routine.results, this.operand(site, 0));
        return jumpTo(this.returning);
      case Op.Return:
        return jumpTo(this.returning);
      case Op.Kill:
      case Op.TerminateInvocation:
        markDiscarded(this);
        this.endInvocation();
        this.routine.kills = true;
        return leaveBy(`return ${KILLED};`);
      case Op.Unreachable:
        return this.stop(inst, new Halt('undefined-behaviour', 'it reaches OpUnreachable'));
      default:
        throw new NotCompiled(`it ends with ${site.name}`);
    }
  }

  private switchOf(site: Site): Exit {
    const [[selector], { width }] = [this.operand(site, 0), site.typeAt(0)];
    const cases = new Map<Block, string[]>([[site.id(1), ['default:']]]);
    for (const position of site.operands(2)) {
      const bits = literalBits(site.ir, site.inst, position - Math.ceil(width / 32), width);
      append(cases, site.id(position), `case ${width === 32 ? BigInt.asIntN(32, bits) : `${bits}n`}:`);
    }
    const [edges, labels] = [[...cases.keys()].map((target) => this.edgeTo(target)), [...cases.values()]];
    const render: Exit['render'] = (follow) =>
      `switch(${selector}){${edges.map((edge, i) => `${labels[i].join('')}{${follow(edge)}}`).join('\n')}}`;
    return { edges, render };
  }
}
