import { writeBinary } from '../../core/spirv/binary';
import type { GpuTarget, Measurement } from '../../core/tools/gpu/measurement';
import { gpuMetricNamed, type GpuMetricName } from '../../core/tools/gpu/metrics';
import { inBatch } from '../platform/jobs/jobs';
import { counted } from '../platform/terminal';
import { BUILT_IN } from '../store/history/session';
import { explainRewrite } from './explain';
import { isUnreadable } from './failures';
import { largestOf, lastingRises, narrowRise, type Costs, type Rise } from './losses';
import type { Bisection, BisectProgress, Finding, Loss, PassName, Place, Rewrite } from './models';
import type { RecordedRun } from './recorded-run';

export interface GpuJudge {
  readonly target: GpuTarget;
  readonly metric: GpuMetricName;
  readonly measure: (bytes: Uint8Array) => Promise<Pick<Measurement, 'metrics' | 'failure'>>;
}

interface Options {
  readonly stopsAtPass?: boolean;
  readonly onProgress?: (progress: BisectProgress) => void;
}

interface Reading {
  readonly cost?: number;
  readonly error?: string;
}

const MAX_NAMED_PASSES = 5;

function inconclusive(reason: string, suspect?: PassName): Finding {
  return { verdict: 'inconclusive', culprit: null, reason, suspect };
}

/** Finds the pass, and the step, with the largest part in what the output has lost against the input. */
export class FigureSearch {
  private readonly notes: string[] = [];
  /** Turns a figure into a cost, of which less is better, and back. */
  private readonly sign: 1 | -1;
  private readonly label: string;
  private readonly costs = new Map<number, number | undefined>();
  private readonly errors = new Map<number, string>();
  private rises: readonly Rise[] = [];

  constructor(
    private readonly run: RecordedRun,
    private readonly judge: GpuJudge,
    private readonly options: Options,
  ) {
    const { isHigherBetter, label } = gpuMetricNamed(judge.metric);
    this.sign = isHigherBetter ? -1 : 1;
    this.label = label.toLowerCase();
  }

  async search(): Promise<Bisection> {
    const { run, costs, errors } = this;
    const { optimizer, failure } = run.recording;
    const { target, metric } = this.judge;
    const finding = await this.find();
    const passes = [...costs.keys()]
      .sort((a, b) => a - b)
      .map((pass) => {
        const rise = this.rises.find(({ to }) => to === pass);
        const flag = pass > 0 ? run.nameOf(pass).flag : undefined;
        const lasting = rise && rise.high - rise.low;
        return { passNumber: pass, flag, value: this.figureAfter(pass), error: errors.get(pass), lasting };
      });
    const [input, output] = [this.figureAfter(0), failure ? undefined : this.figureAfter(run.stages.at(-1)!)];
    const gpu = { target: target.name, driver: target.driver, metric, input, output, passes };
    return { ...finding, optimizer, gpu, notes: this.notes };
  }

  private async find(): Promise<Finding> {
    const { run, costs, errors } = this;
    const { recording, stages } = run;
    const last = stages.at(-1)!;
    await this.measurePasses([0]);
    const low = costs.get(0);
    if (low === undefined) return inconclusive(`the input was not measured: ${errors.get(0)}`);
    await this.measurePasses(stages.slice(1));
    if (recording.failure) return inconclusive(`the run failed, so it has no result: ${recording.failure.message}`);
    const high = costs.get(last);
    if (high === undefined) {
      const first = stages[stages.findLastIndex((pass) => costs.get(pass) !== undefined) + 1];
      return inconclusive(`the output was not measured: ${errors.get(last)}`, run.nameOf(first));
    }
    const unseenEnd = recording.passes.findIndex((_, index) => index >= last && isUnreadable(recording, index + 1)) + 1;
    if (unseenEnd > 0) return inconclusive('the output could not be read', run.nameOf(unseenEnd));
    if (errors.size > 0) {
      const [pass, error] = [...errors].sort(([a], [b]) => a - b)[0];
      const first = `the first is that after ${run.describe({ pass })}: ${error}`;
      this.notes.push(`${counted(errors.size, 'module')} on the way could not be measured; ${first}`);
    }

    const ends = `${this.figureAfter(0)} in the input and ${this.figureAfter(last)} in the output`;
    this.noteLostGain(Math.min(low, high));
    if (high <= low) {
      const reason = `${this.label} on ${this.judge.target.name}: ${ends}, which is not worse`;
      return { verdict: 'cleared', culprit: null, reason };
    }
    this.rises = lastingRises(costs, { low, high });
    const rise = largestOf(this.rises);
    this.noteSharers(rise, high - low);
    const first = this.firstPassOf(rise);
    const loss = this.lossOf(costs, rise);
    if (first < rise.to) {
      const range = `${run.describe({ pass: first })}, to ${run.describe({ pass: rise.to })}`;
      const change = `the figure goes from ${loss.before} to ${loss.after} anywhere from ${range}`;
      return inconclusive(`the output is worse, but modules between were not measured: ${change}`, run.nameOf(first));
    }
    const message = `${this.label} on ${this.judge.target.name}: ${loss.before} before the pass, ${loss.after} after; ${ends}`;
    const rewrite = await this.findRewrite(rise);
    return { verdict: 'broken', culprit: { ...run.nameOf(rise.to), kind: 'gpu', message, ...loss, rewrite } };
  }

