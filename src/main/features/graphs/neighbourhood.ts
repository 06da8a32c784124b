import { NO_INST, type Func, type Id, type Inst } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { Section } from '../../../core/ir/sections';
import { NO_ROW, type Comparison } from '../../../core/session/comparison';
import { lineAt } from '../../../core/session/listing';
import type { Neighbourhood, Side, ValueNode } from '../../../core/session/models';
import type { Stage } from '../../../core/session/stage';
import { Op, StorageClass } from '../../../core/spirv/generated/enums';
import { groupUsers, type Grouping, type UserGroup } from './user-groups';

/** How many neighbours a side shows when it opens. */
const FIRST_PAGE = 8;

type Item = Inst | UserGroup;

/** Asks for so many of a node's neighbours on one side; 0 closes that side. */
export interface Expansion {
  readonly uid: number;
  readonly side: Side;
  /** Without it, the first few. */
  readonly count?: number;
}

export interface NeighbourhoodRequest {
  /** If the listing does not hold it, the graph starts from a result of `func`. */
  readonly centre: number;
  readonly func: Func;
  readonly expansions: readonly Expansion[];
  readonly grouping: Grouping;
}

/** The def-use graph around an instruction. For one that the pass removed, it is the graph from before the pass. */
export function neighbourhoodOf(
  comparison: Comparison,
  { centre, func, expansions, grouping }: NeighbourhoodRequest,
): Neighbourhood {
  const row = comparison.rowOf(centre);
  const stage = row === NO_ROW ? comparison.after : comparison.stageAt(row);
  const { ir } = stage;
  const root = row === NO_ROW ? startingPoint(ir, func) : stage.inst(centre);
  if (!root) return { nodes: [], edges: [] };

  // Three columns open by themselves: one on each side, or two on the only side that there is.
  const isOneSided = operandsOf(ir, root).length === 0 || usersOf(stage, root).length === 0;
  const reached = new Map<Item, { via: ValueNode['via']; depth: number }>([[root, { via: undefined, depth: 0 }]]);
  const nodes = new Map<number, ValueNode>();
  for (const [item, { via, depth }] of reached) {
    const uid = typeof item === 'number' ? item : item.line.uid;
    const expand = (side: Side, neighbours: readonly Inst[], groups?: readonly UserGroup[]): ValueNode[Side] => {
      const opensItself =
        depth === 0 || (depth === 1 && isOneSided && via?.side === side && uid > 0 && reached.size <= FIRST_PAGE);
      const asked = expansions.find((expansion) => expansion.uid === uid && expansion.side === side);
      const shown = (groups ?? neighbours).slice(0, asked?.count ?? (asked || opensItself ? FIRST_PAGE : 0));
      for (const other of shown) if (!reached.has(other)) reached.set(other, { via: { uid, side }, depth: depth + 1 });
      return {
        total: neighbours.length,
        shown: shown.length,
        groupCount: groups?.length,
        isComplete: neighbours.every((other) => reached.has(other)),
      };
    };
    if (typeof item === 'number') {
      const users = usersOf(stage, item);
      nodes.set(uid, {
        line: lineAt(comparison, comparison.rowOf(uid), 'brief', stage),
        type: ir.type(item) ? stage.name(ir.type(item)) : '',
        via,
        operands: expand('operands', operandsOf(ir, item)),
        users: expand('users', users, groupUsers(comparison, stage, item, users, grouping)),
      });
    } else {
      const { line, members } = item;
      const [operands, users] = [expand('operands', []), expand('users', members)];
      nodes.set(uid, { line, firstMember: members[0], type: '', via, operands, users });
    }
  }
  const edges = [...nodes].flatMap(([user, { via }]) => {
    const definitions = new Set<number>(user > 0 ? operandsOf(ir, stage.inst(user)) : []);
    // The users of a type or a label need it in a way that `operandsOf` leaves out.
    if (via?.side === 'users') definitions.add(via.uid);
    // The edge to a member of a group goes by way of the group.
    if (via && via.uid < 0) definitions.delete(nodes.get(via.uid)!.via!.uid);
    return [...definitions].filter((uid) => nodes.has(uid)).map((definition) => ({ definition, user }));
  });
  return { nodes: [...nodes.values()], edges };
}

/** What an instruction computes with. Its type, its extended set and a phi's blocks would only be noise. */
function operandsOf(ir: Module, inst: Inst): Inst[] {
  const noise = ir.op(inst) === Op.Phi ? Op.Label : Op.ExtInstImport;
  return [...new Set(ir.idArgs(inst).map((id) => ir.def(id)))].filter((def) => def && ir.op(def) !== noise);
}

function usersOf(stage: Stage, inst: Inst): Inst[] {
  const id = stage.ir.id(inst);
  return id ? stage.inFileOrder(new Set(stage.ir.users(id))) : [];
}

/** The last thing that a function gives to the world outside it, or failing that its last computation. */
function startingPoint(ir: Module, func: Func): Inst {
  const code = func ? ir.functionInstructions(func) : ir.section(Section.Globals);
  const isResult = (inst: Inst): boolean =>
    ir.op(inst) === Op.ReturnValue ||
    ir.op(inst) === Op.ImageWrite ||
    (ir.op(inst) === Op.Store && isSeenOutside(ir, ir.arg(inst, 0)));
  return code.findLast(isResult) ?? code.findLast((inst) => ir.id(inst) && ir.op(inst) !== Op.Label) ?? NO_INST;
}

function isSeenOutside(ir: Module, pointer: Id): boolean {
  const storage = ir.literal(ir.def(ir.typeOf(pointer)), 0);
  return storage !== (StorageClass.Function as number) && storage !== (StorageClass.Private as number);
}
