import { hasDecoration } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { Decoration, Op } from '../../../spirv/generated/enums';
import { declaredType } from '../expressions/images';
import type { Context } from '../module/context';
import { Namespace, wantedName } from '../module/names';
import type { Type } from '../module/types';
import { join, Precision, token, type Code } from '../text/code';
import { isPrecise } from './idioms';

/** The names of one function. */
export class Locals {
  private readonly namespace: Namespace;

  constructor(private readonly cx: Context) {
    this.namespace = new Namespace(cx.namespace);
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
    return this.make(this.namespace.claim(wanted, id), ir.def(id), persists, (name) => {
      const declarator = cx.declarator(type, name, base);
      return qualifiers ? join([qualifiers, declarator]) : declarator;
    }).at(precision);
  }

  /** A variable that the module does not have, which serves an instruction. */
  invent(wanted: string, id: Id, type: Type | 'bool'): Code {
    const { cx } = this;
    const declare = (name: Code): Code => (type === 'bool' ? join(['bool ', name]) : cx.declarator(type, name));
    return this.make(this.namespace.claim(wanted, id), cx.ir.def(id), false, declare);
  }

  private make(name: string, inst: Inst, persists: boolean, declare: (name: Code) => Code): Code {
    const code = token('name', name, inst);
    code.variable = { inst, declaration: () => declare(code), persists };
    code.hasVariables = true;
    return code;
  }
}
