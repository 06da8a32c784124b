import { readFile } from 'node:fs/promises';
import { sha256 } from '../../platform/hash';
import { BUILT_IN, type OptimizerIdentity, type Session } from '../../store/history/session';
import type { Settings } from '../../store/settings';
import { hasFlag, impliedOptions, NO_PASS, PEELING_THRESHOLD, Plan, type PassName } from '../spirv-opt/plan';
import { knownOptimizers } from './known';
import { probeKnown, type ProbedOptimizer } from './status';

/** How to run a session's pipeline again on this machine. */
export interface Rerun {
  /** `builtin`, or the path of a known optimizer. */
  readonly optimizer: string;
  /** Set if that is not the optimizer that made the session. */
  readonly note?: string;
  /** One for each pass, also for those that a failure kept from running. Null for a pass that no flag stands for. */
  readonly passFlags: readonly (string | null)[];
  /** What those flags need in order to act as they did, beyond the options that a branch inherits. */
  readonly options: readonly string[];
}

/** The path in the session only chooses among the user's own optimizers. */
export async function rerunOf({ optimizer, flags, passes, failure }: Session, settings: Settings): Promise<Rerun> {
  const options = [...impliedOptions(flags), ...flags.filter((flag) => flag.startsWith(PEELING_THRESHOLD))];
  const ran = { passFlags: passes.map(flagOf), options };
  if (optimizer.name === BUILT_IN) return { ...ran, optimizer: BUILT_IN };

  const known = await probeCandidates(optimizer, settings);
  const atPath = known.filter(({ path, probe }) => probe && path === optimizer.path);
  const same = [...atPath, ...known].find(
    ({ probe }) => probe?.hash === optimizer.hash && probe?.version === optimizer.version,
  );
  if (!same?.probe) {
    const successor = atPath.at(0);
    return { ...ran, optimizer: successor?.path ?? BUILT_IN, note: noteOn(optimizer, successor) };
  }
  const plan = new Plan(flags, same.probe);
  const unreached = Array.from({ length: failure ? plan.length - passes.length : 0 }, (_, index) =>
    flagOf(plan.nameOf(passes.length + index + 1, undefined)),
  );
  const passFlags = [...ran.passFlags, ...unreached].map((flag, index) => flag && flag + plan.endingOf(index + 1));
  return { optimizer: same.path, passFlags, options };
}

/** Starts only those that may be the session's build, since another could hang. */
async function probeCandidates({ path, hash }: OptimizerIdentity, settings: Settings): Promise<ProbedOptimizer[]> {
  const probes = knownOptimizers(settings).map(async (known) => {
    const isCandidate = known.path === path || (await readFile(known.path).then(sha256, () => '')) === hash;
    return isCandidate ? [await probeKnown(known)] : [];
  });
  return (await Promise.all(probes)).flat();
}

function flagOf({ name, argument }: PassName): string | null {
  if (name === NO_PASS || !hasFlag(name)) return null;
  return argument === undefined ? `--${name}` : `--${name}=${argument}`;
}

function noteOn({ name, version, path }: OptimizerIdentity, successor: ProbedOptimizer | undefined): string {
  const recorded = `The session was recorded with ${name} ${version}${path ? ` at ${path}` : ''}`;
  return successor?.probe
    ? `${recorded}. That file has changed since, and is now a build of ${successor.probe.version}.`
    : `${recorded}, which is not among your optimizers. Add it in the settings, or run another.`;
}
