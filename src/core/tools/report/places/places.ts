import type { FunctionFlow } from '../../../analysis/flow/function-flow';
import type { ModuleFlow } from '../../../analysis/flow/module-flow';
import { Role, type Value } from '../../../analysis/flow/values';
import { SourceMap } from '../../../analysis/source/source-map';
import { getOrAdd } from '../../../base/maps';
import { declarationsOf, DeclareOperand } from '../../../ir/debug-variables';
import { nameOf } from '../../../ir/decorations';
import { NO_ID, type Func, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { dataTypeOf, withoutArrays } from '../../../semantics/pointers';
import { Op } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import type { Place } from '../model/types';

/** How text had a module, if it came from text and has not been edited. */
export interface TextOrigin {
  readonly lines?: readonly number[];
  readonly ids?: ReadonlyMap<string, number>;
}

/** Says where things are and what they are called. */
export class Places {
  readonly ir: Module;
  readonly sourceMap: SourceMap;
  private readonly textNames: ReadonlyMap<number, string>;
  private readonly functionNames = new Map<Func, string>();
  /** In any other, the search for the nearest line would go through all of the function each time. */
  private readonly functionsWithLines = new Set<Func>();

  constructor(
    private readonly module: ModuleFlow,
    private readonly text: TextOrigin,
  ) {
    this.ir = module.ir;
    this.sourceMap = new SourceMap(module.ir);
    for (const file of this.sourceMap.files.all.keys()) {
      for (const code of this.sourceMap.linesOf(file).values())
        for (const inst of code) this.functionsWithLines.add(this.ir.functionOf(inst));
    }
    this.textNames = new Map(
      [...(text.ids ?? [])].filter(([name]) => !/^\d+$/.test(name)).map(([name, id]) => [id, name]),
    );
  }

  of(inst: Inst, name = this.subjectName(inst)): Place {
    const { ir, sourceMap } = this;
    const func = ir.functionOf(inst);
    const source = this.functionsWithLines.has(func)
      ? (sourceMap.placeOf(inst) ?? sourceMap.placeNear(inst))
      : undefined;
    return {
      uid: inst,
      opcode: opName(ir.op(inst)),
      resultId: ir.id(inst) || undefined,
      name,
      function: func ? this.functionName(func) : undefined,
      functionId: func || undefined,
      source: source && { file: sourceMap.files.all[source.file].name, line: source.line },
      line: this.text.lines?.[inst - 1],
    };
  }

  ofValue(value: Value): Place {
    return this.of(value.inst, this.nameOfValue(value));
  }

  ofBlock(flow: FunctionFlow, block: number): Place {
    return this.of(this.ir.def(flow.graph.blocks[block]));
  }

  /** Without the parameter types that glslang appends. */
  functionName(func: Func): string {
    return getOrAdd(this.functionNames, func, () => {
      const given = this.idName(func)?.replace(/(?<=.)\(.*/s, '');
      return (given ?? this.module.entries.find((entry) => entry.func === func)?.name) || `%${func}`;
    });
  }

  /** A block without an instance name goes by its type. */
  variableName(variable: Id): string {
    const { ir } = this;
    const element = withoutArrays(ir, dataTypeOf(ir, variable));
    const isBlock = !ir.functionOf(ir.def(variable)) && ir.opOf(element) === Op.TypeStruct;
    return (
      this.givenName(variable) ?? ((isBlock && nameOf(ir, element)) || this.textNames.get(variable)) ?? `%${variable}`
    );
  }

  /** A value that has no name takes that of the variable in which it is kept. */
  private nameOfValue(value: Value): string | undefined {
    if (value.cell && value.role !== Role.Result) return this.idName(value.cell);
    const keeper = value.firstUse?.to;
    return keeper?.role === Role.Written && keeper.origin === value
      ? this.idName(keeper.cell)
      : this.subjectName(value.inst);
  }

  private subjectName(inst: Inst): string | undefined {
    const { ir } = this;
    const op = ir.op(inst);
    if (op === Op.Function || op === Op.FunctionCall)
      return this.functionName(op === Op.Function ? ir.id(inst) : ir.arg(inst, 0));
    const root = op === Op.Load || op === Op.Store ? this.module.rootOf(ir.arg(inst, 0)) : NO_ID;
    return (root ? this.idName(root) : undefined) ?? (ir.id(inst) ? this.idName(ir.id(inst)) : undefined);
  }

  private idName(id: Id): string | undefined {
    return this.givenName(id) ?? this.textNames.get(id);
  }

  private givenName(id: Id): string | undefined {
    const { ir } = this;
    const declaration = declarationsOf(ir, id).at(0);
    const text = declaration && ir.def(ir.arg(ir.def(ir.arg(declaration, DeclareOperand.SourceVariable)), 2));
    return nameOf(ir, id) || (text && ir.op(text) === Op.String && ir.string(text, 0)) || undefined;
  }
}
