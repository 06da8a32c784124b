// Runs an optimizer on a module, and says what is wrong with the result.
import { runInNewContext } from 'node:vm';
import { InputError, UsageError } from '../../../core/base/errors';
import { whyNotRunnable, type Input } from '../../../core/exec';
import type { Module } from '../../../core/ir/module';
import { parseModule } from '../../../core/ir/parse';
import { optimizeBytes } from '../../../core/pipeline/optimize';
import { readBinary, writeBinary } from '../../../core/spirv/binary';
import { compareRuns, type CompareOptions } from '../../../core/tools/equivalence';
import { describeProblem, findProblems } from '../../../core/verifier/problems';
import type { TestResult } from '../../bisection/bisect';
import { runUserTest } from '../../bisection/user-test';
import { sha256 } from '../../platform/hash';
import { MAX_TIMER_MILLISECONDS } from '../../platform/processes';
import { DEFAULT_TIME_LIMIT_SECONDS, type ExternalChoice } from '../../toolchains/optimizer';
import { oneLine, runPlainly } from '../../toolchains/spirv-opt/plain-run';
import { settingsOf } from '../../toolchains/spirv-opt/plan';
import { askSpirvVal, validatorOptions } from '../../toolchains/spirv-val/spirv-val';
import { lastWordsOf, ruleOf, withoutFolders } from './identity';
import type { Bench, FaultKind, Symptom } from './models';

const MAX_MESSAGE_CHARACTERS = 2000;

/** The optimizer does not know a flag, or its argument. */
export class RefusedFlagsError extends UsageError {}

export function moduleOf(words: Uint32Array): Module {
  return parseModule(words, { maxIdBound: Infinity });
}

export function isModule(result: Uint32Array | Symptom): result is Uint32Array {
  return result instanceof Uint32Array;
}

/** What to look for in an output. */
export interface Question {
  /** Without it, any fault. */
  readonly kind?: FaultKind;
  /** The module that it must behave like. */
  readonly reference?: Uint32Array;
  /** On this input; or else on generated ones. */
  readonly input?: Input;
  /** Then this one comes first, and all keep these resources. */
  readonly scene?: Pick<CompareOptions, 'input' | 'resources'>;
  /** The verifier saw the fault at first, so spirv-val need not see what it accepts. */
  readonly isSeenByVerifier?: boolean;
}

export class Examiner {
  private readonly tests = new Map<string, Promise<TestResult>>();

  constructor(
    readonly bench: Bench,
    readonly signal: AbortSignal,
  ) {}

  /** The output, or how the run ended without one. */
  async optimize(
    words: Uint32Array,
    flags: readonly string[],
    { seconds = Infinity, by = this.bench }: { seconds?: number; by?: { optimizer?: ExternalChoice } } = {},
  ): Promise<Uint32Array | Symptom> {
    const timeLimitSeconds = Math.min(seconds, this.bench.timeLimitSeconds ?? DEFAULT_TIME_LIMIT_SECONDS);
    if (!by.optimizer) return optimizeHere(words, flags, timeLimitSeconds);
    const run = await runPlainly({ ...by.optimizer, timeLimitSeconds }, flags, writeBinary(words), this.signal);
    if (run.kind === 'time-limit') return { kind: 'hang', identity: '', message: `spirv-opt ${run.description}` };
    if (run.kind === 'done' && run.output) return readOutput(run.output);
    if (run.kind === 'error' && !run.output && /unknown flag|invalid argument|input file/i.test(run.stderr))
      throw new RefusedFlagsError(`${by.optimizer.path}: ${oneLine(run.stderr.trim())}`);
    const ending = run.kind === 'done' ? 'wrote no module' : run.description;
    const said = withoutFolders(run.stderr.trim()).slice(-MAX_MESSAGE_CHARACTERS);
    const message = `spirv-opt ${ending}${said && `: ${said}`}`;
    return { kind: 'crash', identity: `${ending}\n${lastWordsOf(run.stderr)}`, message };
  }

  async examine(result: Uint32Array | Symptom, question: Question): Promise<Symptom | undefined> {
    if (!isModule(result)) return result;
    const { kind } = question;
    const symptom =
      kind === 'crash' || kind === 'hang'
        ? undefined
        : this.bench.test
          ? await this.failureOfTest(result)
          : this.flawOf(result, question);
    return symptom && { ...symptom, output: result };
  }

