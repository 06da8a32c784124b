import { isBlock } from '../../../ir/decorations';
import type { Inst } from '../../../ir/handles';
import { Decoration, Kind, Op } from '../../../spirv/generated/enums';
import { enumerantName } from '../../../spirv/grammar';
import type { Context } from '../module/context';
import type { Member } from '../module/structs';
import type { Type } from '../module/types';
import { comment, join, Precision, token, type Code, type Part } from '../text/code';
import { Line } from '../text/part';
import { layoutOf, type Packing } from './layouts';
import { memoryWords, qualifiersOf, qualifierText, type Qualifiers } from './qualifiers';

export function precisionWords(cx: Context, type: Type, isRelaxed: boolean): string[] {
  return cx.precision(type, isRelaxed) === Precision.Medium ? ['mediump'] : [];
}

function memberLine(cx: Context, member: Member, { layout, words }: Qualifiers, name = member.name): Line {
  const precision = precisionWords(cx, member.type, member.decorations.has(Decoration.RelaxedPrecision));
  const declarator = cx.declarator(member.type, token('member', name, member.def));
  return new Line(join([qualifierText({ layout, words: [...words, ...precision] }), declarator, ';']), member.def, 1);
}

export function braced(head: readonly Part[], members: readonly Line[], tail: readonly Part[], inst: Inst): Line[] {
  const first = new Line(join([...head, ' {']), inst);
  const body =
    members.length > 0 ? members : [new Line(join(['int empty; ', comment('// GLSL needs a member')]), inst, 1)];
  first.foldLength = body.length;
  return [first, ...body, new Line(join(['}', ...tail, ';']), inst)];
}

export function structLines(cx: Context, struct: Type): Line[] {
  // GLSL lets only the members of a block have these.
  const marks = ({ decorations }: Member): string[] =>
    [Decoration.Volatile, Decoration.Coherent]
      .filter((each) => decorations.has(each))
      .map((each) => `__${enumerantName(Kind.Decoration, each)}`);
  const members = cx
    .members(struct)
    .map((member) => memberLine(cx, member, { layout: [], words: isBlock(cx.ir, struct.id) ? [] : marks(member) }));
  return braced(['struct ', cx.typeCode(struct)], members, [], cx.ir.def(struct.id));
}

export interface Block {
  readonly members: readonly Member[];
  readonly inst: Inst;
  readonly qualifiers: Qualifiers;
  /** Such as `uniform`. */
  readonly storage: string;
  readonly name: Code;
  /** What follows the closing brace. */
  readonly instance: readonly Part[];
  readonly memberNames?: readonly string[];
  /** The one that GLSL gives it by itself. Undefined if it is not laid out. */
  readonly packing?: Packing;
}

export function blockLines(
  cx: Context,
  { members: all, inst, qualifiers, storage, name, instance, memberNames, packing }: Block,
): Line[] {
  const layout = packing && layoutOf(cx, all, packing);
  const packings = layout && layout.packing !== packing ? [layout.packing ?? '__explicit_layout'] : [];
  if (layout?.packing === 'scalar' || (layout?.packing === 'std430' && packing === 'std140'))
    cx.require('EXT_scalar_block_layout');
  const wordsOf = ({ decorations }: Member): string[] =>
    storage === 'buffer' ? memoryWords(decorations) : decorations.has(Decoration.Patch) ? ['patch'] : [];
  const shared =
    all.length > 0 ? wordsOf(all[0]).filter((word) => all.every((member) => wordsOf(member).includes(word))) : [];
  const members = all.map((member, index) => {
    const own = qualifiersOf(cx, member.decorations);
    const captured = member.decorations.get(Decoration.Offset)?.[0];
    if (layout) own.layout.push(...layout.members[index]);
    else if (captured !== undefined && storage === 'out') own.layout.push(`xfb_offset = ${captured}`);
    own.words.splice(
      0,
      Infinity,
      ...[...own.words, ...(storage === 'buffer' ? wordsOf(member) : [])].filter((word) => !shared.includes(word)),
    );
    return memberLine(cx, member, own, memberNames?.[index]);
  });
  const words = [...new Set([...qualifiers.words, ...shared])];
  return braced(
    [qualifierText({ layout: [...packings, ...qualifiers.layout], words }), `${storage} `, name],
    members,
    instance,
    inst,
  );
}

/** No access may claim more of an address than this. */
function alignmentOf(type: Type): number {
  const parts = new Set([type]);
  let widest = 8;
  for (const { scalar, width, op, element, members } of parts) {
    widest = Math.max(widest, op === Op.TypePointer ? 64 : scalar ? width : 0);
    for (const part of element ? [element] : members) parts.add(part);
  }
  return widest / 8;
}

/** A pointer type into physical storage. */
export function referenceLines(cx: Context, pointer: Type): Line[] {
  const inst = cx.ir.def(pointer.id);
  const pointee = cx.type(pointer.pointee);
  const qualifiers = { layout: ['buffer_reference', `buffer_reference_align = ${alignmentOf(pointee)}`], words: [] };
  const block = {
    inst,
    qualifiers,
    storage: 'buffer',
    name: cx.typeCode(pointer),
    instance: [],
    packing: 'std430' as const,
  };
  const whole: Member = { type: pointee, name: 'value', def: inst, decorations: new Map() };
  return blockLines(cx, { ...block, members: cx.isReferencedAsBlock(pointee) ? cx.members(pointee) : [whole] });
}
