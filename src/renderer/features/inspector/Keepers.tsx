import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Ending, Service } from '../../../core/session/keepers';
import type { KeepersView } from '../../../main/features/replay/models';
import { viewQuery, views } from '../../platform/queries';
import { useIsSettled } from '../../session/settled';
import { useSession } from '../../session/store';
import { Abridged, Instruction, Question } from './parts';

/** Each follows "It" or "which". */
const SERVICES: Readonly<Record<Service, string>> = {
  operand: 'is used by',
  type: 'is the type of',
  write: 'writes to',
  control: 'decides whether, or how often, this runs:',
  path: 'decides which value reaches',
  construct: 'is a branch of the construct of',
  decoration: 'serves a decoration of',
  passenger: 'stays for as long as this does:',
};

const ENDINGS: Readonly<Record<Ending, string>> = {
  write: 'writes memory that may be read outside this code.',
  return: 'returns from a function that is called.',
  call: 'calls a function that has effects.',
  flow: 'decides how its function goes on or ends.',
  effect: 'has an effect of its own.',
  entry: 'is an entry point, or is exported.',
  interface: 'is part of what the shader shows to its pipeline.',
  debug: 'is needed by debug info.',
  module: 'describes the module, and is not code that can die.',
};

export function Keepers({ uid }: { uid: number }): ReactNode {
  const moment = useSession((state) => state.moment);
  const { data, error, isPending, isPlaceholderData } = useQuery({
    ...viewQuery('keepers', views.keepers, moment, { uid: String(uid) }),
    enabled: useIsSettled('keepers', moment),
    placeholderData: keepPreviousData,
  });
  return (
    <Question title="Why is this still here?" error={error} isBusy={isPending || isPlaceholderData}>
      {data ? <Answer view={data} /> : <p className="muted">Following its uses…</p>}
    </Question>
  );
}

function Answer({ view }: { view: KeepersView }): ReactNode {
  if (view.verdict !== 'kept') {
    return view.verdict === 'dead' ? (
      <p>
        <strong>Nothing keeps it:</strong> the next dead-code pass can remove it.
      </p>
    ) : (
      <p className="muted">
        {view.verdict === 'absent'
          ? 'The module does not hold it at this point.'
          : 'The blocks or ids of the module are not whole at this point, so there is no telling.'}
      </p>
    );
  }
  const subject = (index: number): string => (index === 0 ? 'It' : 'which');
  return (
    <ol className="trail">
      <Abridged items={view.links}>
        {(link, index) => (
          <li key={link.uid} data-change="same">
            <span className="trail-mark" />
            <p className="muted">
              {subject(index)} {SERVICES[link.service]}
            </p>
            <Instruction {...link} />
          </li>
        )}
      </Abridged>
      <li data-change="same">
        <span className="trail-mark" data-end />
        <strong>
          {subject(view.links.length)} {ENDINGS[view.ending]}
        </strong>
      </li>
    </ol>
  );
}
