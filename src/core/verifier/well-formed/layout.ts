import { DebugOp, Op } from '../../spirv/generated/enums';
import { INSTRUCTIONS, opName } from '../../spirv/grammar';
import { isExtInst, isMerge, isTerminator, isVariable } from '../../spirv/opcodes';
import { SetKind } from '../../ir/extended-sets';
import { NO_INST, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section, sectionOf } from '../../ir/sections';
import { describeOp } from '../utils/describe';
import { isConstant, isCoreOp, isTypeDeclaration } from '../utils/rules';
import type { Verification } from '../utils/verification';

const SECTION_NAMES: Readonly<Record<Section, string>> = {
  [Section.Capabilities]: 'capabilities',
  [Section.Extensions]: 'extensions',
  [Section.Imports]: 'imports',
  [Section.MemoryModel]: 'memory model',
  [Section.EntryPoints]: 'entry points',
  [Section.ExecutionModes]: 'execution modes',
  [Section.Sources]: 'strings and sources',
  [Section.Names]: 'names',
  [Section.Processes]: 'OpModuleProcessed notes',
  [Section.Decorations]: 'decorations',
  [Section.Globals]: 'types, constants and global variables',
  [Section.Functions]: 'functions',
};

const LOCAL_DEBUG_OPS: ReadonlySet<DebugOp> = new Set([
  DebugOp.Scope,
  DebugOp.NoScope,
  DebugOp.Declare,
  DebugOp.Value,
  DebugOp.Line,
  DebugOp.NoLine,
  DebugOp.FunctionDefinition,
]);

/** What may still come in a block, besides ordinary instructions. */
enum Opening {
  Nothing,
  Variables,
  Phis,
}

/** The order of sections, the nesting of functions and blocks, and the order within a block. Stops at the first fault. */
export function checkLayout(check: Verification): void {
  const { ir, instructions } = check;
  const walk = new LayoutWalk(ir);
  for (const inst of instructions) {
    // Graphs come last, and have a layout of their own.
    if (ir.op(inst) === Op.GraphARM || ir.op(inst) === Op.GraphEntryPointARM) break;
    const fault = walk.faultAt(inst);
    if (fault) return check.report(inst, fault);
  }
  if (walk.func) return check.report(walk.func, `function %${ir.id(walk.func)} has no OpFunctionEnd`);
  const models = ir.section(Section.MemoryModel).filter((inst) => ir.op(inst) === Op.MemoryModel);
  if (models.length === 0) check.report(ir.next(NO_INST), 'the module has no OpMemoryModel');
  if (models.length > 1) check.report(models[1], 'the module has a second OpMemoryModel');
}

class LayoutWalk {
  func = NO_INST;
  private section = Section.Capabilities;
  private label = NO_INST;
  private hasBlocks = false;
  private followsDefinition = false;
  private opening = Opening.Nothing;
  private mayHaveEnded = false;

  constructor(private readonly ir: Module) {}

  faultAt(inst: Inst): string | undefined {
    const op = this.ir.op(inst);
    const isUnknown = !isCoreOp(op) && !INSTRUCTIONS.get(op);
    if (isUnknown) {
      this.mayHaveEnded = true;
      return undefined;
    }
    if (this.mayHaveEnded && (op === Op.Label || op === Op.FunctionEnd)) this.label = NO_INST;
    if (op === Op.Line || op === Op.NoLine) {
      this.section = Math.max(this.section, Section.Globals);
      return undefined;
    }
    this.mayHaveEnded = false;
    if (this.label) return this.faultInBlock(inst, op);
    return this.func ? this.faultBetweenBlocks(inst, op) : this.faultOutsideFunctions(inst, op);
  }

