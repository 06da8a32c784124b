import { SetKind } from '../../ir/extended-sets';
import { NO_ID, type Block, type Func, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { entriesOf } from '../../ir/phis';
import { isPointerType, pointeeOf } from '../../ir/types';
import { Effect, effectOf } from '../../semantics/effects';
import { storageOf } from '../../semantics/pointers';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { endsInvocation, isBranch, isMerge, isPlainAccessChain } from '../../spirv/opcodes';
import type { Node } from '../cfg';
import { initializerOf } from '../variable-accesses';
import { FlowGraph } from './flow-graph';
import type { Call, FunctionFlow } from './function-flow';
import type { ModuleFlow } from './module-flow';
import { linkOperands } from './operand-links';
import type { Address } from './pointers';
import { linkAll, linkCopy, linkExtract, linkInsert, linkLanewise, Role, Value } from './values';
import { Versions } from './versions';

const NO_IDS: readonly Id[] = [];

/** Builds the flow of one function, after those of its callees. */
export class FlowBuilder {
  private readonly ir: Module;
  private readonly graph: FlowGraph;
  private readonly versions: Versions;
  private readonly values: Value[] = [];
  private readonly code: Value[][];
  private readonly incoming: Value[] = [];
  private readonly outgoing: Value[] = [];
  private readonly calls: Call[] = [];
  /** Parameters and globals, which have a value of their own in each function. */
  private readonly outsiders = new Map<Id, Value>();
  private block: Node = 0;

  constructor(
    private readonly module: ModuleFlow,
    private readonly func: Func,
  ) {
    const ir = (this.ir = module.ir);
    const neverReturns = (inst: Inst): boolean => {
      const graph = this.calleeOf(inst)?.graph;
      return graph?.predecessors[graph.exit].length === 0;
    };
    const halts = (block: Block): boolean => module.hasEndlessFunction && ir.body(block).some(neverReturns);
    this.graph = new FlowGraph(ir, func, halts);
    this.code = this.graph.successors.map(() => []);
    this.versions = new Versions(this.graph, {
      initial: (cell) => this.initial(cell),
      phi: (cell) => this.version(Role.Phi, ir.def(cell), cell),
    });
  }

  build(): FunctionFlow {
    const { module, ir, graph, versions, func, values, code, incoming, outgoing, calls } = this;
    const bodies = graph.blocks.map((block) => codeOf(ir, block));
    bodies.push([]);
    for (const block of graph.dominators.preorder) for (const inst of bodies[block]) this.noteAccesses(inst, block);
    const shared = versions.writtenCells().filter((cell) => !ir.blockOf(ir.def(cell)));
    const passedOn = this.module.isEntryPoint(func) ? this.module.outputCellsOf(func) : shared;
    for (const cell of passedOn) versions.note(cell, graph.exit, 'read');
    versions.placePhis();
    for (const block of graph.dominators.preorder) {
      versions.enter((this.block = block));
      for (const inst of bodies[block]) this.module.values[inst] = this.translate(inst);
      if (block === graph.exit) this.leaveFunction(passedOn);
    }
    versions.finish();
    for (const value of values) if (value.role === Role.Phi && ir.op(value.inst) === Op.Phi) this.linkPhi(value);
    const halts = graph.blocks.flatMap((block, node) => (endsInvocation(ir.op(ir.terminator(block))) ? node : []));
    return { module, func, graph, values, code, incoming, outgoing, calls, halts: new Set(halts), cache: [] };
  }

  private calleeOf(inst: Inst): FunctionFlow | undefined {
    return this.ir.op(inst) === Op.FunctionCall ? this.module.flows.get(this.ir.arg(inst, 0)) : undefined;
  }

  private noteAccesses(inst: Inst, block: Node): void {
    const { ir } = this;
    const op = ir.op(inst);
    const callee = this.calleeOf(inst);
    if (op === Op.Load || op === Op.Store) {
      this.noteAccess(ir.arg(inst, 0), block, op === Op.Store);
    } else if (op === Op.CopyMemory) {
      this.noteAccess(ir.arg(inst, 1), block, false);
      this.noteAccess(ir.arg(inst, 0), block, true);
    } else if (callee) {
      for (const { cell } of callee.incoming) if (cell) this.noteAccess(this.actual(inst, cell), block, false);
      for (const { cell } of callee.outgoing) if (cell) this.noteAccess(this.actual(inst, cell), block, true);
    } else {
      for (const pointer of op === Op.EmitVertex ? this.module.outputCellsOf(this.func) : this.cellOperands(inst)) {
        this.noteAccess(pointer, block, false);
        this.noteAccess(pointer, block, true);
      }
    }
  }

  private noteAccess(pointer: Id, block: Node, isWrite: boolean): void {
    const address = this.module.pointers.addressOf(pointer);
    if (!address) return;
    this.versions.note(address.cell, block, !isWrite ? 'read' : this.isWhole(address) ? 'replace' : 'update');
  }

  private translate(inst: Inst): Value {
    const { ir } = this;
    const op = ir.op(inst);
    const callee = this.calleeOf(inst);
    if (callee) return this.call(inst, callee);
    if (op === Op.Phi) return this.add(Role.Phi, inst, ir.type(inst));
    if (op === Op.Undef) return this.add(Role.Undefined, inst, ir.type(inst));
    if (op === Op.Load) return this.load(Role.Instruction, inst, ir.arg(inst, 0), ir.type(inst));
    if (op === Op.Store) return this.store(inst, ir.arg(inst, 0), this.valueOf(ir.arg(inst, 1)));
    if (op === Op.CopyMemory) {
      const source = ir.arg(inst, 1);
      const data = this.load(Role.Instruction, inst, source, pointeeOf(ir, ir.typeOf(source)));
      return this.store(inst, ir.arg(inst, 0), data);
    }
    if (op === Op.EmitVertex) this.emitVertex(inst);
    const value = this.add(Role.Instruction, inst, ir.type(inst));
    value.isOpaque = this.module.withUnknownOperands.has(inst);
    if (op !== Op.Variable && op !== Op.ReturnValue) linkOperands(ir, this.module.shapes, value, this.valueOf);
    // Whatever else takes a pointer, such as modf or a ray query, is taken to fill it.
    for (const pointer of this.cellOperands(inst)) {
      const filling = this.add(Role.Instruction, inst, pointeeOf(ir, ir.typeOf(pointer)));
      filling.isOpaque = op !== Op.ExtInst || value.isOpaque;
      linkAll(value, filling);
      this.store(inst, pointer, filling);
    }
    return value;
  }

  private cellOperands(inst: Inst): readonly Id[] {
    const { ir } = this;
    const op = ir.op(inst);
    if (isPlainAccessChain(op) || isBranch(op) || isMerge(op)) return NO_IDS;
    if (this.module.withUnknownOperands.has(inst)) {
      const mayBeId = (word: Id): boolean =>
        word < ir.bound && [NO_ID, this.func].includes(ir.functionOf(ir.def(word)));
      return this.cellsAmong(ir.args(inst).filter(mayBeId));
    }
    if (effectOf(ir, inst) < Effect.Observable) return NO_IDS;
    return op === Op.ExtInst && ir.setKind(inst) !== SetKind.Glsl ? NO_IDS : this.cellsAmong(ir.idArgs(inst));
  }

  private cellsAmong(ids: readonly Id[]): Id[] {
    return ids.filter((id) => isPointerType(this.ir, this.ir.typeOf(id)) && this.module.pointers.addressOf(id));
  }

  private load(role: Role, inst: Inst, pointer: Id, type: Id): Value {
    const address = this.module.pointers.addressOf(pointer);
    const content = address && this.versions.read(address.cell, this.block);
    const value = this.add(role, inst, type);
    if (!address || !this.isWhole(address)) linkAll(this.valueOf(pointer), value);
    if (content) linkExtract(content, address.part, value);
    value.cell = address?.cell ?? NO_ID;
    value.isOpaque = !address;
    return value;
  }

  private store(inst: Inst, pointer: Id, data: Value): Value {
    const address = this.module.pointers.addressOf(pointer);
    if (!address) {
      const effect = this.add(Role.Instruction, inst, NO_ID);
      linkAll(this.valueOf(pointer), effect);
      linkAll(data, effect);
      return effect;
    }
    const written = this.version(Role.Written, inst, address.cell);
    if (this.isWhole(address)) {
      linkCopy(data, written);
    } else {
      linkAll(this.valueOf(pointer), written, address.part.lanes);
      linkInsert(this.versions.read(address.cell, this.block), address.part, data, written);
    }
    this.versions.write(address.cell, written);
    return written;
  }

  private call(inst: Inst, callee: FunctionFlow): Value {
    const cross = (value: Value, slot: number): Value => Object.assign(value, { slot, call: this.calls.length });
    const args = callee.incoming.map((parameter, slot) => {
      const actual = this.actual(inst, this.ir.id(parameter.inst));
      if (parameter.cell) return cross(this.load(Role.Argument, inst, actual, parameter.type), slot);
      const argument = this.add(Role.Argument, inst, parameter.type);
      linkCopy(this.valueOf(actual), argument);
      return cross(argument, slot);
    });
    const value = this.add(Role.Instruction, inst, NO_ID);
    const results = callee.outgoing.map(({ cell, type }, slot) => {
      const result = cross(this.add(Role.Result, inst, type), slot);
      result.cell = cell;
      if (cell) this.store(inst, this.actual(inst, cell), result);
      return result;
    });
    this.calls.push({ value, callee, args, results });
    return results.find(({ cell }) => !cell) ?? value;
  }

  /** What a call passes for a parameter. A global stands for itself. */
  private actual(call: Inst, formal: Id): Id {
    const { ir } = this;
    if (ir.opOf(formal) !== Op.FunctionParameter) return formal;
    return ir.arg(call, ir.parameters(ir.arg(call, 0)).indexOf(formal) + 1);
  }

  /** It reads the outputs and leaves them undefined. */
  private emitVertex(inst: Inst): void {
    for (const cell of this.module.outputCellsOf(this.func)) {
      linkCopy(this.versions.read(cell, this.block), this.version(Role.Outgoing, inst, cell));
      this.versions.write(cell, this.version(Role.Undefined, inst, cell));
    }
  }

  private leaveFunction(cells: readonly Id[]): void {
    const { ir, graph, outgoing } = this;
    const def = ir.def(this.func);
    if (ir.opOf(ir.type(def)) !== Op.TypeVoid) {
      const returned = this.add(Role.Phi, def, ir.type(def));
      for (const via of graph.predecessors[graph.exit]) {
        linkLanewise(this.valueOf(ir.arg(ir.terminator(graph.blocks[via]), 0)), returned, true).via = via;
      }
      outgoing.push(this.add(Role.Outgoing, def, returned.type));
      linkCopy(returned, outgoing[0]);
    }
    for (const cell of cells) {
      const content = this.version(Role.Outgoing, ir.def(cell), cell);
      linkCopy(this.versions.read(cell, graph.exit), content);
      outgoing.push(content);
    }
    outgoing.forEach((value, slot) => (value.slot = slot));
  }

  private linkPhi(phi: Value): void {
    const { ir, graph } = this;
    for (const { value, from } of entriesOf(ir, phi.inst)) {
      const via = graph.node(from);
      if (via >= 0 && graph.successors[via].includes(phi.block)) linkLanewise(this.valueOf(value), phi, true).via = via;
    }
  }

  private readonly valueOf = (id: Id): Value => {
    const { ir } = this;
    const def = ir.def(id);
    let value = ir.blockOf(def) ? this.module.values[def] : this.outsiders.get(id);
    if (value) return value;
    const op = ir.op(def);
    const role = op === Op.FunctionParameter ? Role.Incoming : op === Op.Undef ? Role.Undefined : Role.Global;
    this.outsiders.set(id, (value = this.beforeStart(role, def, ir.type(def))));
    return value;
  };

  private initial(cell: Id): Value {
    const { ir } = this;
    const def = ir.def(cell);
    const isOwn =
      ir.op(def) === Op.Variable &&
      (storageOf(ir, cell) === StorageClass.Function || this.module.isEntryPoint(this.func));
    if (isOwn && initializerOf(ir, cell)) return this.valueOf(initializerOf(ir, cell));
    const value = this.beforeStart(isOwn ? Role.Undefined : Role.Incoming, def, pointeeOf(ir, ir.type(def)));
    value.cell = cell;
    return value;
  }

  private isWhole({ cell, part }: Address): boolean {
    return part.type === pointeeOf(this.ir, this.ir.typeOf(cell));
  }

  private version(role: Role, inst: Inst, cell: Id): Value {
    const value = this.add(role, inst, pointeeOf(this.ir, this.ir.typeOf(cell)));
    value.cell = cell;
    return value;
  }

  private add(role: Role, inst: Inst, type: Id): Value {
    const value = new Value(this.values.length, role, inst, this.block, type, this.module.shapes.lanes(type));
    this.values.push(value);
    this.code[this.block].push(value);
    return value;
  }

  private beforeStart(role: Role, inst: Inst, type: Id): Value {
    const value = new Value(this.values.length, role, inst, 0, type, this.module.shapes.lanes(type));
    this.values.push(value);
    if (role === Role.Incoming) value.slot = this.incoming.push(value) - 1;
    return value;
  }
}

function codeOf(ir: Module, block: Block): Inst[] {
  const code: Inst[] = [];
  for (let inst = ir.next(ir.def(block)); ir.blockOf(inst) === block; inst = ir.next(inst)) {
    if (!isDebug(ir, inst)) code.push(inst);
  }
  return code;
}

function isDebug(ir: Module, inst: Inst): boolean {
  return ir.op(inst) === Op.Line || ir.op(inst) === Op.NoLine || ir.isDebugInfo(inst);
}