  /** No module is given to the user's command twice. */
  runTest(words: Uint32Array): Promise<TestResult> {
    const key = sha256(writeBinary(words));
    if (!this.tests.has(key)) this.tests.set(key, runUserTest(this.bench.test!, words, this.signal));
    return this.tests.get(key)!;
  }

  complaintOfVerifier(ir: Module, rules = this.bench.outputRules): Symptom | undefined {
    const problem = findProblems({ ir }, settingsOf(rules)).at(0);
    return (
      problem && {
        kind: 'invalid',
        identity: ruleOf(problem.message),
        message: describeProblem(problem),
        isSeenByVerifier: true,
      }
    );
  }

  complaintOfSpirvVal(words: Uint32Array, rules = this.bench.outputRules): Symptom | undefined {
    const { spirvVal } = this.bench;
    const opinion = spirvVal && askSpirvVal(spirvVal, validatorOptions(rules), words);
    if (!opinion || opinion.kind === 'valid') return undefined;
    const [identity, said] =
      opinion.kind === 'invalid' ? [ruleOf(opinion.headline), opinion.message] : ['', 'gives no answer'];
    return { kind: 'invalid', identity, message: `spirv-val ${spirvVal.version}: ${said}`, isSeenBySpirvVal: true };
  }

  private async failureOfTest(output: Uint32Array): Promise<Symptom | undefined> {
    const { mark, message } = await this.runTest(output);
    // What it prints is the user's own, and may change with every module.
    return mark === 'bad'
      ? { kind: 'test', identity: message.split(':')[0], message: `the test ${message}` }
      : undefined;
  }

  private flawOf(output: Uint32Array, question: Question): Symptom | undefined {
    const ir = moduleOf(output);
    const ours = this.complaintOfVerifier(ir);
    if (ours) return question.kind === 'behaviour' ? ours : { ...ours, ...this.complaintOfSpirvVal(output) };
    if (question.kind === 'invalid') return question.isSeenByVerifier ? undefined : this.complaintOfSpirvVal(output);
    if (!question.kind) return this.complaintOfSpirvVal(output) ?? changeOf(ir, question);
    const change = changeOf(ir, question);
    return change && (this.complaintOfSpirvVal(output) ?? change);
  }
}

function changeOf(output: Module, { reference, input, scene }: Question): Symptom | undefined {
  if (!reference) return undefined;
  const before = moduleOf(reference);
  if ([before, output].some((ir) => ir.unknownInstructions.length > 0 && whyNotRunnable({ ir }))) return undefined;
  const verdict = compareRuns(before, output, input ? { entry: input.entry, input, inputs: 1 } : scene);
  if (verdict.verdict !== 'differs') return undefined;
  const { difference } = verdict;
  // From here on the values may shrink too.
  const files = (input ?? scene?.input)?.resources;
  const witness = { ...verdict.input, resources: files && { ...files, fixed: undefined } };
  const message = `${difference.output}: ${difference.a.value} before, ${difference.b.value} after`;
  return {
    kind: 'behaviour',
    identity: difference.kind,
    message,
    input: witness,
    difference,
    focus: difference.a.inst,
  };
}

function readOutput(bytes: Uint8Array): Uint32Array | Symptom {
  try {
    const words = readBinary(bytes);
    moduleOf(words);
    return words;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: 'invalid', identity: ruleOf(error.message), message: `the output is no module: ${error.message}` };
  }
}

function optimizeHere(words: Uint32Array, flags: readonly string[], seconds: number): Uint32Array | Symptom {
  if (flags.length === 0) return words;
  try {
    const run = (): Uint8Array => optimizeBytes(writeBinary(words), flags).binary;
    // Nothing else can end a computation on this thread.
    const timeout = Math.min(Math.ceil(1000 * seconds), MAX_TIMER_MILLISECONDS);
    return readOutput(runInNewContext('run()', { run }, { timeout }) as Uint8Array);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      return { kind: 'hang', identity: '', message: `the optimizer was stopped at the time limit of ${seconds} s` };
    if (error instanceof UsageError) throw new RefusedFlagsError(error.message);
    const { message } = error as Error;
    return { kind: 'crash', identity: lastWordsOf(message), message };
  }
}
