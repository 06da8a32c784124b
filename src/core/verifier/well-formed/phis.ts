import type { Cfg, Node } from '../../analysis/cfg';
import { Capability, Op } from '../../spirv/generated/enums';
import { mayHaveCapability } from '../../ir/capabilities';
import type { Inst } from '../../ir/handles';
import { describeType } from '../utils/describe';
import { expectValueType } from '../utils/expectations';
import type { Verification } from '../utils/verification';

/** Each phi has one value of its own type for each predecessor block. */
export function checkPhis(check: Verification, cfg: Cfg): void {
  const { ir } = check;
  /** By node, the last phi that still needs an entry for it; the phi's complement once it has one. */
  const awaited = new Int32Array(cfg.size);
  for (let node = 0; node < cfg.size; node++) {
    for (let inst = ir.next(ir.def(cfg.blocks[node])); mayPrecedePhi(ir.op(inst)); inst = ir.next(inst)) {
      if (ir.op(inst) === Op.Phi) checkPhi(check, cfg, node, inst, awaited);
    }
  }
}

function mayPrecedePhi(op: Op): boolean {
  return op === Op.Phi || op === Op.Line || op === Op.NoLine || op === Op.ExtInst;
}

function checkPhi(check: Verification, cfg: Cfg, node: Node, phi: Inst, awaited: Int32Array): void {
  const { ir } = check;
  if (!canJoin(check, ir.opOf(ir.type(phi)))) {
    check.report(phi, `OpPhi cannot join values of type ${describeType(ir, ir.type(phi))}`);
    return;
  }
  for (const predecessor of cfg.predecessors[node]) awaited[predecessor] = phi;
  for (let i = 0; i < ir.argCount(phi); i += 2) {
    const block = ir.arg(phi, i + 1);
    const from = cfg.node(block);
    if (awaited[from] === ~phi) {
      check.report(phi, `the phi has two entries for block %${block}`);
      return;
    }
    if (awaited[from] !== phi) {
      check.report(phi, `the phi has an entry for block %${block}, which does not branch to %${cfg.blocks[node]}`);
      return;
    }
    awaited[from] = ~phi;
    if (!expectValueType(check, phi, ir.arg(phi, i), ir.type(phi), 'the phi')) return;
  }
  const missing = cfg.predecessors[node].find((predecessor) => awaited[predecessor] === phi);
  if (missing !== undefined) check.report(phi, `the phi has no entry for its predecessor %${cfg.blocks[missing]}`);
}

function canJoin(check: Verification, type: Op): boolean {
  const isImage =
    type === Op.TypeSampledImage || (check.isShader && (type === Op.TypeImage || type === Op.TypeSampler));
  if (!isImage) return type !== Op.TypeVoid;
  return Boolean(check.options.beforeHlslLegalization) || mayHaveCapability(check.ir, Capability.BindlessTextureNV);
}
