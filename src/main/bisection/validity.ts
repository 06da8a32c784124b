import { InputError } from '../../core/base/errors';
import type { Module } from '../../core/ir/module';
import { verify, type VerifierOptions } from '../../core/verifier';
import { findProblems, summarizeProblems } from '../../core/verifier/problems';
import { settingsOf } from '../toolchains/spirv-opt/plan';
import type { Place } from './models';
import type { RecordedRun } from './recorded-run';
import { askSpirvVal, validatorOptions, type SpirvVal } from '../toolchains/spirv-val/spirv-val';

export interface Complaint {
  readonly message: string;
  /** The rules that are broken, without the ids, which later steps may change. */
  readonly rules: readonly string[];
  readonly uid?: number;
}

function ruleOf(message: string): string {
  return message.replace(/%\w+|\d+/g, '');
}

/** Judges the modules of a run by our verifier, and then by spirv-val if there is one. */
export class Validity {
  private readonly settings: VerifierOptions;
  private spirvVal: SpirvVal | undefined;
  private options: string[];

  constructor(
    private readonly run: RecordedRun,
    private readonly notes: Set<string>,
  ) {
    this.settings = settingsOf(run.recording.flags);
    this.options = validatorOptions(run.recording.flags);
  }

  /** Who judges, in words. */
  get judges(): string {
    return `the verifier${this.spirvVal ? ` and spirv-val ${this.spirvVal.version}` : ''}`;
  }

  /** It has a say only if it accepts the input. A module with a scalar layout often comes without the flag for that. */
  consult(spirvVal: SpirvVal | undefined): void {
    if (!spirvVal) return void this.notes.add('spirv-val is not installed, so only the verifier judged validity');
    const { words } = this.run.snapshot({ pass: 0 });
    let opinion = askSpirvVal(spirvVal, this.options, words);
    if (opinion.kind === 'invalid') {
      this.options = [...this.options, '--skip-block-layout'];
      opinion = askSpirvVal(spirvVal, this.options, words);
    }
    if (opinion.kind === 'valid') this.spirvVal = spirvVal;
    else {
      const said = opinion.kind === 'invalid' ? `refuses the input (${opinion.message})` : 'gives no answer';
      this.notes.add(`spirv-val ${spirvVal.version} ${said}, so only the verifier judged validity`);
    }
  }

  complaintAbout(place: Place): Complaint | undefined {
    return this.complaintOfVerifier(place) ?? this.complaintOfSpirvVal(place);
  }

  complaintOfVerifier(place: Place): Complaint | undefined {
    let ir: Module;
    try {
      ir = this.run.module(place);
    } catch (error) {
      if (error instanceof InputError) return { message: error.message, rules: [ruleOf(error.message)] };
      throw error;
    }
    const diagnostics = verify(ir, this.settings);
    if (diagnostics.length === 0) return undefined;
    return {
      message: summarizeProblems(findProblems({ ir }, this.settings)),
      rules: diagnostics.map(({ message }) => ruleOf(message)),
      uid: this.run.snapshot(place).uids[diagnostics[0].inst - 1],
    };
  }

  private complaintOfSpirvVal(place: Place): Complaint | undefined {
    const { spirvVal } = this;
    if (!spirvVal) return undefined;
    const opinion = askSpirvVal(spirvVal, this.options, this.run.snapshot(place).words);
    if (opinion.kind === 'silent') this.notes.add(`spirv-val gave no answer after ${this.run.describe(place)}`);
    if (opinion.kind !== 'invalid') return undefined;
    return { message: `spirv-val ${spirvVal.version}: ${opinion.message}`, rules: [ruleOf(opinion.message)] };
  }
}
