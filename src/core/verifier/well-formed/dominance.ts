import { NO_NODE, type Cfg, type Node } from '../../analysis/cfg';
import type { Id, Inst } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import type { Fault, Verification } from '../utils/verification';

/**
 * Blocks follow their dominators, and definitions dominate their uses. The order within a block is the id check's
 * concern. Unreachable code may use any value.
 */
export function checkDominance(check: Verification, cfg: Cfg): void {
  const { ir } = check;
  for (let node = 0; node < cfg.size; node++) {
    if (!cfg.isReachable(node)) continue;
    const block = cfg.blocks[node];
    const dominator = cfg.dominators.parent[node];
    if (dominator > node)
      check.report(ir.def(block), `block %${block} comes before its dominator %${cfg.blocks[dominator]}`);
    for (let inst = ir.next(ir.def(block)); ir.blockOf(inst) === block; inst = ir.next(inst)) {
      const isPhi = ir.op(inst) === Op.Phi;
      for (let i = 0, count = ir.argCount(inst); i < count; i += isPhi ? 2 : 1) {
        if (!ir.isIdArg(inst, i)) continue;
        check.report(inst, useFault(check, cfg, inst, ir.arg(inst, i), isPhi ? cfg.node(ir.arg(inst, i + 1)) : node));
      }
    }
  }
}

/** `place` is the user's block or, for a phi, the predecessor that the value comes from. */
function useFault({ ir }: Verification, cfg: Cfg, user: Inst, id: Id, place: Node): Fault {
  const def = ir.def(id);
  const owner = ir.functionOf(def);
  const home = ir.blockOf(def);
  if (!owner || home === cfg.blocks[place] || ir.op(def) === Op.Function || !cfg.isReachable(place)) return;
  if (owner !== cfg.func) return `%${id} belongs to another function, %${owner}`;
  const node = ir.op(def) === Op.Label ? NO_NODE : cfg.node(home);
  if (node === NO_NODE || cfg.dominators.dominates(node, place)) return;
  const use = ir.op(user) === Op.Phi ? "the phi's predecessor" : 'its use in block';
  return `%${id} is defined in block %${home}, which does not dominate ${use} %${cfg.blocks[place]}`;
}
