import { memberDecorationsOf } from '../../../ir/decorations';
import { NO_INST, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Decoration, Op } from '../../../spirv/generated/enums';
import { Namespace, safeMemberName } from './names';
import type { Type } from './types';

export interface Member {
  readonly type: Type;
  readonly name: string;
  /** Its OpMemberName, or else the struct. */
  readonly def: Inst;
  readonly decorations: ReadonlyMap<Decoration, readonly number[]>;
}

export function membersOf(ir: Module, struct: Type): Member[] {
  const names = struct.members.map(() => NO_INST);
  for (const inst of ir.annotations(struct.id)) if (ir.op(inst) === Op.MemberName) names[ir.literal(inst, 1)] = inst;
  const decorations = struct.members.map(() => new Map<Decoration, readonly number[]>());
  for (const { member, decoration, parameters } of memberDecorationsOf(ir, struct.id))
    decorations.at(member)?.set(decoration, parameters);
  const namespace = new Namespace();
  return struct.members.map((type, index) => ({
    type,
    name: namespace.claim((names[index] && safeMemberName(ir.string(names[index], 2))) || `m${index}`, index),
    def: names[index] || ir.def(struct.id),
    decorations: decorations[index],
  }));
}
