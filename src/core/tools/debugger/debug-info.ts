// What DebugDeclare and DebugValue say about the variables of the source.
import { nameOf as stringOf, operand } from '../../analysis/source/embedded';
import { nextExecutable } from '../../exec/traces/executable';
import type { TraceReader } from '../../exec/traces/reader';
import { integerValue } from '../../ir/constants';
import { debugOpOf } from '../../ir/debug-locations';
import { DeclareOperand } from '../../ir/debug-variables';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { isPointerType } from '../../ir/types';
import { DebugOp } from '../../spirv/generated/enums';
import type { ValueRow } from './outcome';

/** Of DebugLocalVariable and DebugGlobalVariable. Functions and members have their names there too. */
enum DebugOperand {
  Name = 2,
  Type = 3,
  Scope = 7,
}
const PARENT_OF_LEXICAL_BLOCK = 5;

interface Description {
  readonly description: Inst;
  /** The position after which it took effect. */
  readonly time: number;
}

/** For each source variable, or part of one, the DebugDeclare or DebugValue that this call passed last. */
export function descriptionsAt(
  reader: TraceReader,
  instructions: readonly Inst[],
  entry: number,
  frame: number,
): Description[] {
  const { ir } = reader;
  const passed: Description[] = [];
  for (const description of instructions) {
    const debugOp = debugOpOf(ir, description);
    if (debugOp !== DebugOp.Declare && debugOp !== DebugOp.Value) continue;
    const time = reader.latestOf(nextExecutable(ir, description), frame + 1) - 1;
    if (time >= entry) passed.push({ description, time });
  }
  const latest = new Map<Id, Map<string, Description>>();
  for (const each of passed.sort((a, b) => a.time - b.time)) {
    const variable = ir.arg(each.description, DeclareOperand.SourceVariable);
    const path = indexesOf(ir, each.description)
      .map((index) => `${index} `)
      .join('');
    const parts = latest.get(variable) ?? new Map<string, Description>();
    const isStale = (part: string): boolean => part.startsWith(path);
    for (const part of [...parts.keys()].filter(isStale)) parts.delete(part);
    latest.set(variable, parts.set(path, each));
  }
  return [...latest.values()].flatMap((parts) =>
    [...parts].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })).map(([, each]) => each),
  );
}

export function isInMemory(ir: Module, description: Inst): boolean {
  const storage = ir.arg(description, DeclareOperand.Storage);
  const isDereferenced = ir.argCount(ir.def(ir.arg(description, DeclareOperand.Expression))) > 2;
  return (debugOpOf(ir, description) === DebugOp.Declare || isDereferenced) && isPointerType(ir, ir.typeOf(storage));
}

function indexesOf(ir: Module, description: Inst): (number | undefined)[] {
  return ir.args(description, DeclareOperand.Expression + 1).map((index) => integerValue(ir, index));
}

export function debugNameOf(ir: Module, inst: Inst): string {
  return stringOf(ir, operand(ir, inst, DebugOperand.Name));
}

/** The note names the source's function, which after inlining is not the module's. */
export function labelOf(ir: Module, description: Inst): Pick<ValueRow, 'name' | 'note'> {
  const variable = ir.def(ir.arg(description, DeclareOperand.SourceVariable));
  let [name, type] = [debugNameOf(ir, variable), ir.def(operand(ir, variable, DebugOperand.Type))];
  for (const index of indexesOf(ir, description)) {
    const kind = debugOpOf(ir, type);
    const members =
      kind === DebugOp.TypeComposite
        ? ir
            .idArgs(type)
            .map((id) => ir.def(id))
            .filter((inst) => debugOpOf(ir, inst) === DebugOp.TypeMember)
        : [];
    const member = members.at(index ?? members.length);
    name += member ? `.${debugNameOf(ir, member)}` : `[${index ?? '?'}]`;
    type = ir.def(
      member ? operand(ir, member, DebugOperand.Type) : kind === DebugOp.TypeArray ? operand(ir, type, 2) : NO_ID,
    );
  }
  const seen = new Set<Inst>();
  let scope = ir.def(operand(ir, variable, DebugOperand.Scope));
  while (debugOpOf(ir, scope) === DebugOp.LexicalBlock && seen.size < seen.add(scope).size)
    scope = ir.def(operand(ir, scope, PARENT_OF_LEXICAL_BLOCK));
  return { name, note: debugOpOf(ir, scope) === DebugOp.Function ? `in ${debugNameOf(ir, scope)}` : undefined };
}
