// Finds the fault, by the judges of a bisection. A bisection records every pass, which takes many times as long as the
// optimizer does. So plain runs come first, and it is left with the faults that the last module does not show.
import type { Input, PlainInput } from '../../../core/exec';
import { fixedPartOf } from '../../../core/exec/resources/fixed';
import { flagOf, parsePipeline } from '../../../core/pipeline/pipelines';
import { writeBinary } from '../../../core/spirv/binary';
import type { Case } from '../../../core/tools/reduce';
import { bisect, boundTo } from '../../bisection/bisect';
import type { BisectProgress } from '../../bisection/models';
import { Jobs } from '../../platform/jobs/jobs';
import { recordWith } from '../../toolchains/optimizers/record';
import {
  hasFlag,
  impliedOptions,
  isOption,
  passFlagOf,
  WATCHING_FLAGS,
  withoutEnding,
} from '../../toolchains/spirv-opt/plan';
import { probeOptimizer } from '../../toolchains/spirv-opt/probe';
import { isModule, moduleOf, type Examiner, type Question } from './examiner';
import { lossOf } from './figures';
import type { Fault, Found, NoFault, Request, Symptom } from './models';
import { changesBehaviour, hangSecondsFor, isSame, passNameOf } from './oracle';
import * as tasks from './tasks';

/** A candidate may make the optimizer hang. It gets this many times as long as the input took, and some seconds more. */
const [SLOWDOWN, SPARE_SECONDS] = [10, 20];

/** The module before the guilty pass is worth starting from unless inlining has made it this much larger. */
const MAX_GROWTH = 4;

/** From here on a run takes so long that it is not repeated only to be sure. */
export const COSTLY_WORDS = 40_000;

interface Culprit {
  readonly passNumber: number;
  readonly symptom: Symptom;
  /** What the pass was given. */
  readonly before: Uint32Array;
  /** The symptom is that of the pass alone, and not of a run from the input. */
  readonly isAlone?: boolean;
}

export class Finder {
  private readonly flags: readonly string[];
  private readonly options: readonly string[];
  /** A flag for each pass, which is empty for one that has none. */
  private passes: readonly string[] = [];
  private seconds = 0;
  private resources: Input['resources'];

  constructor(
    private readonly examiner: Examiner,
    private readonly words: Uint32Array,
    private readonly request: Pick<Request, 'flags' | 'suspect' | 'scene'>,
    private readonly report: (text: string) => void,
  ) {
    this.flags = request.flags.filter((flag) => !WATCHING_FLAGS.includes(flag));
    this.options = [...this.flags.filter(isOption), ...impliedOptions(this.flags)];
  }

  async find(): Promise<Found | NoFault> {
    const { examiner, words, flags } = this;
    const { test, against } = examiner.bench;
    const given = flags.filter((flag) => !isOption(flag));
    if (test) {
      this.report('Testing the input');
      const ofInput = await examiner.examine(words, {});
      if (given.length === 0) return this.ofTestAlone(ofInput);
      const { mark, message } = await examiner.runTest(words);
      const hint = ofInput ? '; to shrink the input under the test alone, give no flags' : '';
      if (mark !== 'good')
        return { verdict: 'inconclusive', reason: `the test must pass on the input, but it ${message}${hint}` };
    }

    this.report('Running the optimizer');
    this.passes = await this.expand(given);
    const started = performance.now();
    const output = await examiner.optimize(words, flags);
    this.seconds = Math.ceil(SPARE_SECONDS + (SLOWDOWN * (performance.now() - started)) / 1000);
    const { suspect, scene: kept } = this.request;
    const bound = kept && !test ? await boundTo(moduleOf(words), kept) : undefined;
    const scene = bound && { input: bound.input, resources: fixedPartOf(bound.input, bound.named) };
    this.resources = bound?.input.resources;
    const isComparable = !against && !this.passes.some(changesBehaviour);
    this.report('Judging its output');
    const whole = await examiner.examine(output, {
      reference: isComparable ? words : undefined,
      input: this.withFiles(suspect?.input),
      scene,
    });
    if (against && !whole) return this.ofLoss(output as Uint32Array);

    let culprit = suspect && (await this.confirm(suspect.passNumber, suspect.input));
    culprit ??= whole && (await this.search(whole, { isChained: true }));
    culprit ??= whole && (await this.search(whole, { isChained: false }));
    if (!culprit && whole) {
      // A preset may do more than its passes do.
      const expanded = this.passes;
      this.passes = given;
      culprit = await this.search(whole, { isChained: false });
      if (!culprit) this.passes = expanded;
    }
    const found = culprit ?? (await this.byBisection());
    if ('verdict' in found) return found;
    return (await this.withoutPasses(found)) ?? this.foundAt(found, whole);
  }

