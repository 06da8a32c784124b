import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { perRevision } from '../../ir/module-cache';
import { Section } from '../../ir/sections';
import { Op } from '../../spirv/generated/enums';
import { asInteger, ConstantFolder, type Constant } from './folder';

const cachedDefaults = perRevision((ir) => ir.revision(NO_ID), defaultsOf);

/** The value that an integer constant has in a pipeline that specializes nothing. */
export function defaultIntegerOf(ir: Module, id: Id): number | undefined {
  const constant = cachedDefaults(ir).get(id);
  const bits = constant && asInteger(constant);
  return bits === undefined ? undefined : Number(bits);
}

function defaultsOf(ir: Module): Map<Id, Constant> {
  const folder = new ConstantFolder(ir);
  const values = new Map<Id, Constant>();
  const lookup = (id: Id): Constant | undefined => values.get(id);
  const evaluate = (inst: Inst): Constant | undefined => {
    const type = ir.type(inst);
    switch (ir.op(inst)) {
      case Op.SpecConstantTrue:
      case Op.SpecConstantFalse:
        return { type, value: ir.op(inst) === Op.SpecConstantTrue };
      case Op.SpecConstant:
        return { type, value: ir.args(inst).reduceRight((high, word) => (high << 32n) | BigInt(word), 0n) };
      case Op.SpecConstantComposite: {
        const parts = ir.args(inst).flatMap((part) => lookup(part) ?? []);
        return parts.length === ir.argCount(inst) ? { type, value: parts.map(({ value }) => value) } : undefined;
      }
      case Op.SpecConstantOp:
        return folder.evaluateSpecOperation(inst, lookup);
      default:
        return folder.constantOf(ir.id(inst));
    }
  };
  for (const inst of ir.section(Section.Globals)) {
    const value = ir.type(inst) ? evaluate(inst) : undefined;
    if (value) values.set(ir.id(inst), value);
  }
  return values;
}
