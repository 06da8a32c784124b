import './run-facts.css';
import { CircleAlert, Wrench } from 'lucide-react';
import { Popover } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import type { RunFailure, Session } from '../../../main/store/history/session';
import { BUILT_IN } from '../../platform/runs/draft';
import { optimizerTitle, shortHash } from '../../platform/runs/optimizers';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { ErrorNotice, Note } from '../../ui/Notice';
import { Popup } from '../../ui/Popup';
import { formatDate } from '../../ui/format';

const FAILURE_TITLES: Readonly<Record<RunFailure['kind'], string>> = {
  crash: 'The optimizer crashed',
  'time-limit': 'The optimizer ran out of time',
  error: 'The optimizer failed',
  'no-output': 'The optimizer wrote no module',
  'invalid-module': 'The module became invalid',
  'invalid-input': 'The input is invalid',
};

/** Which optimizer and build made the session. */
export function OptimizerChip(): ReactNode {
  const { optimizer, flags, targetEnv, createdAt } = useSession((state) => state.session);
  const facts = {
    Optimizer: optimizerTitle(optimizer),
    Path: optimizer.path,
    [optimizer.name === BUILT_IN ? 'Build' : 'SHA-256']: optimizer.hash,
    Flags: flags.join(' ') || 'None',
    'Target environment': targetEnv ?? 'Not given',
    Recorded: formatDate(createdAt),
  };
  return (
    <Popover.Root>
      <Popover.Trigger className="chip row optimizer-chip" title="The optimizer that made this session">
        <Wrench size={11} />
        <span className="truncate">
          {optimizerTitle(optimizer)} {optimizer.hash && `· ${shortHash(optimizer.hash)}`}
        </span>
      </Popover.Trigger>
      <Popup className="run-facts" label="The optimizer">
        <dl>
          {Object.entries(facts).map(
            ([term, value]) =>
              value && (
                <Fragment key={term}>
                  <dt className="muted">{term}</dt>
                  <dd>{value}</dd>
                </Fragment>
              ),
          )}
        </dl>
      </Popup>
    </Popover.Root>
  );
}

export function FlagsChip(): ReactNode {
  const flags = useSession((state) => state.session.flags.join(' '));
  return (
    flags && (
      <span className="chip truncate session-flags" title={flags}>
        {flags}
      </span>
    )
  );
}

export function Warnings(): ReactNode {
  const { compilation, warnings } = useSession((state) => state.session);
  return [...(compilation?.warnings ?? []), ...warnings].map((warning) => <Note key={warning}>{warning}</Note>);
}

/** A pass that did not end left no module, so its failure belongs with the module that it was given. */
function passOfFailure({ failure, passes }: Session): number {
  return Math.min(failure?.pass ?? Infinity, passes.length);
}

/** The optimizer's message at the pass concerned, and the way there from any other. */
export function FailureNotice(): ReactNode {
  const session = useSession((state) => state.session);
  const shown = useSession((state) => state.moment.pass);
  const goToPass = useSession((state) => state.goToPass);
  const { failure, passes } = session;
  // The list of errors says it all.
  if (!failure || failure.kind === 'invalid-input') return null;
  const pass = passOfFailure(session);
  const title = `${FAILURE_TITLES[failure.kind]}${failure.pass ? ` in pass ${failure.pass}` : ''}`;
  if (shown === pass) {
    const isUnfinished = (failure.pass ?? 0) > passes.length;
    return (
      <ErrorNotice title={isUnfinished ? `${title}, on the module shown here` : title} message={failure.message} />
    );
  }
  return (
    <div className="notice error failure-bar" role="alert">
      <CircleAlert size={14} />
      <strong className="grow truncate">{title}</strong>
      <Button text="Go to the failure" onClick={() => goToPass(pass)} />
    </div>
  );
}

/** For a row of the timeline. */
export function FailureMark({ pass }: { pass: number }): ReactNode {
  const session = useSession((state) => state.session);
  const { failure } = session;
  if (!failure || passOfFailure(session) !== pass) return null;
  return (
    <strong className="row failure-mark">
      <CircleAlert size={12} />
      {failure.pass === pass || failure.kind === 'invalid-input'
        ? FAILURE_TITLES[failure.kind]
        : `Then ${FAILURE_TITLES[failure.kind].toLowerCase()}`}
    </strong>
  );
}