  private async expand(given: readonly string[]): Promise<string[]> {
    const { optimizer } = this.examiner.bench;
    if (!optimizer) return parsePipeline(given).map(flagOf);
    const probe = await probeOptimizer(optimizer.path, this.examiner.signal);
    return given.flatMap((flag) => {
      const bare = withoutEnding(flag);
      const preset = probe.flags.find((known) => known.flag === bare)?.passes ?? [];
      return preset.length > 0
        ? preset.map((pass) => (hasFlag(pass) ? passFlagOf(pass) + flag.slice(bare.length) : ''))
        : flag;
    });
  }

  /** Those of the passes after the first `from`, up to pass `to`. */
  private flagsOf(from: number, to: number): string[] {
    return [...this.options, ...this.passes.slice(from, to).filter(Boolean)];
  }

  /**
   * A binary search for the first pass after which something is wrong. If it is chained, each run starts from the last
   * good module, so that all of them together cost one run. That misses a fault that needs what earlier passes left in
   * the optimizer's memory.
   */
  private async search(whole: Symptom, { isChained }: { isChained: boolean }): Promise<Culprit | undefined> {
    const { examiner, words, passes } = this;
    const question: Question =
      whole.kind === 'behaviour' ? { kind: 'behaviour', reference: words, input: whole.input } : {};
    const isHang = whole.kind === 'hang';
    const runUpTo = async (
      to: number,
      from = 0,
      module = words,
    ): Promise<{ output: Uint32Array | Symptom; symptom?: Symptom }> => {
      this.report(`Judging the module after pass ${to} of ${passes.length}`);
      const seconds = isHang && isChained ? hangSecondsFor(module) : undefined;
      const output = await examiner.optimize(module, this.flagsOf(from, to), { seconds });
      return { output, symptom: await examiner.examine(output, question) };
    };
    let [good, before] = [0, words];
    let [bad, symptom]: [number, Symptom | undefined] = [passes.length, undefined];
    while (bad > good + 1) {
      const middle = (good + bad) >> 1;
      const run = await (isChained ? runUpTo(middle, good, before) : runUpTo(middle));
      if (run.symptom) [bad, symptom] = [middle, run.symptom];
      else [good, before] = [middle, run.output as Uint32Array];
    }
    if (bad === 0) return undefined;
    if (isChained && good > 0) {
      const { symptom: alone } = await runUpTo(bad, good, before);
      if (!alone) return undefined;
      if (words.length > COSTLY_WORDS && isSame(alone, whole))
        return { passNumber: bad, symptom: alone, before, isAlone: true };
      symptom = alone;
    }
    const isWhole = String(this.flagsOf(0, bad)) === String(this.flags);
    const real = isWhole ? whole : !isChained && symptom ? symptom : (await runUpTo(bad)).symptom;
    return real && real.kind === (symptom ?? real).kind ? { passNumber: bad, symptom: real, before } : undefined;
  }

  private withFiles(input: PlainInput | undefined): Input | undefined {
    return input && { ...input, resources: this.resources };
  }

  private async confirm(passNumber: number, witness: PlainInput | undefined): Promise<Culprit | undefined> {
    const { examiner, words } = this;
    const input = this.withFiles(witness);
    if (passNumber > this.passes.length) return undefined;
    this.report(`Judging the module after pass ${passNumber} of ${this.passes.length}`);
    // Behaviour can only be compared from the last pass on that is meant to change it.
    const isRebased = input !== undefined && this.passes.slice(0, passNumber).some(changesBehaviour);
    const before = passNumber > 1 ? await examiner.optimize(words, this.flagsOf(0, passNumber - 1)) : words;
    if (!isModule(before)) return undefined;
    const [reference, from] = isRebased ? [before, passNumber - 1] : [words, 0];
    const output = await examiner.optimize(reference, this.flagsOf(from, passNumber));
    const symptom = await examiner.examine(output, { reference: input && reference, input });
    return symptom && { passNumber, symptom, before, isAlone: isRebased };
  }

