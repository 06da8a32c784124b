import { InputError } from '../base/errors';
import { parseModule } from '../ir/parse';
import { writeBinary } from '../spirv/binary';
import { disassemble } from '../spirv/text/disassembler';
import { findProblems, summarizeProblems } from '../verifier/problems';
import { readModule, requireValid, type SourceModule } from '../verifier/read-module';
import { obstacleToOptimizing, runPasses, type DriverOptions, type PassResult } from './driver';
import { parseFlags, type Settings } from './flags';
import { requireLegal } from './legality';
import { flagOf } from './pipelines';
import { requireWalkableModule } from './preconditions';

export interface RunObserver extends Pick<DriverOptions, 'record' | 'beforePass' | 'afterPass'> {
  /** Gets the text of `--print-all` and `--time-report`. */
  readonly onReport?: (text: string) => void;
}

export interface PassReport {
  /** The flag, without the dashes and the argument. */
  readonly name: string;
  /** How many rewrites it made. */
  readonly steps: number;
  readonly milliseconds: number;
}

export interface Optimized {
  /** Little-endian. */
  readonly binary: Uint8Array;
  readonly passes: readonly PassReport[];
  readonly warnings: readonly string[];
}

/** Optimizes a binary or assembly text under spirv-opt's flags. */
export function optimizeBytes(
  bytes: Uint8Array,
  flags: readonly string[],
  onReport?: (text: string) => void,
): Optimized {
  const settings = parseFlags(flags);
  const source = readModule(bytes, settings);
  const passes: PassReport[] = [];
  const warnings = runOptimizer(source, settings, {
    onReport,
    afterPass: ({ invocation, steps, milliseconds }) =>
      passes.push({ name: invocation.pass.name, steps, milliseconds }),
  });
  return { binary: writeBinary(source.ir.toWords()), passes, warnings };
}

/** Verifies a module and runs the passes over it, in place. Every run goes through here. Returns the warnings. */
export function runOptimizer(source: SourceModule, settings: Settings, observer: RunObserver): string[] {
  const { ir } = source;
  const { onReport } = observer;
  const warnings: string[] = [];
  const printModule = (title: string): void => {
    if (settings.printAll)
      onReport?.(`; IR ${title}\n${disassemble(ir.toWords(), { header: false, indent: false })}\n`);
  };

  if (!settings.skipValidation) requireValid(source, settings);
  else if (settings.pipeline.length > 0) requireWalkableModule(ir);
  if (settings.timeReport) onReport?.(timeRow('PASS name', 'WALL time', 'Steps'));
  try {
    runPasses(ir, settings.pipeline, {
      ...settings,
      record: observer.record,
      onWarning: (message) => warnings.push(message),
      beforePass: (invocation, index) => {
        printModule(`before pass ${flagOf(invocation).slice(2)}`);
        observer.beforePass?.(invocation, index);
      },
      afterPass: (result) => {
        const { invocation, milliseconds, steps } = result;
        if (settings.timeReport)
          onReport?.(timeRow(flagOf(invocation).slice(2), (milliseconds / 1000).toFixed(4), String(steps)));
        if (settings.validateAfterAll) requireValidAfter(source, settings, result);
        observer.afterPass?.(result);
      },
    });
  } catch (error) {
    // A pass relies on a valid module. If nobody checked, then its failure may be the input's fault.
    if (settings.skipValidation && !(error instanceof InputError)) {
      const input = { ...source, ir: parseModule(source.words, settings) };
      requireValid(input, settings, 'a pass failed on this invalid module: ');
    }
    throw error;
  }
  printModule('after last pass');
  const obstacle = settings.pipeline.length > 0 ? obstacleToOptimizing(ir) : undefined;
  if (obstacle) warnings.push(obstacle);
  return settings.legalizesHlsl ? [...warnings, ...requireLegal(ir, settings)] : warnings;
}

function requireValidAfter({ ir }: SourceModule, settings: Settings, { invocation, index, steps }: PassResult): void {
  const isAlreadyVerified = steps === 0 && (index > 0 || !settings.skipValidation);
  const problems = isAlreadyVerified ? [] : findProblems({ ir }, settings);
  if (problems.length > 0)
    throw new InputError(`invalid after pass ${index + 1}, ${flagOf(invocation)}: ${summarizeProblems(problems)}`);
}

function timeRow(pass: string, seconds: string, steps: string): string {
  return `${pass.padStart(36)}${seconds.padStart(12)}${steps.padStart(12)}\n`;
}
