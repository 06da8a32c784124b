import { hasCapability } from '../ir/capabilities';
import { integerValue } from '../ir/constants';
import { decorationsOf, decorationValue } from '../ir/decorations';
import { entryPointsOf } from '../ir/entry-points';
import type { Func, Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { bitWidthOf } from '../ir/types';
import { Capability, Decoration, FPFastMathMode, FPRoundingMode } from '../spirv/generated/enums';
import { invariantSliceOf } from './invariance';
import { Obligation } from './obligation';
import { executionModesOf, statedAnywhere, statedByMode, statedOn } from './stated';
import { DECORATIONS } from './vocabulary';

const { NotNaN, NotInf, NSZ, AllowRecip, AllowContract, AllowReassoc, AllowTransform } = FPFastMathMode;
const ALL_FLAGS = NotNaN | NotInf | NSZ | AllowRecip | AllowContract | AllowReassoc | AllowTransform;

/** What a module demands of float arithmetic. A function may serve any entry point, so the demands of all count. */
export class FloatControls {
  /** Each is a set of widths. They are powers of two, so the sum of the members stands for the set. */
  private flushed = 0;
  private directed = 0;
  private controlled = 0;
  private preserved = 0;
  /** The flags that each entry point with an FPFastMathDefault sets, by width. Other widths then have none. */
  private readonly defaults = new Map<Func, Map<number, number>>();
  /** The flags of code that no FPFastMathDefault covers; undefined if there is no such code. */
  private readonly clientFlags: number | undefined;
  private invariantSlice: Uint8Array | undefined;

  constructor(private readonly ir: Module) {
    for (const inst of executionModesOf(ir)) this.readMode(inst);
    // This capability lets a single function choose its own modes.
    if (hasCapability(ir, Capability.FunctionFloatControlINTEL)) this.flushed = this.directed = this.controlled = ~0;
    const isCovered = this.defaults.size > 0 && entryPointsOf(ir).every(({ func }) => this.defaults.has(func));
    if (!isCovered) this.clientFlags = hasCapability(ir, Capability.Kernel) ? FPFastMathMode.None : ALL_FLAGS;
  }

  /** Whether two operations can have different fast-math flags at all. */
  get hasOwnFlags(): boolean {
    return this.defaults.size > 0 || (statedAnywhere(this.ir) & Obligation.FastMath) !== 0;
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

  /** Whether a decoration makes a result other than the evaluator's, which rounds to nearest and does not saturate. */
  hasSpecialConversion(result: Id): boolean {
    const { ir } = this;
    return decorationsOf(ir, result).some((inst) => {
      const decoration: Decoration = ir.literal(inst, 1);
      if (decoration === Decoration.FPRoundingMode) return ir.literal(inst, 2) !== (FPRoundingMode.RTE as number);
      return (DECORATIONS.of(decoration) & (Obligation.AltersResult | Obligation.Opaque)) !== 0;
    });
  }

  /** Whether the instruction that computes `result` from floats of this width grants all the fast-math flags in `needs`. */
  grants(result: Id, width: number, needs: number): boolean {
    return this.flagsOf(result, width).every((flags) => (flags & needs) === needs);
  }

  /** Whether work that `from` does would come under a flag that it lacks, if `to` did it. */
  wouldGainFlags(from: Id, fromWidth: number, to: Id, toWidth: number): boolean {
    const had = this.flagsOf(from, fromWidth);
    return this.flagsOf(to, toWidth).some((flags, i) => flags & ~had[i]);
  }

  /** Whether the shader asks that the steps of an operation are rounded as the device rounds them. */
  isPrecise(result: Id, width: number): boolean {
    const stated = statedOn(this.ir, result);
    if (stated & Obligation.Precise) return true;
    return (stated & Obligation.FastMath || this.defaults.size) > 0 && !this.grants(result, width, AllowContract);
  }

  /** Whether it may bear on an Invariant output. An instruction that is newer than the first such question may. */
  feedsInvariant(inst: Inst): boolean {
    const slice = (this.invariantSlice ??= invariantSliceOf(this.ir));
    return slice.length > 0 && slice[inst] !== 0;
  }

  /** One set of flags for each way in which the code may be reached. */
  private flagsOf(result: Id, width: number): number[] {
    const own = decorationValue(this.ir, result, Decoration.FPFastMathMode);
    const byDefault = [...this.defaults.values()].map((byWidth) => byWidth.get(width) ?? FPFastMathMode.None);
    if (this.clientFlags !== undefined) byDefault.push(this.clientFlags);
    return byDefault.map((flags) => ((own ?? flags) & FPFastMathMode.Fast ? ALL_FLAGS : (own ?? flags)));
  }

  private readMode(inst: Inst): void {
    const { ir } = this;
    const stated = statedByMode(ir, inst);
    if (stated & Obligation.FastMath) {
      const byWidth = this.defaults.get(ir.arg(inst, 0)) ?? new Map<number, number>();
      const target = bitWidthOf(ir, ir.arg(inst, 2));
      const flags = integerValue(ir, ir.arg(inst, 3)) ?? FPFastMathMode.None;
      this.defaults.set(ir.arg(inst, 0), byWidth.set(target, (byWidth.get(target) ?? ~0) & flags));
    }
    if (!(stated & Obligation.FixesFloats)) return;
    const width = ir.literal(inst, 2);
    this.controlled |= width;
    if (stated & Obligation.FlushesDenormals) this.flushed |= width;
    if (stated & Obligation.DirectsRounding) this.directed |= width;
    if (stated & Obligation.KeepsSpecialValues) this.preserved |= width;
  }
}
