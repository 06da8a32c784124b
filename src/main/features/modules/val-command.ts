import { optionsAmong, parseFlags, VALIDATOR_OPTIONS, VERIFIER_OPTIONS } from '../../../core/pipeline/flags';
import { describeProblem, locateProblems, summarizeProblems } from '../../../core/verifier/problems';
import { readModule, truncationHint, type ReadOptions } from '../../../core/verifier/read-module';
import { findSpirvVal } from '../../toolchains/spirv-val/spirv-val';
import { describeChecks, judge } from '../../toolchains/spirv-val/verdict';
import { namingFile } from '../../platform/file-errors';
import { inputName } from '../../platform/io';
import { ExitCode, printJson, say } from '../../platform/terminal';
import { readModuleInput } from '../../sources/input';
import type { SourceOptions } from '../../sources/options';

export interface ValOptions extends ReadOptions, SourceOptions {
  readonly all?: boolean;
  readonly json?: boolean;
}

export async function val(input: string, given: ValOptions): Promise<void> {
  const { bytes, optimize = [] } = await readModuleInput(input, given, { hasSettings: true });
  // A project's optimizer flags say which layouts its device takes.
  const options = { ...parseFlags(optionsAmong(optimize)), ...given };
  const source = await namingFile(inputName(input), () => readModule(bytes, options));
  const { diagnostics, checks } = judge(source.ir, options, findSpirvVal([]), flagsOf(options));
  const problems = locateProblems(source, diagnostics);
  if (problems.length > 0) process.exitCode = ExitCode.Failed;
  const name = inputName(input);
  if (options.json) {
    printJson({ valid: problems.length === 0, problems, checks });
  } else if (problems.length === 0) {
    const isVouchedFor = checks.some(({ verdict }) => verdict === 'valid');
    say(`${isVouchedFor ? '' : 'warning: '}${name}: ${describeChecks(checks)}`);
  } else {
    const lines = options.all ? problems.map(describeProblem) : [summarizeProblems(problems) + truncationHint(source)];
    lines.push(`${lines.pop()} [${describeChecks(checks)}]`);
    for (const line of lines) say(`error: ${name}: ${line}`);
  }
}

/** Turns the options back into flags. */
function flagsOf(options: ValOptions): string[] {
  const values = new Map<string, unknown>(Object.entries(options).map(([key, value]) => [key.toLowerCase(), value]));
  return [...VERIFIER_OPTIONS, ...VALIDATOR_OPTIONS].flatMap(({ name, placeholder }) => {
    const value = values.get(name.replaceAll('-', '')) as string | number | true | undefined;
    return value === undefined ? [] : placeholder ? [`--${name}`, String(value)] : [`--${name}`];
  });
}
