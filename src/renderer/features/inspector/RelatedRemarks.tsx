import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Concern } from '../../../main/features/replay/models';
import { viewQuery, views } from '../../platform/queries';
import { useSession } from '../../session/store';
import { Reason } from '../../widgets/code/Reason';
import { Abridged, Question } from './parts';

const CONCERNS: Readonly<Record<Concern, string | undefined>> = {
  subject: undefined,
  obstacle: 'it stood in the way',
  loop: 'about its loop',
  selection: 'about its selection',
  origin: 'about its ancestor',
};

export function RelatedRemarks({ uid }: { uid: number }): ReactNode {
  const { sessionId, pass } = useSession((state) => state.moment);
  const { passes } = useSession((state) => state.session);
  const goToPass = useSession((state) => state.goToPass);
  const { data, error, isPending } = useQuery({
    ...viewQuery('remarks-about', views['remarks-about'], { sessionId, pass }, { uid: String(uid) }),
    placeholderData: keepPreviousData,
  });
  return (
    <Question title="Why did nothing happen?" error={error} isBusy={isPending}>
      {data?.length === 0 && <p className="muted">No pass left a remark about it.</p>}
      <ul className="related-remarks">
        <Abridged items={data ?? []}>
          {(remark, index) => (
            <li key={index}>
              <p className="row">
                <span className="rule-name truncate">{remark.rule}</span>
                {CONCERNS[remark.concern] && <span className="chip">{CONCERNS[remark.concern]}</span>}
              </p>
              <p className="muted">
                <Reason sentence={remark.reason} />
              </p>
              {remark.passes.map((number) => (
                <button key={number} type="button" className="place" onClick={() => goToPass(number)}>
                  {number} {passes[number - 1].name}
                </button>
              ))}
            </li>
          )}
        </Abridged>
      </ul>
    </Question>
  );
}
