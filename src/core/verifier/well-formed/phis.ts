import type { Cfg, Node } from '../../analysis/cfg';
import { mayHaveCapability } from '../../ir/capabilities';
import type { Inst } from '../../ir/handles';
import { Capability, Op } from '../../spirv/generated/enums';
import { describeType } from '../utils/describe';
import { expectValueType } from '../utils/expectations';
import type { Fault, Verification } from '../utils/verification';

/** Each phi has one value of its own type for each predecessor block. */
export function checkPhis(check: Verification, cfg: Cfg): void {
  const { ir } = check;
  /** By node, the last phi that still needs an entry for it; the phi's complement once it has one. */
  const awaited = new Int32Array(cfg.size);
  for (let node = 0; node < cfg.size; node++) {
    for (let inst = ir.next(ir.def(cfg.blocks[node])); mayPrecedePhi(ir.op(inst)); inst = ir.next(inst)) {
      if (ir.op(inst) === Op.Phi) check.report(inst, checkPhi(check, cfg, node, inst, awaited));
    }
  }
}

function mayPrecedePhi(op: Op): boolean {
  return op === Op.Phi || op === Op.Line || op === Op.NoLine || op === Op.ExtInst;
}

function checkPhi(check: Verification, cfg: Cfg, node: Node, phi: Inst, awaited: Int32Array): Fault {
  const { ir } = check;
  if (!canJoin(check, ir.opOf(ir.type(phi))))
    return `OpPhi cannot join values of type ${describeType(ir, ir.type(phi))}`;
  for (const predecessor of cfg.predecessors[node]) awaited[predecessor] = phi;
  for (let i = 0; i < ir.argCount(phi); i += 2) {
    const block = ir.arg(phi, i + 1);
    const from = cfg.node(block);
    if (awaited[from] === ~phi) return `the phi has two entries for block %${block}`;
    if (awaited[from] !== phi)
      return `the phi has an entry for block %${block}, which does not branch to %${cfg.blocks[node]}`;
    awaited[from] = ~phi;
    if (!expectValueType(check, phi, ir.arg(phi, i), ir.type(phi), 'the phi')) return;
  }
  const missing = cfg.predecessors[node].find((predecessor) => awaited[predecessor] === phi);
  return missing !== undefined && `the phi has no entry for its predecessor %${cfg.blocks[missing]}`;
}

function canJoin(check: Verification, type: Op): boolean {
  const isImage =
    type === Op.TypeSampledImage || (check.isShader && (type === Op.TypeImage || type === Op.TypeSampler));
  if (!isImage) return type !== Op.TypeVoid;
  return Boolean(check.options.beforeHlslLegalization) || mayHaveCapability(check.ir, Capability.BindlessTextureNV);
}
