import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, UsageError } from '../../../core/base/errors';
import { Lineage, type Sighting } from '../../../core/diff/lineage';
import { parseModule } from '../../../core/ir/parse';
import { traitsOf } from '../../../core/pipeline/table';
import { HeaderWord, readBinary } from '../../../core/spirv/binary';
import { assemble } from '../../../core/spirv/text/assembler';
import { readInputFile } from '../../platform/files';
import { runProgram, type Exit, type ProgramOptions } from '../../platform/processes';
import { checkTemporarySpace } from '../../platform/temporary-space';
import type { RunFailure } from '../../store/history/session';
import type { RecordListener } from '../optimizer';
import { spirvOptArguments } from './interface-scopes';
import { isAboutFlags, oneLine } from './plain-run';
import { NO_PASS, type PassName, type Plan } from './plan';
import { TraceReader, type Dump } from './trace-reader';
import type { LongStrings } from './long-strings';

export interface RunSetup {
  readonly program: string;
  readonly flags: readonly string[];
  readonly plan: Plan;
  readonly input: Uint32Array;
  /** The lineage has their stand-ins. */
  readonly strings: LongStrings;
  /** Holds the input as `INPUT_FILE`, and takes the outputs. */
  readonly folder: string;
  readonly timeLimitSeconds: number;
}

export const INPUT_FILE = 'input.spv';

export function unreadablePassWarning(pass: number): string {
  return `the module after pass ${pass} cannot be read, so its changes count for the next`;
}

export interface ObservedRun {
  readonly lineage: Lineage;
  readonly passes: readonly (PassName & { readonly milliseconds: number })[];
  readonly warnings: readonly string[];
  readonly failure: RunFailure | undefined;
}

type SeenModule = Omit<Sighting, 'isRenumbered'>;

interface RunResult extends Exit {
  readonly hasWritten: boolean;
  /** What it wrote, or why that is no module. */
  readonly output: Uint32Array | InputError | undefined;
}

/**
 * Runs the binary twice at once. One run has exactly the user's flags and gives the output. The other prints the module
 * after each pass, which can change the ids in its own output. A module that it cannot print comes from a further run
 * that stops there.
 */
class Observer {
  private readonly lineage: Lineage;
  private readonly trace: TraceReader;
  private readonly warnings: string[] = [];
  private readonly stopper = new AbortController();
  private lastText: string | undefined;
  private runCount = 0;

  constructor(
    private readonly setup: RunSetup,
    private readonly listener: RecordListener,
  ) {
    this.lineage = new Lineage(setup.strings.shorten(setup.input));
    this.trace = new TraceReader((line) => setup.strings.shortenLine(line));
  }

  async observe(): Promise<ObservedRun> {
    const { lineage, trace, warnings } = this;
    const { plan } = this.setup;
    const [plain, traced] = await this.runBoth();
    trace.end();
    warnings.unshift(...new Set(plain.stdout.match(/(?<=^warning: (?:line 0: )?)(?!line 0: |Disassembly failed).+/gm)));
    const { output } = plain;
    const isTraceWhole = traced.kind === 'done' && trace.passes.length > 0;
    const passCount = isTraceWhole ? trace.passes.length : plan.length;
    if (output instanceof Uint32Array) await this.complete(passCount, output);

    const isPlanRight = passCount === plan.length && trace.passes.length <= plan.length;
    const nameOf = (pass: number): PassName =>
      passCount === 0 ? { name: NO_PASS, argument: undefined } : plan.nameOf(pass, this.printedName(pass), isPlanRight);
    const failure = output instanceof Uint32Array ? undefined : this.failureOf(plain, traced, nameOf);
    // The module that --validate-after-all refused is never printed, and is the one that the user came to see.
    if (failure?.pass && failure.message.includes('Validation failed after pass')) await this.addPass(undefined);
    const passes = Array.from({ length: lineage.length }, (_, index) => ({
      ...nameOf(index + 1),
      milliseconds: trace.passes.at(index)?.milliseconds ?? 0,
    }));
    return { lineage, passes, warnings, failure };
  }

  /** If one throws, the other is ended too, before the folder goes. */
  private async runBoth(): Promise<RunResult[]> {
    const { flags } = this.setup;
    const wantsReport = flags.includes('--print-all') || flags.includes('--time-report');
    const runs = [
      this.run(flags, wantsReport ? this.listener.onReport : undefined),
      this.run([...flags, '--print-all', '--time-report'], async (text) => {
        for (const dump of this.trace.read(text)) await this.addDump(dump);
      }),
    ];
    try {
      return await Promise.all(runs);
    } catch (error) {
      this.stopper.abort();
      await Promise.allSettled(runs);
      throw error;
    }
  }

