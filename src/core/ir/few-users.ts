import type { Id, Inst } from './handles';
import type { Module } from './module';
import { Role } from './store';

/** As `Module.users`, but undefined for an id with more than `limit` uses, so the cost does not grow with them. */
export function fewUsersOf(ir: Module, id: Id, limit: number): Inst[] | undefined {
  const { nextUse, user } = ir.store;
  const users: Inst[] = [];
  for (let use = ir.store.firstUse(id, Role.Operand); use; use = nextUse[use]) {
    if (users.push(user[use] as Inst) > limit) return undefined;
  }
  return users;
}
