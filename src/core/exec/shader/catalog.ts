import { CallGraph } from '../../analysis/call-graph';
import { InputError } from '../../base/errors';
import { append } from '../../base/maps';
import { decorationValue } from '../../ir/decorations';
import { entryPointsOf, type EntryPoint } from '../../ir/entry-points';
import type { Func, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { FloatControls } from '../../semantics/float-controls';
import { BuiltIn, Decoration, Kind, Op } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { isVariable } from '../../spirv/opcodes';

export function stageOf({ model }: EntryPoint): string {
  return enumerantName(Kind.ExecutionModel, model);
}

export function fullNameOf(entry: EntryPoint): string {
  return `${entry.name}:${stageOf(entry)}`;
}

/** What the entry points of a module have in common, gathered once so that each costs only as much as it uses. */
export class Catalog {
  readonly entries: readonly EntryPoint[];
  readonly calls: CallGraph;
  readonly floatControls: FloatControls;
  /** Whether it promises of some physical pointer that no other reaches the same memory. */
  readonly restrictsPointers: boolean;
  /** Whether it imports debugPrintf. */
  readonly canPrint: boolean;
  /** The constants that are decorated WorkgroupSize. */
  readonly groupSizes: readonly Inst[];
  private readonly byName = new Map<string, EntryPoint[]>();
  private readonly modes = new Map<Func, Inst[]>();
  /** Each global's place in the file. */
  private readonly ranks: ReadonlyMap<Inst, number>;

  constructor(readonly ir: Module) {
    this.entries = entryPointsOf(ir);
    this.calls = new CallGraph(ir);
    this.floatControls = new FloatControls(ir);
    for (const entry of this.entries)
      for (const name of [entry.name, fullNameOf(entry)]) append(this.byName, name, entry);
    for (const inst of ir.section(Section.ExecutionModes)) append(this.modes, ir.arg(inst, 0), inst);
    const globals = ir.section(Section.Globals);
    this.ranks = new Map(globals.map((inst, rank) => [inst, rank]));
    this.groupSizes = globals.filter(
      (inst) =>
        !isVariable(ir.op(inst)) &&
        ir.op(inst) !== Op.ExtInst &&
        decorationValue(ir, ir.id(inst), Decoration.BuiltIn) === BuiltIn.WorkgroupSize,
    );
    this.restrictsPointers = ir
      .section(Section.Decorations)
      .some((inst) => ir.op(inst) === Op.Decorate && ir.literal(inst, 1) === Decoration.RestrictPointer);
    this.canPrint = ir
      .section(Section.Imports)
      .some((inst) => ir.importedSet(ir.id(inst))?.name === 'NonSemantic.DebugPrintf');
  }

  /** How `Input.entry` names an entry point. */
  nameOf(entry: EntryPoint): string {
    return this.byName.get(entry.name)!.length > 1 ? fullNameOf(entry) : entry.name;
  }

  named(name: string): EntryPoint | undefined {
    return this.byName.get(name)?.[0];
  }

  /** The first, unless one is wanted. */
  find(wanted: string | undefined): EntryPoint {
    if (this.entries.length === 0) throw new InputError('the module has no entry point, so there is nothing to run');
    const found = wanted === undefined ? this.entries[0] : this.named(wanted);
    if (found) return found;
    const names = this.entries.map((entry) => this.nameOf(entry)).join(', ');
    throw new InputError(`the module has no entry point ${wanted}; it has ${names}`);
  }

  modesOf({ func }: EntryPoint): readonly Inst[] {
    return this.modes.get(func) ?? [];
  }

  /** The globals that an entry point with this code may need, in file order. An only entry point has them all. */
  globalsOf(entry: EntryPoint, code: readonly Inst[]): Inst[] {
    const { ir, ranks } = this;
    if (this.entries.length === 1) return [...ranks.keys()];
    const needed = new Set([entry.inst, ...this.modesOf(entry), ...this.groupSizes, ...code]);
    const need = (id: Id): void => {
      if (ranks.has(ir.def(id)) && !ir.isDebugInfo(ir.def(id))) needed.add(ir.def(id));
    };
    for (const inst of needed) {
      need(ir.type(inst));
      ir.idArgs(inst).forEach(need);
      if (ranks.has(inst)) for (const note of ir.annotations(ir.id(inst))) ir.idArgs(note).forEach(need);
    }
    return [...needed].filter((inst) => ranks.has(inst)).sort((a, b) => ranks.get(a)! - ranks.get(b)!);
  }
}
