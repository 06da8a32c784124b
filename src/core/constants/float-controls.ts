import { hasCapability } from '../ir/capabilities';
import { integerValue } from '../ir/constants';
import { decorationValue, decorationsOf } from '../ir/decorations';
import { entryPointsOf } from '../ir/entry-points';
import type { Func, Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { Section } from '../ir/sections';
import { bitWidthOf } from '../ir/types';
import { Capability, Decoration, ExecutionMode, FPFastMathMode, FPRoundingMode, Op } from '../spirv/generated/enums';

const ALL_FLAGS = ~0;

/** What a module demands of float arithmetic. A function may serve any entry point, so the demands of all count. */
export class FloatControls {
  /** Each is a set of widths. They are powers of two, so the sum of the members stands for the set. */
  private flushed = 0;
  private directed = 0;
  private controlled = 0;
  private preserved = 0;
  /** The flags that each entry point with an FPFastMathDefault sets, by width. Other widths then have none. */
  private readonly defaults = new Map<Func, Map<number, number>>();
  /** The flags of code that no FPFastMathDefault covers. */
  private readonly clientFlags: number;

  constructor(private readonly ir: Module) {
    const modes = ir
      .section(Section.ExecutionModes)
      .filter((inst) => ir.op(inst) === Op.ExecutionMode || ir.op(inst) === Op.ExecutionModeId);
    for (const inst of modes) this.readMode(inst);
    // This capability lets a single function choose its own modes.
    if (hasCapability(ir, Capability.FunctionFloatControlINTEL)) this.flushed = this.directed = this.controlled = ~0;
    const isCovered = this.defaults.size > 0 && entryPointsOf(ir).every(({ func }) => this.defaults.has(func));
    this.clientFlags = hasCapability(ir, Capability.Kernel) && !isCovered ? FPFastMathMode.None : ALL_FLAGS;
  }

  /** Whether denormals must become zero in any of a set of widths. */
  flushesDenormals(widths: number): boolean {
    return (this.flushed & widths) !== 0;
  }

  /** Whether any of a set of widths rounds other than to nearest. */
  hasDirectedRounding(widths: number): boolean {
    return (this.directed & widths) !== 0;
  }

  /** Whether an execution mode fixes rounding, denormals, or zeros, infinities and NaNs. */
  isControlled(widths: number): boolean {
    return (this.controlled & widths) !== 0;
  }

  /** Whether an execution mode keeps infinities, NaNs and the sign of zero. */
  preservesSpecialValues(widths: number): boolean {
    return (this.preserved & widths) !== 0;
  }

  /** Whether a decoration makes a conversion saturate, or round other than to nearest. */
  hasSpecialConversion(result: Id): boolean {
    const { ir } = this;
    return decorationsOf(ir, result).some((inst) => {
      const decoration: Decoration = ir.literal(inst, 1);
      if (decoration === Decoration.FPRoundingMode) return ir.literal(inst, 2) !== (FPRoundingMode.RTE as number);
      return (
        decoration === Decoration.SaturatedConversion ||
        decoration === Decoration.SaturatedToLargestFloat8NormalConversionEXT
      );
    });
  }

  /** Whether the instruction that computes `result` from floats of this width grants all the fast-math flags in `needs`. */
  grants(result: Id, width: number, needs: number): boolean {
    const { ir } = this;
    let byDefault = this.clientFlags;
    for (const byWidth of this.defaults.values()) byDefault &= byWidth.get(width) ?? FPFastMathMode.None;
    const granted = decorationValue(ir, result, Decoration.FPFastMathMode) ?? byDefault;
    return (granted & FPFastMathMode.Fast) !== 0 || (granted & needs) === needs;
  }

  private readMode(inst: Inst): void {
    const { ir } = this;
    const width = ir.literal(inst, 2);
    switch (ir.literal(inst, 1) as ExecutionMode) {
      case ExecutionMode.FPFastMathDefault: {
        const byWidth = this.defaults.get(ir.arg(inst, 0)) ?? new Map<number, number>();
        const target = bitWidthOf(ir, ir.arg(inst, 2));
        const flags = integerValue(ir, ir.arg(inst, 3)) ?? FPFastMathMode.None;
        this.defaults.set(ir.arg(inst, 0), byWidth.set(target, (byWidth.get(target) ?? ALL_FLAGS) & flags));
        return;
      }
      case ExecutionMode.DenormFlushToZero:
        this.flushed |= width;
        break;
      case ExecutionMode.RoundingModeRTZ:
      case ExecutionMode.RoundingModeRTPINTEL:
      case ExecutionMode.RoundingModeRTNINTEL:
      case ExecutionMode.FloatingPointModeALTINTEL:
        this.directed |= width;
        break;
      case ExecutionMode.SignedZeroInfNanPreserve:
        this.preserved |= width;
        break;
      case ExecutionMode.DenormPreserve:
      case ExecutionMode.RoundingModeRTE:
        break;
      default:
        return;
    }
    this.controlled |= width;
  }
}
