import { debugOpOf } from '../../../ir/debug-locations';
import { DeclareOperand } from '../../../ir/debug-variables';
import { nameOf } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { DebugOp, Op } from '../../../spirv/generated/enums';
import type { DecompileOptions } from '../text/model';
import { isKeyword, isReserved, isTypeName } from '../text/words';

const MAX_NAME_LENGTH = 200;
/** The operand of DebugLocalVariable and DebugGlobalVariable that names it. */
const DEBUG_NAME = 2;

/** Letters, digits and single underscores, or nothing if the text has no letter or digit. */
function identifier(text: string): string {
  if (!text) return '';
  const plain = text.slice(0, MAX_NAME_LENGTH).replace(/[\W_]+/g, '_');
  return plain === '_' ? '' : /^(\d|gl_|GL_|spirv_)/.test(plain) ? `_${plain}` : plain;
}

export function safeName(text: string): string {
  const name = identifier(text);
  return name && isReserved(name) ? `${name}_` : name;
}

/** A member may share its name with a function of the language. */
export function safeMemberName(text: string): string {
  const name = identifier(text);
  return isKeyword(name) || isTypeName(name) || /^(length|VULKAN)$|(EXT|NV|AMD|ARM)$/.test(name) ? `${name}_` : name;
}

export function suffixed(name: string, id: number): string {
  return name.endsWith('_') ? `${name}${id}` : `${name}_${id}`;
}

/** The names of one scope. A name that is taken gets the id, so no name depends on how many others there are. */
export class Namespace {
  private readonly taken = new Set<string>();

  constructor(private readonly outer?: Namespace) {}

  has(name: string): boolean {
    return this.taken.has(name) || (this.outer?.has(name) ?? false);
  }

  claim(wanted: string, id: number): string {
    let name = wanted || `_${id}`;
    while (this.has(name)) name = suffixed(name, id);
    this.taken.add(name);
    return name;
  }
}

function debugNameOf(ir: Module, id: Id): string {
  for (const user of ir.debugUsers(id).reverse()) {
    const op = debugOpOf(ir, user);
    const isWhole = ir.argCount(user) === DeclareOperand.Expression + 1 && ir.arg(user, DeclareOperand.Storage) === id;
    const isLocal = (op === DebugOp.Declare || op === DebugOp.Value) && isWhole;
    if (!isLocal && (op !== DebugOp.GlobalVariable || ir.opOf(id) !== Op.Variable)) continue;
    const text = ir.def(ir.arg(isLocal ? ir.def(ir.arg(user, DeclareOperand.SourceVariable)) : user, DEBUG_NAME));
    if (ir.op(text) === Op.String && (op !== DebugOp.Value || ir.functionOf(ir.def(id)))) return ir.string(text, 0);
  }
  return '';
}

/** What the module calls an id, as an identifier. Empty if it has no name. */
export function wantedName(ir: Module, id: Id, options: DecompileOptions): string {
  const given = ir.isAnnotated(id) ? nameOf(ir, id) : undefined;
  const op = ir.opOf(id);
  const debugName = ir.hasDebugUses(id) ? debugNameOf(ir, id) : '';
  if (debugName && debugName !== given) {
    // One source variable has many values, and a copy in each place where its function was inlined.
    const isOnly = op === Op.FunctionParameter || !ir.functionOf(ir.def(id));
    return isOnly ? safeName(debugName) : safeName(suffixed(identifier(debugName), id));
  }
  // glslang adds the types of a function's parameters to its name.
  if (given && (op === Op.Function || op === Op.TypeStruct))
    return safeName(op === Op.Function ? given.split('(')[0] : given);
  // For a type or a constant without a name, a printer makes one up.
  const isNameable = given
    ? identifier(given) !== ''
    : given === undefined && (op === Op.Variable || op === Op.FunctionParameter);
  const lasting = isNameable ? options.nameOf?.(id) : undefined;
  return safeName(lasting && !/^\d+$/.test(lasting) ? lasting : (given ?? ''));
}