  private async byBisection(): Promise<Culprit | NoFault> {
    const { bench, signal } = this.examiner;
    this.report('Recording every pass');
    const request = { fileName: 'input.spv', bytes: writeBinary(this.words), flags: this.flags };
    const recording = { ...(await recordWith(bench.optimizer, request, { signal })), scene: this.request.scene };
    const onProgress = ({ text }: BisectProgress): void => this.report(text);
    // Its own checks hold their thread, where no Stop would arrive.
    const jobs = new Jobs();
    const bisection = await (
      bench.test
        ? bisect(recording, { test: (words) => this.examiner.runTest(words), stopsAtPass: true, onProgress })
        : jobs.run(tasks.bisectToPass, { recording, spirvVal: bench.spirvVal }, { signal, onProgress })
    ).finally(() => jobs.close());
    if (bisection.verdict !== 'broken') return { verdict: bisection.verdict, reason: bisection.reason };
    const { passNumber, flag, input } = bisection.culprit;
    const reason = `pass ${passNumber}, ${flag}, is to blame, but a run that ends with it does not show the fault`;
    return (await this.confirm(passNumber, input)) ?? { verdict: 'inconclusive', reason };
  }

  /** The first pass is not to blame for what goes wrong while the optimizer reads, validates or writes. */
  private async withoutPasses({ passNumber, symptom }: Culprit): Promise<Found | undefined> {
    const { examiner, words, options } = this;
    const { kind, input } = symptom;
    if (passNumber > 1 || kind === 'test' || !examiner.bench.optimizer) return undefined;
    const seconds = kind === 'hang' ? hangSecondsFor(words) : undefined;
    const output = await examiner.optimize(words, options, { seconds });
    const sighting = await examiner.examine(output, { kind, reference: words, input });
    if (!isSame(sighting, symptom)) return undefined;
    return { fault: this.faultOf(symptom), start: { words, flags: options, input }, sighting, shortcuts: [] };
  }

  private foundAt({ passNumber, symptom, before, isAlone }: Culprit, whole: Symptom | undefined): Found {
    const { words, flags } = this;
    const { kind, input } = symptom;
    const flag = this.passes[passNumber - 1];
    const alone = this.flagsOf(passNumber - 1, passNumber);
    const [fromInput, fromBefore] = [words, before].map((module): Case => ({ words: module, flags: alone, input }));
    const fault: Fault = {
      ...this.faultOf(symptom),
      pass: { pass: passNameOf(flag), passNumber, flag: withoutEnding(flag) },
      whole: whole?.kind === kind && kind !== 'hang' ? { flags, identity: whole.identity } : undefined,
    };
    const upToPass = { words, flags: this.flagsOf(0, passNumber), input };
    const isComparable = kind !== 'behaviour' || !this.passes.slice(0, passNumber).some(changesBehaviour);
    const shortcuts = [
      ...(passNumber > 1 ? [fromInput] : []),
      ...(passNumber > 1 && before.length < MAX_GROWTH * words.length ? [fromBefore] : []),
      ...(isAlone && isComparable ? [upToPass] : []),
    ];
    return { fault, start: isAlone ? fromBefore : upToPass, sighting: symptom, shortcuts };
  }

  private faultOf(symptom: Symptom): Fault {
    const { bench } = this.examiner;
    return {
      bench: symptom.kind === 'worse' ? bench : { ...bench, against: undefined },
      symptom: { ...symptom, output: undefined },
      // Each run that shows a hang costs its time limit.
      seconds: symptom.kind === 'hang' ? undefined : this.seconds,
    };
  }

  private ofTestAlone(symptom: Symptom | undefined): Found | NoFault {
    if (!symptom) return { verdict: 'cleared', reason: 'the test does not fail on the input, and no pass is given' };
    return { fault: this.faultOf(symptom), start: { words: this.words, flags: [] }, sighting: symptom, shortcuts: [] };
  }

  private async ofLoss(output: Uint32Array): Promise<Found | NoFault> {
    const { examiner, words, flags } = this;
    const loss = await lossOf(examiner, { words, flags, output });
    if ('reason' in loss) return { verdict: loss.isMeasured ? 'cleared' : 'inconclusive', reason: loss.reason };
    // A preset cannot shrink, but its passes can, if the baseline has them all.
    const shortcuts = [{ words, flags: this.flagsOf(0, this.passes.length) }];
    const fault = { ...this.faultOf(loss), whole: { flags, identity: loss.identity } };
    return { fault, start: { words, flags }, sighting: loss, shortcuts };
  }
}
