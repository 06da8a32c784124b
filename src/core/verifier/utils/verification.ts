import { append } from '../../base/maps';
import { hasCapability } from '../../ir/capabilities';
import type { Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { addressingModelOf } from '../../ir/types';
import { AddressingModel, Capability, Op } from '../../spirv/generated/enums';

export interface Diagnostic {
  readonly inst: Inst;
  /** Ids are written `%12`. */
  readonly message: string;
}

/** What is wrong, if anything is. */
export type Fault = string | false | undefined;

/** spirv-val's switches of the same names. */
export interface VerifierOptions {
  /** Implies `relaxLogicalPointer`. */
  readonly beforeHlslLegalization?: boolean;
  readonly relaxLogicalPointer?: boolean;
  readonly relaxStructStore?: boolean;
  readonly maxIdBound?: number;
  /** A Vulkan environment adds rules of its own, those of block layout among them. */
  readonly targetEnv?: string;
  readonly relaxBlockLayout?: boolean;
  readonly uniformBufferStandardLayout?: boolean;
  readonly scalarBlockLayout?: boolean;
  readonly workgroupScalarBlockLayout?: boolean;
  readonly skipBlockLayout?: boolean;
  readonly allowOffsetTextureOperand?: boolean;
  /** Ours alone: ask only whether the module has a meaning, not whether a driver has to take it. */
  readonly skipConformance?: boolean;
  /** Ours alone: leave out two rules that came after drivers had long taken naga's and rust-gpu's modules without them. */
  readonly skipLateVulkanRules?: boolean;
}

/** One run of the verifier: what all checks need to know, and what they have found. */
export class Verification {
  readonly diagnostics: Diagnostic[] = [];
  readonly instructions: readonly Inst[];
  readonly isShader: boolean;
  readonly addressing: AddressingModel;
  readonly hasAddresses: boolean;
  /** Whether the rules for logical pointers apply. */
  readonly restrictsPointers: boolean;
  readonly hasUnknownInstructions: boolean;
  readonly isVulkan: boolean;
  readonly extensions: ReadonlySet<string>;
  private groups: Map<Op, Inst[]> | undefined;

  constructor(
    readonly ir: Module,
    readonly options: VerifierOptions,
  ) {
    this.instructions = ir.instructions();
    this.isShader = hasCapability(ir, Capability.Shader);
    this.addressing = addressingModelOf(ir);
    this.hasAddresses = [AddressingModel.Physical32, AddressingModel.Physical64].includes(this.addressing);
    this.restrictsPointers = !this.hasAddresses && !options.relaxLogicalPointer && !options.beforeHlslLegalization;
    this.isVulkan = options.targetEnv?.startsWith('vulkan') ?? false;
    this.extensions = new Set(
      ir.section(Section.Extensions).map((inst) => ir.string(inst, ir.op(inst) === Op.Extension ? 0 : 1)),
    );
    this.hasUnknownInstructions = ir.unknownInstructions.some((inst) => ir.isAttached(inst));
  }

  /** The instructions by opcode, so that a rule for a rare one costs nothing for the others. */
  get byOpcode(): ReadonlyMap<Op, readonly Inst[]> {
    if (this.groups) return this.groups;
    const groups = new Map<Op, Inst[]>();
    for (const inst of this.instructions) append(groups, this.ir.op(inst), inst);
    return (this.groups = groups);
  }

  withOpcode(op: Op): readonly Inst[] {
    return this.byOpcode.get(op) ?? [];
  }

  /** Whether any of them is declared or implied. */
  has(...capabilities: Capability[]): boolean {
    return capabilities.some((capability) => hasCapability(this.ir, capability));
  }

  report(inst: Inst, fault: Fault): void {
    if (fault) this.diagnostics.push({ inst, message: fault });
  }
}
