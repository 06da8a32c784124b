// The package's library. All that is exported here is a promise to users; docs/library.md describes it.
import { analyzeBytes } from './tools/report/analyze';
import { readRunnable, reportOf, runShader, Shader, type Input, type RunReport } from './exec';
import { compareBehaviour, type CompareOptions, type Verdict } from './tools/equivalence';
import { sourceOf } from './tools/decompile';
import { parseModule } from './ir/parse';
import { loadWords } from './spirv/loading/load';
import { optimizeBytes, type Optimized } from './pipeline/optimize';
import { PASSES } from './pipeline/table';
import { findProblems, type Problem } from './verifier/problems';
import { HEADER_WORDS, versionText, writeBinary } from './spirv/binary';
import { opName } from './spirv/grammar';
import { disassemble as disassembleWords } from './spirv/text/disassembler';
import type { AnalyzeOptions, ModuleReport } from './tools/report/model/types';
import { readModule } from './verifier/read-module';

export { checkPipeline } from './tools/report/findings/pipeline';
export type { FindingId, Severity } from './tools/report/model/finding-kinds';
export type { Metrics } from './tools/report/model/metrics';
export type { AnalyzeOptions, EntryPointReport, Finding, ModuleReport, Place } from './tools/report/model/types';
export { InputError, UsageError } from './base/errors';
export type { Input, InputValue, RunReport } from './exec';
export type { CompareOptions, Verdict } from './tools/equivalence';
export type { Optimized, PassReport } from './pipeline/optimize';
export type { Problem } from './verifier/problems';

/** The bytes of a binary of either byte order or of a text file, a binary's words, or assembly text. */
export type ModuleInput = Uint8Array | Uint32Array | string;

export interface ParsedInstruction {
  /** Such as `OpFAdd`. */
  readonly opcode: string;
  readonly resultType: number | undefined;
  readonly resultId: number | undefined;
  /** The words that follow the result type and id. */
  readonly operands: readonly number[];
  readonly wordOffset: number;
}

export interface ParsedModule {
  /** Such as `1.3`. */
  readonly version: string;
  readonly generator: number;
  readonly bound: number;
  readonly instructions: readonly ParsedInstruction[];
}

export interface AssembleOptions {
  /** Such as `vulkan1.2`. */
  readonly targetEnv?: string;
  readonly preserveNumericIds?: boolean;
}

export interface DisassembleOptions {
  readonly rawIds?: boolean;
  readonly header?: boolean;
  readonly indent?: boolean;
}

export interface VerifyOptions {
  readonly targetEnv?: string;
  readonly maxIdBound?: number;
  readonly beforeHlslLegalization?: boolean;
  readonly relaxLogicalPointer?: boolean;
  readonly relaxStructStore?: boolean;
  readonly relaxBlockLayout?: boolean;
  readonly uniformBufferStandardLayout?: boolean;
  readonly scalarBlockLayout?: boolean;
  readonly workgroupScalarBlockLayout?: boolean;
  readonly skipBlockLayout?: boolean;
}

export interface OptimizeOptions {
  /** Gets the text of `--print-all` and `--time-report`. */
  readonly onReport?: (text: string) => void;
}

export interface PassDescription {
  /** spirv-opt's flag, without the dashes. */
  readonly name: string;
  readonly aliases: readonly string[];
  readonly description: string;
  /** What may follow `=` in the flag. */
  readonly parameter: { readonly placeholder: string; readonly isRequired: boolean } | undefined;
}

export const passes: readonly PassDescription[] = PASSES.map(({ name, aliases = [], description, parameter }) => ({
  name,
  aliases: [...aliases],
  description,
  parameter: parameter && { placeholder: parameter.placeholder, isRequired: parameter.isRequired },
}));

/** Splits a module into its header and instructions, as plain data. It does not verify. */
export function parse(input: ModuleInput): ParsedModule {
  const ir = parseModule(loadWords(bytesOf(input)).words);
  let end = HEADER_WORDS;
  const instructions = ir.instructions().map((inst): ParsedInstruction => {
    const wordOffset = end;
    end += ir.wordCount(inst);
    const opcode = opName(ir.op(inst));
    return {
      opcode,
      resultType: ir.type(inst) || undefined,
      resultId: ir.id(inst) || undefined,
      operands: ir.args(inst),
      wordOffset,
    };
  });
  return { version: versionText(ir.version), generator: ir.header.generator, bound: ir.bound, instructions };
}

/** Assembly text to a little-endian binary. */
export function assemble(text: string, options: AssembleOptions = {}): Uint8Array {
  return writeBinary(loadWords(bytesOf(text), options).words);
}

export function disassemble(input: ModuleInput, options: DisassembleOptions = {}): string {
  return disassembleWords(loadWords(bytesOf(input)).words, options);
}

/** Empty if the module is valid. One that cannot even be read is an InputError. */
export function verify(input: ModuleInput, options: VerifyOptions = {}): Problem[] {
  return findProblems(readModule(bytesOf(input), options), options);
}

/** `flags` are spirv-opt's, such as `['-O', '--target-env=vulkan1.2']`. */
export function optimize(input: ModuleInput, flags: readonly string[], { onReport }: OptimizeOptions = {}): Optimized {
  return optimizeBytes(bytesOf(input), flags, onReport);
}

/** The interface, cost, pressure, uniformity and findings of each entry point. An invalid module is an InputError. */
export function analyze(
  input: ModuleInput,
  options: AnalyzeOptions & Pick<VerifyOptions, 'targetEnv' | 'maxIdBound'> = {},
): ModuleReport {
  return analyzeBytes(bytesOf(input), options);
}

/** Vulkan GLSL. An invalid module is shown as far as it can be read. */
export function decompile(input: ModuleInput, { entry }: { readonly entry?: string } = {}): string {
  return sourceOf(parseModule(loadWords(bytesOf(input), { skipValidation: true }).words), { entry }).text();
}

/** Interprets a shader. What `values` does not give is derived from the seed. */
export function run(
  input: ModuleInput,
  values: Input = {},
  { maxSteps }: { readonly maxSteps?: number } = {},
): RunReport {
  const shader = new Shader(readRunnable(bytesOf(input)).ir, values.entry);
  return reportOf(shader, runShader(shader, values, { maxSteps, standsIn: true }));
}

/** Tests whether `b` behaves as `a` does, by running both on generated inputs. */
export function verifyBehaviour(a: ModuleInput, b: ModuleInput, options: CompareOptions = {}): Verdict {
  return compareBehaviour(readRunnable(bytesOf(a)).ir, readRunnable(bytesOf(b)).ir, options);
}

function bytesOf(input: ModuleInput): Uint8Array {
  if (typeof input === 'string') return new TextEncoder().encode(input);
  return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
}
