import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { perModule } from '../../ir/module-cache';
import { Op } from '../../spirv/generated/enums';
import { baseOfInsert, insertion, storeAssignments } from './expressions/assignments';
import { expressionFor } from './expressions/expression';
import { isPlace, Operation, valueOf, type Scope } from './expressions/operation';
import type { DecompileOptions, ExpressionOptions, SourceToken } from './text/model';
import { Behaviour, behaviourOf } from './module/behaviour';
import type { Context } from './module/context';
import { CurrentContext } from './module/current-context';
import { globalCode } from './module/globals';
import { wantedName } from './module/names';
import { call, join, owned, separated, token, type Code } from './text/code';
import { assignment } from './text/syntax';
import { tokensOf } from './text/tokens';

const DEFAULT_DEPTH = 2;
/** However wide the operands are, no more instructions than this are written out. */
const MAX_INSTRUCTIONS = 48;
const MAX_PHI_OPERANDS = 8;

/** With the options that were asked for last. */
const lastOf = perModule((): { current?: CurrentContext } => ({}));

function contextOf(ir: Module, options: DecompileOptions): Context {
  const last = lastOf(ir);
  if (!last.current || last.current.options.nameOf !== options.nameOf || last.current.options.entry !== options.entry)
    last.current = new CurrentContext(ir, options);
  return last.current.context;
}

/** Writes out the operands of an instruction, whatever else uses them. */
class Nearby implements Scope {
  private left = MAX_INSTRUCTIONS;

  constructor(
    readonly cx: Context,
    private depth: number,
  ) {}

  code(id: Id): Code {
    const { cx } = this;
    const { ir } = cx;
    const def = ir.def(id);
    const op = ir.op(def);
    if (!ir.functionOf(def) || op === Op.Function) return globalCode(cx, id);
    // These are no shorter by their names.
    const isFree = op === Op.Load || op === Op.CompositeExtract || cx.typeOf(id).isHandle || isPlace(cx, id);
    const isNamed =
      [Op.Variable, Op.FunctionParameter, Op.Phi, Op.Undef, Op.Label].includes(op) || baseOfInsert(ir, def) !== NO_ID;
    if (isNamed || this.left-- <= 0 || (!isFree && (this.depth <= 0 || behaviourOf(ir, def) === Behaviour.Acts)))
      return this.name(id);
    this.depth -= isFree ? 0 : 1;
    const code = expressionFor(this, def);
    this.depth += isFree ? 0 : 1;
    return code;
  }

  isAbsorbed(): boolean {
    return false;
  }

  name(id: Id): Code {
    const { ir, options } = this.cx;
    if (ir.opOf(id) === Op.Label) return token('label', `label_${id}`, ir.def(id));
    return token('name', wantedName(ir, id, options) || `_${id}`, ir.def(id));
  }

  write(inst: Inst): Code {
    const { cx } = this;
    const { ir } = cx;
    const it = new Operation(this, inst);
    const id = ir.id(inst);
    if (
      id &&
      (!ir.functionOf(inst) || [Op.Variable, Op.FunctionParameter, Op.Undef, Op.Label, Op.Function].includes(it.op))
    )
      return this.code(id);
    const assignments = it.op === Op.Store || it.op === Op.CopyMemory ? storeAssignments(it) : undefined;
    if (assignments)
      return join(separated(assignments.slice(0, MAX_PHI_OPERANDS).map((sides) => assignment(...sides))));
    if (baseOfInsert(ir, inst))
      return join([
        this.name(id),
        ' = ',
        this.code(baseOfInsert(ir, inst)),
        ', ',
        assignment(...insertion(it, this.name(id))),
      ]);
    switch (it.op) {
      case Op.Phi: {
        const values = ir.args(inst).filter((_, index) => index % 2 === 0);
        const shown = values.slice(0, MAX_PHI_OPERANDS).map((value) => valueOf(this, value));
        return call('__phi', values.length > shown.length ? [...shown, '...'] : shown);
      }
      case Op.Branch:
        return join(['goto ', it.value(0)]);
      case Op.BranchConditional:
        return join(['if (', it.value(0), ')']);
      case Op.Switch:
        return join(['switch (', it.value(0), ')']);
      default:
        return expressionFor(this, inst);
    }
  }
}

/** One instruction as an expression, or as a statement without its semicolon. Its function is not decompiled. */
export function expressionOf(ir: Module, inst: Inst, options: ExpressionOptions = {}): SourceToken[] {
  return tokensOf(owned(new Nearby(contextOf(ir, options), options.depth ?? DEFAULT_DEPTH).write(inst), inst), inst);
}