  private async run(flags: readonly string[], onStderr?: ProgramOptions['onStderr']): Promise<RunResult> {
    const { program, folder, timeLimitSeconds, plan } = this.setup;
    const path = join(folder, `output-${++this.runCount}.spv`);
    const signal = AbortSignal.any([this.stopper.signal, this.listener.signal ?? this.stopper.signal]);
    const args = [...(await spirvOptArguments(flags, path)), join(folder, INPUT_FILE), '-o', path];
    const exit = await runProgram(program, args, { signal, timeLimitSeconds, onStderr });
    await checkTemporarySpace(folder, path);
    const result = { ...exit, hasWritten: existsSync(path) };
    // After a failure the file is a copy of the input.
    if (exit.kind !== 'done') return { ...result, output: undefined };
    if (!result.hasWritten) return { ...result, output: new InputError('there is no file') };
    try {
      const output = readBinary(await readInputFile(path));
      parseModule(output, plan.settings);
      return { ...result, output };
    } catch (error) {
      if (error instanceof InputError) return { ...result, output: error };
      throw error;
    }
  }

  private async addDump({ passCount, text }: Dump): Promise<void> {
    const { plan } = this.setup;
    if (passCount < this.trace.passes.length) {
      const { name } = plan.nameOf(passCount + 1, this.printedName(passCount + 1));
      this.listener.onProgress?.({ pass: passCount + 1, passCount: Math.max(plan.length, passCount + 1), name });
    }
    if (passCount === 0) return;
    if (text !== undefined && text === this.lastText && !this.isRenumbering(passCount)) this.lineage.add();
    else await this.addPass(text === undefined ? undefined : this.readDump(text));
    this.lastText = text;
  }

  private readDump(text: string): SeenModule | undefined {
    // The replacement character stands for bytes that are not UTF-8, and would change the string.
    if (text.includes('\ufffd')) return undefined;
    try {
      const { words, ids } = assemble(text, { targetEnv: 'spv1.6', preserveNumericIds: true });
      for (const word of [HeaderWord.Version, HeaderWord.Generator, HeaderWord.Schema])
        words[word] = this.setup.input[word];
      parseModule(words, this.setup.plan.settings);
      const named = new Set<number>();
      for (const [name, id] of ids) if (name !== String(id)) named.add(id);
      return { words, isTrueId: (id) => !named.has(id) };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  private async addPass(dumped: SeenModule | undefined): Promise<void> {
    const pass = this.lineage.length + 1;
    const seen = dumped ?? (await this.runUpTo(pass));
    if (!seen) this.warnings.push(unreadablePassWarning(pass));
    this.lineage.add(
      seen && { ...seen, words: this.setup.strings.shorten(seen.words), isRenumbered: this.isRenumbering(pass) },
    );
  }

  private async runUpTo(pass: number): Promise<SeenModule | undefined> {
    const flags = this.setup.plan.flagsUpTo(pass);
    const words = flags && (await this.run(flags)).output;
    return words instanceof Uint32Array ? { words, isTrueId: () => true } : undefined;
  }

  /** Adds the passes that the trace lacks, and the output. */
  private async complete(passCount: number, output: Uint32Array): Promise<void> {
    const { lineage } = this;
    const { input, strings } = this.setup;
    if (passCount === 0 && output.length === input.length && output.every((word, at) => word === input[at])) return;
    while (lineage.length < passCount - 1) await this.addPass(undefined);
    if (lineage.length < Math.max(passCount, 1)) await this.addPass({ words: output, isTrueId: () => true });
    if (!lineage.endWith(strings.shorten(output))) {
      this.warnings.push(
        'with --print-all the optimizer gave another result, and the last pass includes the difference',
      );
    }
  }

  /** Throws if the binary refused the flags or the input, since then nothing ran. */
  private failureOf(plain: RunResult, traced: RunResult, nameOf: (pass: number) => PassName): RunFailure {
    const { passes, messages } = this.trace;
    if (plain.output instanceof InputError) {
      return { kind: 'no-output', message: `spirv-opt wrote no usable module: ${plain.output.message}` };
    }
    const said = traced.kind === 'done' ? plain.stderr.trim() : messages.join('\n');
    if (plain.kind === 'error' && traced.kind === 'error' && passes.length === 0) {
      const reason = `spirv-opt: ${oneLine(said)}`;
      if (plain.hasWritten) throw new InputError(reason);
      if (isAboutFlags(said)) throw new UsageError(reason);
    }
    const pass = passes.length > this.lineage.length ? passes.length : undefined;
    const place = pass ? ` in pass ${pass}, --${nameOf(pass).name}` : '';
    const kind = plain.kind === 'done' ? 'error' : plain.kind;
    return { kind, pass, message: `spirv-opt ${plain.description}${place}${said && `: ${said}`}` };
  }

  private printedName(pass: number): string | undefined {
    return this.trace.passes.at(pass - 1)?.name;
  }

  private isRenumbering(pass: number): boolean {
    return traitsOf(this.printedName(pass) ?? this.setup.plan.nameOf(pass, undefined).name).renumbersIds === true;
  }
}

export function observeRun(setup: RunSetup, listener: RecordListener): Promise<ObservedRun> {
  return new Observer(setup, listener).observe();
}
