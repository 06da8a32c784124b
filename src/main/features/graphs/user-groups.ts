import type { Inst } from '../../../core/ir/handles';
import type { Comparison } from '../../../core/session/comparison';
import type { CodeToken, Line } from '../../../core/session/models';
import type { Stage } from '../../../core/session/stage';

/** Fewer users than this are shown one by one. */
const MIN_GROUPED = 17;
/** Above any opcode, and any uid of a module within the limits. */
const KEY_LIMIT = 2 ** 27;

export type Grouping = 'opcode' | 'block';

export interface UserGroup {
  /** Its uid is negative, and the same from pass to pass. */
  readonly line: Line;
  readonly members: readonly Inst[];
}

/** The largest first. Undefined if the users are few, or all alike. */
export function groupUsers(
  comparison: Comparison,
  stage: Stage,
  value: Inst,
  users: readonly Inst[],
  grouping: Grouping,
): UserGroup[] | undefined {
  if (users.length < MIN_GROUPED) return undefined;
  const { ir } = stage;
  const byKey = new Map<number, Inst[]>();
  for (const user of users) {
    const key = grouping === 'opcode' ? ir.op(user) : stage.uidOf(ir.blockOf(user));
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)!.push(user);
  }
  if (byKey.size === 1) return undefined;
  const tokenOf = (user: Inst): CodeToken => {
    const block = ir.blockOf(user);
    if (grouping === 'block') return { kind: 'id', text: block ? stage.name(block) : 'In no block' };
    const { text } = stage.tokens(user).find(({ kind }) => kind === 'opcode')!;
    return { kind: 'opcode', text: text.replace(/^Op/, '') };
  };
  const isTouched = (user: Inst): boolean => comparison.changeAt(comparison.rowOf(user)) !== 'same';
  return Array.from(byKey, ([key, members]): UserGroup => {
    const uid = -(value * KEY_LIMIT + key);
    const change = members.some(isTouched) ? 'changed' : 'same';
    return { line: { uid, number: 0, change, tokens: [tokenOf(members[0])] }, members };
  }).sort((a, b) => b.members.length - a.members.length);
}
