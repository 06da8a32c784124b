import { SetKind } from '../../ir/extended-sets';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { DebugOp, Op } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import { describeOp } from '../utils/describe';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

interface Reference {
  readonly text: string;
  accepts(ir: Module, def: Inst): boolean;
}

function debugInstruction(text: string, ...debugOps: DebugOp[]): Reference {
  return { text, accepts: (ir, def) => ir.isDebugInfo(def) && debugOps.includes(ir.literal(def, 1)) };
}

const ANYTHING: Reference = { text: 'anything', accepts: () => true };
const SCOPE = debugInstruction(
  'a lexical scope',
  DebugOp.CompilationUnit,
  DebugOp.Function,
  DebugOp.LexicalBlock,
  DebugOp.TypeComposite,
);
const INLINED_AT = debugInstruction('a DebugInlinedAt', DebugOp.InlinedAt);
const LOCAL_VARIABLE = debugInstruction('a DebugLocalVariable', DebugOp.LocalVariable);
const EXPRESSION = debugInstruction('a DebugExpression', DebugOp.Expression);
const STORAGE: Reference = {
  text: 'a variable or a parameter',
  accepts: (ir, def) => isVariable(ir.op(def)) || ir.op(def) === Op.FunctionParameter,
};

/** The first operands of the debug instructions that passes write. */
const OPERANDS: ReadonlyMap<DebugOp, readonly Reference[]> = new Map([
  [DebugOp.Scope, [SCOPE, INLINED_AT]],
  [DebugOp.InlinedAt, [ANYTHING, SCOPE, INLINED_AT]],
  [DebugOp.Declare, [LOCAL_VARIABLE, STORAGE, EXPRESSION]],
  [DebugOp.Value, [LOCAL_VARIABLE, ANYTHING, EXPRESSION]],
]);

function checkDebugInstruction(check: Verification, inst: Inst): void {
  const { ir } = check;
  if (!ir.isDebugInfo(inst) || ir.importedSet(ir.arg(inst, 0))?.name === 'DebugInfo') return;
  const isDefinition =
    ir.literal(inst, 1) === (DebugOp.FunctionDefinition as number) && ir.setKind(inst) === SetKind.ShaderDebugInfo;
  if (isDefinition && ir.blockOf(inst) !== ir.entryBlock(ir.functionOf(inst)))
    check.report(inst, "DebugFunctionDefinition must be in its function's entry block");
  OPERANDS.get(ir.literal(inst, 1))?.forEach((reference, i) => {
    if (i + 2 >= ir.argCount(inst) || !ir.isIdArg(inst, i + 2)) return;
    const id = ir.arg(inst, i + 2);
    if (!reference.accepts(ir, ir.def(id)))
      check.report(inst, `${describeOp(ir, inst)} needs ${reference.text}, and %${id} is not one`);
  });
}

export const DEBUG_INFO_RULES: RuleTable = [[[Op.ExtInst], checkDebugInstruction]];
