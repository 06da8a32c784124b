import { InputError } from '../../base/errors';
import { memoized } from '../../base/maps';
import { nameOf } from '../../ir/decorations';
import { entryPointsOf, isExported, type EntryPoint } from '../../ir/entry-points';
import { NO_ID, type Func, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { perRevision, type Cached } from '../../ir/module-cache';
import { Section } from '../../ir/sections';
import { ConstantFolder, type Constant } from '../../semantics/constants/folder';
import type { ValueTypes } from '../../semantics/constants/value-types';
import { basePointerOf, storageOf } from '../../semantics/pointers';
import { ExecutionModel, Op, StorageClass } from '../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../spirv/grammar';
import { isVariable } from '../../spirv/opcodes';
import { CallGraph } from '../call-graph';
import { FlowBuilder } from './flow-builder';
import type { FunctionFlow } from './function-flow';
import { Pointers } from './pointers';
import { Shapes } from './shapes';
import { Role, type Value } from './values';

/** An entry point, or an exported function of a module that has none. */
export interface Entry extends Omit<EntryPoint, 'model'>, Cached {
  readonly model: ExecutionModel | undefined;
  /** Its own function first, and each before those that it calls. */
  readonly functions: readonly FunctionFlow[];
  /** Also those that only dead code calls, as static use counts them. */
  readonly named: ReadonlySet<Func>;
}

/** The control flow and data flow of all that a valid module can run. */
export class ModuleFlow {
  readonly shapes: Shapes;
  readonly pointers: Pointers;
  readonly folder: ConstantFolder;
  readonly types: ValueTypes;
  readonly variables: readonly Id[];
  readonly entries: readonly Entry[];
  /** By uid. Debug info and code that cannot run have none. */
  readonly values: (Value | undefined)[];
  readonly withUnknownOperands: ReadonlySet<Inst>;
  /** Each after those that it calls. */
  readonly flows = new Map<Func, FunctionFlow>();
  readonly cache: unknown[] = [];
  hasEndlessFunction = false;
  private readonly entryPoints: readonly EntryPoint[];
  private readonly callGraph: CallGraph;
  /** The functions that use a global, themselves or through calls. */
  private readonly reachersOf = memoized((variable: Id) => {
    const { ir } = this;
    const functions = new Set(ir.users(variable).map((user) => ir.functionOf(user)));
    for (const user of functions) if (user) for (const call of ir.users(user)) functions.add(ir.functionOf(call));
    return functions;
  });

  constructor(readonly ir: Module) {
    const unknown = ir.unknownInstructions.find((inst) => !INSTRUCTIONS.get(ir.op(inst)));
    if (unknown) throw new InputError(`opcode ${ir.op(unknown)} is newer than the grammar`);
    this.withUnknownOperands = new Set(ir.unknownInstructions);
    this.shapes = new Shapes(ir);
    this.folder = new ConstantFolder(ir);
    this.types = this.folder.types;
    this.values = new Array<Value | undefined>(ir.instLimit).fill(undefined);
    this.variables = ir.section(Section.Globals).flatMap((inst) => (isVariable(ir.op(inst)) ? ir.id(inst) : []));
    this.entryPoints = entryPointsOf(ir);
    this.callGraph = new CallGraph(ir);
    this.pointers = new Pointers(ir, this.shapes, (func, variable) => this.usesGlobal(func, variable));
    const roots = this.entryPoints.length > 0 ? this.entryPoints : exportsOf(ir);
    const starts = roots.map(({ func }) => func);
    const [recursive] = this.callGraph.recursions(starts).keys();
    if (recursive) throw new InputError(`function %${recursive} is recursive, so its cost has no bound`);
    const functions = this.callGraph.bottomUp(starts).filter((func) => ir.entryBlock(func));
    for (const func of functions) for (const parameter of ir.parameters(func)) this.pointers.addressOf(parameter);
    for (const variable of this.variables) this.pointers.addressOf(variable);
    for (const func of functions) this.build(func);
    this.entries = roots.map((root) => {
      const topDown = this.callGraph.bottomUp([root.func]).reverse();
      return { ...root, functions: this.reachedOf(topDown), named: new Set(topDown), cache: [] };
    });
  }

  isEntryPoint(func: Func): boolean {
    return this.entryPoints.some((entry) => entry.func === func);
  }

  /** The outputs that can be followed, of the entry points that a function may be part of. */
  outputCellsOf(func: Func): Id[] {
    const own = this.entryPoints.filter((entry) => entry.func === func);
    const entries = own.length > 0 ? own : this.entryPoints.filter(({ model }) => model === ExecutionModel.Geometry);
    const isCell = (id: Id): boolean => storageOf(this.ir, id) === StorageClass.Output && !!this.pointers.addressOf(id);
    return [...new Set(entries.flatMap((entry) => entry.interface))].filter(isCell);
  }

  /** The value of an operand, also if it comes through variables and arithmetic on constants. */
  constantOf(id: Id): Constant | undefined {
    return this.values[this.ir.def(id)]?.constant ?? this.folder.constantOf(id);
  }

  /** The variable, parameter or other value at which a pointer's access chains start, seen through local copies. */
  rootOf(pointer: Id): Id {
    const { ir } = this;
    for (let root = pointer; ;) {
      const value = this.values[ir.def(root)];
      const copied = value && value.origin !== value && !value.origin.cell && ir.id(value.origin.inst);
      const base = value && (basePointerOf(ir, value.inst) || copied);
      if (!base) return root;
      root = base;
    }
  }

  private build(func: Func): void {
    const { ir } = this;
    for (const inst of ir.body(ir.entryBlock(func)))
      if (ir.op(inst) === Op.Variable) this.pointers.addressOf(ir.id(inst));
    const flow = new FlowBuilder(this, func).build();
    this.flows.set(func, flow);
    this.hasEndlessFunction ||= !flow.graph.dominators.reaches(flow.graph.exit);
    for (const value of flow.values) {
      if (value.role === Role.Global) value.constant = this.folder.constantOf(ir.id(value.inst));
    }
    for (const value of flow.values) value.constant ??= this.fold(value);
  }

  private fold(value: Value): Constant | undefined {
    if (value.origin !== value) return value.origin.type === value.type ? value.origin.constant : undefined;
    if (value.role !== Role.Instruction || !value.firstInput?.from.constant || !value.type) return undefined;
    if (this.withUnknownOperands.has(value.inst)) return undefined;
    return this.folder.evaluate(value.inst, (id) => this.constantOf(id));
  }

  private reachedOf(topDown: readonly Func[]): FunctionFlow[] {
    const called = new Set([topDown[0]]);
    return topDown.flatMap((func) => {
      const flow = called.has(func) ? this.flows.get(func) : undefined;
      for (const { callee } of flow?.calls ?? []) called.add(callee.func);
      return flow ?? [];
    });
  }

  private usesGlobal(func: Func, variable: Id): boolean {
    return !this.ir.functionOf(this.ir.def(variable)) && this.reachersOf(variable).has(func);
  }
}

export const moduleFlowOf = perRevision(
  (ir) => [NO_ID, ...ir.functions()].map((func) => `${func}:${ir.revision(func)}`).join(),
  (ir) => new ModuleFlow(ir),
);

function exportsOf(ir: Module): Omit<Entry, 'functions' | 'named' | 'cache'>[] {
  return ir
    .definedFunctions()
    .filter((func) => isExported(ir, func))
    .map((func) => ({
      inst: ir.def(func),
      model: undefined,
      func,
      name: nameOf(ir, func) ?? `%${func}`,
      interface: [],
    }));
}