  /** The steps of spirv-opt's passes are only read from their results, so no module between them ever existed. */
  private async findRewrite(ofPass: Rise): Promise<Rewrite | undefined> {
    const { run } = this;
    const { optimizer, passes } = run.recording;
    if (optimizer.name !== BUILT_IN || this.options.stopsAtPass) return undefined;
    const pass = ofPass.to;
    const { steps } = passes[pass - 1];
    const costs = new Map([
      [0, this.costs.get(ofPass.from)],
      [steps, this.costs.get(pass)],
    ]);
    const rise = await narrowRise(costs, steps, ofPass, async (positions) => {
      const readings = await this.read(positions.map((step) => ({ pass, step })));
      for (const [index, step] of positions.entries()) costs.set(step, readings[index].cost);
    });
    const loss = this.lossOf(costs, rise);
    const whole = ofPass.high - ofPass.low;
    if (loss.lasting < whole)
      this.notes.push(`several steps share the pass's lasting loss of ${whole}; this part of it is ${loss.lasting}`);
    if (costs.size <= steps)
      this.notes.push(`${costs.size - 1} of the pass's ${steps} steps were tried; the figure may swing between them`);
    return { ...explainRewrite(run, pass, { good: rise.from, bad: rise.to }), ...loss };
  }

  private noteSharers(blamed: Rise, whole: number): void {
    if (this.rises.length === 1) return;
    const largest = this.rises.toSorted((a, b) => b.high - b.low - (a.high - a.low)).slice(0, MAX_NAMED_PASSES);
    const parts = largest.map((rise) => {
      const first = this.firstPassOf(rise);
      const who = first < rise.to ? `passes ${first} to ${rise.to}` : this.run.describe({ pass: rise.to });
      return `${rise.high - rise.low} by ${who}`;
    });
    const rest = this.rises.length > largest.length ? ['the rest by others'] : [];
    const lead = `several passes share the loss of ${whole}, of which ${blamed.high - blamed.low} is the largest part`;
    this.notes.push(`${lead}: ${[...parts, ...rest].join('; ')}`);
  }

  /** A pipeline that stopped earlier would do better than both ends. */
  private noteLostGain(ofEnds: number): void {
    const { run, costs } = this;
    const costOf = (pass: number): number => costs.get(pass) ?? Infinity;
    const best = run.stages.reduce((a, b) => (costOf(b) <= costOf(a) ? b : a));
    if (costOf(best) >= ofEnds) return;
    const when = `after ${run.describe({ pass: best })}`;
    this.notes.push(`the figure was at its best, ${this.figureAfter(best)}, ${when}; later passes give that up`);
  }

  /** The first pass that may have a part in a rise. The session gives the changes of an unreadable one to a later one. */
  private firstPassOf({ from, to }: Rise): number {
    const { recording, stages } = this.run;
    let pass = from + 1;
    while (pass < to && !stages.includes(pass) && !isUnreadable(recording, pass)) pass++;
    return pass;
  }

  private lossOf(costs: Costs, { from, to, low, high }: Rise): Loss {
    return { before: this.sign * costs.get(from)!, after: this.sign * costs.get(to)!, lasting: high - low };
  }

  private figureAfter(pass: number): number | undefined {
    const cost = this.costs.get(pass);
    return cost === undefined ? undefined : this.sign * cost;
  }

  private async measurePasses(passes: readonly number[]): Promise<void> {
    const readings = await this.read(passes.map((pass) => ({ pass })));
    for (const [index, { cost, error }] of readings.entries()) {
      this.costs.set(passes[index], cost);
      if (error !== undefined) this.errors.set(passes[index], error);
    }
  }

  private read(places: readonly Place[]): Promise<Reading[]> {
    const { run, judge } = this;
    return inBatch(places, async (place) => {
      const text = place.pass ? `Compiling the module after ${run.describe(place)}` : 'Compiling the input';
      this.options.onProgress?.({ text, share: places.length > 1 ? places.indexOf(place) / places.length : undefined });
      const { metrics, failure } = await judge.measure(writeBinary(run.snapshot(place).words));
      const figure = failure === undefined ? metrics[judge.metric] : undefined;
      if (figure !== undefined) return { cost: this.sign * figure };
      return { error: failure ?? `${judge.target.driver} does not give ${judge.metric}` };
    });
  }
}
