import { hasCapability } from '../../../ir/capabilities';
import { SetKind } from '../../../ir/extended-sets';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { Kind, Op } from '../../../spirv/generated/enums';
import { enumerantsIn, INSTRUCTIONS, type GrammarEntry } from '../../../spirv/grammar';
import { isExtInst, isTerminator } from '../../../spirv/opcodes';
import { CONTINUATION, OperandDecoder } from '../../../spirv/operands';
import { isReference } from '../module/context';
import { stringLiteral } from '../module/numbers';
import type { Type } from '../module/types';
import { call, Code, comment, join, token, type Part } from '../text/code';
import { declareInstruction, isPlace, placeOf, valueOf, type Operation } from './operation';

let decoder: OperandDecoder | undefined;

function kindsOf(ir: Module, inst: Inst): ArrayLike<Kind> {
  const entry = INSTRUCTIONS.get(ir.op(inst));
  if (!entry) return [];
  decoder ??= new OperandDecoder({ selectorWords: () => 1, extendedSet: () => undefined });
  decoder.decode(entry, ir.args(inst), 0, ir.argCount(inst));
  return decoder.kinds.slice(0, ir.argCount(inst));
}

/** The operands from `from` on. `ofId` writes an id. An enumerant is its number, with its name in a comment. */
export function rawOperands(ir: Module, inst: Inst, from: number, ofId: (index: number) => Part): Part[] {
  const kinds = kindsOf(ir, inst);
  const parts: Part[] = [];
  for (let index = from; index < ir.argCount(inst); index++) {
    const [word, kind = Kind.LiteralInteger] = [ir.literal(inst, index), kinds[index] as Kind | undefined];
    if (ir.isIdArg(inst, index)) parts.push(ofId(index));
    else if (kind === Kind.LiteralString) {
      parts.push(stringLiteral(ir.string(inst, index)));
      while (kinds[index + 1] === CONTINUATION) index++;
    } else {
      const names = kind === CONTINUATION ? [] : enumerantsIn(kind, word).flatMap((entry) => entry?.name ?? []);
      parts.push(names.length > 0 ? join([`${word} `, comment(`/* ${names.join(' | ')} */`)]) : String(word));
    }
  }
  return parts;
}

/** What a module must declare to use something, as GL_EXT_spirv_intrinsics states it. It ends in a comma. */
export function requirementsOf(ir: Module, entry: GrammarEntry): string {
  const capabilities = entry.capabilities.filter((capability) => hasCapability(ir, capability));
  const declared = ir.section(Section.Extensions).map((inst) => ir.string(inst, 0));
  const fromCapabilities = capabilities.flatMap((each) => enumerantsIn(Kind.Capability, each)[0]?.extensions ?? []);
  const extensions = [...new Set([...entry.extensions, ...fromCapabilities])].filter((name) => declared.includes(name));
  const list = (name: string, items: readonly unknown[]): string =>
    items.length > 0 ? `${name} = [${items.join(', ')}], ` : '';
  return (
    list(
      'extensions',
      extensions.map((name) => `"${name}"`),
    ) + list('capabilities', capabilities)
  );
}

function isSpelled(type: Type): boolean {
  const { keyword, op } = type.withoutArrays;
  return op === Op.TypeStruct || (keyword !== '' && !keyword.startsWith('__'));
}

/** These take more than a call can give them, so their intrinsics stay undeclared, and the text does not compile. */
const UNDECLARED = [Op.CopyMemory, Op.CopyLogical, Op.Phi, Op.SpecConstantOp, Op.FunctionCall];

/** The instruction under its own name, for what GLSL cannot say. */
export function intrinsic({ cx, ir, inst, scope, type }: Operation): Code {
  const op = ir.op(inst);
  const set = isExtInst(op) ? ir.importedSet(ir.arg(inst, 0)) : undefined;
  const extended = set?.instructions?.get(ir.literal(inst, 1));
  const entry = extended ?? INSTRUCTIONS.get(op);
  const from = extended ? 2 : 0;
  const ids = ir.args(inst);
  const isMemory = (id: Id): boolean => isPlace(cx, id) || ((op === Op.Load || op === Op.Store) && id === ids[0]);
  const args = rawOperands(ir, inst, from, (index) => {
    if (set && index === 0) return stringLiteral(set.name);
    return isMemory(ids[index]) ? placeOf(scope, ids[index]) : valueOf(scope, ids[index]);
  });
  const parameters = ids.slice(from).map((id, index) => {
    if (!ir.isIdArg(inst, from + index)) return 'spirv_literal int';
    const own = isMemory(id) ? cx.pointeeOf(id) : cx.typeOf(id);
    return isSpelled(own) ? join([isMemory(id) ? 'spirv_by_reference ' : '', cx.typeCode(own)]) : undefined;
  });
  // GLSL cannot tell two functions apart by their results.
  const isOverloaded =
    op === Op.Bitcast || (type.id !== 0 && op !== Op.Load && type !== cx.typeOf(ids[from]) && type.scalar !== 'bool');
  const suffix =
    isOverloaded && type.op !== Op.TypeVoid && isSpelled(type) ? cx.typeCode(type).text.replace(/\W+/g, '_') : '';
  const name = `__${entry?.name.replace(/\W/g, '_') ?? `Op${op}`}${suffix && `_${suffix}`}`;
  const isKnown = entry !== undefined && (!set || (extended !== undefined && set.kind === SetKind.Glsl));
  const isCall = !UNDECLARED.includes(op) && !isTerminator(op) && ir.functionOf(inst) !== 0 && !isReference(type);
  const hasTypes = (!ir.id(inst) || isSpelled(type)) && parameters.length === args.length;
  if (isKnown && isCall && hasTypes && parameters.every((parameter) => parameter !== undefined)) {
    const which = `${requirementsOf(ir, entry)}${set ? 'set = "GLSL.std.450", ' : ''}id = ${entry.value}`;
    declareInstruction(cx, which, type.id ? cx.typeCode(type) : join(['void']), name, parameters);
  }
  return call(token('intrinsic', name), args);
}
