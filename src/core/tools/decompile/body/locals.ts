import { hasDecoration } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import { Decoration, Op } from '../../../spirv/generated/enums';
import { declaredType } from '../expressions/images';
import type { Context } from '../module/context';
import { suffixed, wantedName } from '../module/names';
import type { Type } from '../module/types';
import { join, Precision, token, type Code } from '../text/code';
import { isPrecise } from './idioms';

/** The names of one function. A variable that is declared again as it was is the same object. */
export class Locals {
  /** Whether two have wanted one name, so that their names depend on which was first. */
  hasClash = false;
  /** By name. An invented variable's `owner` is the complement of its id. */
  private readonly taken = new Map<string, { owner: number; manner: string; code: Code }>();

  constructor(public cx: Context) {}

  get hasDeclared(): boolean {
    return this.taken.size > 0;
  }

  /** The variable for a value, a parameter or an OpVariable. */
  declare(id: Id, type: Type, persists: boolean): Code {
    const { cx } = this;
    const { ir } = cx;
    const isAnnotated = ir.isAnnotated(id);
    const wanted =
      isAnnotated || ir.hasDebugUses(id) || ir.opOf(id) === Op.Variable || ir.opOf(id) === Op.FunctionParameter
        ? wantedName(ir, id, cx.options)
        : '';
    const precision = cx.precision(type, cx.isRelaxed(id));
    const isRestricted =
      isAnnotated && hasDecoration(ir, id, Decoration.RestrictPointer) && ir.opOf(id) !== Op.Variable;
    const qualifiers =
      (isAnnotated && isPrecise(ir, id) ? 'precise ' : '') +
      (isRestricted ? 'restrict ' : '') +
      (precision === Precision.Medium ? 'mediump ' : '');
    const base = type.isHandle ? declaredType(cx, id, type) : undefined;
    return this.make(wanted, id, id, `${qualifiers}${base?.text ?? type.id}`, persists, (name) => {
      const declarator = cx.declarator(type, name, base);
      return qualifiers ? join([qualifiers, declarator]) : declarator;
    }).at(precision);
  }

  /** A variable that the module does not have, which serves an instruction. */
  invent(wanted: string, id: Id, type: Type | 'bool'): Code {
    const { cx } = this;
    const declare = (name: Code): Code => (type === 'bool' ? join(['bool ', name]) : cx.declarator(type, name));
    return this.make(wanted, id, ~id, type === 'bool' ? type : String(type.id), false, declare);
  }

  private make(
    wanted: string,
    id: Id,
    owner: number,
    manner: string,
    persists: boolean,
    declare: (name: Code) => Code,
  ): Code {
    const inst = this.cx.ir.def(id);
    const name = this.freeName(wanted || `_${id}`, id, owner);
    const known = this.taken.get(name);
    if (known?.manner === manner && known.code.def === inst && known.code.variable!.persists === persists)
      return known.code;
    const code = token('name', name, inst);
    code.variable = { inst, declaration: () => declare(code), persists, number: 0 };
    code.hasVariables = true;
    this.taken.set(name, { owner, manner, code });
    return code;
  }

  private freeName(wanted: string, id: Id, owner: number): string {
    for (let name = wanted; ; name = suffixed(name, id)) {
      if (this.cx.namespace.has(name)) continue;
      if ((this.taken.get(name)?.owner ?? owner) === owner) return name;
      this.hasClash = true;
    }
  }
}
