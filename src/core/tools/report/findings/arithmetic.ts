import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import { canRun } from '../../../analysis/flow/live-blocks';
import type { ModuleFlow } from '../../../analysis/flow/module-flow';
import type { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { append } from '../../../base/maps';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { bitWidthOf, elementTypeOf, scalarTypeOf } from '../../../ir/types';
import { floatsIn } from '../../../semantics/constants/folder';
import { scalarsOf } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { INSTRUCTIONS, opName } from '../../../spirv/grammar';
import { finding } from '../model/finding-kinds';
import type { Finding } from '../model/types';
import type { Places } from '../places/places';

export function arithmeticFindings(analysis: EntryAnalysis, places: Places): Finding[] {
  const module = analysis.module;
  const { ir } = module;
  const findings: Finding[] = [];
  const wide = new Map<FunctionFlow, Inst[]>();
  analysis.forEachInstruction((op, { inst, block, constant }, flow) => {
    if (op >= Op.UDiv && op <= Op.FMod && hasZero(module, ir.arg(inst, 1)) && canRun(flow, block)) {
      findings.push(
        finding('division-by-zero', places.of(inst), `The divisor of ${opName(op)} is always zero, in some component.`),
      );
    }
    if (constant || !isWide(ir, ir.type(inst))) return;
    const { category } = INSTRUCTIONS.get(op)!;
    if (op !== Op.ExtInst && category !== 'Arithmetic' && category !== 'Bit') return;
    append(wide, flow, inst);
  });
  for (const [{ func }, [first, ...others]] of wide) {
    const count = others.length > 0 ? `${others.length + 1} instructions that compute` : 'an instruction that computes';
    findings.push(
      finding('64-bit-arithmetic', places.of(first), `${places.functionName(func)} has ${count} with 64 bits.`),
    );
  }
  return findings;
}

function hasZero(module: ModuleFlow, divisor: Id): boolean {
  const constant = module.constantOf(divisor);
  const type = constant && module.types.of(constant.type);
  return !!type && (scalarsOf(constant.value).includes(0n) || floatsIn({ type, value: constant.value }).includes(0));
}

function isWide(ir: Module, type: Id): boolean {
  const scalar = scalarTypeOf(ir, ir.opOf(type) === Op.TypeMatrix ? elementTypeOf(ir, type, 0) : type);
  return (ir.opOf(scalar) === Op.TypeInt || ir.opOf(scalar) === Op.TypeFloat) && bitWidthOf(ir, scalar) === 64;
}
