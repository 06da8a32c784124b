// Optimizes generated modules with random passes, has the results judged, and shrinks each failure.
import { parseModule } from '../../../src/core/ir/parse';
import { reduce, type Case } from '../../../src/core/tools/reduce';
import { hasTool } from '../../support/tools';
import { hasCpuDriver } from '../../support/vulkan';
import { generate, type Generated } from './generator';
import { driverVerdicts, spirvValComplaints } from './judges';
import { compare, optimize, randomFlags, verifierComplaint, type Optimized, type Planner } from './trial';

export interface Failure extends Case {
  readonly seed: number;
  /** `generator` means that the module was not valid to begin with, and `optimizer` that a pass threw. */
  readonly judge: 'generator' | 'optimizer' | 'verifier' | 'spirv-val' | 'verify' | 'driver';
  readonly message: string;
}

export interface NetOptions {
  /** Of the modules that suit the CPU driver, it gets those whose seed is a multiple of this. */
  readonly driverStride: number;
  /** For planting a wrong pass. */
  readonly plan?: Planner;
}

interface Trial {
  readonly seed: number;
  readonly module: Generated;
  readonly start: Case;
  readonly optimized: Optimized;
}

export class Net {
  /** How many modules each judge gave each answer for. */
  readonly answers = new Map<string, number>();
  /** Those that made a change. */
  readonly passes = new Set<string>();
  readonly rules = new Set<string>();

  constructor(private readonly options: NetOptions) {}

  /** At most one failure for each seed. */
  cast(seeds: readonly number[]): Failure[] {
    const failures = new Map<number, Failure>();
    const fail = (failure: Failure) => failures.has(failure.seed) || failures.set(failure.seed, failure);
    const trials = seeds.flatMap((seed) => this.begin(seed, fail) ?? []);
    this.validate(trials, fail);
    this.drive(
      trials.filter(({ seed }) => !failures.has(seed)),
      fail,
    );
    return [...failures.values()].sort((a, b) => a.seed - b.seed);
  }

  /** The smallest case that the same judge fails. */
  async shrink(failure: Failure): Promise<Failure> {
    if (failure.judge === 'generator') return failure;
    const oracle = (candidate: Case) => {
      const message = this.complaint(failure, candidate);
      return message === undefined ? undefined : { message, focus: undefined };
    };
    const { best, sighting } = await reduce(failure, { message: failure.message, focus: undefined }, oracle, {
      staysDefined: true,
    });
    return { ...failure, ...best, message: sighting.message };
  }

  private count(judge: string, answer: string) {
    const key = `${judge}: ${answer}`;
    this.answers.set(key, (this.answers.get(key) ?? 0) + 1);
  }

  private begin(seed: number, fail: (failure: Failure) => void): Trial | undefined {
    const module = generate(seed);
    const start = { words: module.words, flags: randomFlags(seed) };
    const before = parseModule(start.words);
    const failed = (judge: Failure['judge'], message: string) => {
      const flaw = verifierComplaint(before);
      fail({ ...start, seed, judge: flaw ? 'generator' : judge, message: flaw ?? message });
    };
    let optimized: Optimized;
    try {
      optimized = optimize(start, this.options.plan);
    } catch (error) {
      failed('optimizer', String(error));
      return undefined;
    }
    for (const name of optimized.passes) this.passes.add(name);
    for (const name of optimized.rules) this.rules.add(name);
    const { words, comparable } = optimized;
    const after = parseModule(words);
    const complaint = verifierComplaint(after);
    this.count('verifier', complaint ? 'invalid' : 'valid');
    if (complaint) {
      failed('verifier', complaint);
      return undefined;
    }
    const verdict = comparable && compare(before, comparable === words ? after : parseModule(comparable));
    if (verdict?.verdict === 'differs')
      fail({ ...start, seed, input: verdict.input, judge: 'verify', message: JSON.stringify(verdict.difference) });
    const detail =
      verdict?.verdict !== 'inconclusive'
        ? ''
        : verdict.inputs > 0
          ? ', though runs agreed'
          : ', with no run that agreed';
    this.count('verify', verdict ? verdict.verdict + detail : 'nothing to compare');
    return { seed, module, start, optimized };
  }

  private validate(trials: readonly Trial[], fail: (failure: Failure) => void) {
    const isInstalled = hasTool('spirv-val');
    const modules = trials.flatMap(({ start, optimized }) => [start.words, optimized.words]);
    const complaints = isInstalled ? spirvValComplaints(modules) : [];
    for (const [i, { seed, start }] of trials.entries()) {
      const [ofStart, ofResult] = [complaints.at(2 * i), complaints.at(2 * i + 1)];
      const message = ofStart ?? ofResult;
      this.count('spirv-val', !isInstalled ? 'not run' : message ? 'invalid' : 'valid');
      if (message) fail({ ...start, seed, judge: ofStart ? 'generator' : 'spirv-val', message });
    }
  }

  private drive(trials: readonly Trial[], fail: (failure: Failure) => void) {
    const isChosen = ({ seed, module, optimized }: Trial) =>
      module.suitsDriver && optimized.comparable && seed % this.options.driverStride === 0;
    const chosen = hasCpuDriver() ? trials.filter(isChosen) : [];
    const verdicts = driverVerdicts(
      chosen.map(({ module, optimized }) => ({ module, before: module.words, after: optimized.comparable! })),
    );
    for (const trial of trials) {
      const verdict = chosen.includes(trial) ? verdicts[chosen.indexOf(trial)] : 'not run';
      this.count('driver', verdict);
      if (verdict === 'differs' || verdict === 'crashes after')
        fail({ ...trial.start, seed: trial.seed, judge: 'driver', message: verdict });
    }
  }

  private complaint({ judge, seed, message }: Failure, candidate: Case): string | undefined {
    let optimized: Optimized;
    try {
      optimized = optimize(candidate, this.options.plan);
    } catch (error) {
      return judge === 'optimizer' ? String(error) : undefined;
    }
    const { words, comparable } = optimized;
    const invalidity = verifierComplaint(parseModule(words));
    if (judge === 'verifier') return invalidity;
    if (judge === 'optimizer' || invalidity) return undefined;
    if (judge === 'spirv-val')
      return spirvValComplaints([candidate.words])[0] ? undefined : spirvValComplaints([words])[0];
    if (!comparable) return undefined;
    if (judge === 'driver')
      return driverVerdicts([{ module: generate(seed), before: candidate.words, after: comparable }])[0] === message
        ? message
        : undefined;
    const verdict = compare(parseModule(candidate.words), parseModule(comparable), candidate.input);
    return verdict.verdict === 'differs' ? JSON.stringify(verdict.difference) : undefined;
  }
}
