import { InputError } from '../../../core/base/errors';
import type { EntryMeasurement, Measurement } from '../../../core/tools/gpu/measurement';
import type { Specialization } from '../../../core/tools/specialize/choices';
import type { TaskContext } from '../../platform/jobs/task';
import type { Viewpoint } from '../../sessions/pairs';
import { pipelineRows } from '../../sessions/pipelines';
import type { History } from '../../store/history/history';
import { withHistory } from '../../store/history/with-history';
import { alignCode } from './code-diff';
import type { EntryPair, GpuChoice, GpuSide, GpuView, Place } from './models';
import { SessionSource } from './session-source';

export interface ViewOrder {
  readonly historyPath: string;
  readonly gpu: GpuChoice;
  readonly viewpoint: Viewpoint;
  readonly code: boolean;
  /** By ids, for both sides. */
  readonly spec?: Specialization;
}

type Found = Pick<Measurement, 'entryPoints' | 'failure' | 'hasCode'> & { readonly place: Place };

export function viewOnGpu(
  { historyPath, gpu, viewpoint, code, spec }: ViewOrder,
  { signal }: TaskContext,
): Promise<GpuView> {
  return withHistory({ db: historyPath }, async (history) => {
    const places = placesOf(history, viewpoint);
    const source = await SessionSource.open(
      history,
      gpu,
      places.map(({ session }) => session),
    );
    const find = async (place: Place): Promise<Found> => {
      const origin = source.origin(place);
      const measurement = await (
        spec ? source.measureWith(origin, spec, { signal, code }) : source.measure(origin, { signal, code })
      ).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        return { entryPoints: [], failure: error.message, hasCode: false };
      });
      return { ...measurement, place: origin.step === undefined && place.step !== undefined ? origin : place };
    };
    const finding = places.map(find);
    // The history stays open until both have ended.
    await Promise.allSettled(finding);
    const [after, ...earlier] = await Promise.all(finding);
    let before = earlier.at(0);
    // A pass may leave the module invalid between two of its steps.
    if (before?.place.step && before.entryPoints.length === 0) before = await find({ ...before.place, step: 0 });
    return {
      target: source.target,
      before: before && sideOf(before),
      after: sideOf(after),
      entries: pairEntries(before?.entryPoints ?? [], after.entryPoints, code),
    };
  });
}

/** What is shown, and then what it is set against, if there is something. */
function placesOf(history: History, { id: session, against, pass, step }: Viewpoint): Place[] {
  if (against === undefined) {
    if (pass === 0) return [{ session, pass, step }];
    return [{ session, pass, step }, step ? { session, pass, step: step - 1 } : { session, pass: pass - 1 }];
  }
  const rows = pipelineRows(history.session(against).passes, history.session(session).passes);
  if (pass > rows.length) throw new InputError(`the two sessions have only ${rows.length} aligned passes`);
  const { a, b } = pass === 0 ? { a: 0, b: 0 } : rows[pass - 1].after;
  return [
    { session, pass: b },
    { session: against, pass: a },
  ];
}

function sideOf({ place, entryPoints, failure, hasCode }: Found): GpuSide {
  return { place, hasCode, failure: entryPoints.length === 0 ? failure : undefined };
}

function pairEntries(
  earlier: readonly EntryMeasurement[],
  later: readonly EntryMeasurement[],
  withCode: boolean,
): EntryPair[] {
  const keyOf = ({ name, stage }: EntryMeasurement): string => `${stage} ${name}`;
  const all = new Map([...later, ...earlier].map((entry) => [keyOf(entry), entry]));
  return [...all].map(([key, { name, stage }]) => {
    const [before, after] = [earlier, later].map((entries) => entries.find((entry) => keyOf(entry) === key));
    const others = before?.executables ?? [];
    const counterparts = (after?.executables ?? []).map((executable) => {
      const index = others.findIndex((other) => other.name === executable.name);
      const [a, b] = [index < 0 ? undefined : others[index].code, executable.code];
      return { index, runs: withCode && a !== undefined && b !== undefined ? alignCode(a, b) : undefined };
    });
    return { name, stage, before, after, counterparts };
  });
}
