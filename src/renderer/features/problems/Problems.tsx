import './problems.css';
import { useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { ProblemsView } from '../../../main/features/replay/models';
import { viewQuery, views } from '../../platform/queries';
import { setOverlay, type Annotation } from '../../session/overlay';
import { useSession } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { formatCount, plural } from '../../ui/format';
import { Reason } from '../../widgets/code/Reason';

const OWNER = 'problems';

/** What `val` finds in the module that is shown, as a list and as marks on the code and the CFG. */
export function Problems(): ReactNode {
  const { failure, flags } = useSession((state) => state.session);
  const moment = useSession((state) => state.moment);
  const { data, error } = useQuery({
    ...viewQuery('problems', views.problems, moment, {}),
    // Any other run has verified its input, and a step has a check of its own.
    enabled: (failure !== undefined || flags.includes('--skip-validation')) && moment.step === undefined,
  });
  useEffect(() => {
    if (data?.count) mark(data);
    return () => setOverlay(OWNER, undefined);
  }, [data]);

  if (error) return <ErrorNotice title="The module could not be verified" message={error.message} />;
  if (!data?.count) return null;
  const { count, first, checks } = data;
  return (
    <section className="notice error problems" aria-label="Errors in the module">
      <CircleAlert size={16} />
      <div className="grow">
        <strong>
          This module is invalid{failure?.kind === 'invalid-input' && ', so no pass ran'}: {plural(count, 'error')}
          {count > first.length && `, of which the first ${formatCount(first.length)} are shown`}
        </strong>
        <div>It is {checks}.</div>
        <ul tabIndex={0} aria-label="Errors">
          {first.map(({ sentence }, index) => (
            <li key={index}>
              <Reason sentence={sentence} />
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}

function mark({ first }: ProblemsView): void {
  const error: Annotation = { text: '✕ error', heat: 1 };
  const instructions = new Set(first.map(({ uid }) => uid));
  const blocks = new Set(first.map(({ blockUid }) => blockUid));
  setOverlay(OWNER, {
    title: 'errors',
    ofInstruction: (uid) => (instructions.has(uid) ? error : undefined),
    ofBlock: (uid) =>
      instructions.has(uid) ? error : blocks.has(uid) ? { text: 'holds an error', heat: 0.5 } : undefined,
    dismiss: () => setOverlay(OWNER, undefined),
  });
}
