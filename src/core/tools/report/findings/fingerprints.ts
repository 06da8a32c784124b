// What tells a finding from others of its kind in a later build, whatever the ids, lines and debug info.
import type { ModuleFlow } from '../../../analysis/flow/module-flow';
import { Role, type Value } from '../../../analysis/flow/values';
import { mixHash } from '../../../base/hash';
import type { Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import type { EntryPointReport, Finding } from '../model/types';

/** Far enough back to reach the variables of an expression, and no further, so that most edits miss it. */
const DEPTH = 4;
const MAX_OPERANDS = 4;
const HANDS_ON = [Op.Load, Op.SampledImage, Op.Image, Op.CopyObject, Op.AccessChain, Op.InBoundsAccessChain];

export function withFingerprints(module: ModuleFlow, report: EntryPointReport): EntryPointReport {
  const { ir } = module;
  const { descriptors, inputs, outputs } = report.interface;
  const addresses = new Map([
    ...descriptors.map(({ place, set = 0, binding = 0 }) => [place.uid, mixHash(set, binding)] as const),
    ...[...inputs, ...outputs].map(({ place, slots }) => [place.uid, slots.at(0)?.location ?? 0] as const),
  ]);
  const hashOfInst = (inst: Inst): number => {
    const isLiteral = ir.op(inst) === Op.Constant || ir.op(inst) === Op.Capability;
    return mixHash(ir.op(inst), isLiteral ? ir.literal(inst, 0) : (addresses.get(inst) ?? 0));
  };
  const hashOf = ({ origin }: Value, depth: number): number => {
    const operands = depth > 0 && origin.role === Role.Instruction ? origin.inputs().slice(0, MAX_OPERANDS) : [];
    return operands.reduce((hash, { from }) => mixHash(hash, hashOf(from, depth - 1)), hashOfInst(origin.inst));
  };
  const resourceOf = (inst: Inst): Finding['resource'] => {
    let def = module.values[inst] && ir.idArgs(inst).length > 0 ? ir.def(ir.idArgs(inst)[0]) : inst;
    while (HANDS_ON.includes(ir.op(def))) def = ir.def(ir.arg(def, 0));
    const descriptor = descriptors.find(({ place }) => place.uid === def);
    return descriptor && { name: descriptor.name, set: descriptor.set, binding: descriptor.binding };
  };
  const findings = report.findings.map((finding): Finding => {
    const inst = finding.place.uid as Inst;
    const value = module.values[inst];
    const fingerprint = (value ? hashOf(value, DEPTH) : hashOfInst(inst)).toString(16).padStart(8, '0');
    return { ...finding, fingerprint, resource: resourceOf(inst) };
  });
  return { ...report, findings };
}
