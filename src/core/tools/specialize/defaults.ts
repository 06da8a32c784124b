// Gives specialization constants new defaults, which is what a driver takes where a pipeline sets none.
import { workgroupOf } from '../../analysis/workgroup';
import { InputError } from '../../base/errors';
import { specializationOf } from '../../exec/scenes/constants';
import { constantsOf } from '../../exec/scenes/declarations';
import { parseValue } from '../../exec/scenes/value-text';
import { Editor } from '../../ir/editor';
import { entryPointsOf } from '../../ir/entry-points';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { setSpecConstDefaultValue } from '../../passes/spec-constants/set-default-values';
import { defaultIntegerOf } from '../../semantics/constants/spec-defaults';
import { writeBinary } from '../../spirv/binary';
import { Op } from '../../spirv/generated/enums';
import { LENIENT } from '../../verifier/problems';
import { readModule, requireValid, type ReadOptions } from '../../verifier/read-module';
import { isKeyOf, keyOf, unknownConstant, type NamedConstant, type Specialization } from './choices';

export function namedConstantsOf(ir: Module): NamedConstant[] {
  return constantsOf(ir).map(({ name, address }) => ({ name, specId: Number(address) }));
}

/** The same by ids, which outlast a pass that strips names. A key or a value that does not fit is an InputError. */
export function byIds(ir: Module, spec: Specialization): Specialization {
  const constants = namedConstantsOf(ir);
  const values: Record<string, string> = {};
  for (const [key, text] of Object.entries(spec)) {
    const constant = constants.find((each) => isKeyOf(key, each));
    if (!constant) throw new InputError(unknownConstant(key, constants, 'the shader has no'));
    if (constant.specId in values) throw new InputError(`${keyOf(constant)} is given by its name and by its id`);
    values[constant.specId] = String(specializationOf(ir, key, parseValue(key, text)).value);
  }
  return values;
}

/** In place. It leaves out an id that the module lacks, as a driver does: a pass may have removed the constant. */
export function setDefaults(ir: Module, ids: Specialization): void {
  const pairs = Object.entries(ids).map((pair) => pair.join(':'));
  if (pairs.length === 0) return;
  const before = emptySizesOf(ir);
  const editor = new Editor(ir, { maxIdBound: Infinity });
  setSpecConstDefaultValue.run({ ir, editor, options: {}, argument: pairs.join(' ') });
  const emptied = emptySizesOf(ir).find((size) => !before.includes(size));
  if (emptied) throw new InputError(`with these values, ${emptied} is below 1`);
}

function emptySizesOf(ir: Module): string[] {
  const arrays = ir
    .section(Section.Globals)
    .filter((inst) => ir.op(inst) === Op.TypeArray && (defaultIntegerOf(ir, ir.arg(inst, 1)) ?? 1) < 1);
  const entries = entryPointsOf(ir).filter(({ func, model }) => workgroupOf(ir, func, model)?.size.some((n) => n < 1));
  return [
    ...arrays.map((inst) => `the length of array type %${ir.id(inst)}`),
    ...entries.map(({ name }) => `the workgroup size of ${name}`),
  ];
}

export function readSpecializable(bytes: Uint8Array, options: ReadOptions): Module {
  const source = readModule(bytes, options);
  requireValid(source, { ...LENIENT, maxIdBound: options.maxIdBound });
  return source.ir;
}

/** As `setDefaults`, to a binary. */
export function withDefaults(ir: Module, ids: Specialization): Uint8Array {
  setDefaults(ir, ids);
  return writeBinary(ir.toWords());
}
