import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import type { Change } from '../../../core/session/models';
import type { EventKind } from '../../../core/session/provenance';
import type { LifeEventView } from '../../../main/features/replay/models';
import { viewQuery, views } from '../../platform/queries';
import { useIsSettled } from '../../session/settled';
import { useSession } from '../../session/store';
import { formatCount } from '../../ui/format';
import { Mention, Reason, RuleName } from '../../widgets/code/Reason';
import { CHANGE_SIGNS } from '../../widgets/code/Tokens';
import { ChangedExpression } from '../../widgets/decompiled/Expression';
import { stepChangesQuery } from '../../widgets/decompiled/queries';
import { Abridged, Instruction, Question } from './parts';

/** `lead` goes before the other instructions that an event names. */
const KINDS: Readonly<Record<EventKind, { title: string; lead?: string; change: Change; showsWords?: true }>> = {
  created: { title: 'Created', lead: ' from ', change: 'added', showsWords: true },
  changed: { title: 'Changed', change: 'changed', showsWords: true },
  renumbered: { title: 'Renumbered', change: 'changed', showsWords: true },
  moved: { title: 'Moved', change: 'moved' },
  copied: { title: 'Gave rise', lead: ' to ', change: 'same' },
  replaced: { title: 'Replaced', lead: ' by ', change: 'changed' },
  removed: { title: 'Removed', lead: ', and replaced by ', change: 'removed' },
};

export function Life({ uid }: { uid: number }): ReactNode {
  const { sessionId, pass } = useSession((state) => state.moment);
  const goToPass = useSession((state) => state.goToPass);
  const { data, error, isPending } = useQuery({
    ...viewQuery('life', views.life, { sessionId, pass }, { uid: String(uid) }),
    placeholderData: keepPreviousData,
  });
  const isRemoved = data?.events.some((event) => event.uid === uid && event.kind === 'removed');
  return (
    <Question title="Its life" error={error} isBusy={isPending}>
      {data && (
        <ol className="trail">
          {data.root && (
            <li data-change="same">
              <span className="trail-mark" />
              <button type="button" className="place" onClick={() => goToPass(0)}>
                {data.root.uid === uid ? 'In the input' : 'Its ancestor in the input'}
              </button>
              <Instruction {...data.root} />
            </li>
          )}
          <Abridged items={data.events}>
            {(event, index) => <Event key={index} event={event} isOwn={event.uid === uid} />}
          </Abridged>
          {!isRemoved && (
            <li data-change="same">
              <span className="trail-mark" />
              <p className="muted">Still in the output</p>
            </li>
          )}
        </ol>
      )}
    </Question>
  );
}

function Event({ event, isOwn }: { event: LifeEventView; isOwn: boolean }): ReactNode {
  const { pass, step, kind, others, otherCount } = event;
  const { title, lead, change, showsWords } = KINDS[kind];
  const passName = useSession((state) => state.session.passes[pass - 1].name);
  const isShown = useSession(({ moment }) => moment.pass === pass && moment.step === step);
  const goToStep = useSession((state) => state.goToStep);
  const moment = useSession((state) => state.moment);
  const { data: expression } = useQuery({
    ...stepChangesQuery({ ...moment, pass }, step, event.uid),
    enabled: useIsSettled('step-changes', moment) && kind !== 'renumbered' && kind !== 'copied',
  });
  return (
    <li data-change={change} aria-current={isShown ? 'step' : undefined}>
      <span className="trail-mark">{CHANGE_SIGNS[change]}</span>
      <p>
        <strong>{isOwn ? title : `Ancestor ${title.toLowerCase()}`}</strong>
        {others.map((token, index) => (
          <Fragment key={index}>
            {index === 0 ? lead : ', '}
            <Mention token={token} />
          </Fragment>
        ))}
        {otherCount > others.length && ` and ${formatCount(otherCount - others.length)} more`}
      </p>
      <button type="button" className="place" onClick={() => goToStep(pass, step)}>
        {pass} {passName}, step {formatCount(step)}
      </button>
      <div className="muted event-reason">
        <RuleName {...event} /> <Reason sentence={event.reason} />
      </div>
      {expression && (
        <div>
          <ChangedExpression change={expression} />
        </div>
      )}
      {showsWords && <Instruction {...event} />}
    </li>
  );
}
