import { Version } from '../spirv/binary';
import { Decoration, LinkageType, Op, StorageClass, type ExecutionModel } from '../spirv/generated/enums';
import { findDecoration } from './decorations';
import type { Func, Id, Inst } from './handles';
import type { Module } from './module';
import { Section } from './sections';

export interface EntryPoint {
  readonly inst: Inst;
  readonly model: ExecutionModel;
  readonly func: Func;
  readonly name: string;
  readonly interface: readonly Id[];
}

export function entryPointsOf(ir: Module): EntryPoint[] {
  return ir
    .section(Section.EntryPoints)
    .filter((inst) => ir.op(inst) === Op.EntryPoint)
    .map((inst) => ({
      inst,
      model: ir.literal(inst, 0),
      func: ir.arg(inst, 1),
      name: ir.string(inst, 2),
      interface: ir.idArgs(inst).slice(1),
    }));
}

export function linkageOf(ir: Module, id: Id): LinkageType | undefined {
  const inst = findDecoration(ir, id, Decoration.LinkageAttributes);
  return inst ? ir.literal(inst, ir.argCount(inst) - 1) : undefined;
}

/** Whether another module may link to this function or variable. */
export function isExported(ir: Module, id: Id): boolean {
  const linkage = linkageOf(ir, id);
  return linkage !== undefined && linkage !== LinkageType.Import;
}

export function listsAllGlobals(ir: Module): boolean {
  return ir.version >= (Version.V1_4 as number);
}

export function belongsInInterface(ir: Module, variable: Id): boolean {
  const storage: StorageClass = ir.literal(ir.def(variable), 0);
  return listsAllGlobals(ir)
    ? storage !== StorageClass.Function
    : storage === StorageClass.Input || storage === StorageClass.Output;
}
