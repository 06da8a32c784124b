import { append, memoized } from '../../base/maps';
import { integerValue } from '../../ir/constants';
import { debugOpOf, Marker, markerKindOf } from '../../ir/debug-locations';
import { declarationsOf, DeclareOperand } from '../../ir/debug-variables';
import { hasDecoration, memberDecorationsOf } from '../../ir/decorations';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { containsType, pointeeOf } from '../../ir/types';
import { DebugOp, Decoration, Op } from '../../spirv/generated/enums';
import { embeddedFiles, nameOf, operand, type EmbeddedFile } from './embedded';
import { SourceFiles, type SourcePlace } from './source-files';

/** For the debug instructions that name a place, which operand is the DebugSource. The line follows it. */
export const SOURCE_OPERANDS: Readonly<Partial<Record<DebugOp, number>>> = {
  [DebugOp.Line]: 2,
  [DebugOp.LexicalBlock]: 2,
  [DebugOp.Function]: 4,
  [DebugOp.GlobalVariable]: 4,
  [DebugOp.LocalVariable]: 4,
  [DebugOp.TypeComposite]: 4,
  [DebugOp.TypeMember]: 4,
};

function isBuiltIn(ir: Module, variable: Id): boolean {
  const hasMember = (type: Id): boolean =>
    memberDecorationsOf(ir, type).some(({ decoration }) => decoration === Decoration.BuiltIn);
  return (
    hasDecoration(ir, variable, Decoration.BuiltIn) || containsType(ir, pointeeOf(ir, ir.typeOf(variable)), hasMember)
  );
}

/** Which source line each instruction of a module came from, and the reverse. It does not follow later edits. */
export class SourceMap {
  readonly files: SourceFiles;
  private readonly embedded: Map<Id, EmbeddedFile>;
  private readonly places: (SourcePlace | undefined)[];
  /** By file, then by line. */
  private readonly instructions: (Map<number, Inst[]> | undefined)[] = [];
  /** By the OpString of the file's name, then by the compiler's line number. */
  private readonly locatorOf = memoized((name: Id) => {
    const file = this.embedded.get(name) ?? { name: nameOf(this.ir, name), text: undefined };
    return memoized((number: number) => this.files.locate(file, number));
  });

  /** Given the map of the module that this one was optimized from, it shares that one's files and their numbers. */
  constructor(
    private readonly ir: Module,
    input?: SourceMap,
    withText = (): Module => ir,
  ) {
    // Decoding the text again is needed only where a name does not tell which file is meant.
    const names = input?.files.all.map(({ name }) => name);
    this.embedded =
      names && new Set(names).size === names.length ? new Map<Id, EmbeddedFile>() : embeddedFiles(withText());
    this.files = input?.files ?? new SourceFiles([...this.embedded.values()]);
    this.places = new Array<SourcePlace | undefined>(ir.instLimit);
    this.followMarkers();
  }

  /** The line that an instruction came from, or that a marker or a debug declaration names. */
  placeOf(inst: Inst): SourcePlace | undefined {
    return this.places[inst];
  }

  /** For what has no line of its own, such as a phi: the next line in its block, or else the last before it. */
  placeNear(inst: Inst): SourcePlace | undefined {
    const { ir } = this;
    const func = ir.functionOf(inst);
    const block = ir.blockOf(inst);
    if (!func) return undefined;
    for (let at = inst; block ? ir.blockOf(at) === block : ir.functionOf(at) === func; at = ir.next(at)) {
      if (this.places[at]) return this.places[at];
    }
    for (let at = inst; ir.functionOf(at) === func; at = ir.previous(at)) if (this.places[at]) return this.places[at];
    return undefined;
  }

  /** What a line costs: its instructions in file order, without labels, markers, debug info, types and constants. */
  instructionsAt({ file, line }: SourcePlace): readonly Inst[] {
    return this.instructions[file]?.get(line) ?? [];
  }

  /** The lines of a file that cost something, in no order. */
  linesOf(file: number): ReadonlyMap<number, readonly Inst[]> {
    return this.instructions[file] ?? new Map();
  }

  private followMarkers(): void {
    const { ir, places } = this;
    let line: SourcePlace | undefined;
    let debugLine: SourcePlace | undefined;
    for (let inst = ir.next(NO_INST); inst; inst = ir.next(inst)) {
      const op = ir.op(inst);
      const kind = markerKindOf(ir, inst);
      if (kind === Marker.Line) {
        line = places[inst] = op === Op.Line ? this.locate(ir.arg(inst, 0), ir.literal(inst, 1)) : undefined;
      } else if (kind === Marker.DebugLine) {
        debugLine = places[inst] = this.placeNamedBy(inst);
      } else if (ir.isDebugInfo(inst)) {
        places[inst] = this.placeNamedBy(inst) ?? debugLine ?? line;
      } else if (ir.functionOf(inst) ? op !== Op.Label && op !== Op.FunctionEnd : op === Op.Variable) {
        this.charge(inst, (op === Op.Variable ? this.declarationOf(ir.id(inst)) : undefined) ?? debugLine ?? line);
        // Compilers do not end the line of a global variable, and it says nothing about those that follow.
        const block = ir.blockOf(inst);
        if (block ? ir.terminator(block) === inst : !ir.functionOf(inst)) line = debugLine = undefined;
      }
    }
  }

  private charge(inst: Inst, place: SourcePlace | undefined): void {
    if (!place) return;
    this.places[inst] = place;
    append((this.instructions[place.file] ??= new Map<number, Inst[]>()), place.line, inst);
  }

  private declarationOf(variable: Id): SourcePlace | undefined {
    const { ir } = this;
    const local = declarationsOf(ir, variable).at(0);
    const declaration = local
      ? ir.def(ir.arg(local, DeclareOperand.SourceVariable))
      : ir.debugUsers(variable).find((user) => debugOpOf(ir, user) === DebugOp.GlobalVariable);
    // No line declares a built-in. glslang names the one that first uses it.
    return declaration && (local || !isBuiltIn(ir, variable)) ? this.placeNamedBy(declaration) : undefined;
  }

  private placeNamedBy(inst: Inst): SourcePlace | undefined {
    const { ir } = this;
    const at = SOURCE_OPERANDS[debugOpOf(ir, inst) ?? DebugOp.InfoNone];
    if (at === undefined || at + 1 >= ir.argCount(inst)) return undefined;
    const source = ir.def(operand(ir, inst, at));
    if (debugOpOf(ir, source) !== DebugOp.Source) return undefined;
    const number = ir.isIdArg(inst, at + 1) ? integerValue(ir, ir.arg(inst, at + 1)) : ir.literal(inst, at + 1);
    return this.locate(operand(ir, source, 2), number ?? 0);
  }

  /** Line 0 stands for code that the compiler made up. */
  private locate(name: Id, number: number): SourcePlace | undefined {
    return number > 0 ? this.locatorOf(name)(number) : undefined;
  }
}
