import { memoized } from '../../base/maps';
import { nameOf } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { perModule } from '../../ir/module-cache';
import { Shape } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import type { PathStep } from './layout';

/** By struct, and then by member. */
const memberNamesIn = perModule((ir) => memoized((struct: Id) => givenMemberNamesOf(ir, struct)));

export function givenMemberNamesOf(ir: Module, struct: Id): (string | undefined)[] {
  const names: string[] = [];
  for (const inst of ir.annotations(struct))
    if (ir.op(inst) === Op.MemberName) names[ir.literal(inst, 1)] = ir.string(inst, 2);
  return names;
}

/** Empty for a block that the source left without a name, whose members stand alone. */
export function variableNameOf(ir: Module, variable: Id): string {
  return nameOf(ir, variable) ?? `%${variable}`;
}

/** As source would write it, such as `lights[2].color.x`. */
export function pathName(ir: Module, root: string, path: readonly PathStep[]): string {
  const selectors = path.map(({ type, index }) => {
    if (type.shape === Shape.Struct) return `.${memberNamesIn(ir)(type.id)[index] || `_${index}`}`;
    return type.shape === Shape.Vector && type.count! <= 4 ? `.${'xyzw'[index]}` : `[${index}]`;
  });
  return (root + selectors.join('')).replace(/^\./, '') || '(unnamed)';
}