  private faultOutsideFunctions(inst: Inst, op: Op): string | undefined {
    const { ir } = this;
    if (isExtInst(op) && ir.setKind(inst) === SetKind.NonSemantic && this.section >= Section.Globals) return undefined;
    const section = sectionOf(op);
    if (section === Section.Globals && !mayBeGlobal(ir, inst))
      return `${describeOp(ir, inst)} must be inside a function`;
    // Which section holds a vendor's declaration is up to its extension.
    if (section === Section.Globals && !isCoreOp(op) && !isExtInst(op) && this.section < section) return undefined;
    if (section < this.section) return `${describeOp(ir, inst)} must come before the ${SECTION_NAMES[this.section]}`;
    this.section = section;
    if (op === Op.Function) {
      this.func = inst;
      this.hasBlocks = false;
    }
    return undefined;
  }

  private faultBetweenBlocks(inst: Inst, op: Op): string | undefined {
    const { ir } = this;
    switch (op) {
      case Op.Label:
        this.label = inst;
        this.opening = this.hasBlocks ? Opening.Phis : Opening.Variables;
        this.hasBlocks = this.followsDefinition = true;
        return undefined;
      case Op.FunctionParameter:
        return this.hasBlocks ? "OpFunctionParameter must come before the function's first block" : undefined;
      case Op.FunctionEnd:
        this.func = NO_INST;
        return !this.hasBlocks && this.followsDefinition
          ? 'a function without a body must come before those with one'
          : undefined;
      case Op.Function:
        return `function %${ir.id(this.func)} has no OpFunctionEnd before the next function`;
      default:
        if (isLocalDebugInfo(ir, inst)) return undefined;
        return `${describeOp(ir, inst)} is outside any block: it ${this.hasBlocks ? 'follows a terminator' : 'comes before the first OpLabel'}`;
    }
  }

  private faultInBlock(inst: Inst, op: Op): string | undefined {
    const { ir } = this;
    if (op === Op.Label || op === Op.FunctionEnd || op === Op.Function)
      return `block %${ir.id(this.label)} has no terminator`;
    if (op === Op.FunctionParameter) return "OpFunctionParameter must come before the function's first block";
    if (mustBeGlobal(ir, inst)) return `${describeOp(ir, inst)} must be outside functions`;
    if (op === Op.Phi) {
      return this.opening === Opening.Phis
        ? undefined
        : 'OpPhi must come first in its block, which must not be the entry block';
    }
    if (isVariable(op)) {
      return this.opening === Opening.Variables
        ? undefined
        : "a local variable must come first in its function's entry block";
    }
    if (!ir.isDebugInfo(inst) || ir.setKind(inst) !== SetKind.OpenClDebugInfo) this.opening = Opening.Nothing;
    if (isTerminator(op)) this.label = NO_INST;
    return isMerge(op) ? mergeFault(op, ir.op(ir.next(inst))) : undefined;
  }
}

function mergeFault(merge: Op, next: Op): string | undefined {
  const other = merge === Op.LoopMerge ? Op.Branch : Op.Switch;
  if (next === Op.BranchConditional || next === other) return undefined;
  return `${opName(merge)} must come right before an OpBranchConditional or an ${opName(other)}, not before ${opName(next)}`;
}

function isLocalDebugInfo(ir: Module, inst: Inst): boolean {
  return ir.isDebugInfo(inst) && LOCAL_DEBUG_OPS.has(ir.literal(inst, 1));
}

function mayBeGlobal(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (isExtInst(op))
    return ir.isDebugInfo(inst) ? !isLocalDebugInfo(ir, inst) : ir.setKind(inst) === SetKind.NonSemantic;
  if (!isCoreOp(op)) return !isTerminator(op);
  return (
    isTypeDeclaration(op) || isConstant(op) || op === Op.TypeForwardPointer || op === Op.Variable || op === Op.Undef
  );
}

function mustBeGlobal(ir: Module, inst: Inst): boolean {
  const op = ir.op(inst);
  if (ir.isDebugInfo(inst))
    return (
      !isLocalDebugInfo(ir, inst) &&
      ir.importedSet(ir.arg(inst, 0))?.instructions?.get(ir.literal(inst, 1)) !== undefined
    );
  if (sectionOf(op) < Section.Globals) return true;
  return op >= Op.TypeVoid && op <= Op.SpecConstantOp;
}
