import { InputError } from '../../base/errors';
import { decorationValue } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import type { NumberType } from '../../spirv/definitions';
import { Decoration, Op } from '../../spirv/generated/enums';
import { describeNumberType, parseNumber, UINT32 } from '../../spirv/text/numbers';
import type { Rule } from '../../ir/journal';
import type { Pass, PassContext } from '../utils/pass';
import { wouldEmptyArray } from './array-lengths';

const NEW_DEFAULT: Rule = {
  name: 'new-default-value',
  reason: '{0} has SpecId {#1}, for which a new default value was given.',
};

/** The text of each value by its SpecId, or what is wrong with the list. */
function parseDefaults(argument: string): Map<number, string> | string {
  const defaults = new Map<number, string>();
  for (const pair of argument.split(/\s+/).filter(Boolean)) {
    const [idText, value, ...excess] = pair.split(':');
    if (!value || excess.length > 0)
      return `takes pairs such as "1:100 2:true", with no space around the colon, not "${pair}"`;
    const specId = parseNumber(idText, UINT32)?.[0];
    if (specId === undefined) return `needs a SpecId before the colon of "${pair}"`;
    if (defaults.has(specId)) return `has two values for SpecId ${specId}`;
    defaults.set(specId, value);
  }
  return defaults.size > 0 ? defaults : 'needs at least one pair such as "1:100"';
}

function numberTypeOf(ir: Module, constant: Inst): NumberType {
  const type = ir.def(ir.type(constant));
  const [width, detail] = ir.args(type) as (number | undefined)[];
  if (ir.op(type) === Op.TypeFloat) return { kind: 'float', width: width!, encoding: detail };
  return { kind: detail ? 'signed' : 'unsigned', width: width! };
}

function setBoolean(editor: Editor, constant: Inst, specId: number, text: string): void {
  if (text !== 'true' && text !== 'false') throw new InputError(`SpecId ${specId} takes true or false, not "${text}"`);
  const op = text === 'true' ? Op.SpecConstantTrue : Op.SpecConstantFalse;
  if (op !== editor.ir.op(constant)) editor.rewrite(constant, op, []);
}

function setNumber(editor: Editor, constant: Inst, specId: number, text: string): void {
  const { ir } = editor;
  const type = numberTypeOf(ir, constant);
  const words = parseNumber(text, type);
  if (!words) throw new InputError(`SpecId ${specId} takes ${describeNumberType(type)}, not "${text}"`);
  const bits = words.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
  if (wouldEmptyArray(ir, ir.id(constant), bits)) {
    throw new InputError(`SpecId ${specId} is the length of an array, so it takes at least 1, not "${text}"`);
  }
  words.forEach((word, index) => editor.setArg(constant, index, word));
}

function run({ ir, editor, argument = '' }: PassContext): void {
  const defaults = parseDefaults(argument);
  if (typeof defaults === 'string') throw new InputError(defaults);
  for (const inst of ir.section(Section.Globals)) {
    const op = ir.op(inst);
    if (op < Op.SpecConstantTrue || op > Op.SpecConstant) continue;
    const specId = decorationValue(ir, ir.id(inst), Decoration.SpecId);
    if (specId === undefined || !defaults.has(specId)) continue;
    editor.step(NEW_DEFAULT, inst, specId);
    (op === Op.SpecConstant ? setNumber : setBoolean)(editor, inst, specId, defaults.get(specId)!);
  }
}

export const setSpecConstDefaultValue: Pass = {
  name: 'set-spec-const-default-value',
  description: 'Sets the default values of specialization constants by their SpecId.',
  changesBehaviour: true,
  parameter: {
    placeholder: '"ID:VALUE ..."',
    isRequired: true,
    complaint(argument) {
      const defaults = parseDefaults(argument);
      return typeof defaults === 'string' ? defaults : undefined;
    },
  },
  run,
};
