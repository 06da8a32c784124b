import type { ModuleDiff } from '../../../core/diff/diff';
import type { IndexedModule } from '../../../core/diff/indexed-module';
import { Op } from '../../../core/spirv/generated/enums';
import { Printer } from '../../../core/spirv/text/printer';

const COUNTED = {
  blocks: Op.Label,
  loops: Op.LoopMerge,
  selections: Op.SelectionMerge,
  phis: Op.Phi,
  variables: Op.Variable,
  loads: Op.Load,
  stores: Op.Store,
  calls: Op.FunctionCall,
};

export type FunctionMetrics = Record<keyof typeof COUNTED | 'instructions', number> & {
  /** Its OpFunction, counted from 1 in file order. */
  readonly inst: number;
};

export interface FunctionComparison {
  /** As the disassembly has it, with the %. */
  readonly name: string;
  /** Missing if only the other module has the function. */
  readonly a: FunctionMetrics | undefined;
  readonly b: FunctionMetrics | undefined;
  readonly identical: boolean;
}

/** The functions of A in their order, then those that only B has. */
export function compareFunctions(diff: ModuleDiff): FunctionComparison[] {
  const { a, b, toA, toB } = diff;
  const printerA = new Printer(a.words);
  const printerB = new Printer(b.words);
  const ofA = functionsOf(a).map((func) => ({
    name: `%${printerA.name(a.id(func))}`,
    a: metricsOf(a, func),
    b: toB[func] ? metricsOf(b, toB[func]) : undefined,
    identical:
      instructionsOf(a, func).every((inst) => diff.changeOfA(inst) === 'same') &&
      instructionsOf(b, toB[func]).every((inst) => diff.changeOfB(inst) === 'same'),
  }));
  const onlyB = functionsOf(b)
    .filter((func) => !toA[func])
    .map((func) => ({ name: `%${printerB.name(b.id(func))}`, a: undefined, b: metricsOf(b, func), identical: false }));
  return [...ofA, ...onlyB];
}

function functionsOf(module: IndexedModule): number[] {
  return module.units.map(({ head }) => head).filter((head) => module.op(head) === Op.Function);
}

function instructionsOf(module: IndexedModule, func: number): number[] {
  return Array.from({ length: module.unitOf(func).end - func }, (_, index) => func + index);
}

function metricsOf(module: IndexedModule, func: number): FunctionMetrics {
  const ops = instructionsOf(module, func).map((inst) => module.op(inst));
  const counts = Object.entries(COUNTED).map(([name, op]) => [name, ops.filter((each) => each === op).length]);
  return {
    inst: func,
    instructions: ops.length,
    ...(Object.fromEntries(counts) as Record<keyof typeof COUNTED, number>),
  };
}
