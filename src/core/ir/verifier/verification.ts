import { AddressingModel, Capability } from '../../spirv/generated/enums';
import { hasCapability } from '../capabilities';
import type { Inst } from '../handles';
import type { Module } from '../module';
import { addressingModelOf } from '../types';

export interface Diagnostic {
  readonly inst: Inst;
  /** Ids are written `%12`. */
  readonly message: string;
}

/** spirv-val's switches of the same names. */
export interface VerifierOptions {
  /** Implies `relaxLogicalPointer`. */
  readonly beforeHlslLegalization?: boolean;
  readonly relaxLogicalPointer?: boolean;
  readonly relaxStructStore?: boolean;
  readonly maxIdBound?: number;
}

/** One run of the verifier: what all checks need to know, and what they have found. */
export class Verification {
  readonly diagnostics: Diagnostic[] = [];
  readonly instructions: readonly Inst[];
  readonly isShader: boolean;
  readonly addressing: AddressingModel;
  /** Whether the rules for logical pointers apply. */
  readonly restrictsPointers: boolean;
  readonly hasUnknownInstructions: boolean;

  constructor(
    readonly ir: Module,
    readonly options: VerifierOptions,
  ) {
    this.instructions = ir.instructions();
    this.isShader = hasCapability(ir, Capability.Shader);
    this.addressing = addressingModelOf(ir);
    const isPhysical = this.addressing === AddressingModel.Physical32 || this.addressing === AddressingModel.Physical64;
    this.restrictsPointers = !isPhysical && !options.relaxLogicalPointer && !options.beforeHlslLegalization;
    this.hasUnknownInstructions = ir.unknownInstructions.some((inst) => ir.isAttached(inst));
  }

  report(inst: Inst, message: string): void {
    this.diagnostics.push({ inst, message });
  }
}
