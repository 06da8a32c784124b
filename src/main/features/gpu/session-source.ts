import { InputError } from '../../../core/base/errors';
import type { GpuTarget, Measurement } from '../../../core/tools/gpu/measurement';
import { writeBinary } from '../../../core/spirv/binary';
import { measuredWith } from '../../../core/tools/gpu/plan';
import type { Specialization } from '../../../core/tools/specialize/choices';
import { readSpecializable, withDefaults } from '../../../core/tools/specialize/defaults';
import type { PassFigures } from '../../store/history/gpu-results';
import type { History } from '../../store/history/history';
import type { PassSummary } from '../../store/history/session';
import { measure, measurePass, resolveTarget, type MeasureOptions } from '../../toolchains/drivers';
import type { GpuChoice, Place } from './models';

/** The targets of which sessions hold results, the one with the most first. */
export function storedTargets(history: History, sessions: readonly number[]): GpuTarget[] {
  const found = new Map<string, { target: GpuTarget; count: number }>();
  for (const { target } of history.ids({ ids: sessions }).flatMap((session) => history.gpu.figures(session))) {
    const key = JSON.stringify([target.name, target.driver]);
    found.set(key, { target, count: (found.get(key)?.count ?? 0) + 1 });
  }
  return [...found.values()].sort((a, b) => b.count - a.count).map(({ target }) => target);
}

/** Gives results for the modules of sessions, all by one driver, so that they can be compared. */
export class SessionSource {
  private readonly sessions = new Map<number, { passes: readonly PassSummary[]; stored: readonly PassFigures[] }>();

  private constructor(
    private readonly history: History,
    readonly target: GpuTarget,
    private readonly canMeasure: boolean,
  ) {}

  /** For a target that this machine lacks, what is stored under its name will do. */
  static async open(
    history: History,
    { name, driver }: GpuChoice,
    sessions: readonly number[],
  ): Promise<SessionSource> {
    const stored = storedTargets(history, sessions).find(
      (target) => target.name === name && target.driver === (driver ?? target.driver),
    );
    try {
      if (driver !== undefined) throw new InputError(`no figures of ${name} by ${driver} are stored`);
      return new SessionSource(history, await resolveTarget(name), true);
    } catch (error) {
      if (!stored) throw error;
      return new SessionSource(history, stored, false);
    }
  }

  /** The earliest place that has the same module, as a whole pass if it is one. */
  origin({ session, pass, step }: Place): Place {
    const { passes } = this.about(session);
    if (pass > passes.length || (step ?? 0) > (pass === 0 ? 0 : passes[pass - 1].steps))
      throw new InputError(`session ${session} has no ${step ? `step ${step} in ` : ''}pass ${pass}`);
    if (step && step < passes[pass - 1].steps) return { session, pass, step };
    const done = passes.slice(0, step === 0 ? Math.max(0, pass - 1) : pass);
    return { session, pass: done.findLastIndex(({ steps }) => steps > 0) + 1 };
  }

  /** `place` is an origin, here and below. */
  stored({ session, pass, step }: Place): PassFigures | undefined {
    if (step !== undefined) return undefined;
    return this.about(session).stored.find((figures) => this.origin({ session, pass: figures.pass }).pass === pass);
  }

  /** Only whole passes are kept in the history. */
  async measure(place: Place, options: MeasureOptions): Promise<Measurement> {
    const { history, target } = this;
    const { session, step } = place;
    const pass = this.stored(place)?.pass ?? place.pass;
    if (this.canMeasure) {
      return step === undefined
        ? measurePass(history, { session, pass }, target, options)
        : measure(history.snapshot(session, pass, step).words, target, options);
    }
    const stored = step === undefined && history.gpu.get(session, pass, target);
    if (stored) return stored;
    const what = step === undefined ? 'this pass has no stored figures' : 'figures are stored for whole passes only';
    throw new InputError(`${what}; measuring needs a target of this machine`);
  }

  /** The history keeps only the figures for the defaults. */
  async measureWith(
    { session, pass, step }: Place,
    spec: Specialization,
    options: MeasureOptions,
  ): Promise<Measurement> {
    if (!this.canMeasure)
      throw new InputError('other values of specialization constants need a target of this machine');
    const ir = readSpecializable(writeBinary(this.history.snapshot(session, pass, step).words), {
      maxIdBound: Infinity,
    });
    return measuredWith(spec, await measure(withDefaults(ir, spec), this.target, options));
  }

  private about(session: number): { passes: readonly PassSummary[]; stored: readonly PassFigures[] } {
    const { history, sessions } = this;
    const { name, driver } = this.target;
    if (!sessions.has(session)) {
      sessions.set(session, {
        passes: history.session(session).passes,
        stored: history.gpu.figures(session).filter(({ target }) => target.name === name && target.driver === driver),
      });
    }
    return sessions.get(session)!;
  }
}
