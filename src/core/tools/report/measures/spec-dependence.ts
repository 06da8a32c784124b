// Finds the specialization constants that decide an entry point's figures.
import type { Call, FunctionFlow } from '../../../analysis/flow/function-flow';
import type { Entry, ModuleFlow } from '../../../analysis/flow/module-flow';
import { Role, type Value } from '../../../analysis/flow/values';
import { append } from '../../../base/maps';
import { decorationValue } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { storageOf } from '../../../semantics/pointers';
import { BuiltIn, Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import { isVariable } from '../../../spirv/opcodes';
import type { SpecConstant } from '../model/interface-types';
import { DECISIONS, type Decision, type Dependence } from '../model/types';

const OWN_MEMORY = [StorageClass.Function, StorageClass.Private, StorageClass.Workgroup];

/** The data flow of all of an entry point's functions. */
class WholeFlow {
  readonly values: readonly Value[];
  private readonly acrossCalls = new Map<Value, Value[]>();

  constructor(functions: readonly FunctionFlow[]) {
    this.values = functions.flatMap(({ values }) => values);
    for (const call of functions.flatMap(({ calls }) => calls)) this.link(call);
  }

  /** All that the starts flow into, through values that `passes`. */
  reachedFrom(starts: readonly Value[], passes: (value: Value) => boolean): Set<Value> {
    const reached = new Set(starts);
    for (const value of reached) {
      for (let link = value.firstUse; link; link = link.nextUse) if (passes(link.to)) reached.add(link.to);
      for (const other of this.acrossCalls.get(value) ?? []) reached.add(other);
    }
    return reached;
  }

  private link({ callee, args, results }: Call): void {
    args.forEach((argument, slot) => append(this.acrossCalls, argument, callee.incoming[slot]));
    results.forEach((result, slot) => append(this.acrossCalls, callee.outgoing[slot], result));
  }
}

/** A constant decides a branch only if its value can settle that: a comparison with an input is made in any case. */
export function dependencesOf(module: ModuleFlow, entry: Entry, constants: readonly SpecConstant[]): Dependence[] {
  const { ir } = module;
  if (constants.length === 0) return [];
  const whole = new WholeFlow(entry.functions);
  const opaque = whole.values.filter(({ isOpaque }) => isOpaque);
  const atRunTime = whole.reachedFrom(opaque, () => true);
  const mayDecide = (value: Value): boolean =>
    !atRunTime.has(value) ||
    value.role !== Role.Instruction ||
    value.origin !== value ||
    [Op.LogicalAnd, Op.LogicalOr, Op.LogicalNot].includes(ir.op(value.inst));
  const globals = whole.values.filter(({ role }) => role === Role.Global);
  const branches = entry.functions.flatMap(({ graph }) =>
    graph.blocks.flatMap((block, node) => {
      const condition = graph.successors[node].length > 1 && module.values[ir.terminator(block)]?.firstInput?.from;
      const endsLoop = graph.loopOf[node]?.exits.some(({ from }) => from === node);
      return condition ? { condition, decision: endsLoop ? ('loops' as const) : ('branches' as const) } : [];
    }),
  );
  const found = new Map<number, Dependence>();
  for (const { name, specId, defaultValue: value, place } of constants) {
    const derived = derivedFrom(ir, place.uid as Inst);
    const starts = globals.filter(({ inst }) => derived.has(inst) && !isVariable(ir.op(inst)));
    const reached = whole.reachedFrom(starts, mayDecide);
    const own = new Set<Decision>(found.get(specId)?.decides);
    for (const { condition, decision } of branches) if (reached.has(condition)) own.add(decision);
    if ([...derived].some((inst) => isSize(ir, entry, inst))) own.add('sizes');
    const decides = DECISIONS.filter((decision) => own.has(decision));
    // A workgroup's size shares its id with a constant that has the name.
    const named = constants.find((other) => other.specId === specId && other.place.name);
    if (decides.length > 0) found.set(specId, { name: named?.name ?? name, specId, value, decides });
  }
  return [...found.values()];
}

/** With the constants, types, variables and execution modes that are made of it. */
function derivedFrom(ir: Module, constant: Inst): Set<Inst> {
  const derived = new Set([constant]);
  for (const inst of derived) {
    if (!ir.id(inst) || isVariable(ir.op(inst))) continue;
    for (const user of ir.users(ir.id(inst))) if (!ir.functionOf(user) || isVariable(ir.op(user))) derived.add(user);
  }
  return derived;
}

function isSize(ir: Module, { func, named }: Entry, inst: Inst): boolean {
  const id = ir.id(inst);
  if (ir.op(inst) === Op.ExecutionModeId) return ir.arg(inst, 0) === func;
  if (!isVariable(ir.op(inst))) return id > 0 && decorationValue(ir, id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize;
  return OWN_MEMORY.includes(storageOf(ir, id)) && ir.users(id).some((user) => named.has(ir.functionOf(user)));
}
