import { group, groups } from 'd3';
import type { OptimizerIdentity, SessionSummary } from '../../../main/store/history/session';

const BUILT_IN = 'builtin';
const HASH_DIGITS = 7;

const collator = new Intl.Collator('en', { numeric: true });

/** One build of an optimizer, whatever it was called at the time. */
export interface Version {
  readonly key: string;
  readonly label: string;
  /** Its name, or what tells it from another build of the same version. */
  readonly detail: string;
  readonly isBuiltIn: boolean;
}

/** Runs that differ in nothing but the optimizer, in the order of the versions. */
export interface Series {
  readonly label: string;
  readonly points: readonly { readonly version: Version; readonly session: SessionSummary }[];
}

function keyOf({ name, version, hash }: OptimizerIdentity): string {
  return JSON.stringify([name === BUILT_IN, version, hash]);
}

/** spirv-opt's releases, then the built-in optimizer's. Builds of one version stand in the order of their first use. */
function versionsOf(runs: readonly SessionSummary[]): Version[] {
  const builds = [...new Map(runs.map(({ optimizer }) => [keyOf(optimizer), optimizer]))];
  const byVersion = group(builds, ([, { version }]) => version);
  return builds
    .map(([key, { name, version, hash }]): Version => {
      const build = hash && byVersion.get(version)!.length > 1 ? ` ${hash.slice(0, HASH_DIGITS)}` : '';
      return { key, label: version, detail: name + build, isBuiltIn: name === BUILT_IN };
    })
    .sort((a, b) => Number(a.isBuiltIn) - Number(b.isBuiltIn) || collator.compare(a.label, b.label));
}

/** `runs` are of one shader, oldest first. Of more than `limit` series, the longest are kept, and then the latest. */
export function seriesOf(
  runs: readonly SessionSummary[],
  limit: number,
): { versions: Version[]; series: Series[]; omitted: number } {
  const all = groups(runs, ({ inputHash, flags }) => JSON.stringify([inputHash, flags]))
    .map(([, sessions]) => new Map(sessions.map((session) => [keyOf(session.optimizer), session])))
    .reverse()
    .sort((a, b) => b.size - a.size);
  const kept = all.slice(0, limit);
  const shown = runs.filter((run) => kept.some((sessions) => sessions.get(keyOf(run.optimizer)) === run));
  const versions = versionsOf(shown);
  const hasOneInput = shown.every(({ inputHash }) => inputHash === shown[0].inputHash);
  const series = kept.map((sessions): Series => {
    const [{ flags, inputHash }] = sessions.values();
    return {
      label: (flags.join(' ') || 'no flags') + (hasOneInput ? '' : ` on input ${inputHash.slice(0, HASH_DIGITS)}`),
      points: versions.flatMap((version) => {
        const session = sessions.get(version.key);
        return session ? [{ version, session }] : [];
      }),
    };
  });
  return { versions, series, omitted: all.length - kept.length };
}
