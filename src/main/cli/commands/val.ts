import { describeProblem, findProblems, summarizeProblems } from '../../../core/problems';
import { readModule, truncationHint, type ReadOptions } from '../../../core/read-module';
import { inputName, withInput } from '../io';
import { ExitCode, printJson, say } from '../terminal';

export interface ValOptions extends ReadOptions {
  readonly all?: boolean;
  readonly json?: boolean;
}

export async function val(input: string, options: ValOptions): Promise<void> {
  const source = await withInput(input, (bytes) => readModule(bytes, options));
  const problems = findProblems(source, options);
  if (options.json) printJson({ valid: problems.length === 0, problems });
  if (problems.length === 0) return;
  process.exitCode = ExitCode.Failed;
  if (options.json) return;
  const messages = options.all ? problems.map(describeProblem) : [summarizeProblems(problems) + truncationHint(source)];
  for (const message of messages) say(`error: ${inputName(input)}: ${message}`);
}
