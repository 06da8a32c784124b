import type { Recording } from '../store/history/session';
import { unreadablePassWarning } from '../toolchains/spirv-opt/observed-run';
import type { Finding, PassName } from './models';

/** A pass that did not end is not among a session's passes. Both kinds of optimizer name it in their message. */
function unfinishedPassOf({ failure, flags, passes }: Recording): PassName | undefined {
  if (failure?.pass !== passes.length + 1) return undefined;
  const pass = /(?: in pass \d+,|^internal error in) --([\w-]+)/.exec(failure.message)?.[1];
  if (!pass) return undefined;
  const given = flags.filter((flag) => flag.split('=')[0] === `--${pass}`);
  const earlier = passes.filter(({ name }) => name === pass).length;
  return { pass, passNumber: failure.pass, flag: given.at(Math.min(earlier, given.length - 1)) ?? `--${pass}` };
}

/** What the way in which a run ended shows, once all its modules have passed. Undefined if it wrote its output. */
export function findingOfFailure(recording: Recording, nameOf: (pass: number) => PassName): Finding | undefined {
  const { failure, passes } = recording;
  if (!failure || failure.kind === 'invalid-module') return undefined;
  const { kind, message } = failure;
  const unfinished = unfinishedPassOf(recording);
  // Any pass may have used up the time.
  if (unfinished && kind !== 'time-limit')
    return { verdict: 'broken', culprit: { ...unfinished, kind: 'crash', message } };
  // This is how --validate-after-all ends a run.
  if (kind === 'error' && failure.pass && failure.pass <= passes.length)
    return { verdict: 'broken', culprit: { ...nameOf(failure.pass), kind: 'invalid', message } };
  const unreadable = passes.findIndex((_, index) => isUnreadable(recording, index + 1)) + 1;
  const suspect = unreadable ? nameOf(unreadable) : unfinished;
  return { verdict: 'inconclusive', culprit: null, reason: message, suspect };
}

/** Whether the module after a pass of spirv-opt was never seen, so that the session gives its changes to a later one. */
export function isUnreadable({ warnings }: Recording, pass: number): boolean {
  return warnings.includes(unreadablePassWarning(pass));
}
