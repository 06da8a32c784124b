import type { Cfg, Node } from '../../analysis/cfg';
import { constructsOf, type Construct } from '../../analysis/constructs';
import { Induction, type LoopValues } from '../../analysis/induction';
import type { Block, Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { incomingValue } from '../../ir/phis';
import type { ConstantFolder } from '../../semantics/constants/folder';
import { Effect, effectOf } from '../../semantics/effects';
import { Op } from '../../spirv/generated/enums';
import type { Refusal } from '../utils/pass';

const SEVERAL_EXITS: Rule = {
  name: 'several-exits',
  reason: 'The loop of {0} is not unrolled: {1} is a second way out.',
};
const NO_TEST: Rule = {
  name: 'no-exit-test',
  reason: 'The loop of {0} is not unrolled: no test that each trip runs leads to {1}.',
};
const CONTINUES: Rule = {
  name: 'early-continue',
  reason: 'The loop of {0} is not unrolled: {1} skips the rest of a trip.',
};
const SEVERAL_ENTRIES: Rule = {
  name: 'several-entries',
  reason: 'The loop of {0} is not unrolled: {1} is a second way in.',
};
const UNKNOWN_TRIPS: Rule = {
  name: 'unknown-trip-count',
  reason: 'The loop of {0} is not unrolled: its trip count depends on {1}.',
};
const TOO_LONG: Rule = {
  name: 'too-many-trips',
  reason: 'The loop of {0} is not unrolled: {1} lets it run too often to copy each trip.',
};

/** The most instructions that unrolling one loop may add. */
const MAX_UNROLLED_SIZE = 250_000;

export interface CountedLoop {
  readonly header: Block;
  readonly preheader: Block;
  readonly latch: Block;
  /** The one conditional branch that decides when the loop ends, and its two targets. */
  readonly test: Inst;
  readonly stay: Block;
  readonly leave: Block;
  /** The branch to the merge block: the test, or a jump that follows only from it. */
  readonly exitBranch: Inst;
  /** All of its instructions, labels included, in file order. */
  readonly code: readonly Inst[];
  /** How many of those are not debug info. */
  readonly size: number;
  /** How often the test says to stay. */
  readonly trips: number;
}

/** How many copies of a trip it takes to unroll a loop by a factor. Those that are left over go in front of it. */
export function copiesFor(trips: number, factor: number): number {
  return trips <= factor ? trips : (trips % factor) + factor - 1;
}

/** `nodes` are the blocks of a loop that holds no other, in file order. Its copies must fit in `room` instructions. */
export function countLoop(
  ir: Module,
  folder: ConstantFolder,
  cfg: Cfg,
  loop: Construct,
  nodes: readonly Node[],
  room: number,
  factor: number,
): CountedLoop | Refusal {
  const constructs = constructsOf(ir, cfg);
  const branchOf = (node: Node): Inst => ir.terminator(cfg.blocks[node]);
  const isInLoop = (node: Node): boolean => constructs.innermost(node)?.loop === loop;
  const runsEachTrip = (node: Node): boolean => node === loop.header || constructs.enclosing(node) === loop;

  const entries = cfg.predecessors[loop.header].filter((node) => !isInLoop(node));
  if (entries.length > 1) return { rule: SEVERAL_ENTRIES, cause: branchOf(entries[1]) };
  const exits = cfg.predecessors[loop.merge].filter(isInLoop);
  if (exits.length > 1) return { rule: SEVERAL_EXITS, cause: branchOf(exits[1]) };
  let leave = loop.merge;
  let test = exits.at(0);
  while (test !== undefined && cfg.successors[test].length === 1 && test !== loop.header) {
    leave = test;
    test = cfg.predecessors[test].length === 1 ? cfg.predecessors[test][0] : undefined;
  }
  const latch = cfg.predecessors[loop.header].find(isInLoop);
  if (test === undefined || latch === undefined || !cfg.dominators.dominates(test, latch) || !runsEachTrip(test)) {
    return { rule: NO_TEST, cause: ir.def(cfg.blocks[loop.merge]) };
  }
  const stay = cfg.successors[test].find((node) => node !== leave);
  if (stay === undefined || ir.op(branchOf(test)) !== Op.BranchConditional)
    return { rule: NO_TEST, cause: ir.def(cfg.blocks[leave]) };
  const continues = loop.continueTarget === loop.header ? [] : cfg.predecessors[loop.continueTarget];
  const isPlain = (node: Node): boolean => node === test || (runsEachTrip(node) && cfg.successors[node].length === 1);
  const skip = [loop.header, ...continues].find((node) => !isPlain(node)) ?? continues.at(1);
  if (skip !== undefined) return { rule: CONTINUES, cause: branchOf(skip) };

  const shape = {
    header: cfg.blocks[loop.header],
    preheader: cfg.blocks[entries[0]],
    latch: cfg.blocks[latch],
    test: branchOf(test),
    stay: cfg.blocks[stay],
    leave: leave === loop.merge ? ir.arg(ir.mergeInst(cfg.blocks[loop.header]), 0) : cfg.blocks[leave],
    exitBranch: branchOf(exits[0]),
    code: nodes.flatMap((node) => [ir.def(cfg.blocks[node]), ...ir.body(cfg.blocks[node])]),
  };
  const size = shape.code.filter((inst) => effectOf(ir, inst) !== Effect.Debug).length;
  const maxCopies = Math.min(room, MAX_UNROLLED_SIZE) / size;
  const trips = countTrips(folder, shape, maxCopies);
  if (typeof trips !== 'number') return trips;
  const fits = trips < Infinity && copiesFor(trips, factor) <= maxCopies;
  return fits ? { ...shape, size, trips } : { rule: TOO_LONG, cause: shape.test };
}

function countTrips(
  folder: ConstantFolder,
  { header, preheader, latch, test, stay, code }: Omit<CountedLoop, 'size' | 'trips'>,
  maxSimulated: number,
): number | Refusal {
  const { ir } = folder;
  const definitions = new Map(code.map((inst, order) => [ir.id(inst), { inst, order }]));
  const values: LoopValues<Id> = {
    of: (id) => id,
    constantOf: (id) => folder.constantOf(id),
    counterOf(id) {
      const phi = ir.def(id);
      if (ir.op(phi) !== Op.Phi || ir.blockOf(phi) !== header) return undefined;
      return { first: folder.constantOf(incomingValue(ir, phi, preheader)), next: incomingValue(ir, phi, latch) };
    },
    definitionOf: (id) => definitions.get(id),
  };
  const induction = new Induction(folder, values, ir.arg(test, 0), ir.arg(test, 1) === stay);
  return induction.repeats(maxSimulated) ?? { rule: UNKNOWN_TRIPS, cause: ir.def(induction.unknown!) };
}
