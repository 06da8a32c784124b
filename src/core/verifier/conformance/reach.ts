import { CallGraph } from '../../analysis/call-graph';
import { entryPointsOf, type EntryPoint } from '../../ir/entry-points';
import type { Func, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { ExecutionMode, type ExecutionModel } from '../../spirv/generated/enums';
import { range } from '../../spirv/opcodes';

/** The entry points that the same limits hold for. */
export interface Stage {
  readonly model: ExecutionModel;
  readonly hasDerivativeGroups: boolean;
  readonly hasInterlock: boolean;
  readonly replacesDepth: boolean;
}

export const INTERLOCKS = range(ExecutionMode.PixelInterlockOrderedEXT, ExecutionMode.ShadingRateInterlockUnorderedEXT);

/** Which stages run which function. There are few kinds of stage, so the cost does not grow with the entry points. */
export class Reach {
  readonly entryPoints: readonly EntryPoint[];
  readonly calls: CallGraph;
  private readonly modes = new Map<Func, Inst[]>();
  private readonly stages = new Map<Func, Map<Stage, Func>>();

  constructor(private readonly ir: Module) {
    this.entryPoints = entryPointsOf(ir);
    this.calls = new CallGraph(ir);
    for (const { func } of this.entryPoints) this.modes.set(func, []);
    for (const inst of ir.section(Section.ExecutionModes)) this.modes.get(ir.arg(inst, 0))?.push(inst);
    const kinds = new Map<string, Stage>();
    for (const { func, model } of this.entryPoints) {
      const own: Stage = {
        model,
        hasDerivativeGroups:
          this.countModes(func, [ExecutionMode.DerivativeGroupQuadsKHR, ExecutionMode.DerivativeGroupLinearKHR]) > 0,
        hasInterlock: this.countModes(func, INTERLOCKS) > 0,
        replacesDepth: this.countModes(func, [ExecutionMode.DepthReplacing]) > 0,
      };
      const key = Object.values(own).join();
      if (!kinds.has(key)) kinds.set(key, own);
      this.spread(kinds.get(key)!, func);
    }
  }

  modesOf(entry: Func): readonly Inst[] {
    return this.modes.get(entry) ?? [];
  }

  countModes(entry: Func, wanted: readonly ExecutionMode[]): number {
    const declared = this.modesOf(entry).map((inst): ExecutionMode => this.ir.literal(inst, 1));
    return wanted.filter((mode) => declared.includes(mode)).length;
  }

  /** The stages that run an instruction, each with one of its entry points. */
  stagesOf(inst: Inst): Iterable<[Stage, Func]> {
    return this.stages.get(this.ir.functionOf(inst)) ?? [];
  }

  private spread(stage: Stage, entry: Func): void {
    const work = [entry];
    for (const func of work) {
      const stages = this.stages.get(func) ?? new Map<Stage, Func>();
      if (stages.has(stage)) continue;
      this.stages.set(func, stages.set(stage, entry));
      for (const callee of this.calls.callees(func)) work.push(callee);
    }
  }
}
