import './bisection.css';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleQuestionMark, RotateCw } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Bisection, BisectProgress } from '../../../main/features/bisect/models';
import type { Session } from '../../../main/store/history/session';
import { loadSession, sessionTitle } from '../../platform/queries';
import { sessionAddress } from '../../platform/route';
import { optimizerTitle } from '../../platform/runs/optimizers';
import { useWork } from '../../platform/work';
import { ErrorNotice } from '../../ui/Notice';
import { StartButton } from '../../ui/StartButton';
import { useCommands } from '../../ui/commands';
import { TopBar } from '../../widgets/TopBar';
import { CulpritView } from './CulpritView';
import { GapsFact } from './Facts';
import { asSentence, Notes, Verdict } from './Verdict';
import { searchOf } from './search';

export function BisectionScreen({ ids: [sessionId] }: { ids: readonly number[] }): ReactNode {
  const { data: session, error } = useQuery<Session>({
    queryKey: ['bisected-session', sessionId],
    queryFn: () => loadSession(sessionId),
    gcTime: 0,
  });
  return (
    <>
      <title>Find the breaking pass – SpirScope</title>
      <TopBar>
        {session && (
          <>
            <span className="crumb">/</span>
            <a className="session-name truncate bisected-session" href={sessionAddress(sessionId)}>
              {sessionTitle(session)}
            </a>
            <span className="chip">{optimizerTitle(session.optimizer)}</span>
            {session.flags.length > 0 && <span className="chip truncate session-flags">{session.flags.join(' ')}</span>}
          </>
        )}
        <span className="crumb">/</span>
        <h1 className="session-name truncate">Find the breaking pass</h1>
      </TopBar>
      <main className="bisection fill column">
        {error && <ErrorNotice title="The session could not be opened" message={error.message} />}
        {session && <Outcome key={sessionId} session={session} />}
      </main>
    </>
  );
}

/** The search starts at once, and leaving the screen cancels it. */
function Outcome({ session }: { session: Session }): ReactNode {
  const search = useWork(useMemo(() => searchOf(session.id), [session.id]));
  const { status, result: bisection, error, start, cancel } = search;
  const isSearching = status === 'idle' || status === 'running';
  const progress = isSearching ? (search.progress ?? { text: 'Reading the session' }) : undefined;
  const restart = (): void => void start(searchOf(session.id, { isAnew: true }));
  useCommands('Bisection', [
    { title: 'Cancel the search', keys: ['Escape'], isDisabled: !progress, run: cancel },
    { title: 'Search again', isDisabled: Boolean(progress), run: restart },
  ]);
  if (!bisection) return <Waiting progress={progress} error={error} onStart={restart} onCancel={cancel} />;
  if (bisection.verdict === 'broken')
    return <CulpritView session={session} culprit={bisection.culprit} notes={bisection.notes} />;
  return <NoCulprit session={session} bisection={bisection} />;
}

interface WaitingProps {
  readonly progress: BisectProgress | undefined;
  readonly error: Error | undefined;
  readonly onStart: () => void;
  readonly onCancel: () => void;
}

function Waiting({ progress, error, ...actions }: WaitingProps): ReactNode {
  return (
    <>
      {error && <ErrorNotice title="The search failed" message={error.message} />}
      <div className="bisection-waiting">
        <h2 role="status">{progress ? 'Looking for the breaking pass' : error ? 'No answer' : 'Cancelled'}</h2>
        {progress && <progress aria-label="Progress" value={progress.share} />}
        {progress && <p className="muted truncate">{progress.text}</p>}
        <StartButton icon={RotateCw} text="Search again" isRunning={Boolean(progress)} {...actions} />
      </div>
    </>
  );
}

function NoCulprit({
  session,
  bisection,
}: {
  session: Session;
  bisection: Exclude<Bisection, { verdict: 'broken' }>;
}): ReactNode {
  const { verdict, reason, notes } = bisection;
  const isCleared = verdict === 'cleared';
  const { suspect, gaps } = bisection.verdict === 'inconclusive' ? bisection : {};
  return (
    <>
      <Verdict
        verdict={verdict}
        icon={isCleared ? CircleCheck : CircleQuestionMark}
        title={isCleared ? 'No pass was seen to break the shader' : 'Inconclusive'}
        message={asSentence(reason)}
      >
        <a className="button" href={sessionAddress(session.id, Math.min(suspect?.passNumber ?? 0, session.passCount))}>
          {suspect ? `Show the suspect: pass ${suspect.passNumber}, ${suspect.flag}` : 'Back to the session'}
        </a>
      </Verdict>
      <Notes notes={notes} />
      {gaps && (
        <div className="bisection-facts">
          <GapsFact gaps={gaps} />
        </div>
      )}
      <p className="bisection-advice muted">
        {isCleared && 'This is a test, not a proof. '}
        If the shader still goes wrong on your GPU, let your own check judge each pass:{' '}
        <code>spirscope bisect FLAGS IN --test COMMAND</code>
      </p>
    </>
  );
}
